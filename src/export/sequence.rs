//! Numbered frames, as in `f-%04d.png`.

use std::collections::BTreeSet;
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

    /// The rest of an older, longer sequence in `folder`, which must be deleted so that it does not
    /// follow the new `frames`. Any other file that matches may be no frame at all, and is an error.
    pub fn stale_frames(&self, folder: &Path, frames: u64) -> io::Result<Vec<PathBuf>> {
        let entries = folder.read_dir()?.flatten();
        let mut others: BTreeSet<u64> =
            entries.filter_map(|entry| self.number(entry.file_name().to_str()?)).collect();
        let path = |number| folder.join(self.name(number));
        others.retain(|&number| !(1..=frames).contains(&number) || path(number).is_dir());
        let stale = (frames + 1..).take_while(|&n| path(n).is_file() && others.remove(&n));
        let stale = stale.map(path).collect();
        match others.first() {
            None => Ok(stale),
            Some(&other) => Err(io::Error::other(format!(
                "{} matches the pattern but is outside the sequence: move it, or choose another name",
                self.name(other)
            ))),
        }
    }
}
