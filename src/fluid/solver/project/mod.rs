//! Stage 3: projection. Sixteen multigrid passes find the pressure, and subtracting its gradient
//! leaves the velocity divergence-free.

mod coarsest;
mod multigrid;
mod openings;

pub use multigrid::Multigrid;

use super::Fluid;
use crate::gpu::{Encoder, Texture, shader};

/// A velocity on the same grid, which a film's fluid is steered towards.
pub struct Guide {
    pub velocity: Texture,
    /// At 1 it replaces the fluid's own.
    pub share: f32,
    /// The step then resamples the dye, so that every lap starts with no flow map.
    pub ends_lap: bool,
}

impl Fluid {
    pub fn project(&mut self, encoder: &mut Encoder) {
        let pressure = self.multigrid.solve(encoder, self.params.bind(), self.velocity.latest());
        let (velocity, projected) = self.velocity.advance();
        encoder.dispatch(
            shader!("solver/project/subtract_gradient"),
            &[self.params.bind(), velocity, pressure, self.multigrid.openings(), projected],
            self.layout.cells,
        );
        if let Some(guide) = self.guide.take() {
            let (velocity, guided) = self.velocity.advance();
            let binds = [self.params.bind(), velocity, guide.velocity.read(), guided];
            encoder.dispatch(shader!("solver/project/guide"), &binds, self.layout.cells);
        }
    }
}
