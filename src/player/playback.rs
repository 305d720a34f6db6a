//! A scene that plays in real time, on the player's canvas.
//!
//! Its settings are in force until it is left. They outlast its end, so that its last picture keeps
//! its look until the user plays on.

use std::time::Duration;

use crate::engine::{Command, Event};
use crate::playback::{ClearedCanvases, Playback};
use crate::settings::{Machine, Quality, Settings};

/// The most work that one frame does, in the units of [`cost`]. A scene that asks for more runs
/// slow, so that the window still answers.
const FRAME_BUDGET: u32 = 512;
/// A step that ends this soon after a frame's time is in that frame: the difference is rounding.
const ROUNDING: Duration = Duration::from_millis(1);

/// Roughly how long `command` takes, where a pointer's move takes 1.
fn cost(command: &Command) -> u32 {
    use Event::*;
    match command {
        Command::Event(Move { .. } | Sound(_)) => 1,
        Command::Event(Press { .. } | Release { .. }) => 8,
        // A whole picture may be decoded, uploaded and resampled.
        Command::Load(_)
        | Command::Event(Photo(_) | Backdrop(_) | Stamp { .. } | Title { .. } | Resize(_) | Undo) => {
            256
        }
        _ => 32,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PlaybackPhase {
    Playing,
    /// The last picture is still shown with the scene's settings.
    Ended,
}

pub(crate) struct ScenePlayback {
    /// The scene's settings, with the user's machine settings and any changes that they have made.
    pub settings: Settings,
    /// A take has its own size and quality, because on another canvas it would move otherwise.
    pub take_size: Option<[u32; 2]>,
    pub phase: PlaybackPhase,
    /// The settings as the scene last gave them.
    scene_settings: Settings,
    playback: Playback,
    pub cleared: ClearedCanvases,
    /// The time in the scene that the frame shows.
    now: Duration,
    spent: u32,
}

impl ScenePlayback {
    pub(crate) fn new(playback: Playback, user: &Machine) -> Self {
        Self {
            settings: on_machine(playback.settings.clone(), user),
            take_size: playback.is_take.then_some(playback.size),
            phase: PlaybackPhase::Playing,
            scene_settings: playback.settings.clone(),
            cleared: ClearedCanvases::new(&playback.undo_depths),
            playback,
            now: Duration::ZERO,
            spent: 0,
        }
    }

    pub(crate) fn begin_frame(&mut self, length: Duration) {
        self.now += length;
        self.spent = 0;
    }

    /// The next command that is due in this frame. A change of settings is applied to
    /// [`Self::settings`], so that the user's changes to other settings stay.
    pub(crate) fn next(&mut self, user: &Machine) -> Option<Command> {
        if self.spent >= FRAME_BUDGET {
            // The time that is lost is not made up later.
            self.now = self.now.min(self.playback.now);
            return None;
        }
        let command = self.playback.next_by(self.now + ROUNDING)?;
        self.spent += cost(&command);
        if let Command::Event(Event::Settings(scene)) = &command {
            self.settings.apply(&scene.changes_from(&self.scene_settings));
            self.settings = on_machine(self.settings.clone(), user);
            self.scene_settings = Settings::clone(scene);
        }
        Some(command)
    }

    pub(crate) fn is_over(&mut self) -> bool {
        self.playback.is_over()
    }

    /// Seconds from the last step to the moment that the frame shows.
    pub(crate) fn ahead(&self) -> f32 {
        let ahead = self.now.saturating_sub(self.playback.now);
        if ahead > ROUNDING { ahead.as_secs_f32() } else { 0.0 }
    }
}

/// A scene's settings with the user's machine settings. Only its quality may replace theirs.
fn on_machine(scene: Settings, user: &Machine) -> Settings {
    let quality = match scene.machine.quality {
        Quality::Auto => user.quality,
        chosen => chosen,
    };
    Settings { machine: Machine { quality, ..*user }, ..scene }
}
