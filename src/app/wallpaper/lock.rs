//! One wallpaper at a time. The running one holds a lock on one file. Whoever wants it to stop holds
//! a lock on another, and waits for the first. The system frees a dead process's locks, so none
//! goes stale, and no signal is sent that could reach an unrelated process.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{io, thread};

const RUNNING: &str = "wallpaper.lock";
const STOP: &str = "wallpaper-stop.lock";
const STOP_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
pub(crate) enum LockError {
    #[error("the running wallpaper does not answer: end its process, and try again")]
    NoAnswer,
    #[error("cannot lock a file in {}: {}", folder().display(), .0)]
    File(#[from] io::Error),
}

pub(crate) struct WallpaperLock {
    _running: File,
}

/// The running wallpaper's view of the second lock.
pub(crate) struct StopRequests(File);

fn folder() -> PathBuf {
    dirs::runtime_dir()
        .or_else(dirs::data_local_dir)
        .unwrap_or_else(std::env::temp_dir)
        .join("liquide")
}

fn open(name: &str) -> io::Result<File> {
    fs::create_dir_all(folder())?;
    File::options().write(true).create(true).truncate(false).open(folder().join(name))
}

fn is_locked_elsewhere(file: &File) -> bool {
    let locked = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    _ = file.unlock();
    locked
}

impl WallpaperLock {
    /// Stops the wallpaper that is running, if one is, and takes its place.
    pub(crate) fn take_over() -> Result<Self, LockError> {
        let stop = open(STOP)?;
        let running = open(RUNNING)?;
        let deadline = Instant::now() + STOP_TIMEOUT;
        stop.lock()?;
        loop {
            match running.try_lock() {
                Ok(()) => return Ok(Self { _running: running }),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(_) if Instant::now() > deadline => return Err(LockError::NoAnswer),
                Err(_) => thread::sleep(Duration::from_millis(20)),
            }
        }
    }

    /// Returns whether one was running.
    pub(crate) fn stop_holder() -> Result<bool, LockError> {
        let was_running = Self::is_held();
        Self::take_over().map(|_| was_running)
    }

    pub(crate) fn is_held() -> bool {
        open(RUNNING).is_ok_and(|file| is_locked_elsewhere(&file))
    }

    pub(crate) fn stop_requests(&self) -> Result<StopRequests, LockError> {
        Ok(StopRequests(open(STOP)?))
    }
}

impl StopRequests {
    pub(crate) fn is_pending(&self) -> bool {
        is_locked_elsewhere(&self.0)
    }
}
