//! The copy of a take that is being recorded, which outlasts a crash.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Gallery;
use crate::files::{self, Lock};

const PREFIX: &str = "take-";

/// One take's copy. Dropping this leaves the file for the next start to find.
pub(crate) struct TakeBackup {
    path: PathBuf,
    /// Tells other windows that this take's window is still running.
    lock: Lock,
}

impl TakeBackup {
    /// Reserves a file that no window uses, and that holds no earlier take.
    pub(crate) fn new(gallery: &Gallery) -> io::Result<Self> {
        let folder = &gallery.take_folders()[0];
        files::create_private_folder(folder)?;
        files::claim_first_free(|number| {
            let held = Self::hold(folder.join(format!("{PREFIX}{number}.toml")))?;
            held.filter(|backup| !backup.path.exists()).ok_or(io::ErrorKind::AlreadyExists.into())
        })
    }

    /// The copies of the takes that windows were recording when they died.
    pub(crate) fn abandoned(gallery: &Gallery) -> Vec<Self> {
        let is_take = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with(PREFIX) && name.ends_with(".toml")
        };
        let folders = gallery.take_folders();
        let paths = folders.iter().flat_map(|folder| files::list(folder)).filter(is_take);
        paths.filter_map(|path| Self::hold(path).ok()?).collect()
    }

    fn hold(path: PathBuf) -> io::Result<Option<Self>> {
        Ok(Lock::try_acquire(&path.with_extension("lock"))?.map(|lock| Self { path, lock }))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Call once the take is safe elsewhere, or is not wanted.
    pub(crate) fn remove(self) {
        _ = fs::remove_file(&self.path);
        drop(self.lock);
    }
}
