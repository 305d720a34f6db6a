//! The toy's behaviour, with no window: rest, pause, settings, Drops, takes and replays.
//!
//! A session touches no file and reads no clock. Every `now` is the time since some fixed moment,
//! such as the program's start. Its owner does this:
//!
//! 1. Passes on [`Input`], [`Action`]s and the jobs' outcomes as they arrive.
//! 2. Calls [`Session::advance`] and [`Session::draw`] for each frame, while
//!    [`Session::is_running`].
//! 3. Carries out the [`Effect`]s from [`Session::take_effects`].

mod action;
mod lock;
mod music;
mod perform;
mod presets;
mod replay;
mod saving;
mod settings;
mod status;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use action::{Action, Effect, Notice, PresetAction, WindowAction};
pub use status::{Film, GalleryEntry, Hearing, ReplayPhase, Status, Thumbnail};

use super::jobs::Request;
use super::storage::{State, StateChange, Stored};
use super::wallpaper::WallpaperState;
use crate::app::reward::Drops;
use crate::engine::Event;
use crate::gpu::{Gpu, Target};
use crate::player::{AutoQuality, Clock, Input, Monitor, Pointers, Simulation, Suspended};
use crate::settings::{Quality, Settings};
use presets::Library;
use replay::Replay;
use saving::Saving;

/// What a session starts from.
pub struct Startup {
    pub stored: Stored,
    pub seed: u64,
    pub monitor: Option<Monitor>,
}

/// One canvas and its user. `S` is [`Suspended`] while the session has no GPU.
pub struct Session<S = Simulation> {
    simulation: S,
    clock: Clock,
    pointers: Pointers,
    /// A replay has its own settings, and never changes these.
    user_settings: Settings,
    library: Library,
    locked: bool,
    hearing: Hearing,
    auto_quality: AutoQuality,
    replay: Option<Replay>,
    drops: Drops,
    /// This session's copy of the state file.
    state: State,
    saving: Saving,
    wallpaper: WallpaperState,
    effects: Vec<Effect>,
}

impl Session {
    /// Starts with an empty canvas of `size` pixels.
    pub fn new(gpu: &Gpu, size: [u32; 2], startup: Startup) -> Self {
        let Startup { stored: Stored { settings, presets, state }, seed, monitor } = startup;
        let mut auto_quality = AutoQuality::new(state.ended_on_touch);
        auto_quality.note_adapter(gpu.is_software());
        monitor.into_iter().for_each(|monitor| auto_quality.note_monitor(monitor));
        let mut session = Self {
            simulation: Simulation::new(gpu, size, auto_quality.resolved(&settings), seed),
            clock: Clock::default(),
            pointers: Pointers::new(size),
            user_settings: settings,
            library: Library::new(presets),
            locked: false,
            hearing: Hearing::default(),
            auto_quality,
            replay: None,
            drops: Drops::default(),
            state,
            saving: Saving::default(),
            wallpaper: WallpaperState::default(),
            effects: Vec::new(),
        };
        session.pointers.set_hover(session.user_settings.machine.hover);
        session.load_backdrop();
        session.report_rescued();
        session
    }

    /// Queues pointer input until [`Session::flush_input`]. Input `on_control` starts no stroke.
    pub fn input(&mut self, input: Input, on_control: bool) {
        self.pointers.handle(input, on_control);
    }

    /// Sends the queued strokes to the engine. Returns whether they call for a frame.
    pub fn flush_input(&mut self, now: Duration) -> bool {
        let any = self.send_strokes();
        let dragged = self.pointers.take_dragged();
        if !self.simulation.paused && !self.locked && self.drops.drag(dragged, now) {
            self.change_state(StateChange::Drop);
        }
        any
    }

    fn send_strokes(&mut self) -> bool {
        let strokes = self.pointers.take_strokes();
        if let Some(by_finger) = strokes.by_finger {
            self.auto_quality.note_pointer(by_finger);
            self.leave_ended_replay();
            self.update_engine_settings();
            self.simulation.paused = false;
            self.decline_film();
            if !self.locked && (!self.state.has_played || self.state.ended_on_touch != by_finger) {
                self.change_state(StateChange::Played { by_finger });
            }
        }
        if self.simulation.paused {
            return false;
        }
        let any = !strokes.events.is_empty() || strokes.by_finger.is_some();
        strokes.events.into_iter().for_each(|event| self.simulation.send(event));
        any
    }

    /// Ends every stroke. A pointer that is still down starts a new one when it next moves.
    fn end_strokes(&mut self) {
        self.pointers.end_strokes();
        self.send_strokes();
    }

    /// Moves the fluid on to `now`. `period` is the intended time between frames.
    pub fn advance(&mut self, now: Duration, period: Duration) {
        self.flush_input(now);
        self.simulation.keep_awake = self.is_drawing() || self.is_replaying();
        if self.is_running() {
            // A film or a thumbnail shares the GPU, and a chosen quality is not `Auto`'s.
            let filming = matches!(self.saving.film, Film::Underway { .. });
            if filming || self.library.is_busy() || self.settings().machine.quality != Quality::Auto
            {
                self.ignore_frame_time();
            }
            if let Some(elapsed) = self.clock.elapsed(now) {
                self.auto_quality.note_frame(elapsed, period);
                self.update_engine_settings();
            }
            let tick = self.clock.tick(now, period);
            self.advance_replay(tick);
            self.simulation.advance(tick);
        }
        if self.simulation.take_is_full() {
            self.end_take();
        }
        if !self.is_running() {
            self.clock.stop();
        }
    }

    /// Draws the picture, and then `overlay` in the same render pass.
    pub fn draw(
        &mut self,
        target: Target<'_>,
        overlay: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) {
        self.simulation.draw(target, overlay);
    }

    /// Call when a frame cannot be shown, so that the fluid does not jump when frames resume.
    pub fn stop_clock(&mut self) {
        self.clock.stop();
    }

    /// Call before [`Session::advance`] if something other than the GPU may have delayed this frame.
    pub fn ignore_frame_time(&mut self) {
        self.auto_quality.ignore_next_frame();
    }

    /// Resamples the grids for a canvas of `size` pixels.
    pub fn resize(&mut self, size: [u32; 2]) {
        if size != self.simulation.size() {
            self.simulation.send(Event::Resize(size));
        }
    }

    pub fn set_monitor(&mut self, monitor: Monitor) {
        self.auto_quality.note_monitor(monitor);
        self.update_engine_settings();
    }

    /// Drops everything that refers to the GPU, including the picture.
    pub fn suspend(mut self) -> Session<Suspended> {
        self.end_take();
        self.saving.held_picture = None;
        self.map_simulation(Simulation::suspend)
    }

    /// Whether the fluid is moving, and so needs frames.
    pub fn is_running(&self) -> bool {
        self.simulation.is_running()
    }

    /// Whether ambient, a replay or music is keeping the fluid moving.
    pub fn plays_by_itself(&self) -> bool {
        !self.simulation.paused
            && (self.settings().ambient || self.is_replaying() || self.hears_music())
    }

    /// Whether a button or a finger is down on the canvas.
    pub fn is_drawing(&self) -> bool {
        self.pointers.any_down()
    }

    /// The time since the last frame, if the fluid was moving in it.
    pub fn frame_time(&self, now: Duration) -> Option<Duration> {
        self.clock.elapsed(now)
    }

    /// The quality in use, which is never `Auto`.
    pub fn quality(&self) -> Quality {
        self.simulation.settings().machine.quality
    }

    pub fn status(&self) -> Status {
        Status {
            settings: self.settings().clone(),
            untweaked: self.untweaked(),
            gallery: self.library.gallery.clone(),
            own_values: self.state.own.clone(),
            can_undo_reset: self.state.before_reset.contains_key(&self.user_settings.preset),
            drops: self.state.drops,
            first_run: !self.state.has_played,
            has_used_controls: self.state.has_used_controls,
            by_finger: self.state.ended_on_touch,
            locked: self.locked,
            hearing: self.hearing.clone(),
            drawing: self.is_drawing(),
            paused: self.simulation.paused,
            can_undo: self.simulation.can_undo(),
            tool: self.pointers.tool,
            recorded: self.simulation.recorded().map(|length| length.as_secs()),
            replay: self.replay.as_ref().map(Replay::phase),
            film: self.saving.film,
            has_take: self.saving.last_take.is_some(),
            unsaved: self.saving.unsaved,
            wallpaper: self.wallpaper,
        }
    }

    /// Returns the effects since the last call, in order.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    fn show(&mut self, notice: Notice) {
        self.effects.push(Effect::Show(notice));
    }

    fn change_state(&mut self, change: StateChange) {
        self.state.apply(&change);
        self.request(Request::SaveState(change));
    }

    fn request(&mut self, request: Request) {
        self.effects.push(Effect::Job(request));
    }
}

impl Session<Suspended> {
    /// Continues on `gpu`. The canvas is empty, so a burst shows that the toy still works.
    pub fn resume(self, gpu: &Gpu) -> Session {
        let mut session = self.map_simulation(|suspended| suspended.resume(gpu));
        session.auto_quality.note_adapter(gpu.is_software());
        session.update_engine_settings();
        session.end_strokes();
        session.simulation.send(Event::Burst);
        session.show(Notice::Info("The graphics device was reset".into()));
        session
    }
}

impl<S> Session<S> {
    fn map_simulation<T>(self, map: impl FnOnce(S) -> T) -> Session<T> {
        Session {
            simulation: map(self.simulation),
            clock: self.clock,
            pointers: self.pointers,
            user_settings: self.user_settings,
            library: self.library,
            locked: self.locked,
            hearing: self.hearing,
            auto_quality: self.auto_quality,
            replay: self.replay,
            drops: self.drops,
            state: self.state,
            saving: self.saving,
            wallpaper: self.wallpaper,
            effects: self.effects,
        }
    }
}
