//! The engine in real time. This adds rest and pause, and records every event and step in the take.

#[cfg(feature = "app")]
mod recording;

use std::sync::Arc;

use super::Tick;
use super::idle::Idle;
use crate::engine::Event;
use crate::engine::{Engine, Look};
use crate::gpu::{Gpu, Target};
use crate::media::picture::Picture;
use crate::settings::{Background, Flame, Settings};

/// With no input, the torch is put out this many seconds before rest, so that no flame is frozen.
const DOUSE_BEFORE_REST: f32 = 1.8;
/// The fade starts to ease off, and the sparks to die, this many seconds before rest.
const SETTLE_BEFORE_REST: f32 = 2.7;

/// However short `idle_after` is, the fluid runs for this many seconds after a stroke, and after a
/// burst or a change of flame or wind. That is enough for a tap's puff or a burst to be drawn whole.
const RUN_AFTER_STROKE: f32 = 0.25;
const RUN_AFTER_BURST: f32 = 1.0;

pub struct Simulation {
    pub paused: bool,
    /// Stops the countdown to rest, as a finger on the canvas does.
    pub keep_awake: bool,
    engine: Engine,
    gpu: Gpu,
    /// Each take uses the next one.
    seed: u64,
    idle: Idle,
    /// Whether this countdown has sent [`Event::Douse`] and [`Event::Settle`].
    doused: bool,
    settling: bool,
    /// How many seconds past the last step the picture is drawn.
    ahead: f32,
    /// Kept, because a new engine and a new take both need it.
    backdrop: Option<Arc<Picture>>,
    #[cfg(feature = "app")]
    take: Option<crate::scene::Recorder>,
}

/// The part of a [`Simulation`] that outlives its GPU.
pub struct Suspended {
    paused: bool,
    size: [u32; 2],
    settings: Settings,
    seed: u64,
    backdrop: Option<Arc<Picture>>,
}

impl Suspended {
    pub fn resume(self, gpu: &Gpu) -> Simulation {
        let Self { paused, size, settings, seed, backdrop } = self;
        let mut simulation =
            Simulation { paused, backdrop, ..Simulation::new(gpu, size, settings, seed) };
        simulation.resend_backdrop();
        simulation
    }
}

impl Simulation {
    pub fn new(gpu: &Gpu, size: [u32; 2], settings: Settings, seed: u64) -> Self {
        let mut simulation = Self {
            paused: false,
            keep_awake: false,
            engine: Engine::new(gpu, size, settings, seed),
            gpu: gpu.clone(),
            seed,
            idle: Idle::default(),
            doused: false,
            settling: false,
            ahead: 0.0,
            backdrop: None,
            #[cfg(feature = "app")]
            take: None,
        };
        simulation.wake_if_burning();
        simulation
    }

    pub fn suspend(self) -> Suspended {
        let (size, settings) = (self.size(), self.settings().clone());
        Suspended { paused: self.paused, size, settings, seed: self.seed, backdrop: self.backdrop }
    }

    /// Applies an event. Those that cause motion also wake the fluid.
    pub fn send(&mut self, event: Event) {
        match &event {
            Event::Press { .. } | Event::Move { .. } | Event::Release { .. } => self.wake(),
            Event::Burst => self.wake_for(RUN_AFTER_BURST / self.settings().speed),
            Event::Splash { .. } | Event::Stamp { .. } => self.wake_for(RUN_AFTER_BURST),
            Event::Sound(sound) if !sound.is_silence() => self.wake_for(RUN_AFTER_BURST),
            Event::Settings(new) => {
                let forces =
                    |settings: &Settings| (settings.flame, settings.flame_view, settings.wind);
                if forces(new) != forces(self.settings()) {
                    self.wake_for(RUN_AFTER_BURST);
                }
            }
            Event::Backdrop(picture) => self.backdrop = Some(picture.clone()),
            _ => {}
        }
        #[cfg(feature = "app")]
        if let Some(take) = &mut self.take {
            take.event(&event);
        }
        self.engine.apply(event);
    }

    /// Sends a scene's undo, which must not bring back a picture from before the scene.
    pub fn send_replayed_undo(&mut self, undo: Event) {
        self.engine.history_mut().put_earlier_last();
        if !self.undo_crosses_restart() {
            self.send(undo);
        }
    }

    /// Restarts the countdown to rest.
    pub fn wake(&mut self) {
        self.wake_for(RUN_AFTER_STROKE);
    }

    /// Stops at once, unless something keeps it from resting.
    #[cfg(any(feature = "shell", test))]
    pub fn rest(&mut self) {
        self.idle = Idle::default();
    }

    fn wake_for(&mut self, minimum: f32) {
        self.idle.wake(minimum);
        (self.doused, self.settling) = (false, false);
    }

    fn wake_if_burning(&mut self) {
        if self.settings().flame != Flame::Off {
            self.wake_for(RUN_AFTER_BURST);
        }
    }

    pub fn is_running(&self) -> bool {
        !self.paused && (self.cannot_rest() || !self.idle.is_resting())
    }

    fn cannot_rest(&self) -> bool {
        self.keep_awake || self.settings().ambient || self.engine.is_dissolving()
    }

    /// Takes one frame's steps. They get shorter as rest comes near.
    pub fn advance(&mut self, Tick { steps, seconds, ahead }: Tick) {
        let idle_after = self.settings().physics().idle_after;
        for _ in 0..steps {
            self.wake_if_unable_to_rest();
            self.prepare_for_rest(idle_after, seconds);
            let rate = self.idle.advance(seconds, idle_after);
            if rate > 0.0 {
                self.step(rate * seconds);
            }
        }
        self.wake_if_unable_to_rest();
        self.ahead = self.idle.rate(idle_after) * ahead;
    }

    /// Sends the events that lead up to rest. It runs before every step, of `seconds`.
    fn prepare_for_rest(&mut self, idle_after: f32, seconds: f32) {
        let burning = self.settings().flame != Flame::Off && !self.doused;
        let douse_at = DOUSE_BEFORE_REST.min(0.9 * self.idle.duration(idle_after));
        if burning && self.idle.seconds_left(idle_after) < douse_at {
            self.doused = true;
            self.send(Event::Douse);
        }
        let settle_at = SETTLE_BEFORE_REST.min(self.idle.duration(idle_after));
        let due = self.idle.seconds_left(idle_after) - seconds < settle_at;
        if due && !self.settling && !self.cannot_rest() {
            self.settling = true;
            self.send(Event::Settle { seconds: self.idle.simulated_seconds_left(idle_after) });
        }
    }

    fn wake_if_unable_to_rest(&mut self) {
        if self.cannot_rest() {
            self.wake();
        }
    }

    fn step(&mut self, seconds: f32) {
        #[cfg(feature = "app")]
        if let Some(take) = &mut self.take {
            take.step(seconds);
        }
        self.engine.step(seconds);
    }

    pub fn draw(
        &mut self,
        target: Target<'_>,
        overlay: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) {
        self.engine.draw_beneath(target, Look { ahead: self.ahead, transparent: false }, overlay);
    }

    #[cfg(any(feature = "shell", test))]
    pub fn draw_for_compositor(&mut self, target: Target<'_>, transparent: bool) {
        self.engine.draw_premultiplied(target, Look { ahead: self.ahead, transparent });
    }

    /// Clears the canvas. From here on the engine behaves like a new one with this seed.
    pub fn restart(&mut self, seed: u64) {
        self.engine.restart(seed);
    }

    fn resend_backdrop(&mut self) {
        if let (Some(picture), Background::Image(_)) = (&self.backdrop, &self.settings().background)
        {
            self.send(Event::Backdrop(picture.clone()));
        }
    }

    pub fn settings(&self) -> &Settings {
        self.engine.settings()
    }

    /// In pixels.
    pub fn size(&self) -> [u32; 2] {
        self.engine.size()
    }

    pub fn can_undo(&self) -> bool {
        !self.engine.history().is_empty()
    }

    /// Whether an undo would bring back a picture from before the last restart.
    pub fn undo_crosses_restart(&self) -> bool {
        self.engine.history().crosses_restart()
    }
}
