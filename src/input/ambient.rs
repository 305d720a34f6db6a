//! Ambient: when and where the fluid stirs itself.

use std::f32::consts::TAU;

use glam::Vec2;

use super::Tool;
use super::auto_stroke::AutoStroke;
use super::random::Random;
use super::stroke::{StepContext, Stroke};

/// Seconds that ambient waits after a real touch.
const PAUSE_AFTER_INPUT: f32 = 3.0;

#[derive(Default)]
pub struct Ambient {
    /// Seconds until the next stroke.
    wait: f32,
    auto_strokes: Vec<AutoStroke>,
}

impl Ambient {
    pub fn pause(&mut self) {
        self.auto_strokes.clear();
        self.wait = PAUSE_AFTER_INPUT;
    }

    /// The strokes under way, with a new one if it is due. That one moves `hue` on.
    pub fn advance(
        &mut self,
        step: &StepContext<'_>,
        hue: &mut f32,
        random: &mut Random,
    ) -> &mut [AutoStroke] {
        self.auto_strokes.retain(|stroke| !stroke.is_over());
        self.wait -= step.seconds;
        if self.wait <= 0.0 {
            // Dye that fades sooner is replaced sooner, and a wider canvas takes more.
            let fading = step.settings.physics().dye_dissipation.clamp(0.1, 2.0);
            self.wait = random.within(1.4..2.2) / (fading.sqrt() * step.extent.element_product());
            *hue += random.within(0.02..0.09);
            self.auto_strokes.push(wander(step.extent, *hue, random));
        }
        &mut self.auto_strokes
    }
}

/// A long, slow S or hook that starts out roughly towards the middle.
fn wander(extent: Vec2, hue: f32, random: &mut Random) -> AutoStroke {
    let outwards = Vec2::from_angle(random.within(0.0..TAU)) * random.within(0.15..0.44);
    let handedness = random.sign();
    let mut stroke = Stroke::new(Tool::Hover, 0.5 + outwards, 1.0, hue);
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
