//! Replacing a file atomically, by one process at a time.

use std::path::{self, Path, PathBuf};
use std::{fs, io};

use crate::files::{self, Lock};

/// While it exists, no other process or thread can acquire the same file.
pub struct LockedFile {
    path: PathBuf,
    _lock: Lock,
}

impl LockedFile {
    /// Waits for the lock. The file need not exist.
    pub fn acquire(path: &Path) -> io::Result<Self> {
        // Follow symbolic links: people keep their settings in a repository of dotfiles.
        let path = fs::canonicalize(path).or_else(|_| path::absolute(path))?;
        // Renaming over the file would get round its being read-only, or a device.
        if fs::metadata(&path).is_ok_and(|file| file.permissions().readonly() || !file.is_file()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        // Each write replaces the file, so the lock cannot be on it. Only Unix can lock a folder.
        let lock = match cfg!(unix) {
            true => Lock::acquire_folder(folder)?,
            false => Lock::acquire(&path.with_added_extension("lock"))?,
        };
        Ok(Self { path, _lock: lock })
    }

    pub fn replace(self, text: &str) -> io::Result<()> {
        files::replace(&self.path, text.as_bytes())
    }
}
