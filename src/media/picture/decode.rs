//! From an image file to upright sRGB pixels of a bounded size.

use std::io::{BufRead, ErrorKind, Seek};

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbaImage};

use super::profile::{self, ToSrgb};
use super::{Cause, alpha, tiff};

const MOST_MEGAPIXELS: u64 = 200;
/// The largest picture, at 16 bits for each of four channels.
pub const MOST_BYTES: u64 = MOST_MEGAPIXELS * 8_000_000;
/// Pictures are shrunk to this many pixels a side, which is enough for film in 4K.
pub const LONGEST_SIDE: u32 = 4096;
pub const REMEDY: &str = "save it as PNG or JPEG";

/// A file whose header has been read.
pub struct Source<'a> {
    pub decode: Box<dyn FnOnce() -> Result<DynamicImage, Cause> + 'a>,
    /// In pixels, as stored.
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only HEIC and AVIF check it"))]
    pub size: [u32; 2],
    pub format: ImageFormat,
    pub orientation: Orientation,
    /// `None` if `decode` returns sRGB.
    pub to_srgb: Option<ToSrgb>,
}

impl<'a> Source<'a> {
    pub fn open(mut file: impl BufRead + Seek + 'a) -> Result<Self, Cause> {
        let format = format_of(file.fill_buf()?)?;
        let to_srgb = match format {
            ImageFormat::Tiff => return tiff::open(file),
            ImageFormat::Bmp => {
                profile::from_bmp(&mut file)?.and_then(|icc| ToSrgb::from_icc(&icc))
            }
            // A damaged header is reported below.
            ImageFormat::Png => {
                let reader = png::Decoder::new(&mut file).read_info();
                reader.ok().and_then(|reader| ToSrgb::from_png(reader.info()))
            }
            _ => None,
        };
        file.rewind()?;

        let explain = move |error| explain(format, error);
        let mut reader = ImageReader::with_format(file, format);
        let mut limits = Limits::default();
        limits.max_alloc = Some(MOST_BYTES);
        reader.limits(limits);
        let mut decoder = reader.into_decoder().map_err(explain)?;
        let size = decoder.dimensions().into();
        check_size(size)?;
        let icc = decoder.icc_profile().ok().flatten().filter(|_| format != ImageFormat::Png);
        Ok(Self {
            size,
            format,
            orientation: decoder.orientation().unwrap_or(Orientation::NoTransforms),
            to_srgb: to_srgb.or_else(|| ToSrgb::from_icc(&icc?)),
            decode: Box::new(move || DynamicImage::from_decoder(decoder).map_err(explain)),
        })
    }

    pub fn into_pixels(self) -> Result<RgbaImage, Cause> {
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

/// Recognises a format by the first bytes of a file.
fn format_of(start: &[u8]) -> Result<ImageFormat, String> {
    let unreadable = match (image::guess_format(start), start) {
        (Ok(format), _) if format.reading_enabled() => return Ok(format),
        // BigTIFF.
        (_, [b'I', b'I', 43, 0, ..] | [b'M', b'M', 0, 43, ..]) => return Ok(ImageFormat::Tiff),
        (_, []) => return Err("it is empty".into()),
        (_, [b'%', b'P', b'D', b'F', ..]) => "PDF",
        (_, [b'8', b'B', b'P', b'S', ..]) => "Photoshop",
        (_, [0xff, 0x0a, ..] | [0, 0, 0, 12, b'J', b'X', b'L', ..]) => "JPEG XL",
        (Ok(ImageFormat::OpenExr), _) => "OpenEXR",
        _ if cfg!(feature = "app") => {
            return Err(
                "it is not a PNG, JPEG, WebP, GIF, BMP, TIFF, SVG, HEIC or AVIF picture".into()
            );
        }
        _ => return Err("it is not a PNG, JPEG, WebP, GIF, BMP or TIFF picture".into()),
    };
    Err(format!("liquide does not read {unreadable} files: {REMEDY}"))
}

/// Replaces a decoder's own words by the user's.
fn explain(format: ImageFormat, error: ImageError) -> Cause {
    match error {
        ImageError::IoError(error) if error.kind() != ErrorKind::UnexpectedEof => error.into(),
        ImageError::Limits(_) => too_large(),
        ImageError::Unsupported(_) => {
            format!("it is a rare kind of {} that liquide cannot read: {REMEDY}", name(format))
                .into()
        }
        _ => damaged(format),
    }
}

pub fn damaged(format: ImageFormat) -> Cause {
    format!("it is a {} file that is damaged or cut short", name(format)).into()
}

pub fn too_large() -> Cause {
    format!("it needs more than {} MB of memory: shrink it", MOST_BYTES / 1_000_000).into()
}

fn name(format: ImageFormat) -> String {
    match format {
        ImageFormat::WebP => "WebP".into(),
        _ => format!("{format:?}").to_uppercase(),
    }
}

pub fn check_size([width, height]: [u32; 2]) -> Result<(), String> {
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
