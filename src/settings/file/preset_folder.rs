//! Preset files, and the folder of the user's own. A preset's name is its file's.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::text::{ReadError, parse_table, read_text};
use crate::files;
use crate::settings::presets::{free_name, read_look};
use crate::settings::{Background, Origin, Preset, Presets, numbered};

/// Bytes. A preset with the longest palette takes under 5 kB.
const LARGEST: u64 = 64 << 10;
const MOST_PRESETS: usize = 500;
const LONGEST_NAME: usize = 40;
/// Keys at the top of a scene, which no preset has.
const SCENE_KEYS: [&str; 6] = ["size", "duration", "seed", "settings", "stroke", "event"];

#[derive(Debug, thiserror::Error)]
pub(crate) enum PresetError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("{0}")]
    NotToml(String),
    #[error("{} is a scene, and not a preset", .0.display())]
    IsScene(PathBuf),
    #[error("{} sets nothing that liquide knows as part of a preset: {cause}", path.display())]
    SetsNothing { path: PathBuf, cause: String },
    #[error("there are already {MOST_PRESETS} presets of your own: delete one first")]
    TooMany,
    #[error("there is already a preset named {0}")]
    NameTaken(String),
    #[error("cannot {verb} {}: {}", path.display(), files::cause(cause))]
    Unwritable { verb: &'static str, path: PathBuf, cause: io::Error },
}

/// Says why a preset cannot have `name`. It must suit a file on every system, because presets are shared.
pub(crate) fn check_name(name: &str) -> Result<(), String> {
    let device = name.to_lowercase();
    let is_port =
        device.len() == 4 && ["com", "lpt"].contains(&device.trim_end_matches(char::is_numeric));
    let is_forbidden = |letter: &char| letter.is_control() || r#"<>:"/\|?*."#.contains(*letter);
    Err(match name.chars().find(is_forbidden) {
        Some(character) => format!("A name cannot hold {character:?}"),
        None if name.trim().is_empty() => "Type a name".into(),
        None if name.chars().count() > LONGEST_NAME => {
            format!("A name has at most {LONGEST_NAME} characters")
        }
        None if is_port || ["con", "prn", "aux", "nul"].contains(&&*device) => {
            "Windows keeps that name for a device".into()
        }
        None => return Ok(()),
    })
}

impl Preset {
    /// Also returns a report on each key that was passed over. A file from outside the folder of
    /// presets, which has [`Origin::Flag`], must set something.
    pub(crate) fn open(path: &Path, origin: Origin) -> Result<(Self, Vec<String>), PresetError> {
        let table = parse_table(path, &read_text(path, LARGEST)?).map_err(PresetError::NotToml)?;
        if SCENE_KEYS.iter().any(|&key| table.contains_key(key)) {
            return Err(PresetError::IsScene(path.into()));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let (mut look, _) = read_look(&table);
        if let Some(Background::Image(_)) = look.background() {
            look = look.only(|setting| setting.key != "background");
        }
        let has_about = table.contains_key("about");
        let (preset, problems) = Self::from_table(&name, table, origin);
        // Another program's TOML file would otherwise be a preset with the default look. The
        // default preset's own file has only its `about`.
        if origin == Origin::Flag && look.is_empty() && !(has_about && problems.is_empty()) {
            let cause = problems.into_iter().next().unwrap_or("it has no settings".into());
            return Err(PresetError::SetsNothing { path: path.into(), cause });
        }
        let reports = problems.iter().map(|problem| format!("{}: {problem}", path.display()));
        Ok((preset, reports.collect()))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PresetFolder(pub PathBuf);

impl PresetFolder {
    /// The built-in presets and those in the folder, and a report on each thing that was skipped.
    pub(crate) fn read(&self) -> (Presets, Vec<String>) {
        let mut presets = Presets::built_in().clone();
        let mut problems = Vec::new();
        let paths = self.files();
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

    /// The preset files, valid or not, in order of name.
    fn files(&self) -> Vec<PathBuf> {
        let is_preset = |path: &PathBuf| {
            // macOS leaves a hidden `._` file beside each file that it copies to another file system.
            let is_hidden = path.file_name().unwrap_or_default().to_string_lossy().starts_with('.');
            !is_hidden && path.extension().is_some_and(|extension| extension == "toml")
        };
        let mut paths: Vec<_> = files::list(&self.0).filter(is_preset).collect();
        paths.sort_by_key(|path| path.with_extension("").into_os_string().to_ascii_lowercase());
        paths
    }

    /// The names of the files, in lower case. Another window may have added some since the start.
    fn names(&self) -> Vec<String> {
        let name = |path: &PathBuf| Some(path.file_stem()?.to_string_lossy().to_lowercase());
        self.files().iter().filter_map(name).collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.toml"))
    }

    /// Writes a new file, whole or not at all, and never replaces one. Returns the preset as it was
    /// saved: its name gains a number if the folder already has that name.
    pub(crate) fn add(&self, mut preset: Preset) -> Result<Preset, PresetError> {
        let names = self.names();
        if names.len() >= MOST_PRESETS {
            return Err(PresetError::TooMany);
        }
        preset.rename(&free_name(preset.name(), |name| names.contains(&name.to_lowercase())));
        let name = |number| format!("{}.toml", numbered(preset.name(), number));
        let path = files::save_new(&self.0, name, preset.text().as_bytes())
            .map_err(unwritable("save", &self.path(preset.name())))?;
        preset.rename(&path.file_stem().unwrap_or_default().to_string_lossy());
        Ok(preset)
    }

    pub(crate) fn rename(&self, from: &str, to: &str) -> Result<(), PresetError> {
        let old = self.path(from);
        let new = self.path(to);
        let only_case_changes = from.to_lowercase() == to.to_lowercase();
        let is_taken = match only_case_changes {
            // Where the file system ignores case, the new path already finds the old file.
            true => new.exists() && !same_file::is_same_file(&old, &new).unwrap_or(false),
            false => self.names().contains(&to.to_lowercase()),
        };
        if is_taken {
            return Err(PresetError::NameTaken(to.into()));
        }
        let renamed =
            if only_case_changes { fs::rename(&old, new) } else { files::move_to_new(&old, &new) };
        renamed.map_err(unwritable("rename", &old))
    }

    pub(crate) fn delete(&self, name: &str) -> Result<(), PresetError> {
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
