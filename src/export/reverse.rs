//! Playing a film backwards. Its frames wait in a file, so that memory does not grow with its length.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;

use image::ImageDecoder;
use image::codecs::png::PngDecoder;

use super::frames::FrameFormat;

/// In the file, each frame is a PNG followed by its length.
pub struct FrameStack {
    file: File,
    format: FrameFormat,
}

impl FrameStack {
    pub fn new(folder: &Path, format: FrameFormat) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(folder)?, format })
    }

    pub fn push(&mut self, frame: &[u8]) -> io::Result<()> {
        let png = self.format.png(frame)?;
        self.file.write_all(&png)?;
        self.file.write_all(&(png.len() as u64).to_le_bytes())
    }

    pub fn pop(&mut self) -> io::Result<Vec<u8>> {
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
