//! The session's one interface to files and background work: it sends a [`Request`], and later
//! receives [`Outcome`]s.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use image::RgbaImage;

use super::exports::{Export, ExportEvent, ExportRequest};
use super::gallery::GalleryRequest;
use super::takes::TakeRequest;
use super::title::{Draft, PictureFile, TitleSource};
use crate::app::storage::{GalleryEntry, OpenedPicture, PresetEdit, State, StateChange, Written};
use crate::app::wallpaper::{WallpaperRequest, WallpaperState};
use crate::gpu::Readback;
use crate::media::audio::Track;
use crate::media::picture::Picture;
use crate::scene::Scene;
use crate::settings::{Colour, Palette, Preset, Settings};

pub enum Request {
    /// Saves the difference between the settings before and after a change.
    SaveSettings(Box<[Settings; 2]>),
    SaveState(StateChange),
    EditPresets(PresetEdit),
    Gallery(GalleryRequest),
    /// Makes the thumbnails of these pictures, and stops making any others.
    GalleryThumbnails(Vec<GalleryEntry>),
    /// Saves a copy in the folder for pictures.
    SharePreset(Box<Preset>),
    /// Makes the pictures of these presets, and stops making any others.
    Thumbnails(Vec<Preset>),
    /// RGBA8 pixels and their size.
    SavePicture(Readback, [u32; 2]),
    Take(TakeRequest),
    RetrySaving,
    /// Asks for another folder for the files that could not be saved.
    SaveElsewhere,
    DiscardUnsaved,
    Export(Box<ExportRequest>),
    CancelExport(Export),
    /// Saves the print that is under way at once, as an enlargement.
    HurryPrint,
    /// Opens a file or a folder in the system's own program for it.
    OpenOutside(PathBuf),
    /// Opens one of these scenes, presets, pictures or songs.
    Open(Vec<PathBuf>),
    OpenPhoto(PathBuf),
    OpenBackdrop(PathBuf),
    /// Draws words in a palette's colours.
    DrawWord(String, Palette),
    DrawTitle(TitleSource, Option<Colour>, Palette),
    ChooseSong,
    ChooseLogo,
    ChoosePhoto,
    ChooseBackground,
    Wallpaper(WallpaperRequest),
}

/// The result of a [`Request`].
#[derive(Debug)]
pub enum Outcome {
    Problem(String),
    /// Several files were offered, and this is the one that opened.
    OpenedOneOf {
        path: PathBuf,
        files: usize,
    },
    Photo(Arc<Picture>),
    /// A picture that came with no word of what it is for, and that does not look like a logo.
    Picture(PictureFile),
    Word(Arc<Picture>),
    Title(Draft),
    Song {
        track: Arc<Track>,
        has_ffmpeg: bool,
    },
    Scene(Box<Scene>),
    /// A preset's file was opened. It is not yet one of the user's own.
    Preset(Box<Preset>),
    /// The file of a new preset has been written, perhaps under another name than was asked for.
    PresetAdded(Box<Preset>),
    PresetRenamed {
        from: String,
        to: String,
    },
    PresetDeleted(String),
    PresetShared(PathBuf),
    /// A preset's name, and its picture unless that could not be made.
    Thumbnail(String, Option<Arc<RgbaImage>>),
    Backdrop(PathBuf, Arc<Picture>),
    BackgroundChosen(PathBuf),
    NothingChosen,
    PictureSaved(PathBuf),
    TakeSaved {
        path: PathBuf,
        holds_picture: bool,
    },
    /// An earlier window died while it was recording this take.
    TakeRecovered(PathBuf),
    Opened(Box<OpenedPicture>),
    Gallery {
        entries: Arc<[GalleryEntry]>,
        /// The id of each of the player's pictures that has one.
        ids: BTreeMap<u64, u32>,
        problem: Option<String>,
    },
    GalleryThumbnail(GalleryEntry, Option<Arc<RgbaImage>>),
    /// How many pictures and takes are waiting because they could not be written.
    Unsaved {
        files: usize,
    },
    Export(Export, ExportEvent),
    /// The state as it is now on disk, with other windows' changes.
    StateSaved(State),
    Wallpaper(WallpaperState),
}

/// Receives outcomes, on any thread.
pub type Report = Arc<dyn Fn(Outcome) + Send + Sync>;

impl From<Written> for Outcome {
    fn from(written: Written) -> Self {
        match written {
            Written::Problem(problem) => Self::Problem(problem),
            Written::State(state) => Self::StateSaved(state),
            Written::PresetAdded(preset) => Self::PresetAdded(preset),
            Written::PresetRenamed { from, to } => Self::PresetRenamed { from, to },
            Written::PresetDeleted(name) => Self::PresetDeleted(name),
        }
    }
}
