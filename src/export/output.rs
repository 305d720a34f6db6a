//! Where a film goes, and how it gets there whole or not at all.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use tempfile::TempDir;

use super::ffmpeg::{Codec, Ffmpeg};
use super::gif::Gif;
use super::{ExportError, Sink, writing};

#[derive(Clone, Debug, PartialEq)]
pub enum Format {
    Still,
    /// PNGs named `before`, a number of at least `digits` digits, then `after`.
    Frames {
        before: String,
        digits: usize,
        after: String,
    },
    Gif,
    Video(Codec),
}

/// A path, and the format that its name asks for.
#[derive(Clone, Debug)]
pub struct Output {
    pub path: PathBuf,
    pub format: Format,
}

impl Output {
    pub fn new(path: PathBuf) -> Result<Self, &'static str> {
        let extension = path.extension().map(OsStr::to_ascii_lowercase);
        let format = match extension.as_deref().and_then(OsStr::to_str) {
            Some("png") => {
                path.file_name().and_then(OsStr::to_str).and_then(numbered).unwrap_or(Format::Still)
            }
            Some("gif") => Format::Gif,
            Some("mp4") => Format::Video(Codec::H264),
            Some("webm") => Format::Video(Codec::Vp9),
            _ => {
                return Err(
                    "end it in .png, .gif, .mp4 or .webm, or number PNG frames as in frame-%04d.png",
                );
            }
        };
        Ok(Self { path, format })
    }

    pub(super) fn sink(
        &self,
        staging: &Staging,
        size: [u32; 2],
        fps: u32,
    ) -> Result<Box<dyn Sink>, ExportError> {
        let file = staging.file(self.path.file_name().unwrap_or_default());
        Ok(match self.format.clone() {
            Format::Gif => Box::new(Gif::create(&file, size, fps).map_err(writing(&self.path))?),
            Format::Video(codec) => Box::new(Ffmpeg::start(&file, codec, size, fps).map_err(
                |cause| match cause.kind() {
                    io::ErrorKind::NotFound => ExportError::NoFfmpeg,
                    _ => writing(&self.path)(cause),
                },
            )?),
            format => Box::new(Pngs { file, format, size, written: 0 }),
        })
    }
}

/// Finds `%d` or `%04d` in a name.
fn numbered(name: &str) -> Option<Format> {
    name.match_indices('%').find_map(|(start, _)| {
        let (digits, after) = name[start + 1..].split_once('d')?;
        let digits = if digits.is_empty() {
            1
        } else {
            digits.strip_prefix('0')?.parse::<u8>().ok()?.into()
        };
        Some(Format::Frames { before: name[..start].into(), digits, after: after.into() })
    })
}

struct Pngs {
    file: PathBuf,
    format: Format,
    size: [u32; 2],
    written: u64,
}

impl Sink for Pngs {
    fn add(&mut self, frame: Vec<u8>) -> io::Result<()> {
        self.written += 1;
        if let Format::Frames { before, digits, after } = &self.format {
            self.file.set_file_name(format!("{before}{:0digits$}{after}", self.written));
        }
        fs::write(&self.file, png(&frame, self.size)?)
    }
}

/// The file for these RGBA8 pixels.
pub fn png(pixels: &[u8], [width, height]: [u32; 2]) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    PngEncoder::new(&mut file)
        .write_image(pixels, width, height, ExtendedColorType::Rgba8)
        .map_err(io::Error::other)?;
    Ok(file)
}

/// A hidden folder whose files move into its parent when all are done, and otherwise vanish.
pub(super) struct Staging(TempDir);

impl Staging {
    pub fn beside(path: &Path) -> io::Result<Self> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        Self::within(path.parent().unwrap_or(path))
    }

    pub fn within(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        // The temporary folder's name, which the error would give, means nothing to anyone.
        let staging = TempDir::with_prefix_in(".liquide-", folder);
        staging.map(Self).map_err(|error| error.kind().into())
    }

    pub fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn publish(self) -> io::Result<()> {
        for entry in self.0.path().read_dir()?.collect::<io::Result<Vec<_>>>()? {
            fs::rename(entry.path(), self.0.path().with_file_name(entry.file_name()))?;
        }
        Ok(())
    }
}

/// Saves `bytes` as `liquide-001.EXTENSION`, or the first such name after it that is free.
pub fn save_new(folder: &Path, extension: &str, bytes: &[u8]) -> Result<PathBuf, ExportError> {
    let save = || {
        let staging = Staging::within(folder)?;
        let mut file = fs::File::create(staging.file("new"))?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        let mut staged = tempfile::TempPath::try_from_path(staging.file("new"))?;
        let mut number = 0;
        loop {
            number += 1;
            let path = folder.join(format!("liquide-{number:03}.{extension}"));
            match staged.persist_noclobber(&path) {
                Ok(()) => return Ok(path),
                Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                    staged = taken.path
                }
                Err(failure) => return Err(failure.error),
            }
        }
    };
    save().map_err(writing(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_picks_its_format() {
        let format = |name: &str| Output::new(name.into()).map(|output| output.format).ok();
        assert_eq!(format("100% done.PNG"), Some(Format::Still));
        assert_eq!(format("a%d/b%20d.png"), Some(Format::Still));
        assert_eq!(
            format("a/5%-%04d.png"),
            Some(Format::Frames { before: "5%-".into(), digits: 4, after: ".png".into() })
        );
        assert_eq!(format("a.jpg"), None);
    }

    #[test]
    fn saving_never_overwrites() {
        let folder = TempDir::new().unwrap();
        let paths = [b"a", b"b"].map(|bytes| save_new(folder.path(), "png", bytes).unwrap());
        assert_eq!(paths.map(|path| fs::read(path).unwrap()), [b"a", b"b"]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
