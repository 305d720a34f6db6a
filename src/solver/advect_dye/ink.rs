//! Fresh ink, blended into the dye at its full resolution.

use crate::gpu::{Encoder, shader};
use crate::settings::Brush;
use crate::solver::{Fluid, Forces};

/// What a step's strokes and torches have to draw.
#[derive(Clone, Copy, Default)]
pub struct Ink {
    /// Both lists start with those that are drawn.
    segments: u32,
    torches: u32,
    silk: bool,
    /// Shares of the canvas, for the meter.
    stroke_coverage: f32,
    torch_coverage: f32,
    /// Short sides from the left edge to the nearest ink.
    pub left_margin: f32,
}

impl Ink {
    /// `written` counts the segments and torches that reached the GPU.
    pub fn new(forces: &Forces<'_>, written: [u32; 2], canvas_area: f32) -> Self {
        let silk = forces.brush == Brush::Silk;
        // As in stroke_ink.wgsl, in brush radii.
        let reach = if silk { 1.6 } else { 2.7 };
        let inked = forces.segments.iter().take(written[0] as usize).take_while(|it| it.has_ink());
        let areas =
            inked.clone().map(|it| (it.length + 2.0 * reach * it.radius) * 2.0 * reach * it.radius);
        let margins = inked.clone().map(|it| it.start.x - it.length - reach * it.radius);
        Self {
            segments: inked.count() as u32,
            torches: written[1],
            silk,
            stroke_coverage: areas.sum::<f32>() / canvas_area,
            torch_coverage: forces.torches.iter().map(|it| it.area()).sum::<f32>() / canvas_area,
            left_margin: margins.fold(f32::INFINITY, f32::min),
        }
    }
}

impl Fluid {
    pub(super) fn add_ink(&self, encoder: &mut Encoder) {
        let (ink, walls) = (self.ink, self.wall_distance.as_ref());
        // The mean takes the same ink, so that the glow is current between resamplings.
        for target in [self.dye.latest().target(), self.mean_dye.latest().target()] {
            if ink.segments > 0 {
                encoder.blend(
                    shader!("solver/advect_dye/stroke_ink")
                        .with([("SILK", ink.silk), ("WALLS", walls.is_some())]),
                    &[
                        self.params.bind(),
                        encoder.optional(self.flow_map()),
                        encoder.optional(walls),
                    ],
                    &self.segments.instances(0..ink.segments),
                    target,
                    ink.stroke_coverage,
                );
            }
            if ink.torches > 0 {
                encoder.blend(
                    shader!("flame/torch_ink").with([("WALLS", walls.is_some())]),
                    &[self.params.bind(), encoder.optional(walls)],
                    &self.torches.instances(0..ink.torches),
                    target,
                    ink.torch_coverage,
                );
            }
        }
    }
}
