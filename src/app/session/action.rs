//! What goes into a session and what comes out of it.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use crate::app::jobs::{Export, FilmChoice, GalleryAction, Job, Title};
use crate::engine::Tool;
use crate::settings::{Brush, Flame, Mode, Palette, Settings};

/// Something that the user asks for, with a key or a control.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    SetMode(Mode),
    NextFlame,
    SetFlame(Flame),
    NextPalette,
    SetPalette(Palette),
    NextBrush,
    SetBrush(Brush),
    Preset(PresetAction),
    Gallery(GalleryAction),
    NextSymmetry,
    ToggleAmbient,
    ToggleMusic,
    Song(SongAction),
    /// The settings in [`Status`](super::Status), after the panel has edited them.
    SetSettings(Box<Settings>),
    /// The same after a reset button, which `UndoReset` can take back.
    ResetSettings(Box<Settings>),
    UndoReset,
    Burst,
    Clear,
    Undo,
    Redo,
    TogglePause,
    ToggleWalls,
    SetTool(Tool),
    /// Keeps the picture as it is now, for a `SavePicture` that comes before `ReleasePicture`.
    HoldPicture,
    ReleasePicture,
    SavePicture,
    /// Saves a print.
    SaveLarge,
    SaveClip,
    ToggleRecording,
    LeaveReplay,
    /// Films the last take.
    Film(FilmChoice),
    DeclineFilm,
    /// Takes back a quit that is waiting for an export.
    Stay,
    Title(TitleAction),
    /// Changes what the picture that was just dropped is used for.
    UsePictureAs(PictureUse),
    /// Leaves the innermost of these: a panel, a title being placed, the wall tools, a replay, fullscreen.
    Back,
    /// The user has found the bar or the keys.
    NoteControlsUsed,
    Lock,
    Unlock,
    Job(Job),
    Window(WindowAction),
}

/// Those with no name are for the preset in use.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PresetAction {
    Next,
    Previous,
    Choose(String),
    /// Saves the look in force as a new preset.
    SaveAs(String),
    RenameTo(String),
    Delete,
    Share,
    /// Asks for the pictures of these presets, and gives up any others that were asked for.
    LoadThumbnails(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SongAction {
    Play,
    Pause,
    Seek(Duration),
    Close,
    Film(Range<Duration>, FilmChoice),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TitleAction {
    NewWord,
    Edit(Title),
    Lay(Placement),
    /// Removes the pinned title that is being edited.
    Remove,
}

/// Where a title goes. Its centre and its height are shares of the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub position: [f32; 2],
    pub height: f32,
    pub pinned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PictureUse {
    Photo,
    Logo,
    Background,
}

/// An action on the window or its panels. The session returns it as an [`Effect`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WindowAction {
    Open(Popup),
    Toggle(Popup),
    ToggleFullscreen,
    LeaveFullscreen,
    Quit,
}

/// What can be open besides the bar. Only one is, to leave room for the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Popup {
    Presets,
    Gallery,
    Bin,
    Material,
    Mode,
    Brush,
    Colour,
    More,
    Settings,
    Help,
    Shape,
    Export,
    Film,
    Music,
    FilmSong,
    Quit,
}

/// Work that a session leaves to its owner.
pub(crate) enum Effect {
    Show(Notice),
    Window(WindowAction),
}

/// A line of text for the user.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Notice {
    /// Confirms what a key or a button has just done.
    Brief(String),
    /// Stays long enough to read a path.
    Info(String),
    Problem(String),
    /// Offers to open the file.
    Exported(Export, PathBuf),
    /// A picture has moved to the bin. Offers to open the bin.
    Binned,
}
