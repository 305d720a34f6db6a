//! The solver's own fields, in place of the picture.

use crate::fluid::solver::Solver;
use crate::gpu::{Encoder, Viewport, shader};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SolverField {
    Velocity,
    Pressure,
    Divergence,
}

pub(crate) fn draw_field(
    encoder: &mut Encoder,
    solver: &Solver,
    field: SolverField,
    target: Viewport<'_>,
) {
    let kernel = shader!("render/debug_view").with([
        ("PRESSURE", field == SolverField::Pressure),
        ("DIVERGENCE", field == SolverField::Divergence),
    ]);
    let binds = [solver.velocity().read(), solver.divergence().read()];
    encoder.stage("draw", |encoder| encoder.draw(kernel, &binds, target));
}
