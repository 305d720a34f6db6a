//! One wallpaper at a time. The running one holds a lock on one file. Whoever wants it to stop holds
//! a lock on another, and waits for the first. The system frees a dead process's locks, so none
//! goes stale, and no signal is sent that could reach an unrelated process.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use crate::files::Lock;

const RUNNING: &str = "wallpaper.lock";
const STOP: &str = "wallpaper-stop.lock";
const STOP_TIMEOUT: Duration = Duration::from_secs(30);

fn folder() -> PathBuf {
    let parent = dirs::runtime_dir().or_else(dirs::data_local_dir);
    parent.unwrap_or_else(std::env::temp_dir).join("liquide")
}

fn is_held(name: &str) -> bool {
    matches!(Lock::try_acquire(&folder().join(name)), Ok(None))
}

/// Stops the wallpaper that is running, if one is, and returns its lock.
pub(crate) fn take_over() -> Result<Lock, String> {
    let failed =
        |cause: io::Error| format!("cannot lock a file in {}: {cause}", folder().display());
    fs::create_dir_all(folder()).map_err(failed)?;
    let _stop = Lock::acquire(&folder().join(STOP)).map_err(failed)?;
    let deadline = Instant::now() + STOP_TIMEOUT;
    while Instant::now() < deadline {
        match Lock::try_acquire(&folder().join(RUNNING)).map_err(failed)? {
            Some(running) => return Ok(running),
            None => thread::sleep(Duration::from_millis(20)),
        }
    }
    Err("the running wallpaper does not answer: end its process, and try again".into())
}

pub(crate) fn is_running() -> bool {
    is_held(RUNNING)
}

pub(crate) fn is_asked_to_stop() -> bool {
    is_held(STOP)
}
