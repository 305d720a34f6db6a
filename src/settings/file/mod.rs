//! The settings file. It is the user's: saving touches only the values that changed.
//!
//! The keys at the top that shape the picture apply to the file's `preset`. Those for any other
//! preset wait in a table such as `[presets.storm]`, and change places when the preset does.

mod edit;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use toml_edit::DocumentMut;

use super::presets::{name_in, split_preset_flag};
use super::{DEFAULT_PRESET, Presets, ReadError, Settings, is_preset_key, line_of, read_text};
use write::LockedFile;

/// The format that this release writes. A file that gives none is taken to be in the first.
const VERSION: i64 = 1;
/// The table that holds a table of changes for each preset.
const PRESETS: &str = "presets";

/// Where the settings are kept between runs.
#[derive(Clone, Debug)]
pub struct SettingsFile {
    path: PathBuf,
    /// A `preset` in the file that does not exist, and so stands for the default.
    unknown_preset: Option<String>,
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
    /// for each thing that was skipped. A missing file is not an error. `presets` are given the
    /// user's changes to them.
    pub fn open(
        path: impl Into<PathBuf>,
        flags: &[(String, String)],
        presets: &mut Presets,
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

        let named = table.remove("preset").map_or(DEFAULT_PRESET.into(), |name| name_in(&name));
        let unknown = presets.find(&named).map_err(|error| warn(error.to_string())).is_err();
        // The keys at the top are the user's own, unless those have been moved to their table.
        let has_own_table = table.get(PRESETS).is_some_and(|it| it.get(DEFAULT_PRESET).is_some());
        let unknown_preset = (unknown && !has_own_table).then(|| named.clone());
        let at_top = if unknown_preset.is_some() { DEFAULT_PRESET } else { &named };
        let mut changes = take_changes(&mut table, at_top);

        let (flagged, flags) = split_preset_flag(flags);
        let starting =
            flagged.unwrap_or(if unknown { DEFAULT_PRESET } else { at_top }).to_lowercase();
        let folder = path.parent().unwrap_or(&path);
        table.extend(changes.remove(&starting).unwrap_or_default());
        table.insert("preset".into(), starting.into());
        let mut settings = Settings::default();
        let mut errors = presets.apply_layers(&mut settings, &table, &flags);
        if flags.iter().all(|(key, _)| key.trim() != "background") {
            settings.background.anchor(folder);
        }
        for (name, changes) in changes {
            let Some(preset) = presets.find_mut(&name) else { continue };
            let tweaked = preset.tweaked.insert(preset.settings.clone());
            errors.extend(tweaked.apply_layers(&changes, &[]));
            tweaked.background.anchor(folder);
        }
        errors.iter().for_each(|error| warn(error.to_string()));
        (Self { path, unknown_preset }, settings, warnings)
    }

    /// Writes what differs between `before` and `after`, so what a flag set is not saved. If their
    /// presets differ, it changes the file's preset instead, which moves the keys at the top.
    pub fn save(&self, before: &Settings, after: &Settings) -> Result<(), FileError> {
        if before.preset != after.preset {
            return self
                .edit(|document, at_top| edit::change_preset(document, at_top, &after.preset));
        }
        // `ambient` is not saved, because a window that started with it on would never be idle.
        let changes = Settings { ambient: before.ambient, ..after.clone() }.changes_from(before);
        if changes.is_empty() {
            return Ok(());
        }
        let (of_preset, of_machine): (toml::Table, toml::Table) =
            changes.into_iter().partition(|(key, _)| is_preset_key(key));
        self.edit(|document, at_top| {
            edit::merge(document.as_table_mut(), &of_machine);
            if !of_preset.is_empty() {
                let table = edit::table_for_preset(document, at_top, &after.preset);
                if of_preset.contains_key("mode") || of_preset.contains_key(super::sources::MODES) {
                    edit::move_flat_keys_to_mode(table, before.mode);
                }
                edit::merge(table, &of_preset);
            }
        })
    }

    /// Moves the changes to a preset to its new name, or with none removes them.
    pub fn rename_preset(&self, from: &str, to: Option<&str>) -> Result<(), FileError> {
        self.edit(|document, at_top| edit::rename_preset(document, at_top, from, to))
    }

    /// Reads the file again under a lock, to keep what an editor or another window has changed.
    /// `change` is also given the preset that the keys at the top apply to.
    fn edit(&self, change: impl FnOnce(&mut DocumentMut, &str)) -> Result<(), FileError> {
        let unwritable = |cause| FileError::Unwritable { path: self.path.clone(), cause };
        let file = LockedFile::acquire(&self.path).map_err(unwritable)?;
        let (mut document, table) = load(&self.path)?;
        let named = table
            .get("preset")
            .map(name_in)
            .filter(|name| Some(name) != self.unknown_preset.as_ref());
        change(&mut document, named.as_deref().unwrap_or(DEFAULT_PRESET));
        file.replace(&document.to_string()).map_err(unwritable)
    }
}

/// Removes every preset's changes from a file's table, and returns them by name, in lower case.
fn take_changes(table: &mut toml::Table, at_top: &str) -> BTreeMap<String, toml::Table> {
    let waiting = table
        .remove(PRESETS)
        .and_then(|tables| tables.try_into::<BTreeMap<String, toml::Table>>().ok());
    let waiting = waiting.into_iter().flatten();
    let mut changes =
        BTreeMap::from_iter(waiting.map(|(name, table)| (name.to_lowercase(), table)));
    let (of_preset, rest): (toml::Table, toml::Table) =
        std::mem::take(table).into_iter().partition(|(key, _)| is_preset_key(key));
    changes.entry(at_top.to_lowercase()).or_default().extend(of_preset);
    *table = rest;
    changes
}

/// Parses the file twice: with its layout, for editing, and as plain values.
fn load(path: &Path) -> Result<(DocumentMut, toml::Table), FileError> {
    let text = match read_text(path) {
        Err(ReadError::Io { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => format!(
            "# liquide's settings. Your comments are kept when it saves.\nversion = {VERSION}\n"
        ),
        text => text?,
    };
    let not_toml = |span: Option<std::ops::Range<usize>>, cause: &str| FileError::NotToml {
        path: path.into(),
        line: line_of(&text, span),
        cause: cause.into(),
    };
    Ok((
        text.parse::<DocumentMut>().map_err(|error| not_toml(error.span(), error.message()))?,
        text.parse::<toml::Table>().map_err(|error| not_toml(error.span(), error.message()))?,
    ))
}
