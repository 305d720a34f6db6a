//! The four modes. A mode is only numbers.

use super::Choice;
use super::choices::choice;

choice! {
    /// In the order of their keys.
    Mode { Flow = "flow", Bloom = "bloom", Swirl = "swirl", Zen = "zen" }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Physics {
    /// Per second: each step divides dye by `1 + dye_dissipation * dt`.
    pub dye_dissipation: f32,
    /// Per second, likewise.
    pub velocity_dissipation: f32,
    /// Strength of vorticity confinement.
    pub curl: f32,
    /// Multiplies a stroke's push.
    pub force: f32,
    /// Seconds from the last stroke to rest.
    pub idle_after: f32,
}

impl Mode {
    pub fn name(self) -> &'static str {
        self.names()[self as usize]
    }

    pub fn about(self) -> &'static str {
        match self {
            Self::Flow => "Balanced",
            Self::Bloom => "Colour lingers and glows",
            Self::Swirl => "Keeps turning",
            Self::Zen => "Clears and settles",
        }
    }

    pub fn default_physics(self) -> Physics {
        let (dye_dissipation, velocity_dissipation, curl, force, idle_after) = match self {
            Self::Flow => (0.6, 0.25, 32.0, 1.0, 3.0),
            Self::Bloom => (0.15, 0.45, 22.0, 0.75, 3.0),
            Self::Swirl => (0.5, 0.05, 52.0, 1.4, 5.0),
            Self::Zen => (1.2, 1.05, 12.0, 0.65, 3.0),
        };
        Physics { dye_dissipation, velocity_dissipation, curl, force, idle_after }
    }
}
