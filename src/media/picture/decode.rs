//! Recognises a file's format, and opens it with that format's decoder.

use std::io::{BufRead, ErrorKind, Seek};

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::profile::{self, ToSrgb};
use super::source::{MOST_BYTES, REMEDY, Source, check_size, damaged, name, too_large};
use super::{Cause, tiff};

impl<'a> Source<'a> {
    pub(crate) fn open(mut file: impl BufRead + Seek + 'a) -> Result<Self, Cause> {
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
