//! A snapshot of a session, for the controls to show.

use crate::app::storage::OwnValues;
use crate::input::Tool;
use crate::settings::Settings;

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub settings: Settings,
    pub own_values: OwnValues,
    pub can_undo_reset: bool,
    pub drops: u64,
    /// The user has never made a stroke, in this run or an earlier one.
    pub first_run: bool,
    /// A button or a finger is down on the canvas.
    pub drawing: bool,
    pub paused: bool,
    pub can_undo: bool,
    pub tool: Tool,
    /// The length in seconds of the take that is being recorded.
    pub recorded: Option<u64>,
    pub replay: Option<ReplayPhase>,
    pub film: Film,
    /// How many pictures and takes could not be written.
    pub unsaved: usize,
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
