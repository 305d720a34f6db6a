//! What lies behind the fluid.

use std::fmt;
use std::path::{self, Path, PathBuf};

use super::Colour;

#[derive(Clone, Debug, PartialEq)]
pub enum Background {
    Colour(Colour),
    /// The engine reads no files: whoever loads this one sends it as an `Event::Backdrop`.
    Image(PathBuf),
}

impl Background {
    /// A path has a dot or a slash in it, so that a mistyped colour is not taken for a file.
    pub(super) fn parse(text: &str) -> Option<Self> {
        if !text.contains(|character| character == '.' || path::is_separator(character)) {
            return text.parse().ok().map(Self::Colour);
        }
        // No shell has seen a file's text, nor the far side of `--set background=`.
        Some(Self::Image(match Path::new(text).strip_prefix("~") {
            Ok(rest) => dirs::home_dir()?.join(rest),
            Err(_) => text.into(),
        }))
    }

    /// Takes a relative path as starting from `folder`, that of the file which named it.
    pub fn anchor(&mut self, folder: &Path) {
        if let Self::Image(path) = self {
            *path = folder.join(&path);
        }
    }
}

impl fmt::Display for Background {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Colour(colour) => colour.fmt(out),
            Self::Image(path) => path.display().fmt(out),
        }
    }
}
