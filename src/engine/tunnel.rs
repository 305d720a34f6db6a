//! The wind tunnel: a rake of smoke lines at the windward edge, and a disc that sheds vortices.

use glam::{Vec2, vec2};

use super::strokes::StepContext;
use crate::fluid::Segment;

/// From 0 to 1. A disc exactly on the middle line would keep a symmetric wake for long.
pub(crate) const DISC_CENTRE: Vec2 = vec2(0.22, 0.505);
/// Short sides from the left edge to the nozzles. Nearer ones would force a resampling of the dye
/// at every step, because fluid that has just blown in has no texels.
const RAKE: f32 = 0.06;
/// Of a smoke line: its radius in short sides, and its density.
const LINE_RADIUS: f32 = 0.0055;
const DENSITY: f32 = 2.6;
/// Turns of the palette from the top line to the bottom one.
const HUE_RANGE: f32 = 5.0 / 6.0;
/// The push across the wake in a second, for each unit of speed that the wind has yet to gain.
const TRIP: f32 = 6.0;

/// The smoke that leaves the nozzles in this step. `wind` is in short sides a second.
pub(crate) fn smoke_lines(step: &StepContext<'_>, wind: f32) -> impl Iterator<Item = Segment> {
    let count = if wind > 0.0 { step.settings.smoke_lines.round() as u32 } else { 0 };
    let length = wind * step.simulated().seconds;
    (0..count).map(move |line| {
        let share = (line as f32 + 0.5) / count as f32;
        let nozzle = vec2(RAKE, share * step.extent.y);
        let colour = step.settings.palette.colour_at(HUE_RANGE * share);
        Segment {
            ink: colour.display().extend(DENSITY),
            ..Segment::between([nozzle, nozzle + length * Vec2::X], LINE_RADIUS)
        }
    })
}

/// A push across the disc's wake while the `wind` picks up. Without it, the wake would take many
/// seconds to grow unstable by itself.
pub(crate) fn trip_wake(step: &StepContext<'_>, wind: f32) -> Option<Segment> {
    let (radius, shortfall) = (step.settings.disc, step.settings.wind - wind);
    (radius > 0.0 && shortfall > 1e-3).then(|| {
        let ends = [-1.0, 1.0].map(|side| DISC_CENTRE * step.extent + radius * vec2(1.7, side));
        let push = Vec2::Y * TRIP * shortfall * step.simulated().seconds;
        Segment { push, ..Segment::between(ends, 0.7 * radius) }
    })
}
