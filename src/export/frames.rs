//! Frames on their way from the GPU to a file: straight RGBA, top row first.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;

use glam::Vec4;
use half::f16;
use image::ImageDecoder;
use image::codecs::png::PngDecoder;

use super::Options;

const INCHES_PER_METRE: f32 = 39.370_08;

impl Options {
    /// The channels of a frame's pixel, from 0 to 255 at either depth.
    pub(crate) fn levels(&self, frame: &[u8], pixel: usize) -> Vec4 {
        Vec4::from_array(if self.high_bit_depth {
            let channels: &[[u8; 2]] = frame.as_chunks().0;
            [0, 1, 2, 3]
                .map(|channel| f32::from(u16::from_ne_bytes(channels[4 * pixel + channel])) / 257.0)
        } else {
            frame.as_chunks::<4>().0[pixel].map(f32::from)
        })
    }

    pub(crate) fn pixel_bytes(&self) -> usize {
        if self.high_bit_depth { 8 } else { 4 }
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
}

/// The frames of a film that plays backwards. They wait in a file, so that memory does not grow
/// with its length. There each frame is a PNG followed by its length.
pub(crate) struct FrameStack<'a> {
    file: File,
    options: &'a Options,
}

impl<'a> FrameStack<'a> {
    pub(crate) fn new(folder: &Path, options: &'a Options) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(folder)?, options })
    }

    pub(crate) fn push(&mut self, frame: &[u8]) -> io::Result<()> {
        let png = self.options.png(frame)?;
        self.file.write_all(&png)?;
        self.file.write_all(&(png.len() as u64).to_le_bytes())
    }

    pub(crate) fn pop(&mut self) -> io::Result<Vec<u8>> {
        let length = self.take_tail(size_of::<u64>() as u64)?;
        let png = self.take_tail(bytemuck::pod_read_unaligned::<u64>(&length).to_le())?;
        let decoder = PngDecoder::new(Cursor::new(png)).map_err(io::Error::other)?;
        let mut frame = vec![0; decoder.total_bytes() as usize];
        decoder.read_image(&mut frame).map_err(io::Error::other)?;
        Ok(frame)
    }

    /// Reads and removes the last `length` bytes, which frees disk space for the film.
    fn take_tail(&mut self, length: u64) -> io::Result<Vec<u8>> {
        let (start, mut tail) = (self.file.seek(SeekFrom::End(-(length as i64)))?, Vec::new());
        self.file.read_to_end(&mut tail)?;
        self.file.set_len(start).map(|()| tail)
    }
}

/// Encodes RGBA8 pixels as a PNG file.
pub(crate) fn png(pixels: &[u8], size: [u32; 2]) -> io::Result<Vec<u8>> {
    Options::new(size).png(pixels)
}
