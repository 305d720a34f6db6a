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
    /// The share of advection's numerical viscosity that is kept, from 0 to 1.
    pub viscosity: f32,
    /// Strength of vorticity confinement.
    pub curl: f32,
    /// Multiplies a stroke's push.
    pub force: f32,
    /// Multiplies the width of the brush.
    pub spread: f32,
    /// The width of a stroke's push, over that of its dye.
    pub reach: f32,
    /// Multiplies the glow.
    pub halo: f32,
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
            Self::Swirl => "Great whirlpools keep turning",
            Self::Zen => "Clears and settles",
        }
    }

    pub fn default_physics(self) -> Physics {
        let flow = Physics {
            dye_dissipation: 0.6,
            velocity_dissipation: 0.25,
            viscosity: 1.0,
            curl: 32.0,
            force: 1.0,
            spread: 1.0,
            reach: 1.0,
            halo: 1.0,
            idle_after: 3.0,
        };
        match self {
            Self::Flow => flow,
            Self::Bloom => Physics {
                dye_dissipation: 0.04,
                velocity_dissipation: 1.0,
                curl: 14.0,
                force: 0.8,
                spread: 1.55,
                halo: 2.2,
                ..flow
            },
            Self::Swirl => Physics {
                dye_dissipation: 0.27,
                velocity_dissipation: 0.05,
                viscosity: 0.0,
                curl: 52.0,
                force: 1.5,
                spread: 1.25,
                reach: 2.4,
                idle_after: 5.0,
                ..flow
            },
            Self::Zen => Physics {
                dye_dissipation: 1.2,
                velocity_dissipation: 1.2,
                curl: 12.0,
                force: 0.45,
                reach: 1.8,
                ..flow
            },
        }
    }
}
