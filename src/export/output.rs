//! The files that a film is written to, and which existing ones it may replace or delete.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::soundtrack::Soundtrack;
use super::video::{self, Container};
use super::{Encoder, ExportError, Options, gif, writing};
use crate::fluid::Grid;

/// The files of the velocity and of the dye.
pub(crate) const FIELD_FILES: [&str; 2] = ["velocity.npy", "dye.npy"];
/// Version 1.0 of NumPy's format, and a header that pads the preamble to 128 bytes.
const NUMPY_MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
const NUMPY_HEADER_BYTES: u16 = 118;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Format {
    Still,
    /// Numbered PNGs.
    Frames(Pattern),
    Gif,
    Video(Container),
}

impl Format {
    pub(crate) fn can_be_transparent(&self) -> bool {
        !matches!(self, Self::Gif | Self::Video(Container::Mp4))
    }

    pub(crate) fn allows_high_bit_depth(&self) -> bool {
        matches!(self, Self::Still | Self::Frames(_)) || self.needs_high_bit_depth()
    }

    pub(crate) fn needs_high_bit_depth(&self) -> bool {
        *self == Self::Video(Container::ProRes)
    }
}

/// The name of numbered frames, as in `f-%04d.png`. A name is `before`, a number of at least `digits`
/// digits, then `after`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pattern {
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    /// Finds `%d` or `%04d` in a name.
    pub(crate) fn find(name: &str) -> Option<Self> {
        name.match_indices('%').find_map(|(start, _)| {
            let (digits, after) = name[start + 1..].split_once('d')?;
            let digits = match digits {
                "" => 1,
                _ => digits.strip_prefix('0')?.parse::<u8>().ok()?.into(),
            };
            Some(Self { before: name[..start].into(), digits, after: after.into() })
        })
    }

    pub(crate) fn name(&self, number: u64) -> String {
        let Self { before, digits, after } = self;
        format!("{before}{number:0digits$}{after}")
    }

    /// The inverse of [`Pattern::name`].
    fn number(&self, name: &str) -> Option<u64> {
        let number = name.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()?;
        (self.name(number) == name).then_some(number)
    }
}

/// A path, and the format that its name asks for.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    pub path: PathBuf,
    pub format: Format,
}

impl Output {
    pub(crate) fn new(path: PathBuf) -> Result<Self, &'static str> {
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

    /// Refuses a render of `frames` frames that would destroy one of its `inputs`, or older frames
    /// without [`Options::overwrite`]. Returns the older frames to delete once it is published.
    ///
    /// The output's folders must exist already, because `new/../a.png` names no file until `new` does.
    pub(super) fn check_overwrite(
        &self,
        options: &Options,
        frames: u64,
        inputs: &[PathBuf],
    ) -> Result<Vec<PathBuf>, ExportError> {
        if let Some(folder) = &options.fields {
            spare_inputs(&FIELD_FILES.map(|name| folder.join(name)), inputs)?;
        }
        let Format::Frames(pattern) = &self.format else {
            spare_inputs(std::slice::from_ref(&self.path), inputs)?;
            return Ok(Vec::new());
        };
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let entries = Path::new(".").join(folder).read_dir().map_err(writing(&self.path))?;
        let path = |number| folder.join(pattern.name(number));
        // Each name is looked up, because on some file systems it also matches in another case.
        let is_taken = |path: &PathBuf| path.symlink_metadata().is_ok() && !path.is_dir();
        // The rest of an older, longer sequence. If it were kept, it would play after the new frames.
        let stale: Vec<PathBuf> = (frames + 1..).map(path).take_while(is_taken).collect();
        let sequence = 1..=frames + stale.len() as u64;
        let lost: Vec<PathBuf> = sequence.clone().map(path).filter(is_taken).collect();
        spare_inputs(&lost, inputs)?;

        // A match after a gap, or that is a folder, may be no frame at all.
        let numbers =
            entries.flatten().filter_map(|entry| pattern.number(entry.file_name().to_str()?));
        let strays = numbers.filter(|number| !sequence.contains(number) || path(*number).is_dir());
        if let Some(stray) = strays.min() {
            return Err(ExportError::OutsideSequence(path(stray)));
        }
        match lost.first() {
            Some(first) if !options.overwrite => {
                Err(ExportError::FramesExist { first: first.clone(), count: lost.len() })
            }
            _ => Ok(stale),
        }
    }

    /// Chooses the encoder for the staged `file`, so that a missing one is reported before any drawing.
    pub(super) fn encoder<'a>(
        &'a self,
        file: PathBuf,
        options: &'a Options,
        frames: u64,
        sound: Option<Soundtrack>,
        cancel: &'a AtomicBool,
    ) -> Result<Encoder<'a>, ExportError> {
        Ok(match &self.format {
            Format::Still => Box::new(move |frames| options.write_pngs(frames, |_| file.clone())),
            Format::Frames(pattern) => Box::new(move |frames| {
                options.write_pngs(frames, |number| file.with_file_name(pattern.name(number)))
            }),
            Format::Gif => Box::new(move |frames| gif::write(&file, options, frames)),
            Format::Video(container) => {
                video::encoder(file, *container, options, frames, sound, cancel)?
            }
        })
    }
}

/// Files are compared by identity, so no spelling of a path and no link can hide an input.
fn spare_inputs(lost: &[PathBuf], inputs: &[PathBuf]) -> Result<(), ExportError> {
    // Comparing lengths first saves opening most files, and opening a named pipe, which would block.
    let length = |path: &Path| Some(path.metadata().ok().filter(|file| file.is_file())?.len());
    let inputs: Vec<_> = inputs.iter().filter_map(|input| Some((input, length(input)?))).collect();
    for output in lost {
        let output_length = length(output);
        for &(input, input_length) in &inputs {
            if output_length == Some(input_length)
                && same_file::is_same_file(output, input).map_err(writing(output))?
            {
                return Err(ExportError::IsInput { output: output.clone(), input: input.clone() });
            }
        }
    }
    Ok(())
}

/// Saves the velocity or the dye as a NumPy file.
pub(crate) fn save_field<const N: usize>(
    path: &Path,
    Grid { columns, rows, cells }: &Grid<N>,
) -> io::Result<()> {
    let header =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {columns}, {N}), }}");
    let header = format!("{header:<0$}\n", usize::from(NUMPY_HEADER_BYTES) - 1);
    let mut file = [NUMPY_MAGIC, &NUMPY_HEADER_BYTES.to_le_bytes(), header.as_bytes()].concat();
    file.extend(cells.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
    fs::write(path, file)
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
