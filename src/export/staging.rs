//! Output that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use tempfile::{TempDir, TempPath};

use super::{ExportError, writing};

const PREFIX: &str = ".liquide-";
/// A file in each staging folder, which stays locked for as long as its process lives.
const LOCK: &str = ".staging.lock";
/// On Windows a virus scanner holds each new file open for a moment, and it cannot be renamed
/// meanwhile. The wait doubles with each retry, so eight take 5 s in all.
const RETRIES: u32 = if cfg!(windows) { 8 } else { 0 };
const FIRST_WAIT: Duration = Duration::from_millis(20);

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
        retry_while_in_use(RETRIES, || fs::rename(&unnamed, folder.path().join(LOCK)))?;
        Ok(Self { _lock: lock, folder })
    }

    pub fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The folder that the files are published in.
    fn destination(&self) -> PathBuf {
        self.folder.path().with_file_name("")
    }

    /// If that fails, the finished files stay in the hidden folder, and the error names it.
    pub fn publish(self) -> io::Result<()> {
        let Err(cause) = self.move_files() else { return Ok(()) };
        let Self { _lock: lock, folder } = self;
        // With no lock file, it is not taken for abandoned.
        _ = fs::remove_file(folder.path().join(LOCK));
        drop(lock);
        let message = format!("{cause}. What was made is kept in {}", folder.keep().display());
        Err(io::Error::new(cause.kind(), message))
    }

    fn move_files(&self) -> io::Result<()> {
        for entry in self.folder.path().read_dir()?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_name() != LOCK {
                let destination = self.destination().join(entry.file_name());
                retry_while_in_use(RETRIES, || fs::rename(entry.path(), &destination))?;
            }
        }
        Ok(())
    }
}

fn retry_while_in_use(retries: u32, mut rename: impl FnMut() -> io::Result<()>) -> io::Result<()> {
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
        let move_to = |path: &Path| {
            let mut staged = TempPath::try_from_path(staging.file("new"))?;
            // It must outlast a failed attempt. In the end it is deleted with the staging folder.
            staged.disable_cleanup(true);
            staged.persist_noclobber(path).map_err(|failure| failure.error)
        };
        let mut number = 0;
        loop {
            number += 1;
            let path = folder.join(name(number));
            match retry_while_in_use(RETRIES, || move_to(&path)) {
                Err(taken) if taken.kind() == io::ErrorKind::AlreadyExists => {}
                outcome => return outcome.map(|()| path),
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
    fn a_rename_is_retried_only_while_the_file_is_in_use_and_not_for_ever() {
        use io::ErrorKind::{NotFound, PermissionDenied};
        let outcome = |failures: &[io::ErrorKind]| {
            let mut failures = failures.iter();
            let rename = || failures.next().map_or(Ok(()), |&kind| Err(kind.into()));
            retry_while_in_use(2, rename).map_err(|error| error.kind())
        };
        assert_eq!(outcome(&[PermissionDenied; 2]), Ok(()));
        assert_eq!(outcome(&[PermissionDenied; 3]), Err(PermissionDenied));
        assert_eq!(outcome(&[NotFound]), Err(NotFound));
    }

    #[test]
    fn a_finished_film_that_cannot_take_its_name_is_kept() {
        let parent = TempDir::new().unwrap();
        let staging = Staging::within(parent.path()).unwrap();
        let (film, folder) = (staging.file("a.mp4"), staging.folder.path().display().to_string());
        fs::write(&film, "film").unwrap();
        fs::create_dir(parent.path().join("a.mp4")).unwrap();
        assert!(staging.publish().unwrap_err().to_string().ends_with(&folder));
        Staging::within(parent.path()).unwrap();
        assert_eq!(fs::read(film).unwrap(), b"film");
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
