//! The engine in real time: it wakes, rests and pauses, and a take hears all that it is told.

use std::sync::Arc;
use std::time::Duration;

use super::clock::Tick;
use crate::engine::{Engine, Look};
use crate::gpu::Gpu;
use crate::idle::Idle;
use crate::input::Event;
use crate::picture::Picture;
use crate::scene::Recorder;
use crate::settings::{Background, Flame, Settings};

/// Seconds before rest at which the unattended torch starts to burn down.
const BURNING_DOWN: f32 = 1.8;

pub struct Toy {
    pub engine: Engine,
    pub paused: bool,
    idle: Idle,
    doused: bool,
    /// Seconds past the last step at which the picture stands.
    ahead: f32,
    /// A new engine and a new take must each be told of it.
    backdrop: Option<Arc<Picture>>,
    take: Option<Recorder>,
}

impl Toy {
    pub fn new(gpu: &Gpu, size: [u32; 2], settings: Settings, seed: u64) -> Self {
        let burning = settings.flame != Flame::Off;
        let mut toy = Self {
            engine: Engine::new(gpu, size, settings, seed),
            paused: false,
            idle: Idle::default(),
            doused: false,
            ahead: 0.0,
            backdrop: None,
            take: None,
        };
        if burning {
            toy.wake();
        }
        toy
    }

    /// Carries on with an empty canvas on another device.
    pub fn move_to(&mut self, gpu: &Gpu, seed: u64) {
        self.engine = Engine::new(gpu, self.engine.size(), self.engine.settings().clone(), seed);
        self.hang_backdrop_again();
    }

    pub fn send(&mut self, event: Event) {
        match &event {
            Event::Press { .. } | Event::Move { .. } | Event::Release { .. } | Event::Burst => {
                self.wake()
            }
            Event::Settings(new) => {
                let moving =
                    |settings: &Settings| (settings.flame, settings.flame_view, settings.wind);
                if moving(new) != moving(self.engine.settings()) {
                    self.wake();
                }
            }
            Event::Backdrop(picture) => self.backdrop = Some(picture.clone()),
            _ => {}
        }
        if let Some(take) = &mut self.take {
            take.event(&event);
        }
        self.engine.apply(event);
    }

    /// Starts the wait for rest anew.
    pub fn wake(&mut self) {
        self.idle.wake();
        self.doused = false;
    }

    /// Whether it needs frames.
    pub fn is_running(&self) -> bool {
        !self.paused && (self.engine.settings().ambient || !self.idle.is_resting())
    }

    pub fn advance(&mut self, Tick { steps, seconds, ahead }: Tick) {
        let settings = self.engine.settings();
        let (idle_after, burning) = (settings.physics().idle_after, settings.flame != Flame::Off);
        if settings.ambient {
            self.wake();
        }
        let mut rate = self.idle.pass(0.0, idle_after);
        for _ in 0..steps {
            if burning
                && !self.doused
                && self.idle.left(idle_after) < BURNING_DOWN.min(0.9 * idle_after)
            {
                self.doused = true;
                self.send(Event::Douse);
            }
            rate = self.idle.pass(seconds, idle_after);
            if rate > 0.0 {
                self.step(rate * seconds);
            }
        }
        self.ahead = if self.idle.is_resting() { 0.0 } else { rate * ahead };
    }

    fn step(&mut self, seconds: f32) {
        if let Some(take) = &mut self.take {
            take.step(seconds);
        }
        self.engine.step(seconds);
    }

    pub fn look(&self) -> Look {
        Look { ahead: self.ahead, transparent: false }
    }

    pub fn start_take(&mut self, seed: u32) {
        self.engine.restart(seed.into());
        self.take = Some(Recorder::new(self.engine.size(), self.engine.settings(), seed));
        self.hang_backdrop_again();
        if self.engine.settings().flame != Flame::Off {
            self.wake();
        }
    }

    /// How much the take holds, while there is one.
    pub fn recorded(&self) -> Option<Duration> {
        self.take.as_ref().map(Recorder::duration)
    }

    pub fn take_is_full(&self) -> bool {
        self.take.as_ref().is_some_and(Recorder::is_full)
    }

    /// The take as a scene, unless there was none or the fluid never moved in it.
    pub fn end_take(&mut self) -> Option<String> {
        self.ahead = 0.0;
        self.take.take().filter(|take| !take.duration().is_zero()).map(Recorder::finish)
    }

    fn hang_backdrop_again(&mut self) {
        if let (Some(picture), Background::Image(_)) =
            (&self.backdrop, &self.engine.settings().background)
        {
            self.send(Event::Backdrop(picture.clone()));
        }
    }
}
