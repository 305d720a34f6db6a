//! The settings file. It is the user's: saving touches only the values that changed.

mod edit;
#[cfg(test)]
mod tests;
mod write;

use std::io;
use std::path::{Path, PathBuf};

use toml_edit::DocumentMut;

use super::{Mode, ReadError, Settings, read_text};
use write::LockedFile;

/// The format that this release writes. A file that gives none is taken to be in the first.
const VERSION: i64 = 1;

/// Where the settings are kept between runs.
#[derive(Clone, Debug)]
pub struct SettingsFile {
    path: PathBuf,
    /// The mode that flat keys such as `curl` were applied to.
    starting_mode: Mode,
}

/// Why the file could not be used. It is left as it was.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error(
        "{}, line {line}: {cause}. No settings are read or saved until that is mended",
        path.display()
    )]
    NotToml { path: PathBuf, line: usize, cause: String },
    #[error("cannot save the settings to {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
}

impl SettingsFile {
    pub fn default_path() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("liquide").join("settings.toml"))
    }

    /// The settings to start with (the flags, over the file, over the defaults), and a warning
    /// for each thing that was skipped. A missing file is not an error.
    pub fn open(
        path: impl Into<PathBuf>,
        flags: &[(String, String)],
    ) -> (Self, Settings, Vec<String>) {
        let path = path.into();
        let mut warnings = Vec::new();
        let mut table = load(&path).map(|(_, table)| table).unwrap_or_else(|error| {
            warnings.push(error.to_string());
            toml::Table::new()
        });
        let mut warn = |problem| warnings.push(format!("{}: {problem}", path.display()));
        let version = table.remove("version");
        if version.and_then(|version| version.as_integer()) > Some(VERSION) {
            warn("this is from a newer liquide, so some of it may not apply".into());
        }

        let mut settings = Settings::default();
        for error in settings.apply_layers(&table, flags) {
            warn(error.to_string());
        }
        if flags.iter().all(|(key, _)| key.trim() != "background") {
            settings.background.anchor(path.parent().unwrap_or(&path));
        }
        (Self { path, starting_mode: settings.mode }, settings, warnings)
    }

    /// Writes what differs between `before` and `after`, so what a flag set is not saved. The
    /// file is read again under a lock, to keep what an editor or another window has changed.
    pub fn save(&self, before: &Settings, after: &Settings) -> Result<(), FileError> {
        // `ambient` is not saved, because a window that started with it on would never be idle.
        let changes = Settings { ambient: before.ambient, ..after.clone() }.changes_from(before);
        if changes.is_empty() {
            return Ok(());
        }
        let unwritable = |cause| FileError::Unwritable { path: self.path.clone(), cause };
        let file = LockedFile::acquire(&self.path).map_err(unwritable)?;
        let (mut document, _) = load(&self.path)?;
        if changes.contains_key("mode") || changes.contains_key(super::sources::MODES) {
            edit::move_flat_keys_to_mode(&mut document, self.starting_mode);
        }
        edit::merge(document.as_table_mut(), &changes);
        file.replace(&document.to_string()).map_err(unwritable)
    }
}

/// Parses the file twice: with its layout, for editing, and as plain values.
fn load(path: &Path) -> Result<(DocumentMut, toml::Table), FileError> {
    let text = match read_text(path) {
        Err(ReadError::Io { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => format!(
            "# liquide's settings. Your comments are kept when it saves.\nversion = {VERSION}\n"
        ),
        text => text?,
    };
    let not_toml = |span: Option<std::ops::Range<usize>>, cause: &str| {
        let before = text.bytes().take(span.map_or(0, |span| span.start));
        let line = 1 + before.filter(|byte| *byte == b'\n').count();
        FileError::NotToml { path: path.into(), line, cause: cause.into() }
    };
    Ok((
        text.parse::<DocumentMut>().map_err(|error| not_toml(error.span(), error.message()))?,
        text.parse::<toml::Table>().map_err(|error| not_toml(error.span(), error.message()))?,
    ))
}
