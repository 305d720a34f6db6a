//! An opened picture file, whatever its format: the limits on it, and its way to upright sRGB pixels.

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat, RgbaImage};

use super::profile::ToSrgb;
use super::{Cause, alpha};

const MOST_MEGAPIXELS: u64 = 200;
/// The largest picture, at 16 bits for each of four channels.
pub(crate) const MOST_BYTES: u64 = MOST_MEGAPIXELS * 8_000_000;
/// Pictures are shrunk to this many pixels a side, which is enough for film in 4K.
pub(crate) const LONGEST_SIDE: u32 = 4096;
pub(crate) const REMEDY: &str = "save it as PNG or JPEG";

/// A file whose header has been read.
pub(crate) struct Source<'a> {
    pub decode: Box<dyn FnOnce() -> Result<DynamicImage, Cause> + 'a>,
    /// In pixels, as stored.
    pub size: [u32; 2],
    pub format: ImageFormat,
    pub orientation: Orientation,
    /// `None` if `decode` returns sRGB.
    pub to_srgb: Option<ToSrgb>,
}

impl Source<'_> {
    pub(crate) fn into_pixels(self) -> Result<RgbaImage, Cause> {
        let mut picture = (self.decode)()?;
        let has_alpha = picture.has_alpha();
        // An opaque picture can be shrunk at its own bit depth, which leaves less to convert.
        if !has_alpha && picture.width().max(picture.height()) > LONGEST_SIDE {
            picture = picture.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
        }
        if let Some(to_srgb) = self.to_srgb {
            picture = to_srgb.convert(&picture)?.into();
        }
        let mut upright = DynamicImage::from(alpha::shrink(picture, LONGEST_SIDE));
        upright.apply_orientation(self.orientation);
        let mut pixels = upright.into_rgba8();
        if has_alpha {
            alpha::erase_hidden_colour(&mut pixels);
        }
        Ok(pixels)
    }
}

pub(crate) fn damaged(format: ImageFormat) -> Cause {
    format!("it is a {} file that is damaged or cut short", name(format)).into()
}

pub(crate) fn too_large() -> Cause {
    format!("it needs more than {} MB of memory: shrink it", MOST_BYTES / 1_000_000).into()
}

pub(crate) fn name(format: ImageFormat) -> String {
    match format {
        ImageFormat::WebP => "WebP".into(),
        _ => format!("{format:?}").to_uppercase(),
    }
}

pub(crate) fn check_size([width, height]: [u32; 2]) -> Result<(), String> {
    if width == 0 || height == 0 {
        return Err("it has no pixels".into());
    }
    if u64::from(width) * u64::from(height) > MOST_MEGAPIXELS * 1_000_000 {
        return Err(format!(
            "{width} by {height} is more than {MOST_MEGAPIXELS} megapixels: shrink it"
        ));
    }
    Ok(())
}
