//! Frames on their way from the GPU to a file: straight RGBA, top row first.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use half::f16;
use image::ImageDecoder;
use image::codecs::png::PngDecoder;

use super::parallel::map_in_order;
use super::{Frames, Options};

const INCHES_PER_METRE: f32 = 39.370_08;
/// The bytes of frames that a stage of the pipeline may work ahead on.
const STAGE_BYTES: usize = 150_000_000;

impl Options {
    pub(crate) fn pixel_bytes(&self) -> usize {
        if self.high_bit_depth { 8 } else { 4 }
    }

    /// How many frames a stage of the pipeline may work ahead on.
    pub(crate) fn frames_in_memory(&self) -> usize {
        STAGE_BYTES / (self.size[0] as usize * self.size[1] as usize * self.pixel_bytes())
    }

    /// Crops a frame from the middle of a picture of `drawn` pixels. With a high bit depth, it also
    /// converts the picture's half floats to integers.
    pub(crate) fn frame(&self, mut picture: Vec<u8>, drawn: [u32; 2]) -> Vec<u8> {
        if drawn != self.size {
            let [width, height] = self.size.map(|side| side as usize);
            let [left, top] = [0, 1].map(|axis| (drawn[axis] - self.size[axis]) as usize / 2);
            let rows =
                picture.chunks(drawn[0] as usize * self.pixel_bytes()).skip(top).take(height);
            let kept = left * self.pixel_bytes()..(left + width) * self.pixel_bytes();
            picture = rows.map(|row| &row[kept.clone()]).collect::<Vec<_>>().concat();
        }
        if self.high_bit_depth {
            for channel in picture.as_chunks_mut().0 {
                // The cast saturates.
                *channel =
                    ((f16::from_ne_bytes(*channel).to_f32() * 65535.0 + 0.5) as u16).to_ne_bytes();
            }
        }
        picture
    }

    pub(crate) fn png(&self, frame: &[u8]) -> io::Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_pixel_dims(self.pixels_per_inch.map(|density| {
            let per_metre = (density as f32 * INCHES_PER_METRE).round() as u32;
            png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter }
        }));
        let mut samples = Cow::from(frame);
        if self.high_bit_depth {
            encoder.set_depth(png::BitDepth::Sixteen);
            for channel in samples.to_mut().as_chunks_mut().0 {
                *channel = u16::from_ne_bytes(*channel).to_be_bytes();
            }
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&samples)?;
        writer.finish()?;
        Ok(file)
    }

    /// Encodes `frames` in parallel, each to the `path` for its number. The first is 1.
    pub(super) fn write_pngs(
        &self,
        frames: Frames,
        path: impl Fn(u64) -> PathBuf + Sync,
    ) -> io::Result<()> {
        let write = |(frame, number): (Vec<u8>, u64)| fs::write(path(number), self.png(&frame)?);
        map_in_order(frames.zip(1..), self.frames_in_memory(), write, |written| written.collect())
    }
}

/// Reads a frame from a PNG, and deletes the file to free its disk space.
pub(super) fn take_png(path: &Path) -> io::Result<Vec<u8>> {
    let decoder = PngDecoder::new(BufReader::new(File::open(path)?)).map_err(io::Error::other)?;
    let mut frame = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut frame).map_err(io::Error::other)?;
    fs::remove_file(path).map(|()| frame)
}
