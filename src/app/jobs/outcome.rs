//! What background work reports.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use image::RgbaImage;

use super::title::{PictureFile, Title, TitlePicture};
use crate::app::storage::{GalleryEntry, OpenedPicture, State};
use crate::app::wallpaper::WallpaperState;
use crate::media::audio::Track;
use crate::media::picture::Picture;
use crate::scene::Scene;
use crate::settings::Preset;

/// Receives outcomes, on any thread.
pub(crate) type Report = Arc<dyn Fn(Outcome) + Send + Sync>;

#[derive(Debug)]
pub(crate) enum Outcome {
    Problem(String),
    Info(String),
    Photo(Arc<Picture>),
    /// A picture that came with no word of what it is for, and that does not look like a logo.
    Picture(PictureFile),
    Logo(PictureFile),
    Title(Result<TitlePicture, String>, Title),
    Song(Arc<Track>),
    /// Whether ffmpeg is installed.
    Ffmpeg(bool),
    Scene(Box<Scene>),
    /// A preset's file was opened. It is not yet one of the user's own.
    Preset(Box<Preset>),
    Thumbnail(Subject, Thumbnail),
    Backdrop(PathBuf, Arc<Picture>),
    BackgroundChosen(PathBuf),
    NothingChosen,
    /// A picture or a shared preset.
    Saved(PathBuf),
    TakeSaved {
        path: PathBuf,
        holds_picture: bool,
    },
    /// An earlier window died while it was recording this take.
    TakeRecovered(PathBuf),
    Opened(Box<OpenedPicture>),
    Gallery(GalleryListing),
    /// How many pictures and takes are waiting because they could not be written.
    Unsaved {
        files: usize,
    },
    Export(Export, ExportEvent),
    /// The state as it is now on disk, with other windows' changes.
    State(State),
    /// An edit has been made. A new preset may have another name than was asked for.
    Presets(PresetEdit),
    Wallpaper(WallpaperState),
}

#[derive(Debug)]
pub(crate) struct GalleryListing {
    pub entries: Arc<[GalleryEntry]>,
    /// The id of each of the player's pictures that has one.
    pub ids: BTreeMap<u64, u32>,
    /// Why changes cannot be kept.
    pub problem: Option<String>,
}

#[derive(Debug)]
pub(crate) enum PresetEdit {
    Add(Box<Preset>),
    Rename { from: String, to: String },
    Delete(String),
}

/// What a thumbnail shows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Preset(String),
    /// A picture of the gallery, as it was written at this time.
    Picture(u32, SystemTime),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Thumbnail {
    NotRequested,
    Requested,
    Failed,
    Ready(Arc<RgbaImage>),
}

/// One of each kind may be under way at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Export {
    Film,
    Clip,
    Print,
}

impl Export {
    pub(super) fn extension(self) -> &'static str {
        if self == Self::Print { "png" } else { "mp4" }
    }
}

/// What an export reports. Its job ends with one of the last three.
#[derive(Debug)]
pub(crate) enum ExportEvent {
    Progress {
        percent: u8,
    },
    Slow {
        minutes_left: u32,
    },
    /// How the file differs from what was asked for.
    Remark(String),
    /// After a failed write, this comes only once a retry has succeeded.
    Saved(PathBuf),
    Finished,
    Cancelled,
    Failed(String),
}
