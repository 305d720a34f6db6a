//! What films and large pictures need of the engine beyond play.

use super::{Engine, Finish, Look};
use crate::fluid::render::Backdrop;
use crate::fluid::solver::{Guide, Snapshot};
use crate::fluid::sparks::Emitter;
use crate::gpu::{Target, Texture};

impl Engine {
    /// Gives the dye a texel for every pixel of the film, whatever the quality. The motion is the same.
    pub(crate) fn sharpen(&mut self) {
        self.sharpened = true;
        self.regrid();
    }

    /// Starts another lap of a loop. The seed's choices come again, and what is under way goes on.
    pub(crate) fn rewind(&mut self, seed: u64) {
        let seconds = *self.lap_seconds.insert(std::mem::take(&mut self.clock));
        self.stirrer.rewind(seed, seconds as f32);
        self.emitter = Emitter::new(seed);
        self.canvas.fluid.rewind();
    }

    /// Blends the next step's velocity towards another.
    pub(crate) fn guide(&mut self, guide: Guide) {
        self.canvas.fluid.guide = Some(guide);
    }

    /// It changes with the next step.
    pub(crate) fn velocity(&self) -> &Texture {
        self.canvas.fluid.velocity()
    }

    pub(crate) fn copy_fluid(&mut self) -> Snapshot {
        let copy = self.canvas.fluid.copy(&mut self.encoder);
        self.encoder.submit();
        copy
    }

    pub(crate) fn copy_velocity(&mut self) -> Texture {
        let copy = self.canvas.fluid.copy_velocity(&mut self.encoder);
        self.encoder.submit();
        copy
    }

    pub(crate) fn restore_fluid(&mut self, snapshot: &Snapshot) {
        self.canvas.fluid.restore(&mut self.encoder, snapshot);
        self.encoder.submit();
    }

    /// Like [`Engine::draw`], for a target that is far larger than the dye. It is slow.
    pub(crate) fn draw_enlarged(&mut self, target: Target<'_>, look: Look) {
        let picture = self.backdrop.as_ref().map(|backdrop| backdrop.picture.clone());
        let large = picture.map(|picture| Backdrop::new(&mut self.encoder, picture, target.size()));
        let usual = std::mem::replace(&mut self.backdrop, large);
        self.record_picture(target, target.texture_format(), look, Finish::Enlarged);
        self.backdrop = usual;
        self.encoder.submit();
    }
}
