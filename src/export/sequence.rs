//! Numbered frames, as in `f-%04d.png`.

use std::io;
use std::path::{Path, PathBuf};

/// A file name that is `before`, a number of at least `digits` digits, then `after`.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    /// Finds `%d` or `%04d` in a name.
    pub fn find(name: &str) -> Option<Self> {
        name.match_indices('%').find_map(|(start, _)| {
            let (digits, after) = name[start + 1..].split_once('d')?;
            let digits = match digits {
                "" => 1,
                _ => digits.strip_prefix('0')?.parse::<u8>().ok()?.into(),
            };
            Some(Self { before: name[..start].into(), digits, after: after.into() })
        })
    }

    pub fn name(&self, number: u64) -> String {
        let Self { before, digits, after } = self;
        format!("{before}{number:0digits$}{after}")
    }

    /// The inverse of [`Pattern::name`].
    fn number(&self, name: &str) -> Option<u64> {
        let number = name.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()?;
        (self.name(number) == name).then_some(number)
    }

    /// The files in `folder` that a new sequence of `frames` frames would meet.
    pub fn existing(&self, folder: &Path, frames: u64) -> io::Result<Existing> {
        let path = |number| folder.join(self.name(number));
        // Each name is looked up, because on some file systems it also matches in another case.
        let is_taken = |path: &PathBuf| path.symlink_metadata().is_ok() && !path.is_dir();
        let replaced = (1..=frames).map(path).filter(is_taken).collect();
        let stale = Vec::from_iter((frames + 1..).map(path).take_while(is_taken));

        let sequence = 1..=frames + stale.len() as u64;
        let entries = Path::new(".").join(folder).read_dir()?.flatten();
        let numbers = entries.filter_map(|entry| self.number(entry.file_name().to_str()?));
        let strays = numbers.filter(|number| !sequence.contains(number) || path(*number).is_dir());
        Ok(Existing { replaced, stale, stray: strays.min().map(path) })
    }
}

pub struct Existing {
    /// Files with the names of the new frames.
    pub replaced: Vec<PathBuf>,
    /// The rest of an older, longer sequence. If it were kept, it would play after the new frames.
    pub stale: Vec<PathBuf>,
    /// The first match after a gap, or that is a folder. It may be no frame at all.
    pub stray: Option<PathBuf>,
}
