//! What each event does to the engine.

use std::sync::Arc;

use glam::Vec2;

use super::canvas::SavedCanvas;
use super::{Engine, Settling, Tour};
use crate::engine::strokes::{MAX_STRENGTH, SymmetryGroup};
use crate::engine::{Event, Pulse, Stirrer, Tool};
use crate::fluid::flame::Fire;
use crate::fluid::render::{Backdrop, Fit, fit};
use crate::fluid::solver::Layout;
use crate::fluid::sparks::{Emitter, Sparks};
use crate::fluid::stamps::Life;
use crate::media::audio::Sound;
use crate::media::picture::Picture;
use crate::settings::Settings;

/// A pointer's place and pressure within bounds, or `None` if either is not a number.
fn sanitised(position: [f32; 2], pressure: f32) -> Option<(Vec2, f32)> {
    let position = Vec2::from(position);
    (!position.is_nan() && !pressure.is_nan())
        .then(|| (position.clamp(Vec2::splat(-1.0), Vec2::splat(2.0)), pressure.clamp(0.0, 2.0)))
}

impl Engine {
    /// Takes in an event. Strokes act at the next step; everything else shows at once.
    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Press { pointer, position, pressure, tool } => {
                let Some((position, pressure)) = sanitised(position, pressure) else { return };
                self.stirrer.press(pointer, position, pressure, tool);
                self.use_tool(tool, [position; 2]);
            }
            Event::Move { pointer, position, pressure } => {
                let Some((position, pressure)) = sanitised(position, pressure) else { return };
                if let Some((tool, before)) = self.stirrer.drag(pointer, position, pressure) {
                    self.use_tool(tool, [before, position]);
                }
            }
            Event::Release { pointer } => self.stirrer.release(pointer),
            Event::Burst => {
                self.stirrer.burst();
                self.canvas.stamps.blow();
                self.wake();
            }
            Event::Splash { position, strength, colour } => {
                let Some((place, _)) = sanitised(position.unwrap_or_default(), strength) else {
                    return;
                };
                self.stirrer.splash(position.map(|_| place), strength.min(MAX_STRENGTH), colour);
                self.wake();
            }
            Event::Sound(sound) => {
                self.stirrer.dance.hear(Sound::from_array(sound.to_array()));
                if !sound.is_silence() {
                    self.wake();
                }
            }
            Event::Clear => self.clear(),
            Event::Undo => self.undo(),
            Event::Swap => {
                self.history.keep_only_latest();
                self.undo();
            }
            Event::Douse => self.fire.doused = true,
            Event::Settle { seconds } if seconds.is_nan() => {}
            Event::Settle { seconds } => {
                self.settling = Settling::within(seconds);
                if seconds <= 0.0 {
                    self.canvas.sparks.kill_all();
                }
            }
            Event::Settings(settings) => {
                let motion = |it: &Settings| (it.flame, it.wind, it.ambient);
                if motion(&settings) != motion(&self.settings) {
                    self.settling = Settling::NEVER;
                }
                if settings.picture_table() != self.settings.picture_table() {
                    self.tour.restart();
                }
                self.fire.doused &= settings.flame == self.settings.flame;
                self.settings = *settings;
                if self.settings.sparks == 0.0 {
                    self.canvas.sparks = Sparks::default();
                }
                self.canvas.renderer.stale = true;
                self.regrid();
            }
            Event::Resize(size) => {
                self.size = size.into();
                self.regrid();
                if let Some(backdrop) = self.backdrop.take() {
                    self.set_backdrop(backdrop.picture);
                }
            }
            Event::Photo(picture) => self.lay_photo(&picture),
            Event::Stamp { picture, position, height, hold } => {
                let Some((centre, _)) = sanitised(position, height + hold.min(1.0)) else { return };
                let mut life =
                    Life::new(&picture.pixels(), centre, height.clamp(1e-3, 1.0), hold.max(0.0));
                // One that appeared at once would be a cut, which a loop must not have at its seam.
                life.opacity = if self.lap_seconds.is_some() { 0.0 } else { 1.0 };
                self.canvas.stamps.add(&self.encoder.gpu, picture, life);
                (self.canvas.blank, self.canvas.renderer.stale) = (false, true);
                self.settling = Settling::NEVER;
            }
            Event::Backdrop(picture) => self.set_backdrop(picture),
        }
        self.canvas.stamps.fit_to(self.size);
        self.encoder.submit();
    }

    /// Clears, as [`Event::Clear`] does, and from here on behaves as a new engine would.
    pub(crate) fn restart(&mut self, seed: u64) {
        self.clear();
        self.history.note_restart();
        (self.stirrer, self.fire, self.clock) = (Stirrer::new(seed), Fire::default(), 0.0);
        (self.emitter, self.settling, self.pulse) =
            (Emitter::new(seed), Settling::NEVER, Pulse::NONE);
        self.tour = Tour::new(seed);
    }

    /// Cancels the approach to rest.
    fn wake(&mut self) {
        (self.fire.doused, self.settling) = (false, Settling::NEVER);
    }

    /// What a pointer does at once as it moves between two places, each from 0 to 1.
    fn use_tool(&mut self, tool: Tool, ends: [Vec2; 2]) {
        let extent = self.canvas.fluid.layout.extent();
        for line in
            SymmetryGroup::new(self.settings.symmetry, extent).lines(ends.map(|end| end * extent))
        {
            match tool {
                Tool::Wall { radius } => self.canvas.walls_mut().draw(line, radius),
                Tool::Erase => self.canvas.walls_mut().erase(line),
                _ => {
                    self.canvas.stamps.blow();
                    self.wake();
                }
            }
        }
    }

    /// How many times larger the film is than the canvas's present size, along each side.
    fn magnification(&self) -> f32 {
        let pixels = self.size.as_vec2().element_product();
        self.film_pixels.map_or(1.0, |film| (film / pixels).sqrt().max(1.0))
    }

    fn layout(&self) -> Layout {
        let (magnification, limit) = (self.magnification(), self.encoder.gpu.texture_limit());
        let layout = Layout::new(self.size, self.settings.machine.quality, magnification, limit);
        let pixels = self.size.min_element() as f32 * magnification;
        layout.with_dye_of_at_least(if self.sharpened { pixels } else { 0.0 }, limit)
    }

    /// How many times finer the dye is than it was in play, along each side.
    fn dye_magnification(&self) -> f32 {
        let played = Layout::new(
            self.size,
            self.settings.machine.quality,
            1.0,
            self.encoder.gpu.texture_limit(),
        );
        self.canvas.fluid.layout.dye.y as f32 / played.dye.y as f32
    }

    /// Moves the picture and its motion to new grids, if the size or the quality calls for them.
    pub(super) fn regrid(&mut self) {
        let layout = self.layout();
        if layout != self.canvas.fluid.layout {
            let before = self.canvas.replace(&self.encoder.gpu, layout);
            self.canvas.restore(&mut self.encoder, before);
        }
    }

    /// Leaves an empty canvas, and returns what was on it.
    fn take_canvas(&mut self) -> SavedCanvas {
        self.stirrer.cancel_automatic_marks();
        self.canvas.replace(&self.encoder.gpu, self.canvas.fluid.layout)
    }

    fn clear(&mut self) {
        let cleared = self.take_canvas();
        self.history.push(cleared, self.dye_magnification());
    }

    fn undo(&mut self) {
        if let Some(cleared) = self.history.pop() {
            let replaced = self.take_canvas();
            self.history.push_last(replaced, self.dye_magnification());
            self.canvas.restore(&mut self.encoder, cleared);
        }
    }

    /// A photo replaces the dye and its motion, so that it shows as it is. Walls stay.
    fn lay_photo(&mut self, picture: &Picture) {
        let walls = self.canvas.walls_mut().clone();
        self.clear();
        *self.canvas.walls_mut() = walls;
        let fitted = fit(&mut self.encoder, picture, self.canvas.fluid.layout.dye, Fit::Contain);
        self.canvas.fluid.lay_paint(&mut self.encoder, &fitted);
        self.canvas.blank = false;
    }

    fn set_backdrop(&mut self, picture: Arc<Picture>) {
        let size = (self.size.as_vec2() * self.magnification()).round().as_uvec2();
        self.backdrop = Some(Backdrop::new(&mut self.encoder, picture, size));
        self.canvas.renderer.stale = true;
    }
}
