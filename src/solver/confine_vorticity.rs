//! Stage 2: measure the spin and push it, so that curls keep their energy.

use super::Fluid;
use crate::gpu::{Encoder, shader};

/// Nodes across the short side at which spin is measured. It sets the size of the smallest curls.
pub const LATTICE: u32 = 64;
/// The nodes, each way, that a workgroup of measure_spin.wgsl writes.
const TILE: u32 = 14;

impl Fluid {
    pub fn confine_vorticity(&mut self, encoder: &mut Encoder) {
        encoder.dispatch_tiles(
            shader!("solver/measure_spin"),
            &[self.params.bind(), self.velocity.latest().read(), self.swirl.write()],
            self.swirl.size(),
            TILE,
        );
        let (velocity, confined) = self.velocity.advance();
        encoder.dispatch(
            shader!("solver/confine_vorticity"),
            &[self.params.bind(), velocity, self.swirl.read(), self.multigrid.openings(), confined],
            self.layout.cells,
        );
    }
}
