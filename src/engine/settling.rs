//! The approach to rest, which prepares the picture that will stay on screen.

/// The share of the approach over which the dye's fade eases to a stop.
const EASING: f32 = 0.5;

/// Both times are in seconds of steps.
#[derive(Clone, Copy, Debug)]
pub struct Settling {
    duration: f32,
    left: f32,
}

impl Settling {
    /// Rest is not in sight.
    pub const NEVER: Self = Self { duration: f32::MAX, left: f32::MAX };

    pub fn within(seconds: f32) -> Self {
        let duration = seconds.clamp(0.0, f32::MAX);
        Self { duration, left: duration }
    }

    pub fn pass(&mut self, seconds: f32) {
        self.left = (self.left - seconds).max(0.0);
    }

    /// In simulated seconds.
    pub fn left(&self, speed: f32) -> f32 {
        (self.left * speed).min(f32::MAX)
    }

    /// Multiplies the dye's dissipation. It stops before the motion does, so the picture stays rich.
    pub fn fade_rate(&self) -> f32 {
        match self.left {
            0.0 => 0.0,
            left => (1.0 - (1.0 - left / self.duration) / EASING).max(0.0),
        }
    }
}
