//! The pen: a crisp line that thins with speed and widens with pressure. It does not push.

use glam::FloatExt;

use super::{DRIFT_PER_SIDE, Segment, StepContext, Stroke, Tool, Travel};

/// In short sides, at ordinary pressure.
const SLOW_RADIUS: f32 = 0.0085;
const FAST_RADIUS: f32 = 0.0018;
/// Short sides a second at which the radius is half way between those.
const HALF_SPEED: f32 = 0.9;
/// Short sides of path over which the radius is smoothed, because pointers move in bursts.
const SMOOTHING: f32 = 0.05;
const DENSITY: f32 = 4.2;
/// The longest piece of a curve, in short sides, and the most pieces in a step.
const PIECE: f32 = 0.006;
const MAX_PIECES: usize = 64;

impl Stroke {
    pub(super) fn write(
        &mut self,
        step: &StepContext<'_>,
        travel: &Travel,
        lines: &mut Vec<Segment>,
    ) {
        let is_dot = self.pen_radius == 0.0 && self.tool != Tool::Hover;
        if travel.length == 0.0 && !is_dot {
            return;
        }
        let slowness = HALF_SPEED / (HALF_SPEED + travel.length / travel.elapsed);
        let size = step.settings.brush_width() * self.width * (0.2 + 0.8 * self.pressure);
        let wanted = size * FAST_RADIUS.lerp(SLOW_RADIUS, slowness);
        for ends in travel.stretches(PIECE, MAX_PIECES) {
            let (start_radius, length) = (self.pen_radius, ends[0].distance(ends[1]));
            let share = if start_radius == 0.0 { 1.0 } else { 1.0 - (-length / SMOOTHING).exp() };
            self.pen_radius = start_radius.lerp(wanted, share);
            self.hue += DRIFT_PER_SIDE * length;
            lines.extend(self.colour(step).map(|colour| Segment {
                ink: colour.display().extend(DENSITY),
                start_radius,
                ..Segment::between(ends, self.pen_radius)
            }));
        }
    }
}
