//! All of the running toy that needs no window: the fluid, the settings, Drops, takes and jobs.

mod actions;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::action::Notice;
use super::clock::Clock;
use super::jobs::Jobs;
use super::pointers::Pointers;
use super::quality::AutoQuality;
use super::replay::Replay;
use super::state::{Change, State};
use super::store::Store;
use super::toy::Toy;
use super::ui::{Film, Status};
use crate::drops::Drops;
use crate::gpu::Gpu;
use crate::input::Event;
use crate::scene::Scene;
use crate::settings::{Background, Settings};

/// What there is before there is a GPU.
pub struct Belongings {
    pub store: Store,
    pub jobs: Jobs,
    pub settings: Settings,
    pub state: State,
    pub seed: u64,
}

pub struct Host {
    pub toy: Toy,
    pub pointers: Pointers,
    /// As the person chose them. The engine's differ in that `auto` is resolved.
    pub settings: Settings,
    /// For the window to show.
    pub notices: Vec<Notice>,
    pub clock: Clock,
    quality: AutoQuality,
    gpu: Gpu,
    drops: Drops,
    state: State,
    store: Store,
    jobs: Jobs,
    replay: Option<Replay>,
    last_take: PathBuf,
    film: Film,
    seed: u64,
}

impl Host {
    /// `monitor` is its scale factor and its size in pixels.
    pub fn new(
        gpu: &Gpu,
        size: [u32; 2],
        monitor: Option<(f64, [u32; 2])>,
        belongings: Belongings,
    ) -> Self {
        let Belongings { store, jobs, settings, state, seed } = belongings;
        let mut quality = AutoQuality::new(state.ended_on_touch);
        quality.note_adapter(gpu.is_software());
        if let Some((scale, size)) = monitor {
            quality.note_monitor(scale, size);
        }
        if let Background::Image(path) = &settings.background {
            jobs.open_backdrop(path.clone());
        }
        let resolved = settings.with_quality(quality.resolve(settings.machine.quality));
        let mut pointers = Pointers::new(size);
        pointers.set_hover(settings.machine.hover);
        Self {
            toy: Toy::new(gpu, size, resolved, seed),
            pointers,
            settings,
            notices: Vec::new(),
            clock: Clock::default(),
            quality,
            gpu: gpu.clone(),
            drops: Drops::default(),
            state,
            store,
            jobs,
            replay: None,
            last_take: PathBuf::new(),
            film: Film::None,
            seed,
        }
    }

    /// Passes on what the pointers have done, and says whether that was anything.
    pub fn gather_strokes(&mut self, now: Instant) -> bool {
        let strokes = self.pointers.take();
        if let Some(by_finger) = strokes.by_finger {
            self.quality.note_pointer(by_finger);
            self.tell_engine();
            if (self.state.has_played, self.state.ended_on_touch) != (true, by_finger) {
                (self.state.has_played, self.state.ended_on_touch) = (true, by_finger);
                self.store.change_state(Change::Played { by_finger });
            }
        }
        if self.toy.paused {
            return strokes.by_finger.is_some();
        }
        if self.drops.drag(strokes.dragged, now) {
            self.state.drops = self.state.drops.saturating_add(1);
            self.store.change_state(Change::Drop);
        }
        let any = !strokes.events.is_empty();
        strokes.events.into_iter().for_each(|event| self.toy.send(event));
        any
    }

    /// Moves the fluid on to `now`. `period` is the time that frames are meant to take.
    pub fn advance(&mut self, now: Instant, period: Duration) {
        if self.pointers.any_down() || self.replay.is_some() {
            self.toy.wake();
        }
        if self.toy.is_running() {
            if let Some(elapsed) = self.clock.elapsed(now) {
                self.quality.note_frame(elapsed, period);
                self.tell_engine();
            }
            let tick = self.clock.tick(now, period);
            for event in self.replay.as_mut().map(|replay| replay.events(tick)).unwrap_or_default()
            {
                self.replay_event(event);
            }
            self.toy.advance(tick);
        }
        if self.replay.as_ref().is_some_and(Replay::is_over) {
            self.stop_replay();
        }
        if self.toy.take_is_full() {
            self.end_take();
        }
        if !self.toy.is_running() {
            self.clock.stop();
        }
    }

    /// Fits the grids to a window whose size has settled.
    pub fn resize(&mut self, size: [u32; 2]) {
        if size != self.toy.engine.size() {
            self.toy.send(Event::Resize(size));
        }
    }

    pub fn note_monitor(&mut self, scale: f64, size: [u32; 2]) {
        self.quality.note_monitor(scale, size);
        self.tell_engine();
    }

    /// The picture went with the old device, so a burst shows that play goes on.
    pub fn move_to(&mut self, gpu: &Gpu) {
        self.end_take();
        self.gpu = gpu.clone();
        self.quality.note_adapter(gpu.is_software());
        self.toy.move_to(gpu, self.seed);
        self.tell_engine();
        self.pointers.restart_strokes();
        self.toy.send(Event::Burst);
    }

    pub fn start_replay(&mut self, scene: Scene) {
        self.end_take();
        self.stop_replay();
        self.pointers.restart_strokes();
        self.toy.engine.restart(scene.seed);
        let settings = Box::new(scene.settings.clone());
        self.replay = Some(Replay::new(scene, self.settings.clone()));
        self.replay_event(Event::Settings(settings));
        self.toy.paused = false;
        self.toy.wake();
    }

    fn replay_event(&mut self, event: Event) {
        match (event, &self.replay) {
            (Event::Settings(settings), Some(replay)) => self.settings = replay.adopt(*settings),
            (event, _) => self.toy.send(event),
        }
        self.tell_engine();
    }

    fn stop_replay(&mut self) {
        if let Some(replay) = self.replay.take() {
            let releases;
            (releases, self.settings) = replay.end(self.settings.clone());
            releases.for_each(|release| self.toy.send(release));
            self.tell_engine();
        }
    }

    fn end_take(&mut self) {
        let recording = self.toy.recorded().is_some();
        match self.toy.end_take() {
            Some(scene) => self.jobs.save_take(scene),
            None if recording => {
                self.notices.push(Notice::News("Nothing moved, so no take was saved".into()))
            }
            None => {}
        }
    }

    /// Brings the engine's settings up to date.
    fn tell_engine(&mut self) {
        let resolved =
            self.settings.with_quality(self.quality.resolve(self.settings.machine.quality));
        if resolved != *self.toy.engine.settings() {
            self.toy.send(Event::Settings(Box::new(resolved)));
        }
    }

    pub fn status(&self) -> Status {
        Status {
            settings: self.settings.clone(),
            drops: self.state.drops,
            first_run: !self.state.has_played,
            drawing: self.pointers.any_down(),
            paused: self.toy.paused,
            can_undo: self.toy.engine.can_undo(),
            tool: self.pointers.tool,
            recorded: self.toy.recorded().map(|length| length.as_secs()),
            replaying: self.replay.is_some(),
            film: self.film,
            readout: None,
        }
    }
}

impl Drop for Host {
    /// Quitting saves a take.
    fn drop(&mut self) {
        self.end_take();
    }
}
