//! Stage 3: projection. Sixteen multigrid passes find the pressure, and subtracting its gradient
//! leaves the velocity divergence-free.

mod coarsest;
mod multigrid;
mod openings;

pub use multigrid::Multigrid;

use super::Fluid;
use crate::gpu::{Encoder, shader};

impl Fluid {
    pub fn project(&mut self, encoder: &mut Encoder) {
        let pressure = self.multigrid.solve(encoder, self.params.bind(), self.velocity.latest());
        let (velocity, projected) = self.velocity.advance();
        encoder.dispatch(
            shader!("solver/project/subtract_gradient"),
            &[self.params.bind(), velocity, pressure, self.multigrid.openings(), projected],
            self.layout.cells,
        );
    }
}
