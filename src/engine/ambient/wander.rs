//! `ambient_style = "wander"`: one kind of stroke at a steady rate. Scenes of version 1 depend on
//! its exact use of random numbers.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::engine::Tool;
use crate::engine::strokes::auto_stroke::AutoStroke;
use crate::engine::strokes::stroke::Stroke;
use crate::engine::strokes::{Random, StepContext};

/// Seconds from one stroke to the next.
pub(crate) fn interval(step: &StepContext<'_>, random: &mut Random) -> f32 {
    // Dye that fades sooner is replaced sooner, and a wider canvas takes more.
    let fading = step.settings.physics().dye_dissipation.clamp(0.1, 2.0);
    random.within(1.4..2.2) / (fading.sqrt() * step.extent.element_product())
}

/// A long, slow S or hook that starts out roughly towards the middle. It moves `hue` on.
pub(crate) fn stroke(extent: Vec2, hue: &mut f32, random: &mut Random) -> AutoStroke {
    *hue += random.within(0.02..0.09);
    let outwards = Vec2::from_angle(random.within(0.0..TAU)) * random.within(0.15..0.44);
    let handedness = random.sign();
    let mut stroke = Stroke::new(Tool::Hover, 0.5 + outwards, 1.0, *hue);
    stroke.width = random.within(0.7..1.15);
    let length = random.within(0.7..1.2);
    AutoStroke {
        stroke,
        heading: (-outwards * extent).to_angle() - handedness * random.within(0.2..0.8),
        bends: [handedness * random.within(1.0..3.0), handedness * random.within(-4.0..5.0)],
        length,
        seconds: length / random.within(0.3..0.45),
        age: 0.0,
    }
}
