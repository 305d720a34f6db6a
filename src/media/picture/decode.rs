//! From an image file to upright sRGB pixels of a bounded size.

use std::io::{BufRead, Seek};

use image::codecs::tiff::TiffDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbaImage};

use super::profile::{self, ToSrgb};
use super::{Cause, alpha};

const MOST_MEGAPIXELS: u64 = 200;
/// Pictures are shrunk to this many pixels a side, which is enough for film in 4K.
pub const LONGEST_SIDE: u32 = 4096;

/// A file whose header has been read.
pub struct Source<'a> {
    decoder: Box<dyn ImageDecoder + 'a>,
    pub format: ImageFormat,
    pub orientation: Orientation,
    /// `None` if the file is in sRGB.
    pub to_srgb: Option<ToSrgb>,
}

impl<'a> Source<'a> {
    pub fn open(mut file: impl BufRead + Seek + 'a) -> Result<Self, Cause> {
        let format = ImageReader::new(&mut file).with_guessed_format()?.format();
        let format = format
            .filter(ImageFormat::reading_enabled)
            .ok_or("it is not a PNG, JPEG, WebP, GIF, BMP or TIFF picture")?;
        let icc = match format {
            ImageFormat::Bmp => profile::from_bmp(&mut file)?,
            // Once it has limits, the decoder drops a profile that is large beside the picture.
            ImageFormat::Tiff => TiffDecoder::new(&mut file)?.icc_profile()?,
            _ => None,
        };
        file.rewind()?;
        let mut reader = ImageReader::with_format(file, format);
        let mut limits = Limits::default();
        // The largest picture, at 16 bits for each of four channels.
        limits.max_alloc = Some(MOST_MEGAPIXELS * 8_000_000);
        reader.limits(limits);
        let mut decoder = Box::new(reader.into_decoder()?);
        check_size(decoder.dimensions().into())?;
        let icc = icc.or_else(|| decoder.icc_profile().ok()?);
        Ok(Self {
            format,
            orientation: decoder.orientation().unwrap_or(Orientation::NoTransforms),
            to_srgb: icc.and_then(|icc| ToSrgb::from_icc(&icc)),
            decoder,
        })
    }

    /// In pixels, as stored.
    pub fn size(&self) -> [u32; 2] {
        self.decoder.dimensions().into()
    }

    pub fn into_pixels(self) -> Result<RgbaImage, Cause> {
        let stored = DynamicImage::from_decoder(self.decoder)?;
        let has_alpha = stored.has_alpha();
        let mut upright = DynamicImage::from(alpha::shrink(stored, LONGEST_SIDE));
        upright.apply_orientation(self.orientation);
        let mut pixels = upright.into_rgba8();
        if let Some(to_srgb) = self.to_srgb {
            to_srgb.apply(&mut pixels)?;
        }
        if has_alpha {
            alpha::erase_hidden_colour(&mut pixels);
        }
        Ok(pixels)
    }
}

pub fn check_size([width, height]: [u32; 2]) -> Result<(), String> {
    if u64::from(width) * u64::from(height) > MOST_MEGAPIXELS * 1_000_000 {
        return Err(format!(
            "{width} by {height} is more than {MOST_MEGAPIXELS} megapixels: shrink it"
        ));
    }
    Ok(())
}
