//! Pictures that people bring: photos to melt, and backgrounds.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbaImage};

const MOST_MEGAPIXELS: u64 = 200;
/// Pictures are shrunk to this many pixels a side, which is enough for film in 4K.
const LONGEST_SIDE: u32 = 4096;
/// A take embeds its pictures, so a larger file is replaced by a PNG of fewer pixels a side.
const LARGEST_EMBEDDED: u64 = 16 << 20;
const REPLACEMENT_SIDE: u32 = 2560;

/// An upright sRGB picture with straight alpha.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub(crate) pixels: RgbaImage,
    /// A file that decodes to exactly these pixels.
    pub(crate) file: Vec<u8>,
}

/// A file that is not a usable picture.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot open {name}: {cause}")]
pub struct PictureError {
    name: String,
    cause: String,
}

type Cause = Box<dyn std::error::Error>;

impl Picture {
    /// Reads a PNG, JPEG or WebP file, whatever its name ends in.
    ///
    /// # Errors
    ///
    /// If it cannot be read or decoded, or has more than 200 megapixels.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, PictureError> {
        let path = path.as_ref();
        let read = || -> Result<Self, Cause> {
            let file = File::open(path)?;
            let small = file.metadata()?.len() <= LARGEST_EMBEDDED;
            let side = if small { LONGEST_SIDE } else { REPLACEMENT_SIDE };
            let pixels = decode(BufReader::new(file), side)?;
            Ok(if small { Self { pixels, file: std::fs::read(path)? } } else { Self::of(pixels) })
        };
        read().map_err(|cause| PictureError {
            name: path.display().to_string(),
            cause: cause.to_string(),
        })
    }

    pub(crate) fn embedded(file: Vec<u8>) -> Result<Self, PictureError> {
        match decode(Cursor::new(&file), LONGEST_SIDE) {
            Ok(pixels) => Ok(Self { pixels, file }),
            Err(cause) => {
                Err(PictureError { name: "an embedded picture".into(), cause: cause.to_string() })
            }
        }
    }

    pub(crate) fn of(pixels: RgbaImage) -> Self {
        let mut file = Cursor::new(Vec::new());
        pixels.write_to(&mut file, ImageFormat::Png).expect("PNG holds any RGBA8 picture");
        Self { pixels, file: file.into_inner() }
    }
}

fn decode(file: impl BufRead + Seek, longest_side: u32) -> Result<RgbaImage, Cause> {
    let mut reader = ImageReader::new(file).with_guessed_format()?;
    if !reader.format().is_some_and(|format| format.reading_enabled()) {
        return Err("it is not a PNG, JPEG or WebP picture".into());
    }
    let mut limits = Limits::default();
    // The largest picture, at 16 bits for each of four channels.
    limits.max_alloc = Some(MOST_MEGAPIXELS * 8_000_000);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_MEGAPIXELS * 1_000_000 {
        return Err(format!(
            "{width} by {height} is more than {MOST_MEGAPIXELS} megapixels: shrink it"
        )
        .into());
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder)?;
    if width.max(height) > longest_side {
        picture = picture.thumbnail(longest_side, longest_side);
    }
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

#[cfg(test)]
mod tests {
    use image::codecs::jpeg::JpegEncoder;
    use image::{ImageEncoder, Rgb, RgbImage};

    use super::*;

    fn open(bytes: &[u8]) -> Result<Picture, PictureError> {
        let file = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Picture::open(&file)
    }

    fn encoded(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        picture.write_to(&mut file, format).unwrap();
        file.into_inner()
    }

    #[test]
    fn every_format_and_depth_gives_the_same_pixels() {
        let grey = DynamicImage::from(RgbImage::from_pixel(8, 8, Rgb([90; 3])));
        for (picture, format) in [
            (grey.to_luma8().into(), ImageFormat::Png),
            (grey.to_luma_alpha16().into(), ImageFormat::Png),
            (grey.to_rgba16().into(), ImageFormat::Png),
            (grey.clone(), ImageFormat::Jpeg),
            (grey.clone(), ImageFormat::WebP),
        ] {
            assert_eq!(
                open(&encoded(&picture, format)).unwrap().pixels,
                grey.to_rgba8(),
                "{format:?}"
            );
        }
    }

    #[test]
    fn a_photo_is_turned_upright_by_its_exif() {
        let on_its_side = RgbImage::from_fn(32, 16, |x, _| Rgb([if x < 16 { 255 } else { 0 }; 3]));
        let turn_clockwise = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
        let mut file = Vec::new();
        let mut encoder = JpegEncoder::new(&mut file);
        encoder.set_exif_metadata(turn_clockwise.to_vec()).unwrap();
        encoder.encode_image(&on_its_side).unwrap();
        let upright = open(&file).unwrap().pixels;
        assert_eq!(upright.dimensions(), (16, 32));
        assert!(upright[(8, 4)][0] > 240 && upright[(8, 28)][0] < 15);
    }

    #[test]
    fn a_long_picture_is_shrunk_and_embeds_as_it_was_opened() {
        let long = RgbImage::from_fn(9000, 1, |x, _| Rgb([x as u8; 3]));
        let picture = open(&encoded(&long.into(), ImageFormat::Png)).unwrap();
        assert_eq!(picture.pixels.dimensions(), (LONGEST_SIDE, 1));
        assert_eq!(Picture::embedded(picture.file.clone()).unwrap(), picture);
    }

    #[test]
    fn broken_and_oversized_files_are_refused_by_cause() {
        let small = RgbImage::new(8, 8).into();
        let png = encoded(&small, ImageFormat::Png);
        assert!(open(&png[..png.len() / 2]).is_err());
        assert!(open(b"hello").unwrap_err().to_string().contains("not a PNG, JPEG or WebP"));

        let mut jpeg = encoded(&small, ImageFormat::Jpeg);
        let frame_header = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
        jpeg[frame_header + 5..frame_header + 9].copy_from_slice(&[0x3e, 0x80, 0x3e, 0x80]);
        assert!(open(&jpeg).unwrap_err().to_string().contains("200 megapixels"));
    }
}
