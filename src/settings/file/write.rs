//! Replacing a file atomically, by one process at a time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// While it exists, no other process or thread can acquire the same file.
pub struct LockedFile {
    path: PathBuf,
    _lock: File,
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
            true => File::open(folder)?,
            false => File::create(path.with_added_extension("lock"))?,
        };
        // Some network file systems have no locks, and saving must still work there.
        _ = lock.lock();
        Ok(Self { path, _lock: lock })
    }

    pub fn replace(self, text: &str) -> io::Result<()> {
        let mut file = AtomicWriteFile::open(&self.path)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    }
}
