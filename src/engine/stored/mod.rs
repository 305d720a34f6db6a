//! The stored form of a canvas. docs/keeping.md has the format.
//!
//! It is a run of sections, each a 32-bit little-endian length and that many bytes.

mod canvas;
mod checkpoint;

use std::io::{Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::media::picture::Picture;

/// The version that is written. Every older one is read.
const VERSION: u32 = 1;
/// It begins a picture that is stored as pixels. Its width and its height follow, as a length is written.
const PIXELS_MARK: &[u8] = b"RGBA";

/// Why a stored canvas cannot be opened.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CanvasError {
    /// A later release wrote it.
    #[error("it is from a newer liquide: update to open it")]
    Newer,
    /// The data is cut short, changed or over a size limit, or is not a canvas. The text says which.
    #[error("{0}")]
    Damaged(String),
}

pub fn damaged(cause: impl ToString) -> CanvasError {
    CanvasError::Damaged(format!("it is damaged ({})", cause.to_string()))
}

pub fn too_large(limit: &str) -> CanvasError {
    CanvasError::Damaged(format!("it is too large: the limit is {limit}"))
}

#[derive(Clone, Copy)]
pub enum PictureForm {
    /// A PNG or a JPEG, which is small.
    #[cfg(feature = "app")]
    File,
    /// Bare pixels, so that the program that reads them needs no decoder.
    Pixels,
}

/// Its sink must be in memory.
pub struct SectionWriter<W> {
    pub sink: W,
    picture_form: PictureForm,
}

impl<W: Write> SectionWriter<W> {
    /// The first section is the version, in decimal.
    pub fn new(sink: W, picture_form: PictureForm) -> Self {
        let mut writer = Self { sink, picture_form };
        writer.bytes(VERSION.to_string().as_bytes());
        writer
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        for part in [&(bytes.len() as u32).to_le_bytes(), bytes] {
            self.sink.write_all(part).expect("memory takes every write");
        }
    }

    fn toml(&mut self, value: &impl Serialize) {
        self.bytes(toml::to_string(value).expect("it is a table of TOML's own types").as_bytes());
    }

    fn picture(&mut self, picture: &Picture) {
        match self.picture_form {
            #[cfg(feature = "app")]
            PictureForm::File => self.bytes(picture.file()),
            PictureForm::Pixels => {
                let pixels = picture.pixels();
                let [width, height] = [pixels.width(), pixels.height()].map(u32::to_le_bytes);
                self.bytes(&[PIXELS_MARK, &width, &height, pixels.as_raw()].concat());
            }
        }
    }
}

pub struct SectionReader<R> {
    pub source: R,
}

impl<R: Read> SectionReader<R> {
    pub fn new(source: R) -> Result<Self, CanvasError> {
        let mut reader = Self { source };
        match reader.text()?.parse::<u32>().map_err(damaged)? {
            ..=VERSION => Ok(reader),
            _ => Err(CanvasError::Newer),
        }
    }

    fn bytes(&mut self) -> Result<Vec<u8>, CanvasError> {
        let (mut length, mut bytes) = ([0; 4], Vec::new());
        self.source.read_exact(&mut length).map_err(damaged)?;
        let length = u32::from_le_bytes(length);
        self.source.by_ref().take(length.into()).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() == length as usize { Ok(bytes) } else { Err(damaged("it is cut short")) }
    }

    pub fn text(&mut self) -> Result<String, CanvasError> {
        String::from_utf8(self.bytes()?).map_err(damaged)
    }

    fn toml<T: DeserializeOwned>(&mut self) -> Result<T, CanvasError> {
        toml::from_str(&self.text()?).map_err(|error| damaged(error.message()))
    }

    fn picture(&mut self) -> Result<Picture, CanvasError> {
        let bytes = self.bytes()?;
        let picture = match bytes.strip_prefix(PIXELS_MARK).and_then(<[u8]>::split_first_chunk::<8>)
        {
            Some((size, pixels)) => {
                let size = bytemuck::cast::<_, [[u8; 4]; 2]>(*size).map(u32::from_le_bytes);
                Picture::from_rgba(size, pixels.to_vec())
            }
            #[cfg(feature = "app")]
            None => Picture::embedded(&bytes),
            #[cfg(not(feature = "app"))]
            None => return Err(damaged("a picture is not stored as pixels")),
        };
        picture.map_err(damaged)
    }
}
