//! Writing files safely: whole or not at all, and never over one that must stay.

mod staging;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

pub(crate) use staging::Staging;

/// Writes `path` whole or not at all. A file that is there keeps its permissions, and a new one is private.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let staging = Staging::beside(path)?;
    let staged = staging.write(bytes)?;
    #[cfg(unix)]
    fs::set_permissions(&staged, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    if let Ok(old) = path.metadata() {
        fs::set_permissions(&staged, old.permissions())?;
    }
    staging::retry_while_in_use(|| fs::rename(&staged, path))
}

/// Writes a new file in `folder`, under the first free `name`. The names are numbered from 1.
pub(crate) fn save_new(
    folder: &Path,
    name: impl Fn(u32) -> String,
    bytes: &[u8],
) -> io::Result<PathBuf> {
    let staging = Staging::within(folder)?;
    move_to_free_name(&staging.write(bytes)?, |number| folder.join(name(number)))
}

/// Moves `file` to the first free `path`, and returns that.
pub(crate) fn move_to_free_name(file: &Path, path: impl Fn(u32) -> PathBuf) -> io::Result<PathBuf> {
    claim_first_free(|number| move_to_new(file, &path(number)).map(|()| path(number)))
}

/// Like a rename, but it never replaces a file, whenever that appeared.
pub(crate) fn move_to_new(file: &Path, new: &Path) -> io::Result<()> {
    staging::retry_while_in_use(|| {
        let mut movable = tempfile::TempPath::try_from_path(file)?;
        // The file must outlast a failed attempt.
        movable.disable_cleanup(true);
        movable.persist_noclobber(new).map_err(|failure| failure.error)
    })
}

/// Tries `claim` with each number from 1, until what it would make does not exist already.
pub(crate) fn claim_first_free<T>(claim: impl Fn(u32) -> io::Result<T>) -> io::Result<T> {
    let is_taken = |error: &io::Error| error.kind() == io::ErrorKind::AlreadyExists;
    let free = (1..=u32::MAX).map(claim).find(|outcome| !outcome.as_ref().is_err_and(is_taken));
    free.unwrap_or(Err(io::ErrorKind::AlreadyExists.into()))
}

/// Makes a folder, and any that are missing above it, for this user alone.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// The paths in `folder`. A folder that cannot be read has none.
pub(crate) fn list(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// A lock between processes, held until it is dropped or its process dies. Some network file
/// systems have no locks. Saving must still work there, so every lock is then granted.
pub(crate) struct Lock(File);

impl Lock {
    /// Waits for the lock on `path`, which is made if it is missing.
    pub(crate) fn acquire(path: &Path) -> io::Result<Self> {
        Self::open(path).map(Self::wait)
    }

    /// Waits until no other process or thread is editing the file at `path`, which need not exist.
    /// Also returns the path to give to [`replace`].
    pub(crate) fn acquire_to_replace(path: &Path) -> io::Result<(PathBuf, Self)> {
        // Follow symbolic links: people keep their settings in a repository of dotfiles.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        // Renaming over the file would get round its being read-only, or a device.
        if fs::metadata(&path).is_ok_and(|file| file.permissions().readonly() || !file.is_file()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        // Each write replaces the file, so the lock cannot be on it. Only Unix can lock a folder.
        let lock = match cfg!(unix) {
            true => Self(File::open(folder)?),
            false => Self::open(&path.with_added_extension("lock"))?,
        };
        Ok((path, lock.wait()))
    }

    /// Like [`Lock::acquire`], but returns `None` at once if the lock is held.
    pub(crate) fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        let lock = Self::open(path)?;
        Ok((!matches!(lock.0.try_lock(), Err(TryLockError::WouldBlock))).then_some(lock))
    }

    /// Whether the process that locked `path` has certainly ended.
    pub(crate) fn is_abandoned(path: &Path) -> bool {
        File::options().write(true).open(path).is_ok_and(|file| Self(file).0.try_lock().is_ok())
    }

    fn wait(self) -> Self {
        _ = self.0.lock();
        self
    }

    fn open(path: &Path) -> io::Result<Self> {
        File::options().write(true).create(true).truncate(false).open(path).map(Self)
    }
}

impl Drop for Lock {
    /// Closing the file would not free the lock while a child process that is starting shares it.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

/// Why a file could not be written, in words for a user.
pub(crate) fn cause(error: &io::Error) -> String {
    use io::ErrorKind::*;
    match error.kind() {
        StorageFull | QuotaExceeded => "the disk is full".into(),
        ReadOnlyFilesystem => "the disk is read-only".into(),
        PermissionDenied => "you have no permission to write there".into(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_never_overwrites() {
        let folder = tempfile::tempdir().unwrap();
        let save = |bytes: &[u8; 1]| save_new(folder.path(), |number| number.to_string(), bytes);
        let paths = [b"a", b"b"].map(|bytes| save(bytes).unwrap());
        assert_eq!(paths.map(|path| fs::read(path).unwrap()), [b"a", b"b"]);
        assert_eq!(list(folder.path()).count(), 2);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_cause_is_in_plain_words() {
        let full = fs::write("/dev/full", "a").unwrap_err();
        assert_eq!(cause(&full), "the disk is full");
        assert_eq!(cause(&fs::write("/dev/null/a", "a").unwrap_err()), "Not a directory");
    }
}
