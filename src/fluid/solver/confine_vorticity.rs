//! Stage 2: vorticity confinement, which gives vortices back the energy that advection diffuses.

use super::Solver;
use crate::gpu::{Encoder, shader};

/// Nodes across the short side at which vorticity is measured. It sets the size of the smallest curls.
pub(crate) const LATTICE: u32 = 64;
/// The nodes, each way, that a workgroup of measure_vorticity.wgsl writes.
const TILE: u32 = 14;

impl Solver {
    pub(crate) fn confine_vorticity(&mut self, encoder: &mut Encoder) {
        encoder.dispatch_tiles(
            shader!("solver/measure_vorticity"),
            &[self.params.bind(), self.velocity.latest().read(), self.confinement_force.write()],
            self.confinement_force.size(),
            TILE,
        );
        let (velocity, confined) = self.velocity.advance();
        encoder.dispatch(
            shader!("solver/confine_vorticity"),
            &[
                self.params.bind(),
                velocity,
                self.confinement_force.read(),
                self.multigrid.openings(),
                confined,
            ],
            self.layout.cells,
        );
    }
}
