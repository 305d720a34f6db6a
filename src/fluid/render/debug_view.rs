//! The solver's own fields, in place of the picture.

use crate::fluid::solver::Fluid;
use crate::gpu::{Encoder, Target, shader};
use crate::settings::DebugView;

pub fn draw_field(encoder: &mut Encoder, fluid: &Fluid, field: DebugView, target: Target<'_>) {
    let kernel = shader!("render/debug_view").with([
        ("PRESSURE", field == DebugView::Pressure),
        ("DIVERGENCE", field == DebugView::Divergence),
    ]);
    let binds = [fluid.velocity().read(), fluid.divergence().read()];
    encoder.stage("draw", |encoder| encoder.draw(kernel, &binds, target));
}
