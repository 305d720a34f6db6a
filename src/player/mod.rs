//! The engine in real time. The window, the wallpaper and the web element each hold one [`Player`].
//!
//! | file | job |
//! | --- | --- |
//! | `pointers`, `input` | Turn mouse and touch input into strokes. |
//! | `frames`, `pacer`, `clock` | Decide when a frame is due, and how many steps it takes. |
//! | `rest`, `idle` | Slow the fluid to a stop after the last input. |
//! | `sheet`, `quality` | Choose the canvas's size and its quality. |
//! | `journal`, `undo` | Remember every command, and go back. |
//! | `saving` | Give out a lasting picture, and go on from one. |
//! | `keeping`, `scenes` | Give out takes, clips, prints and a picture's history, and play scenes. |
//! | `suspended` | Carry all that over a lost device. |

mod autosave;
mod clock;
mod download;
mod frames;
mod idle;
mod input;
mod journal;
#[cfg(feature = "app")]
mod keeping;
mod pacer;
mod pointers;
mod quality;
mod rest;
mod saving;
#[cfg(feature = "app")]
mod scenes;
mod sheet;
#[cfg(feature = "app")]
mod suspended;
#[cfg(test)]
mod tests;
mod undo;

use std::collections::BTreeMap;

pub use autosave::GalleryChange;
pub use download::{CanvasDownload, Download};
pub use journal::Cause;
pub use pointers::{Button, Input, TouchPhase};
pub use quality::Monitor;
#[cfg(feature = "app")]
pub use suspended::Suspended;

use crate::engine::{Command, Engine, Event, Obstacle, lasting_fade};
use crate::gpu::Gpu;
use crate::settings::{Background, Brush, Settings};
use autosave::{Actor, Autosave};
use frames::Pacing;
use journal::{Journal, Replay};
use pointers::{Pointers, PressedPointer};
use rest::Rest;
use undo::Grouping;

/// The whole toy but for its window and its controls: pointers, frame pacing, automatic quality,
/// rest and undo. It reads no clock, so each `now` is the time since any fixed moment.
///
/// Pass on [`input`](Self::input) as it comes. While it [`is_running`](Self::is_running), call
/// [`refresh`](Self::refresh) and then [`draw`](Self::draw) at each refresh of the display.
/// `examples/minimal.rs` is a whole program that does.
pub struct Player {
    engine: Engine,
    journal: Journal,
    /// After an undo that has no checkpoint of its own, this is on its way to replace `engine`.
    replay: Option<Replay>,
    grouping: Grouping,
    autosave: Autosave,
    /// The engine has these, or else the user's, with a quality that is not `Auto`.
    imposed: Option<Settings>,
    /// The size in pixels of what the canvas is fitted into.
    window: [u32; 2],
    /// Their places are in the window. The engine has them with places on the canvas.
    obstacles: Vec<Obstacle>,
    /// Whether a take that is being played decides the canvas's size and its quality.
    follows_take: bool,
    pointers: Pointers,
    /// These stroke events wait for the next frame, to be shared among its steps.
    queued: Vec<Event>,
    pressed: BTreeMap<u64, PressedPointer>,
    pacing: Pacing,
    rest: Rest,
    /// The next press ends a pause.
    paused: bool,
    /// Whether a scene takes the steps, in place of the clock.
    plays_scene: bool,
    /// Each restart uses the next one.
    seed: u32,
}

impl Player {
    /// An empty canvas in a window of `size` pixels. `seed` picks the colours and the bursts.
    pub fn new(gpu: &Gpu, size: [u32; 2], settings: Settings, seed: u64) -> Self {
        let (pacing, seed) = (Pacing::new(gpu), seed as u32);
        let sheet = settings.shape.size_in(size);
        let mut engine = Engine::new(gpu, sheet, pacing.quality.resolved(&settings), seed.into());
        engine.run(Command::KeepCleared(0));
        let mut player = Self {
            journal: Journal::new(&mut engine, &settings, 0),
            autosave: Autosave::default(),
            engine,
            replay: None,
            grouping: Grouping::default(),
            pointers: Pointers::new(size),
            imposed: None,
            window: size,
            obstacles: Vec::new(),
            follows_take: false,
            queued: Vec::new(),
            pressed: BTreeMap::new(),
            pacing,
            rest: Rest::default(),
            paused: false,
            plays_scene: false,
            seed,
        };
        player.run(Command::Restart(seed.into()));
        player.pointers.set_hover(settings.machine.hover);
        player.rest.wake_for_sources(&settings);
        player
    }

    /// Applies an event, and wakes the fluid if it causes motion. [`Event::Resize`] gives the
    /// window's size, and [`Event::Undo`] is [`Player::undo`].
    pub fn send(&mut self, event: Event) {
        // These may come with every frame, so they wait for it, as strokes do.
        if let Event::Obstacles(obstacles) = event {
            self.obstacles = Obstacle::usable(obstacles);
            return;
        }
        self.catch_up();
        match event {
            Event::Settings(settings) => self.set_settings(*settings),
            Event::Resize(size) => self.resize(size),
            Event::Undo => _ = self.undo(),
            Event::Clear | Event::ClearDye => {
                let clears_walls = event == Event::Clear && self.grouping.last_step_cleared;
                self.begin_undo_step(Cause::Clear);
                self.autosave.move_to_bin(&mut self.engine, &mut self.journal);
                self.clear_with(if clears_walls { Event::Clear } else { Event::ClearDye });
            }
            Event::Photo(_) => {
                self.begin_undo_step(Cause::Photo);
                // A photo wipes all but the walls anyway, and a print can start from a clear.
                self.clear();
                self.apply(event);
            }
            event => {
                if let Some(cause) = self.cause_of(&event) {
                    self.begin_undo_step(cause);
                }
                self.apply(event);
            }
        }
    }

    /// The settings that it was last given, or that an undo went back to.
    pub fn settings(&self) -> &Settings {
        &self.journal.settings
    }

    /// Starts a few automatic strokes, unless the settings forbid them or they would mark paper,
    /// a wind tunnel or somebody's picture.
    pub fn opening_burst(&mut self) {
        let Settings { brush, ref background, machine, .. } = self.journal.settings;
        let is_paper = brush == Brush::Pen
            || lasting_fade(&self.journal.settings) == 0.0
            || matches!(background, Background::Colour(colour) if colour.is_light());
        let is_tunnel = self.journal.settings.smoke_lines > 0.0;
        if machine.opening_burst && !is_paper && !is_tunnel && !self.holds_shape() {
            self.journal.mark_opening();
            self.apply(Event::Burst);
        }
    }

    /// Whether it needs frames. At rest it does not, and costs nothing.
    pub fn is_running(&self) -> bool {
        let moves = self.plays_scene || self.cannot_rest() || !self.rest.is_resting();
        (moves && !self.paused) || self.replay.is_some() || !self.queued.is_empty()
    }

    fn cannot_rest(&self) -> bool {
        self.pointers.any_down() || self.engine.settings().ambient || self.engine.is_dissolving()
    }

    /// Brings the engine up to date with an undo and with the strokes that came before now.
    fn catch_up(&mut self) {
        self.continue_replay(u32::MAX);
        for event in std::mem::take(&mut self.queued) {
            self.send_stroke(event);
        }
    }

    /// Empties the canvas of all but its walls.
    fn clear(&mut self) {
        self.clear_with(Event::ClearDye);
    }

    /// What follows depends on no earlier dye, so a print can start here.
    fn clear_with(&mut self, event: Event) {
        self.apply(event);
        self.restart_with_next_seed();
        self.update_engine();
    }

    fn restart_with_next_seed(&mut self) {
        self.seed = self.seed.wrapping_add(1);
        self.restart(self.seed.into());
    }

    /// Begins a chapter from whose checkpoint and `seed` alone all that follows can be replayed.
    fn restart(&mut self, seed: u64) {
        self.end_strokes();
        self.journal.add_checkpoint(&mut self.engine);
        self.run(Command::Restart(seed));
    }

    fn apply(&mut self, event: Event) {
        self.rest.wake_for(&event, self.engine.settings());
        self.pacing.note(&event);
        self.run(event.into());
    }

    fn is_locked(&self) -> bool {
        self.pointers.only_paints
    }

    fn run(&mut self, command: Command) {
        self.run_for(if self.is_locked() { Actor::Guest } else { Actor::Owner }, command);
    }

    /// Every change to the engine goes through here.
    fn run_for(&mut self, actor: Actor, command: Command) {
        if matches!(command, Command::Step(_)) && self.journal.needs_checkpoint() {
            self.journal.add_checkpoint(&mut self.engine);
        }
        self.autosave.note(&command, actor, &mut self.engine, &mut self.journal);
        self.journal.record(&command);
        self.engine.run(command);
    }
}
