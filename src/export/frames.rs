//! Frames on their way from the GPU to a file: straight RGBA, top row first.

use std::borrow::Cow;
use std::io;

use glam::Vec4;
use half::f16;

use super::{FrameRate, Options};

const INCHES_PER_METRE: f32 = 39.370_08;

/// The frames that an encoder will be given.
#[derive(Clone, Copy, Debug)]
pub struct Footage {
    pub frame: FrameFormat,
    pub fps: FrameRate,
    pub count: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct FrameFormat {
    /// In pixels.
    pub size: [u32; 2],
    /// Whether a channel is a `u16`, in the machine's byte order, and not a `u8`.
    pub high_bit_depth: bool,
    pub transparent: bool,
    /// The density that a PNG states.
    pub pixels_per_inch: Option<u32>,
}

impl FrameFormat {
    /// The channels of a frame's pixel, from 0 to 255 at either depth.
    pub fn levels(self, frame: &[u8], pixel: usize) -> Vec4 {
        Vec4::from_array(if self.high_bit_depth {
            let channels: &[[u8; 2]] = frame.as_chunks().0;
            [0, 1, 2, 3].map(|it| f32::from(u16::from_ne_bytes(channels[4 * pixel + it])) / 257.0)
        } else {
            frame.as_chunks::<4>().0[pixel].map(f32::from)
        })
    }

    pub fn pixel_bytes(self) -> usize {
        if self.high_bit_depth { 8 } else { 4 }
    }

    /// Crops a frame from the middle of a picture of `drawn` pixels. With a high bit depth, it also
    /// converts the picture's half floats to integers.
    pub fn frame(self, mut picture: Vec<u8>, drawn: [u32; 2]) -> Vec<u8> {
        if drawn != self.size {
            let [width, height] = self.size.map(|side| side as usize);
            let [left, top] = [0, 1].map(|axis| (drawn[axis] - self.size[axis]) as usize / 2);
            let rows =
                picture.chunks(drawn[0] as usize * self.pixel_bytes()).skip(top).take(height);
            let kept = left * self.pixel_bytes()..(left + width) * self.pixel_bytes();
            picture = Vec::from_iter(rows.map(|row| &row[kept.clone()])).concat();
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

    pub fn png(self, frame: &[u8]) -> io::Result<Vec<u8>> {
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
}

/// Encodes RGBA8 pixels as a PNG file.
pub fn png(pixels: &[u8], size: [u32; 2]) -> io::Result<Vec<u8>> {
    Options::new(size).frame_format().png(pixels)
}
