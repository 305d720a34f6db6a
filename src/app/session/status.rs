//! A snapshot of a session, for the controls to show.

use std::sync::Arc;

use image::RgbaImage;

use crate::app::storage::OwnValues;
use crate::app::wallpaper::WallpaperState;
use crate::engine::Tool;
use crate::settings::{Origin, Settings};

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub settings: Settings,
    /// What the reset buttons go back to: the preset in use, as its file has it.
    pub untweaked: Settings,
    pub gallery: Arc<[GalleryEntry]>,
    pub own_values: OwnValues,
    pub can_undo_reset: bool,
    pub drops: u64,
    /// The user has never made a stroke, in this run or an earlier one.
    pub first_run: bool,
    pub has_used_controls: bool,
    /// The last stroke, in this run or an earlier one, was a finger's.
    pub by_finger: bool,
    pub locked: bool,
    pub hearing: Hearing,
    /// A button or a finger is down on the canvas.
    pub drawing: bool,
    pub paused: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    pub tool: Tool,
    /// The length in seconds of the take that is being recorded.
    pub recorded: Option<u64>,
    pub replay: Option<ReplayPhase>,
    pub film: Film,
    pub has_take: bool,
    /// How many pictures and takes could not be written.
    pub unsaved: usize,
    /// As it was when it was last asked for.
    pub wallpaper: WallpaperState,
}

impl Status {
    /// Whether the user is watching more than playing: ambient, a replay or music.
    pub fn plays_by_itself(&self) -> bool {
        self.settings.ambient || self.replay.is_some() || self.hearing.meter.is_some()
    }
}

/// What the listener hears, while the `audio` setting is on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hearing {
    /// Its name, once one is open.
    pub device: Option<String>,
    /// The bass, the middle and the treble, from 0 to 1. `None` in silence.
    pub meter: Option<[f32; 3]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GalleryEntry {
    pub name: String,
    pub about: String,
    pub origin: Origin,
    pub thumbnail: Thumbnail,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Thumbnail {
    NotRequested,
    Requested,
    Failed,
    Ready(Arc<RgbaImage>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReplayPhase {
    Playing,
    /// The last picture is still shown with the scene's settings.
    Ended,
}

/// The state of filming the last take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Film {
    #[default]
    None,
    Offered,
    Underway {
        percent: u8,
    },
}
