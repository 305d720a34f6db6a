//! Output that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use super::Lock;

const PREFIX: &str = ".liquide-";
/// A file in each staging folder, which stays locked for as long as its process lives.
const LOCK: &str = ".staging.lock";
/// On Windows a virus scanner holds each new file open for a moment, and it cannot be renamed
/// meanwhile. The wait doubles with each retry, so eight take 5 s in all.
const RETRIES: u32 = if cfg!(windows) { 8 } else { 0 };
const FIRST_WAIT: Duration = Duration::from_millis(20);

/// A hidden folder, for this user alone, whose files move into its parent when all are done and are
/// otherwise deleted. One that a killed process left is deleted by the next that is made beside it.
pub(crate) struct Staging {
    // Fields drop in order, and Windows may not delete a folder with an open file in it.
    _lock: Lock,
    folder: TempDir,
}

impl Staging {
    pub(crate) fn beside(path: &Path) -> io::Result<Self> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        Self::within(path.parent().unwrap_or(path))
    }

    pub(crate) fn within(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        Self::remove_abandoned(&Path::new(".").join(parent));
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        // The error would give the temporary folder's name, which means nothing to the user.
        let folder = builder.prefix(PREFIX).tempdir_in(parent).map_err(|error| error.kind())?;
        // The file is locked before it gets its name, so that nobody takes the folder for abandoned.
        let unnamed = folder.path().join("new.lock");
        let lock = Lock::acquire(&unnamed)?;
        retry_while_in_use(|| fs::rename(&unnamed, folder.path().join(LOCK)))?;
        Ok(Self { _lock: lock, folder })
    }

    /// Writes one file through to the disk, and returns its path.
    pub(super) fn write(&self, bytes: &[u8]) -> io::Result<PathBuf> {
        let path = self.file("new");
        let mut file = File::create(&path)?;
        file.write_all(bytes)?;
        file.sync_all().map(|()| path)
    }

    pub(crate) fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Moves every file into the parent folder, in place of any that has its name.
    pub(crate) fn publish(self) -> io::Result<()> {
        self.move_files().map_err(|cause| self.keep(&cause))
    }

    /// Moves one staged `file` to the first free `path`, and returns that.
    pub(crate) fn publish_as_new(
        self,
        file: &Path,
        path: impl Fn(u32) -> PathBuf,
    ) -> io::Result<PathBuf> {
        super::move_to_free_name(file, path).map_err(|cause| self.keep(&cause))
    }

    /// Leaves the finished files in the hidden folder, and returns an error that names it.
    fn keep(self, cause: &io::Error) -> io::Error {
        let Self { _lock: lock, folder } = self;
        // With no lock file, it is not taken for abandoned.
        _ = fs::remove_file(folder.path().join(LOCK));
        drop(lock);
        let message = format!(
            "{}. What was made is kept in {}",
            super::cause(cause),
            folder.keep().display()
        );
        io::Error::new(cause.kind(), message)
    }

    /// Deletes the staging folders of processes that were killed. Failures are ignored.
    pub(crate) fn remove_abandoned(parent: &Path) {
        for path in super::list(parent) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with(PREFIX) && Lock::is_abandoned(&path.join(LOCK)) {
                _ = fs::remove_dir_all(path);
            }
        }
    }

    fn move_files(&self) -> io::Result<()> {
        for entry in self.folder.path().read_dir()?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_name() != LOCK {
                let destination = self.folder.path().with_file_name(entry.file_name());
                retry_while_in_use(|| fs::rename(entry.path(), &destination))?;
            }
        }
        Ok(())
    }
}

pub(super) fn retry_while_in_use(rename: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    retry(RETRIES, rename)
}

fn retry(retries: u32, mut rename: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let is_in_use = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
    };
    for retry in 0..retries {
        match rename() {
            Err(error) if is_in_use(&error) => thread::sleep(FIRST_WAIT * (1 << retry)),
            outcome => return outcome,
        }
    }
    rename()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_is_retried_only_while_the_file_is_in_use_and_not_for_ever() {
        use io::ErrorKind::{NotFound, PermissionDenied};
        let outcome = |failures: &[io::ErrorKind]| {
            let mut failures = failures.iter();
            let rename = || failures.next().map_or(Ok(()), |&kind| Err(kind.into()));
            retry(2, rename).map_err(|error| error.kind())
        };
        assert_eq!(outcome(&[PermissionDenied; 2]), Ok(()));
        assert_eq!(outcome(&[PermissionDenied; 3]), Err(PermissionDenied));
        assert_eq!(outcome(&[NotFound]), Err(NotFound));
    }

    #[test]
    fn a_finished_film_that_cannot_take_its_name_is_kept() {
        let parent = TempDir::new().unwrap();
        let staging = Staging::within(parent.path()).unwrap();
        let film = staging.file("a.mp4");
        let folder = staging.folder.path().display().to_string();
        fs::write(&film, "film").unwrap();
        fs::create_dir(parent.path().join("a.mp4")).unwrap();
        assert!(staging.publish().unwrap_err().to_string().ends_with(&folder));
        Staging::within(parent.path()).unwrap();
        assert_eq!(fs::read(film).unwrap(), b"film");
    }

    #[cfg(unix)]
    #[test]
    fn a_staging_folder_is_private_and_one_that_a_kill_left_is_removed() {
        use std::os::unix::fs::PermissionsExt;
        let parent = TempDir::new().unwrap();
        let Staging { _lock: lock, folder } = Staging::within(parent.path()).unwrap();
        let left = folder.keep();
        assert_eq!(left.metadata().unwrap().permissions().mode() & 0o777, 0o700);
        drop(lock);
        Staging::remove_abandoned(parent.path());
        assert!(!left.exists());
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
