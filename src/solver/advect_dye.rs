//! Stage 4: carry the dye, and a photo's paint, along the corrected current.

use super::Fluid;
use super::layout::DYE_BLOCK;
use crate::gpu::{Encoder, shader};

impl Fluid {
    pub fn advect_dye(&mut self, encoder: &mut Encoder) {
        let walls = self.wall_distance.as_ref();
        encoder.dispatch(
            shader!("solver/trace_current")
                .with([("WALLS", walls.is_some()), ("FLAME", self.burning)]),
            &[
                self.params.bind(),
                self.velocity.latest().read(),
                encoder.optional(walls),
                self.current.write(),
            ],
            self.current.size(),
        );

        let advect = shader!("solver/advect_dye");
        let dye =
            (&mut self.dye, advect.with([("SHARP", self.layout.sharp), ("FLAME", self.burning)]));
        // Paint never fades, so any blur would pile up: it is sharp at every quality.
        let paint = self
            .paint
            .as_mut()
            .map(|paint| (paint, advect.with([("SHARP", true), ("PAINT", true)])));
        for (field, kernel) in [dye].into_iter().chain(paint) {
            let (before, after) = field.advance();
            encoder.dispatch(
                kernel,
                &[
                    self.params.bind(),
                    before,
                    self.current.read(),
                    self.ink.read(),
                    after,
                    self.shine.write(),
                ],
                self.layout.dye / DYE_BLOCK,
            );
        }
    }
}
