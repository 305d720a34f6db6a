//! Ambient: when and where the fluid stirs itself.

use std::f32::consts::TAU;

use glam::Vec2;

use super::Tool;
use super::ghost::Ghost;
use super::random::Random;
use super::stroke::{Brush, Stroke};

/// Seconds that ambient holds back after a real touch.
const COURTESY: f32 = 3.0;

#[derive(Default)]
pub struct Ambient {
    /// Seconds until the next stroke.
    wait: f32,
    ghosts: Vec<Ghost>,
}

impl Ambient {
    pub fn give_way(&mut self) {
        self.ghosts.clear();
        self.wait = COURTESY;
    }

    /// The strokes under way, with a new one if it is due. That one moves `hue` on.
    pub fn advance(
        &mut self,
        brush: &Brush<'_>,
        hue: &mut f32,
        random: &mut Random,
    ) -> &mut [Ghost] {
        self.ghosts.retain(|ghost| !ghost.is_over());
        self.wait -= brush.seconds;
        if self.wait <= 0.0 {
            // Dye that fades sooner is replaced sooner, and a wider canvas takes more.
            let fading = brush.settings.physics().dye_dissipation.clamp(0.1, 2.0);
            self.wait = random.within(1.4..2.2) / (fading.sqrt() * brush.extent.element_product());
            *hue += random.within(0.02..0.09);
            self.ghosts.push(wander(brush.extent, *hue, random));
        }
        &mut self.ghosts
    }
}

/// A long, slow S or hook that starts out roughly towards the middle.
fn wander(extent: Vec2, hue: f32, random: &mut Random) -> Ghost {
    let outwards = Vec2::from_angle(random.within(0.0..TAU)) * random.within(0.15..0.44);
    let hand = random.sign();
    let mut stroke = Stroke::new(Tool::Hover, 0.5 + outwards, 1.0, hue);
    stroke.width = random.within(0.7..1.15);
    let length = random.within(0.7..1.2);
    Ghost {
        stroke,
        heading: (-outwards * extent).to_angle() - hand * random.within(0.2..0.8),
        bends: [hand * random.within(1.0..3.0), hand * random.within(-4.0..5.0)],
        length,
        seconds: length / random.within(0.3..0.45),
        age: 0.0,
    }
}
