//! Preset files, and the folder of the user's own. A preset's name is its file's.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Origin, Preset, Presets};
use crate::settings::{ReadError, line_of, read_text};

/// Bytes. A preset with the longest palette takes under 5 kB.
const LARGEST: u64 = 64 << 10;
const MOST_PRESETS: usize = 500;
const LONGEST_NAME: usize = 40;
/// Keys at the top of a scene, which no preset has.
const SCENE_KEYS: [&str; 6] = ["size", "duration", "seed", "settings", "stroke", "event"];

#[derive(Debug, thiserror::Error)]
pub enum PresetError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("{} is larger than a preset's limit of {} KiB", .0.display(), LARGEST >> 10)]
    TooLarge(PathBuf),
    #[error("{}, line {line}: {cause}", path.display())]
    NotToml { path: PathBuf, line: usize, cause: String },
    #[error("{} is a scene, and not a preset", .0.display())]
    IsScene(PathBuf),
    #[error("cannot {verb} {}: {cause}", path.display())]
    Unwritable { verb: &'static str, path: PathBuf, cause: io::Error },
}

/// Why a preset cannot have a name. It must suit a file on every system, because presets are shared.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NameError {
    #[error("Type a name")]
    Empty,
    #[error("A name has at most {LONGEST_NAME} characters")]
    TooLong,
    #[error("A name cannot hold {0:?}")]
    Character(char),
    #[error("Windows keeps that name for a device")]
    Reserved,
}

pub fn check_name(name: &str) -> Result<(), NameError> {
    let device = name.to_lowercase();
    let is_port =
        device.len() == 4 && ["com", "lpt"].contains(&device.trim_end_matches(char::is_numeric));
    match name.chars().find(|it| it.is_control() || r#"<>:"/\|?*."#.contains(*it)) {
        Some(character) => Err(NameError::Character(character)),
        None if name.trim().is_empty() => Err(NameError::Empty),
        None if name.chars().count() > LONGEST_NAME => Err(NameError::TooLong),
        None if is_port || ["con", "prn", "aux", "nul"].contains(&&*device) => {
            Err(NameError::Reserved)
        }
        None => Ok(()),
    }
}

impl Preset {
    /// Also returns a report on each key that was passed over.
    pub fn open(path: &Path, origin: Origin) -> Result<(Self, Vec<String>), PresetError> {
        if fs::metadata(path).is_ok_and(|file| file.len() > LARGEST) {
            return Err(PresetError::TooLarge(path.into()));
        }
        let text = read_text(path)?;
        let table: toml::Table =
            text.parse().map_err(|error: toml::de::Error| PresetError::NotToml {
                path: path.into(),
                line: line_of(&text, error.span()),
                cause: error.message().into(),
            })?;
        if SCENE_KEYS.iter().any(|&key| table.contains_key(key)) {
            return Err(PresetError::IsScene(path.into()));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let (preset, problems) = Self::from_table(&name, table, origin);
        Ok((preset, problems.iter().map(|it| format!("{}: {it}", path.display())).collect()))
    }
}

#[derive(Clone, Debug)]
pub struct PresetFolder(pub PathBuf);

impl PresetFolder {
    /// With no home folder its path is empty, and it holds nothing.
    pub fn usual() -> Self {
        Self(
            dirs::config_dir()
                .map(|config| config.join("liquide").join("presets"))
                .unwrap_or_default(),
        )
    }

    /// The built-in presets and those in the folder, and a report on each thing that was skipped.
    pub fn read(&self) -> (Presets, Vec<String>) {
        let (mut presets, mut problems) = (Presets::built_in().clone(), Vec::new());
        let entries = self.0.read_dir().into_iter().flatten().flatten();
        // macOS leaves a hidden twin beside each file that it copies to another file system.
        let visible = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        let mut paths = Vec::from_iter(visible.map(|entry| entry.path()));
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
        paths.sort_by_key(|path| path.with_extension("").into_os_string().to_ascii_lowercase());
        if paths.len() > MOST_PRESETS {
            problems.push(format!(
                "{}: only the first {MOST_PRESETS} presets are read",
                self.0.display()
            ));
        }
        for path in paths.iter().take(MOST_PRESETS) {
            match Preset::open(path, Origin::Own) {
                Ok((preset, skipped)) => {
                    presets.insert(preset);
                    problems.extend(skipped);
                }
                Err(error) => problems.push(error.to_string()),
            }
        }
        (presets, problems)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.toml"))
    }

    /// Writes a new file, whole or not at all. It never replaces one.
    pub fn add(&self, preset: &Preset) -> Result<(), PresetError> {
        let path = self.path(preset.name());
        let write = || {
            fs::create_dir_all(&self.0)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
            file.write_all(preset.text().as_bytes())?;
            file.as_file().sync_all()?;
            file.persist_noclobber(&path).map_err(|failure| failure.error)
        };
        write().map(drop).map_err(unwritable("save", &path))
    }

    pub fn rename(&self, from: &str, to: &str) -> Result<(), PresetError> {
        let (old, new) = (self.path(from), self.path(to));
        // Where the file system ignores case, a file whose name only changes case is in its own way.
        if new.exists() && from.to_lowercase() != to.to_lowercase() {
            return Err(unwritable("make", &new)(io::ErrorKind::AlreadyExists.into()));
        }
        fs::rename(&old, new).map_err(unwritable("rename", &old))
    }

    pub fn delete(&self, name: &str) -> Result<(), PresetError> {
        let path = self.path(name);
        match fs::remove_file(&path) {
            Err(gone) if gone.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(unwritable("delete", &path)),
        }
    }
}

fn unwritable(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> PresetError {
    move |cause| PresetError::Unwritable { verb, path: path.into(), cause }
}
