//! Frames: when one is due, the steps that it takes, and its picture.

use std::time::Duration;

use super::clock::{Clock, Tick};
use super::pacer::Pacer;
use super::pointers::spread;
use super::quality::AutoQuality;
use super::{Monitor, Player, Rest};
use crate::engine::{Command, Event, LONGEST_STEP};
use crate::fluid::Alpha;
use crate::gpu::{Gpu, Target, Viewport};
use crate::settings::{Quality, Settings};

/// The refresh rate is the median of this many gaps between calls.
const GAPS: usize = 21;
/// Slower calls are taken for a slow machine, and not for a slow display.
const SLOWEST_HERTZ: f64 = 60.0;
/// Steps of ambient that make a still picture.
const STILL_STEPS: u32 = 70;
/// How many steps of an undo's replay one frame takes, on a GPU and on a software adapter.
const REPLAY_STEPS: [u32; 2] = [120, 20];
/// The colour round a canvas that does not fill the window. It sets off both black and paper.
const MARGIN: wgpu::Color = wgpu::Color { r: 0.11, g: 0.11, b: 0.125, a: 1.0 };

pub struct Pacing {
    pub pacer: Pacer,
    pub clock: Clock,
    pub quality: AutoQuality,
    /// How many seconds past the last step the picture is drawn.
    pub ahead: f32,
    /// Nobody is at the screen, so even music keeps to ambient's frame limit.
    pub unattended: bool,
    pub hears_music: bool,
    /// For a shell that is called at each refresh: the last call, the latest gaps, and their rate.
    last_refresh: Option<Duration>,
    gaps: Vec<Duration>,
    hertz: f64,
}

impl Pacing {
    pub fn new(gpu: &Gpu) -> Self {
        let mut quality = AutoQuality::default();
        quality.note_adapter(gpu.is_software());
        Self {
            pacer: Pacer::default(),
            clock: Clock::default(),
            quality,
            ahead: 0.0,
            unattended: false,
            hears_music: false,
            last_refresh: None,
            gaps: Vec::new(),
            hertz: SLOWEST_HERTZ,
        }
    }

    pub fn note(&mut self, event: &Event) {
        if let Event::Sound(sound) = event {
            self.hears_music = !sound.is_silence();
        }
    }

    fn measure_refresh_rate(&mut self, now: Duration) {
        if let Some(last) = self.last_refresh.replace(now) {
            self.gaps.push(now.saturating_sub(last));
        }
        if self.gaps.len() == GAPS {
            self.gaps.sort();
            let hertz = self.gaps[GAPS / 2].as_secs_f64().max(1e-3).recip().max(SLOWEST_HERTZ);
            self.gaps.clear();
            // Browsers round their clocks, and a rate that wavered would make the motion uneven.
            if (hertz / self.hertz - 1.0).abs() > 0.08 {
                self.hertz = hertz;
                self.pacer.set_refresh_rate(Some((1000.0 * hertz) as u32));
            }
        }
    }
}

impl Player {
    /// Takes the display's refresh at `now`. Returns whether there is a new picture to draw: there
    /// is none at rest, or if a frame limit skips this refresh.
    pub fn refresh(&mut self, now: Duration) -> bool {
        self.pacing.measure_refresh_rate(now);
        self.pacing.pacer.request(now);
        let slot = self.pacing.pacer.deadline().map_or(now, |deadline| deadline.max(now));
        if !self.is_running() || (slot - now).as_secs_f64() > 0.5 / self.pacing.hertz {
            return false;
        }
        self.begin_frame(slot);
        self.advance(now);
        true
    }

    /// Call when refreshes stop while it is running, so that the fluid does not jump when they resume.
    pub fn stop_clock(&mut self) {
        self.pacing.clock.stop();
        self.pacing.last_refresh = None;
    }

    /// Tells it which display the window is on, for `quality = "auto"`.
    pub fn set_monitor(&mut self, monitor: Monitor) {
        self.pacing.quality.note_monitor(monitor);
        self.update_engine();
    }

    /// Fills the canvas at once with what ambient would have made, for those who want no motion.
    pub fn make_still_picture(&mut self) {
        self.catch_up();
        self.update_engine();
        let settings = self.engine.settings().clone();
        let ambient = Settings { ambient: true, ambient_energy: 1.0, sparks: 0.0, ..settings };
        self.run(Event::Settings(Box::new(ambient)).into());
        for _ in 0..STILL_STEPS {
            self.run(Command::Step(LONGEST_STEP));
        }
        self.update_engine();
        self.rest = Rest::default();
    }

    /// Draws the picture over the whole target. One that must keep its shape gets margins.
    pub fn draw(&mut self, target: Target<'_>) {
        self.draw_beneath(target, |_| {});
    }

    /// Like [`Player::draw`], with premultiplied alpha in place of the background colour.
    pub fn draw_transparent(&mut self, target: Target<'_>) {
        let viewport = self.viewport(target);
        self.engine.draw_beneath(viewport, self.pacing.ahead, Alpha::Premultiplied, |_| {});
    }

    /// Draws the picture, and then `overlay` in the same render pass.
    pub(crate) fn draw_beneath(
        &mut self,
        target: Target<'_>,
        overlay: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) {
        let viewport = Viewport { margin: MARGIN, ..self.viewport(target) };
        self.engine.draw_beneath(viewport, self.pacing.ahead, Alpha::Opaque, overlay);
    }

    fn viewport<'a>(&self, target: Target<'a>) -> Viewport<'a> {
        let (origin, size) = self.canvas_in(target.size());
        Viewport { origin, size, ..target.into() }
    }

    /// Takes the pacer's slot at `now`. This is the one place that decides the frame limit.
    pub(crate) fn begin_frame(&mut self, now: Duration) {
        let Pacing { unattended, hears_music, .. } = self.pacing;
        let is_only_ambient =
            self.engine.settings().ambient && !self.pointers.any_down() && !hears_music;
        self.pacing
            .pacer
            .set_limit(self.journal.settings.machine.max_fps, unattended || is_only_ambient);
        self.pacing.pacer.begin_frame(now);
    }

    /// Moves the fluid on to `now`.
    pub(crate) fn advance(&mut self, now: Duration) {
        if self.replay.is_some() && self.queued.is_empty() {
            self.continue_replay(REPLAY_STEPS[usize::from(self.engine.gpu().is_software())]);
            return self.stop_clock();
        }
        self.continue_replay(u32::MAX);
        if self.is_running() {
            let tick = self.tick(now);
            self.take_steps(tick);
            if !self.is_running() {
                self.grouping.note_rest();
            }
        }
        if !self.is_running() {
            self.stop_clock();
        }
    }

    pub(super) fn tick(&mut self, now: Duration) -> Tick {
        let period = self.pacing.pacer.period();
        if let Some(elapsed) = self.pacing.clock.elapsed(now)
            && self.settings_in_force().machine.quality == Quality::Auto
        {
            self.pacing.quality.note_frame(elapsed, period);
        }
        self.update_engine();
        self.pacing.clock.tick(now, period)
    }

    /// The steps get shorter as rest comes near.
    fn take_steps(&mut self, Tick { steps, seconds, ahead }: Tick) {
        let strokes = spread(std::mem::take(&mut self.queued), steps, &self.pressed);
        for (step, strokes) in (0..).zip(strokes) {
            for event in strokes {
                self.send_stroke(event);
            }
            if step < steps {
                self.take_step(seconds);
            }
        }
        if self.cannot_rest() {
            self.rest.wake();
        }
        self.pacing.ahead = ahead * self.rest.rate(self.engine.settings());
    }

    fn take_step(&mut self, seconds: f32) {
        let cannot_rest = self.cannot_rest();
        let (events, seconds) = self.rest.advance(seconds, self.engine.settings(), cannot_rest);
        for event in events {
            self.run(event.into());
        }
        if seconds > 0.0 {
            self.run(Command::Step(seconds));
            // Dye that a change of setting set moving was still made under the settings before it.
            if !self.grouping.is_changing_settings() || self.engine.settings().ambient {
                self.journal.picture.was_lasting = self.engine.is_lasting();
            }
        }
    }
}

/// For a shell that has a timer, and knows its display's refresh rate.
#[cfg(feature = "app")]
impl Player {
    /// Such a shell asks this for frames, and calls [`Player::begin_frame`] and
    /// [`Player::advance`] when one is due.
    pub(crate) fn pacer(&mut self) -> &mut Pacer {
        &mut self.pacing.pacer
    }

    pub(crate) fn auto_quality(&mut self) -> &mut AutoQuality {
        &mut self.pacing.quality
    }

    /// The time since the last frame, if the fluid was moving in it.
    pub(crate) fn frame_time(&self, now: Duration) -> Option<Duration> {
        self.pacing.clock.elapsed(now)
    }

    /// For a wallpaper or a screensaver: it fills the screen, keeps no journal, and keeps to ambient's frame limit.
    pub(crate) fn unattended(mut self) -> Self {
        self.pacing.unattended = true;
        self.journal.switch_off();
        self.journal.settings.shape = crate::settings::Shape::Window;
        self.update_engine();
        self
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.paused
    }

    /// Strokes end at a pause. One that continued afterwards would jump to the pointer's new place.
    pub(crate) fn set_paused(&mut self, paused: bool) {
        if paused != self.paused {
            self.end_strokes();
            self.paused = paused;
        }
    }
}
