//! The eraser brush: a crisp line that removes dye and photo. It does not push, and it leaves walls
//! to [`Tool::Erase`].

use super::{Segment, StepContext, Stroke, Tool, Travel};

/// In short sides, at ordinary pressure.
const RADIUS: f32 = 0.035;
/// The longest piece of a curve, in radii, and the most pieces in a step.
const PIECE: f32 = 0.4;
const MAX_PIECES: usize = 32;

impl Stroke {
    /// A pointer that stands still goes on erasing, because dye may drift under it.
    pub(super) fn erase_dye(
        &mut self,
        step: &StepContext<'_>,
        travel: &Travel,
        erasures: &mut Vec<Segment>,
    ) {
        // A mouse on its way to a control must not cut through the picture.
        if self.tool == Tool::Hover {
            return;
        }
        let radius = RADIUS * step.settings.brush_size * (0.5 + 0.5 * self.pressure);
        for ends in travel.stretches(PIECE * radius, MAX_PIECES) {
            let start_radius = std::mem::replace(&mut self.pen_radius, radius);
            erasures.push(Segment { start_radius, ..Segment::between(ends, radius) });
        }
    }
}
