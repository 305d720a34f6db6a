//! What loops and large pictures need of the engine beyond play.

use super::Engine;
use super::backdrop::Backdrop;
use crate::fluid::{Alpha, Snapshot};
use crate::gpu::{Target, Texture};

impl Engine {
    /// Starts another lap of a loop. The seed's choices come again, and what is under way goes on.
    /// With `fields`, the fluid goes back to those.
    pub(crate) fn rewind(&mut self, seed: u64, fields: Option<&Snapshot>) {
        self.sources.rewind(seed);
        self.canvas.steps = 0;
        if let Some(fields) = fields {
            self.fluid.solver.restore(&mut self.encoder, fields);
            self.encoder.submit();
        }
    }

    /// The next step overwrites it.
    pub(crate) fn velocity(&self) -> &Texture {
        self.fluid.solver.velocity()
    }

    /// Like [`Engine::draw`], for a target that is far larger than the dye. It is slow.
    pub(crate) fn draw_enlarged(&mut self, target: Target<'_>) {
        let large =
            self.backdrop().map(|picture| Backdrop::new(&mut self.encoder, picture, target.size()));
        let usual = std::mem::replace(&mut self.backdrop, large);
        self.record_picture(target.into(), 0.0, Alpha::Opaque, true);
        self.backdrop = usual;
        self.encoder.submit();
    }
}
