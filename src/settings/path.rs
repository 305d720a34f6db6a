//! Paths as people write them in flags and files.

use std::path::{Path, PathBuf};

/// What to say about a Windows path in a TOML string with double quotes.
pub(super) const BACKSLASH_ADVICE: &str = "inside double quotes a backslash starts an escape: write a \
    Windows path in single quotes, as in 'C:\\Pictures\\sea.png', or with forward slashes";

/// Replaces a leading `~` with the home folder. No shell does that inside a file or after the `=`
/// of a flag, and Windows' shells never do.
pub(crate) fn expand_home(path: PathBuf) -> PathBuf {
    match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    }
}

/// The path that a file in `folder` means by `written`.
pub(crate) fn in_folder(folder: &Path, written: impl AsRef<Path>) -> Result<PathBuf, String> {
    let written = written.as_ref();
    // "C:\temp\new.png" is valid TOML, for a path with a tab and a line break in it.
    if written.to_string_lossy().contains(char::is_control) {
        return Err(format!("a path cannot be {written:?}: {BACKSLASH_ADVICE}"));
    }
    Ok(folder.join(expand_home(written.into())))
}
