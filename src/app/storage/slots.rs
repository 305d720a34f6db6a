//! The folder of kept canvases. It has numbered slots, each a folder of its own. A window writes only
//! to a slot whose lock it holds, and the system frees the locks of a process that has died.

use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::engine::stored::CanvasError;
use crate::scene::KeptCanvas;

const CANVAS: &str = "canvas.gz";
const LOCK: &str = "lock";
const TAKE_PREFIX: &str = "take-";
/// This is `tempfile`'s prefix. A process that is killed during a write leaves such a file.
const UNFINISHED_PREFIX: &str = ".tmp";

#[derive(Debug, thiserror::Error)]
pub enum KeptError {
    #[error("no canvas is kept: draw one that lasts first, as in `liquide --preset draw`")]
    NoneKept,
    #[error("cannot read the kept canvas {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("cannot open the kept canvas {}: {}", .0.display(), .1)]
    Invalid(PathBuf, CanvasError),
}

/// The canvas that was kept last, and its file. A window that has it open is not disturbed.
pub fn newest_kept_canvas() -> Result<(PathBuf, KeptCanvas), KeptError> {
    let newest = Slots::usual().and_then(|slots| slots.with_canvases().into_iter().next());
    let path = newest.ok_or(KeptError::NoneKept)?.join(CANVAS);
    read(&path, KeptCanvas::decode).map(|canvas| (path, canvas))
}

fn read<T>(
    path: &Path,
    decode: impl FnOnce(&[u8]) -> Result<T, CanvasError>,
) -> Result<T, KeptError> {
    let file = fs::read(path).map_err(|cause| KeptError::Unreadable(path.into(), cause))?;
    decode(&file).map_err(|cause| KeptError::Invalid(path.into(), cause))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The path in `folder` with the `name` for the lowest number that is not in use.
fn unused(folder: &Path, name: impl Fn(u32) -> String) -> PathBuf {
    let mut paths = (1..).map(|number| folder.join(name(number)));
    paths.find(|path| !path.exists()).expect("the numbers do not end")
}

#[derive(Clone)]
pub struct Slots(pub PathBuf);

impl Slots {
    pub fn usual() -> Option<Self> {
        Some(Self(dirs::data_local_dir()?.join("liquide").join("canvases")))
    }

    /// Each slot that no window holds. It is held for as long as the item lives.
    pub fn free(&self) -> impl Iterator<Item = Slot> {
        entries(&self.0).filter_map(|folder| Slot::hold(folder).ok()?)
    }

    /// Like [`Slots::free`], for those that have a canvas, newest first.
    pub fn free_with_canvases(&self) -> impl Iterator<Item = Slot> {
        self.with_canvases().into_iter().filter_map(|folder| Slot::hold(folder).ok()?)
    }

    fn with_canvases(&self) -> Vec<PathBuf> {
        let written = |slot: &Path| slot.join(CANVAS).metadata().and_then(|it| it.modified()).ok();
        let mut slots = Vec::from_iter(entries(&self.0).filter(|slot| written(slot).is_some()));
        slots.sort_by_cached_key(|slot| Reverse(written(slot)));
        slots
    }

    /// Holds a slot that has no canvas, and makes one if none is free.
    pub fn hold_empty(&self) -> io::Result<Slot> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let mut number = 0;
        loop {
            number += 1;
            let folder = self.0.join(number.to_string());
            builder.recursive(true).create(&folder)?;
            if let Some(slot) = Slot::hold(folder)?.filter(|slot| !slot.canvas().exists()) {
                return Ok(slot);
            }
        }
    }
}

/// While it exists, no other window can hold the same slot.
pub struct Slot {
    folder: PathBuf,
    /// The file for this window's take. It is never one that an earlier window left.
    pub take: PathBuf,
    lock: File,
}

impl Slot {
    /// Returns `None` if another window holds it.
    fn hold(folder: PathBuf) -> io::Result<Option<Self>> {
        let lock =
            File::options().write(true).create(true).truncate(false).open(folder.join(LOCK))?;
        // Some network file systems have no locks, and saving must still work there.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Ok(None);
        }
        let take = unused(&folder, |number| format!("{TAKE_PREFIX}{number}.toml"));
        let slot = Self { folder, take, lock };
        for unfinished in slot.files(UNFINISHED_PREFIX) {
            fs::remove_file(unfinished)?;
        }
        Ok(Some(slot))
    }

    fn files(&self, prefix: &'static str) -> impl Iterator<Item = PathBuf> {
        let has_prefix = move |name: &std::ffi::OsStr| name.to_string_lossy().starts_with(prefix);
        entries(&self.folder).filter(move |path| path.file_name().is_some_and(has_prefix))
    }

    pub fn canvas(&self) -> PathBuf {
        self.folder.join(CANVAS)
    }

    /// The takes that earlier windows were recording when they died.
    pub fn takes_left(&self) -> impl Iterator<Item = PathBuf> {
        self.files(TAKE_PREFIX)
    }

    pub fn read_canvas<T>(
        &self,
        decode: impl FnOnce(&[u8]) -> Result<T, CanvasError>,
    ) -> Result<T, KeptError> {
        read(&self.canvas(), decode)
    }

    /// Gives the canvas a name that no start looks at, and returns its new path.
    pub fn set_canvas_aside(&self) -> io::Result<PathBuf> {
        let path = unused(&self.folder, |number| format!("damaged-{number}.gz"));
        fs::rename(self.canvas(), &path).map(|()| path)
    }

    /// Writes one of its files whole or not at all, for the user alone to read. `None` removes it.
    pub fn replace(&self, path: &Path, bytes: Option<&[u8]>) -> io::Result<()> {
        let Some(bytes) = bytes else {
            return if path.exists() { fs::remove_file(path) } else { Ok(()) };
        };
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }
}

impl Drop for Slot {
    /// Closing the file would not free the lock while a child process that is starting shares it.
    fn drop(&mut self) {
        _ = self.lock.unlock();
    }
}
