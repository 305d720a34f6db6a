//! Output that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{TempDir, TempPath};

use super::{ExportError, writing};

const PREFIX: &str = ".liquide-";
/// A file in each staging folder, which stays locked for as long as its process lives.
const LOCK: &str = ".staging.lock";

/// A hidden folder whose files move into its parent when all are done, and are otherwise deleted.
pub struct Staging {
    // Fields drop in order, and Windows may not delete a folder with an open file in it.
    _lock: File,
    folder: TempDir,
}

impl Staging {
    pub fn beside(path: &Path) -> io::Result<Self> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        Self::within(path.parent().unwrap_or(path))
    }

    pub fn within(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        remove_abandoned(&Path::new(".").join(parent));
        // The error would give the temporary folder's name, which means nothing to the user.
        let folder = TempDir::with_prefix_in(PREFIX, parent).map_err(|error| error.kind())?;
        // The file is locked before it gets its name, so that nobody takes the folder for abandoned.
        let unnamed = folder.path().join("new.lock");
        let lock = File::create(&unnamed)?;
        // On a file system with no locks this fails, and so does the check in `remove_abandoned`.
        _ = lock.lock();
        fs::rename(unnamed, folder.path().join(LOCK))?;
        Ok(Self { _lock: lock, folder })
    }

    pub fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The folder that the files are published in.
    fn destination(&self) -> PathBuf {
        self.folder.path().with_file_name("")
    }

    pub fn publish(self) -> io::Result<()> {
        for entry in self.folder.path().read_dir()?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_name() != LOCK {
                fs::rename(entry.path(), self.destination().join(entry.file_name()))?;
            }
        }
        Ok(())
    }
}

/// Deletes the staging folders of processes that were killed. Failures are ignored.
fn remove_abandoned(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        let is_unlocked = || {
            let lock = File::options().write(true).open(entry.path().join(LOCK));
            lock.is_ok_and(|lock| lock.try_lock().is_ok())
        };
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && is_unlocked() {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// Saves `bytes` under the `name` for the number 1, or for the first number whose name is free.
pub fn save_new(
    folder: &Path,
    name: impl Fn(u32) -> String,
    bytes: &[u8],
) -> Result<PathBuf, ExportError> {
    let save = || {
        let staging = Staging::within(folder)?;
        let mut file = File::create(staging.file("new"))?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        let mut staged = TempPath::try_from_path(staging.file("new"))?;
        let mut number = 0;
        loop {
            number += 1;
            let path = folder.join(name(number));
            match staged.persist_noclobber(&path) {
                Ok(()) => return Ok(path),
                Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                    staged = taken.path
                }
                Err(failure) => return Err(failure.error),
            }
        }
    };
    save().map_err(writing(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_never_overwrites() {
        let folder = TempDir::new().unwrap();
        let paths =
            [b"a", b"b"].map(|bytes| save_new(folder.path(), |it| it.to_string(), bytes).unwrap());
        assert_eq!(paths.map(|path| fs::read(path).unwrap()), [b"a", b"b"]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }

    #[test]
    fn a_staging_folder_in_use_and_a_users_folder_are_not_removed() {
        let parent = TempDir::new().unwrap();
        let users = parent.path().join(".liquide-backup");
        fs::create_dir(&users).unwrap();
        let in_use = Staging::within(parent.path()).unwrap();
        Staging::within(parent.path()).unwrap();
        assert!(users.exists() && in_use.folder.path().exists());
    }
}
