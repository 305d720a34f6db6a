//! The metaball flame: as its formula gives it, and as a torch that burns in the fluid.

mod classic;
mod torch;

use std::f64::consts::TAU;

use glam::{Vec3, vec3};

pub use classic::ClassicView;
pub use torch::{Fire, Torch};

use crate::settings::Flame;

const RADIANS_A_SECOND: f64 = 10.0;

/// Display values for each unit of the balls' sum.
fn colour(flame: Flame) -> Option<Vec3> {
    match flame {
        Flame::Off => None,
        Flame::Blue => Some(vec3(0.35, 0.55, 1.0)),
        Flame::Orange => Some(vec3(1.0, 0.45, 0.16)),
    }
}

/// Multiplies the clock, so that the flame goes round a whole number of times in a loop's lap.
pub fn rate(lap_seconds: Option<f64>) -> f64 {
    let Some(seconds) = lap_seconds else { return 1.0 };
    let turns = RADIANS_A_SECOND * seconds / TAU;
    turns.round().max(1.0) / turns.max(0.01)
}

/// The balls' angle after `seconds`, wrapped so that it keeps its precision as an `f32`.
pub fn phase(seconds: f64) -> f32 {
    (RADIANS_A_SECOND * seconds % TAU) as f32
}
