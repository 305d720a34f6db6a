//! Where the user's files are.

use std::path::PathBuf;

use super::gallery::Gallery;
use super::state::StateFile;
use crate::settings::{PresetFolder, SettingsFile};

pub(crate) struct Paths {
    pub settings: PathBuf,
    pub state: PathBuf,
    pub presets: PresetFolder,
    pub gallery: Gallery,
    /// The folder in which the pictures of the user's presets are cached.
    pub thumbnails: Option<PathBuf>,
    /// The folder for pictures, takes and films.
    pub pictures: PathBuf,
    /// Folders to try on quitting, for files that could not be saved in `pictures`.
    pub fallbacks: Vec<PathBuf>,
}

impl Paths {
    /// The platform's usual places. With no home folder they are empty, and nothing is remembered.
    pub(crate) fn usual() -> Self {
        let pictures = dirs::picture_dir().or_else(|| Some(dirs::home_dir()?.join("Pictures")));
        Self {
            settings: SettingsFile::default_path().unwrap_or_default(),
            state: StateFile::default_path().unwrap_or_default(),
            presets: PresetFolder::usual(),
            gallery: Gallery::usual(),
            thumbnails: dirs::cache_dir().map(|cache| cache.join("liquide").join("thumbnails")),
            pictures: pictures.unwrap_or_default(),
            fallbacks: [dirs::home_dir(), dirs::data_local_dir(), Some(std::env::temp_dir())]
                .into_iter()
                .flatten()
                .collect(),
        }
    }
}
