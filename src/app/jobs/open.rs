//! Opening the files that are dropped on the window or chosen: photos, presets and scenes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::request::{Outcome, Report};
use crate::app::Failure;
use crate::media::picture::Picture;
use crate::scene::{Overrides, Scene};
use crate::settings::{Origin, Preset, PresetError, PresetFolder, ReadError};

/// Opens the first of `paths` that can be opened. Scenes and presets go first, because the pictures that come
/// with a scene are usually the ones that it uses. If none opens, the error is the first one's.
pub fn open_one(
    mut paths: Vec<PathBuf>,
    presets: &PresetFolder,
    report: &Report,
) -> Result<(), Failure> {
    paths.sort_by_key(|path| !is_toml(path));
    let (files, mut first_error) = (paths.len(), None);
    for path in paths {
        match open(&path, presets, report) {
            Ok(opened) => {
                report(opened);
                if files > 1 {
                    report(Outcome::OpenedOneOf { path, files });
                }
                return Ok(());
            }
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    first_error.map_or(Ok(()), Err)
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn open(path: &Path, presets: &PresetFolder, report: &Report) -> Result<Outcome, Failure> {
    if !is_toml(path) {
        return Ok(Outcome::Photo(Arc::new(Picture::open(path)?)));
    }
    match Preset::open(path, Origin::Own) {
        Err(PresetError::IsScene(_) | PresetError::Unreadable(ReadError::TooLarge { .. })) => {
            let overrides = Overrides { presets: &presets.read().0, ..Overrides::none() };
            Ok(Outcome::Scene(Box::new(Scene::open(path, &overrides)?)))
        }
        opened => {
            let (preset, mut problems) = opened?;
            // Some other program's TOML file must not become a preset that changes nothing.
            if preset.is_plain() && !problems.is_empty() {
                return Err(problems.swap_remove(0).into());
            }
            for problem in problems {
                report(Outcome::Problem(problem));
            }
            Ok(Outcome::Preset(Box::new(preset)))
        }
    }
}
