//! Everything that can be asked of the running toy: by a key, a control or a finished job.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::input::Tool;
use crate::picture::Picture;
use crate::scene::Scene;
use crate::settings::{Mode, Settings};

#[derive(Debug)]
pub enum Action {
    Mode(Mode),
    NextFlame,
    NextPalette,
    NextSymmetry,
    Ambient,
    /// The settings, as the panel has changed them.
    Change(Box<Settings>),
    Burst,
    Clear,
    Undo,
    Pause,
    Walls,
    Tool(Tool),
    SavePicture,
    Record,
    StopReplay,
    /// Films the last take.
    Film(Reel),
    /// Cancels the film, or puts away the offer of one.
    Dismiss,
    ChoosePhoto,
    ChooseBackground,
    /// A photo or a scene.
    Open(PathBuf),
    Done(Outcome),
    Window(WindowAction),
}

/// What concerns the window and its panels, and not the fluid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowAction {
    Settings,
    Help,
    Fullscreen,
    Escape,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reel {
    Video,
    Gif,
}

/// What work on another thread has come to.
#[derive(Debug)]
pub enum Outcome {
    Notice(Notice),
    Photo(Arc<Picture>),
    BackgroundChosen(PathBuf),
    Backdrop(PathBuf, Arc<Picture>),
    Scene(Box<Scene>),
    TakeSaved(PathBuf),
    /// Percent.
    Filming(u8),
    FilmOver(Notice),
    /// The stored total, which other windows add to as well.
    Drops(u64),
}

/// A line for the person to read.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// Names what a key or a button has just done.
    Brief(String),
    /// Stays long enough to read a path.
    News(String),
    Problem(String),
}

impl Notice {
    pub fn problem(error: impl ToString) -> Self {
        Self::Problem(error.to_string())
    }

    pub fn saved(path: &Path) -> Self {
        Self::News(format!("Saved {}", path.display()))
    }
}

/// Hands an outcome to the window's thread, and wakes it.
pub type Post = Arc<dyn Fn(Outcome) + Send + Sync>;
