//! The toy with no controls, files or takes, for a shell that is called at each refresh of its
//! display. It is for the crate in web/, and may change in any release.

use std::collections::VecDeque;
use std::time::Duration;

use super::{AutoQuality, Clock, Pacer, Pointers, Simulation, Tick};
pub use super::{Button, Input, Monitor, TouchPhase};
use crate::engine::Event;
use crate::engine::LONGEST_STEP;
use crate::gpu::{Gpu, Target};
use crate::settings::{Presets, Settings, TABLE};

/// The refresh rate is the median of this many gaps between calls.
const GAPS: usize = 21;
/// Slower calls are taken for a slow machine, and not for a slow display.
const SLOWEST_HERTZ: f64 = 60.0;
/// Steps of ambient that make a still picture.
const STILL_STEPS: u32 = 70;

/// Every setting's key.
pub fn keys() -> impl Iterator<Item = &'static str> {
    TABLE.iter().map(|setting| setting.key)
}

/// Each built-in preset's name, and a line about it.
pub fn presets() -> impl Iterator<Item = [&'static str; 2]> {
    Presets::built_in().all().iter().map(|preset| [preset.name(), &preset.about])
}

/// One canvas, and the pointers on it.
pub struct Toy {
    simulation: Simulation,
    settings: Settings,
    pointers: Pointers,
    clock: Clock,
    pacer: Pacer,
    quality: AutoQuality,
    last_refresh: Option<Duration>,
    gaps: VecDeque<Duration>,
    hertz: f64,
}

impl Toy {
    /// An empty canvas of `size` pixels. `software` is whether the adapter is.
    pub fn new(
        gpu: &Gpu,
        software: bool,
        monitor: Monitor,
        size: [u32; 2],
        settings: Settings,
        seed: u64,
    ) -> Self {
        let mut quality = AutoQuality::default();
        quality.note_adapter(software);
        quality.note_monitor(monitor);
        let mut pointers = Pointers::new(size);
        pointers.set_hover(settings.machine.hover);
        Self {
            simulation: Simulation::new(gpu, size, quality.resolved(&settings), seed),
            settings,
            pointers,
            clock: Clock::default(),
            pacer: Pacer::default(),
            quality,
            last_refresh: None,
            gaps: VecDeque::new(),
            hertz: SLOWEST_HERTZ,
        }
    }

    /// Starts the opening burst, if the settings call for one.
    pub fn greet(&mut self) {
        if self.settings.opens_with_burst() {
            self.send(Event::Burst);
        }
    }

    /// Fills the canvas at once with what ambient would have made, for those who want no motion.
    pub fn make_still_picture(&mut self) {
        let ambient = Settings {
            ambient: true,
            ambient_energy: 1.0,
            sparks: 0.0,
            ..self.simulation.settings().clone()
        };
        self.simulation.send(Event::Settings(Box::new(ambient)));
        self.simulation.advance(Tick { steps: STILL_STEPS, seconds: LONGEST_STEP, ahead: 0.0 });
        self.update_engine_settings();
        self.simulation.rest();
    }

    /// Replaces the settings.
    pub fn set_settings(&mut self, settings: Settings) {
        self.pointers.set_hover(settings.machine.hover);
        self.settings = settings;
        self.update_engine_settings();
    }

    /// Applies an event, such as a burst or a resize.
    pub fn send(&mut self, event: Event) {
        self.simulation.send(event);
    }

    /// Takes one pointer event.
    pub fn input(&mut self, input: Input) {
        self.pointers.handle(input, false);
        let strokes = self.pointers.take_strokes();
        if let Some(by_finger) = strokes.by_finger {
            self.quality.note_pointer(by_finger);
            self.update_engine_settings();
        }
        strokes.events.into_iter().for_each(|event| self.simulation.send(event));
        self.simulation.keep_awake = self.pointers.any_down();
    }

    /// Whether the fluid is moving, and so needs refreshes.
    pub fn is_running(&self) -> bool {
        self.simulation.is_running()
    }

    /// Call when refreshes stop, so that the fluid does not jump when they resume.
    pub fn stop_clock(&mut self) {
        self.clock.stop();
        self.last_refresh = None;
    }

    /// Takes the refresh at `now`. Returns whether the fluid moved, which a frame limit may prevent.
    pub fn refresh(&mut self, now: Duration) -> bool {
        self.measure_refresh_rate(now);
        let ambient = self.settings.ambient && !self.pointers.any_down();
        self.pacer.set_limit(self.settings.machine.max_fps, ambient);
        self.pacer.request(now);
        let slot = self.pacer.deadline().map_or(now, |deadline| deadline.max(now));
        if !self.is_running() || (slot - now).as_secs_f64() > 0.5 / self.hertz {
            return false;
        }
        self.pacer.begin_frame(slot);
        let period = self.pacer.period();
        if let Some(elapsed) = self.clock.elapsed(now) {
            self.quality.note_frame(elapsed, period);
            self.update_engine_settings();
        }
        self.simulation.advance(self.clock.tick(now, period));
        true
    }

    /// A `transparent` picture has premultiplied alpha.
    pub fn draw(&mut self, target: Target<'_>, transparent: bool) {
        self.simulation.draw_for_compositor(target, transparent);
    }

    fn measure_refresh_rate(&mut self, now: Duration) {
        self.gaps.extend(self.last_refresh.replace(now).map(|last| now.saturating_sub(last)));
        if self.gaps.len() == GAPS {
            self.gaps.make_contiguous().sort();
            let hertz = self.gaps[GAPS / 2].as_secs_f64().max(1e-3).recip().max(SLOWEST_HERTZ);
            self.gaps.clear();
            // Browsers round their clocks, and a rate that wavered would make the motion uneven.
            if (hertz / self.hertz - 1.0).abs() > 0.08 {
                self.hertz = hertz;
                self.pacer.set_refresh_rate(Some((1000.0 * hertz) as u32));
            }
        }
    }

    fn update_engine_settings(&mut self) {
        let resolved = self.quality.resolved(&self.settings);
        if resolved != *self.simulation.settings() {
            self.simulation.send(Event::Settings(Box::new(resolved)));
        }
    }
}

#[test]
fn ambient_takes_about_30_frames_a_second_at_any_refresh_rate() {
    let (gpu, monitor) = (crate::gpu::test_gpu(), Monitor { size: [8, 8], scale_factor: 1.0 });
    for hertz in [60, 118] {
        let mut toy = Toy::new(
            &gpu,
            true,
            monitor,
            [8, 8],
            Settings { ambient: true, ..Settings::default() },
            1,
        );
        let moved = (0..2 * hertz).map(|refresh| {
            toy.refresh(
                Duration::from_secs(refresh.into()) / hertz
                    + Duration::from_micros((refresh % 3 * 99).into()),
            )
        });
        let frames = Vec::from_iter(moved)[hertz as usize..].iter().filter(|moved| **moved).count();
        assert!((29..=30).contains(&frames), "{frames} at {hertz} Hz");
    }
}
