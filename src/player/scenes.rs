//! Playing a scene on the canvas, and other settings that are not the user's own.

use std::time::Duration;

use super::{Actor, Cause, Player, Rest};
use crate::engine::{Command, Event};
use crate::scene::Scene;
use crate::settings::{Presets, Settings};

impl Player {
    /// Runs the engine with `settings` in place of the user's, or with `None` with the user's again.
    pub(crate) fn impose(&mut self, settings: Option<Settings>) {
        self.imposed = settings;
        self.update_engine();
    }

    /// Under the lock every touch paints, nothing is stored, and all that happens is one step of undo.
    pub(crate) fn set_locked(&mut self, is_locked: bool) {
        self.save_if_lasting();
        self.pointers.only_paints = is_locked;
        self.grouping.join_steps(is_locked);
    }

    /// Clears the canvas, as one step of undo with all that the scene does. From here on the engine
    /// is like a new one for `scene`, with `settings`.
    pub(crate) fn start_scene(&mut self, scene: &Scene, settings: Settings) {
        self.end_strokes();
        self.grouping.join_steps(true);
        self.begin_undo_step(Cause::Scene);
        self.play(Event::Clear.into());
        // In a canvas of another shape, a take would move otherwise.
        self.follows_take = scene.is_take();
        self.impose(Some(settings));
        if scene.is_take() {
            self.run(Event::Resize(scene.size).into());
        }
        self.restart(scene.seed);
        (self.plays_scene, self.paused) = (true, false);
    }

    /// Begins the frame at `now`. Returns how far the scene is to go on in it.
    pub(crate) fn begin_scene_frame(&mut self, now: Duration) -> Duration {
        self.catch_up();
        if self.paused {
            self.stop_clock();
            return Duration::ZERO;
        }
        let (before, tick) = (self.pacing.clock.ahead(), self.tick(now));
        Duration::from_secs_f32((tick.steps as f32 * tick.seconds + tick.ahead - before).max(0.0))
    }

    /// Draws the picture this long after the scene's last step.
    pub(crate) fn draw_ahead(&mut self, time: Duration) {
        // Less than this is only the rounding of a frame's time that falls on a step.
        self.pacing.ahead = if time > Duration::from_millis(1) { time.as_secs_f32() } else { 0.0 };
    }

    pub(crate) fn play(&mut self, command: Command) {
        match command {
            // Only a take sets the canvas's size.
            Command::Event(Event::Resize(_)) if !self.follows_take => {}
            command => self.run_for(Actor::Scene, command),
        }
    }

    /// The clock takes the steps again. A take stays on its last picture, and any other scene
    /// slows to rest.
    pub(crate) fn end_scene(&mut self) {
        for pointer in self.engine.pressed_pointers() {
            if !self.pressed.contains_key(&pointer) {
                self.run(Event::Release { pointer }.into());
            }
        }
        self.run(Command::KeepCleared(0));
        self.run(Command::Tour(Presets::built_in()));
        (self.rest, self.pacing.ahead) = (Rest::default(), 0.0);
        if !self.follows_take {
            self.rest.wake();
        }
        self.plays_scene = false;
        self.grouping.join_steps(self.is_locked());
    }

    /// Goes back to the user's settings and to the window's shape.
    pub(crate) fn leave_scene(&mut self) {
        self.follows_take = false;
        self.impose(None);
    }
}
