//! Running means of one value a hop.

use super::HOP;

/// An exponential moving average. It is a plain mean at first, so it needs no time to settle.
#[derive(Clone, Copy, Default)]
pub struct Mean {
    pub value: f32,
    count: f32,
}

impl Mean {
    /// `seconds` is the time constant. Returns the new mean.
    pub fn add(&mut self, value: f32, seconds: f32) -> f32 {
        self.count = (self.count + 1.0).min(seconds / HOP);
        self.value += (value - self.value) / self.count.max(1.0);
        self.value
    }
}

pub fn decibels(power_ratio: f32) -> f32 {
    10.0 * power_ratio.log10()
}
