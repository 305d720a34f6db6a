//! The formats that a film can be written in.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use super::frames::{Footage, FrameFormat};
use super::gif::Gif;
use super::sequence::Pattern;
use super::soundtrack::Soundtrack;
use super::video::{self, Container};
use super::{ExportError, Sink, writing};
use crate::files::Staging;

#[derive(Clone, Debug, PartialEq)]
pub enum Format {
    Still,
    /// Numbered PNGs.
    Frames(Pattern),
    Gif,
    Video(Container),
}

impl Format {
    pub fn can_be_transparent(&self) -> bool {
        !matches!(self, Self::Gif | Self::Video(Container::Mp4))
    }

    pub fn allows_high_bit_depth(&self) -> bool {
        matches!(self, Self::Still | Self::Frames(_)) || self.needs_high_bit_depth()
    }

    pub fn needs_high_bit_depth(&self) -> bool {
        *self == Self::Video(Container::ProRes)
    }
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
                let pattern = path.file_name().and_then(OsStr::to_str).and_then(Pattern::find);
                pattern.map_or(Format::Still, Format::Frames)
            }
            Some("gif") => Format::Gif,
            Some("mp4") => Format::Video(Container::Mp4),
            Some("webm") => Format::Video(Container::WebM),
            Some("mov") => Format::Video(Container::ProRes),
            _ => {
                return Err(
                    "end it in .png, .gif, .mp4, .webm or .mov, or number PNG frames as in frame-%04d.png",
                );
            }
        };
        Ok(Self { path, format })
    }

    pub(super) fn sink<'a>(
        &self,
        staging: &Staging,
        footage: Footage,
        sound: Option<Soundtrack>,
        cancel: &'a AtomicBool,
    ) -> Result<Box<dyn Sink + 'a>, ExportError> {
        let file = staging.file(self.path.file_name().unwrap_or_default());
        let Footage { frame, fps, .. } = footage;
        Ok(match self.format.clone() {
            Format::Gif => {
                Box::new(Gif::create(&file, frame.size, fps).map_err(writing(&self.path))?)
            }
            Format::Video(container) => {
                video::start(&file, &self.path, container, footage, sound, cancel)?
            }
            format => Box::new(Pngs { file, format, frames: frame, written: 0 }),
        })
    }
}

struct Pngs {
    file: PathBuf,
    format: Format,
    frames: FrameFormat,
    written: u64,
}

impl Sink for Pngs {
    fn add(&mut self, frame: Vec<u8>) -> io::Result<()> {
        self.written += 1;
        if let Format::Frames(pattern) = &self.format {
            self.file.set_file_name(pattern.name(self.written));
        }
        fs::write(&self.file, self.frames.png(&frame)?)
    }
}

#[test]
fn a_name_picks_its_format() {
    let format = |name: &str| Output::new(name.into()).map(|output| output.format).ok();
    assert_eq!(format("100% done.PNG"), Some(Format::Still));
    assert_eq!(format("a%d/b%20d.png"), Some(Format::Still));
    let Some(Format::Frames(pattern)) = format("a/5%-%04d.png") else { panic!("not frames") };
    assert_eq!(pattern.name(7), "5%-0007.png");
    assert_eq!(format("a.jpg"), None);
}
