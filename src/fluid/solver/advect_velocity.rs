//! Stage 1: semi-Lagrangian advection of the velocity, and the forces on it.

use super::Solver;
use crate::gpu::{Encoder, shader};

impl Solver {
    pub(crate) fn advect_velocity(&mut self, encoder: &mut Encoder) {
        if self.pushed {
            self.splat_forces(encoder);
        }
        let walls = self.wall_distance.as_ref().filter(|_| self.low_viscosity);
        let (velocity, advected) = self.velocity.advance();
        encoder.dispatch(
            shader!("solver/advect_velocity").with([
                ("FLAME", self.burning),
                ("SYMMETRY", self.symmetric),
                ("LOW_VISCOSITY", self.low_viscosity),
                ("WALLS", walls.is_some()),
            ]),
            &[
                self.params.bind(),
                velocity,
                self.current.read(),
                encoder.optional(self.pushed.then_some(&self.push)),
                encoder.optional(walls),
                advected,
            ],
            self.layout.cells,
        );
    }

    fn splat_forces(&self, encoder: &mut Encoder) {
        let walls = self.wall_distance.as_ref();
        encoder.dispatch(
            shader!("solver/splat_forces").with([
                ("WALLS", walls.is_some()),
                ("FLAME", self.burning),
                ("RISE", self.buoyant),
            ]),
            &[
                self.params.bind(),
                self.segments.bind(),
                self.torches.bind(),
                encoder.optional(walls),
                encoder.optional(self.buoyant.then_some(self.mean_dye.latest())),
                encoder.optional(self.flow_map().filter(|_| self.buoyant)),
                self.push.write(),
                self.segments.bind(),
            ],
            self.layout.cells,
        );
    }
}
