//! The simulated clock, for whatever goes round by itself and must repeat in a loop.

use glam::{Vec2, vec2};

/// Cycles after which a pattern repeats, outside a loop. More would lose precision as an `f32`.
const USUAL_PERIOD: f64 = 1000.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    pub seconds: f64,
    /// In a loop, the length of the last lap.
    pub lap_seconds: Option<f64>,
}

impl Clock {
    /// The cycles so far at about `rate` a second, and the whole number of them in a lap.
    pub(crate) fn cycles(self, rate: f64) -> (f64, f64) {
        let in_lap = self.lap_seconds.map_or(USUAL_PERIOD, |lap| rate * lap);
        let period = in_lap.round().max(1.0);
        (rate * self.seconds * period / in_lap.max(0.01), period)
    }

    /// [`Clock::cycles`] for a shader, wrapped at the second number.
    pub(crate) fn wrapped_cycles(self, rate: f64) -> Vec2 {
        let (cycles, period) = self.cycles(rate);
        vec2((cycles % period) as f32, period as f32)
    }
}
