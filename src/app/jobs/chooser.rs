//! The system's file choosers. Open them on the main thread, as macOS requires, and wait for them
//! on another.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};

use crate::app::Failure;

/// A file chooser that returns nothing sooner than this was not cancelled: it never opened.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

const PICTURE_EXTENSIONS: [&str; 13] = [
    "png", "jpg", "jpeg", "webp", "gif", "bmp", "tif", "tiff", "heic", "heif", "avif", "svg",
    "svgz",
];

const SONG_EXTENSIONS: [&str; 16] = [
    "mp3", "m4a", "aac", "flac", "wav", "aif", "aiff", "caf", "ogg", "oga", "opus", "wma", "mp4",
    "mov", "mkv", "webm",
];

/// Whether its name says that it is a song or a video.
pub(crate) fn is_named_as_song(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| SONG_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// An open file chooser.
pub(crate) struct Chooser {
    answer: Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>>,
    opened: Instant,
}

impl Chooser {
    pub(crate) fn for_picture(title: &str) -> Self {
        Self::for_file(title, "Pictures", PICTURE_EXTENSIONS)
    }

    pub(crate) fn for_song() -> Self {
        Self::for_file("Open a song", "Songs and videos", SONG_EXTENSIONS)
    }

    fn for_file<const N: usize>(title: &str, kind: &str, extensions: [&str; N]) -> Self {
        // The filter lists capitals too, because it is case-sensitive on Linux.
        let extensions = [extensions.map(String::from), extensions.map(str::to_uppercase)];
        let dialog =
            AsyncFileDialog::new().set_title(title).add_filter(kind, extensions.as_flattened());
        Self { answer: Box::pin(dialog.pick_file()), opened: Instant::now() }
    }

    pub(crate) fn for_folder(title: &str) -> Self {
        let dialog = AsyncFileDialog::new().set_title(title);
        Self { answer: Box::pin(dialog.pick_folder()), opened: Instant::now() }
    }

    /// Blocks until the user answers. Returns `None` if they cancel.
    pub(crate) fn wait(self) -> Result<Option<PathBuf>, Failure> {
        match pollster::block_on(self.answer) {
            None if self.opened.elapsed() < QUICKEST_CANCEL => {
                Err("no file chooser was found: install xdg-desktop-portal or zenity".into())
            }
            answer => Ok(answer.map(|chosen| chosen.path().into())),
        }
    }
}
