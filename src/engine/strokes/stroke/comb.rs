//! The comb: a row of tines across the pointer's path, which push and add no dye.

use super::{MAX_SEGMENTS, Segment, StepContext, Stroke, TAP_DISTANCE, Travel};
use crate::settings::Physics;

/// On each side of the one under the pointer.
const TINES: i16 = 4;
/// In short sides. A tine is as thin as the velocity grid can resolve.
const SPACING: f32 = 0.075;
const TINE_RADIUS: f32 = 0.02;
/// Short sides that a tine moves the fluid at any pointer speed, however much drag the mode has.
const LEAST_TRAVEL: f32 = 0.17;
/// The row turns as slowly as a brush of this radius, or its far tines would thrash.
const TURNING_RADIUS: f32 = 0.6;

impl Stroke {
    pub(super) fn comb(
        &mut self,
        step: &StepContext<'_>,
        travel: &Travel,
        segments: &mut Vec<Segment>,
    ) {
        let settings = step.settings;
        let Physics { velocity_dissipation, reach, .. } = settings.physics();
        // Wider tines overlap, so each pushes less.
        let push = (travel.push(settings) + LEAST_TRAVEL * velocity_dissipation) / reach.max(1.0);
        let radius = TINE_RADIUS * settings.brush_size.max(1.0) * reach.max(1.0);
        let has_heading = self.travelled + travel.length >= TAP_DISTANCE;
        for ends in travel.stretches(SPACING, MAX_SEGMENTS) {
            // Until the pointer has left its spot, its first moves say little about its heading.
            self.steer(
                ends[1] - ends[0],
                if self.is_on_the_spot() { TAP_DISTANCE } else { TURNING_RADIUS },
            );
            let middle = Segment::between(ends, radius);
            if !has_heading || middle.length == 0.0 {
                continue;
            }
            let spacing = self.heading.perp() * SPACING * settings.brush_size.max(0.7);
            segments.extend((-TINES..=TINES).map(|tine| Segment {
                start: middle.start + spacing * f32::from(tine),
                push: middle.direction * push,
                ..middle
            }));
        }
    }
}
