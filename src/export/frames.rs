//! Frames on their way from the GPU to a file: straight RGBA, top row first.

use std::io;

use half::f16;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::FrameRate;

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
}

impl FrameFormat {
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
        let kind =
            if self.high_bit_depth { ExtendedColorType::Rgba16 } else { ExtendedColorType::Rgba8 };
        let mut file = Vec::new();
        PngEncoder::new(&mut file)
            .write_image(frame, self.size[0], self.size[1], kind)
            .map_err(io::Error::other)?;
        Ok(file)
    }
}

/// Encodes RGBA8 pixels as a PNG file.
pub fn png(pixels: &[u8], size: [u32; 2]) -> io::Result<Vec<u8>> {
    FrameFormat { size, high_bit_depth: false, transparent: false }.png(pixels)
}
