//! CMYK pictures. The `image` crate turns them into RGB before their profile could be applied.

use image::{ImageFormat, RgbImage};
use moxcms::CmsError;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Cause;
use super::decode::damaged;
use super::profile::{ToSrgb, to_8_bits, to_16_bits};

/// Replaces the first three samples of each pixel by its sRGB colour. With no profile, the inks are
/// taken to be ideal.
pub fn to_rgb(pixels: &mut [[u16; 4]], profile: Option<&ToSrgb>) -> Result<(), CmsError> {
    if let Some(profile) = profile {
        return profile.apply(pixels);
    }
    for [colour @ .., black] in pixels {
        *colour = colour.map(|ink| (u32::from(!ink) * u32::from(!*black) / 65535) as u16);
    }
    Ok(())
}

/// The sRGB pixels of a JPEG whose size has been checked. `None` unless it is in CMYK and has a
/// profile.
pub fn decode_jpeg(jpeg: &[u8]) -> Result<Option<RgbImage>, Cause> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::CMYK);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(jpeg), options);
    let is_cmyk = decoder.decode_headers().is_ok()
        && matches!(decoder.input_colorspace(), Some(ColorSpace::CMYK | ColorSpace::YCCK));
    let icc = decoder.icc_profile().filter(|_| is_cmyk);
    let (Some(profile), Some((width, height))) =
        (icc.and_then(|icc| ToSrgb::from_cmyk_icc(&icc)), decoder.dimensions())
    else {
        return Ok(None);
    };
    let samples = decoder.decode().map_err(|_| damaged(ImageFormat::Jpeg))?;
    let mut picture = RgbImage::new(width as u32, height as u32);
    for (stored, targets) in samples.as_chunks::<4>().0.chunks(width).zip(picture.rows_mut()) {
        // A JPEG stores 255 for no ink.
        let mut row = Vec::from_iter(stored.iter().map(|inks| inks.map(|ink| to_16_bits(!ink))));
        profile.apply(&mut row)?;
        for (target, [colour @ .., _]) in targets.zip(row) {
            target.0 = colour.map(to_8_bits);
        }
    }
    Ok(Some(picture))
}
