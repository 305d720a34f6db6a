//! What music and ambient do to the fluid as a whole, besides their strokes.

/// The modulation of one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Modulation {
    /// Factors of the fluid's speed, and the dye's brightness as it is drawn.
    pub speed_factor: f32,
    pub brightness: f32,
    /// Added to the dye's dissipation.
    pub fade: f32,
    /// Added to the velocity's dissipation.
    pub drag: f32,
}

impl Modulation {
    pub(crate) const NONE: Self = Self { speed_factor: 1.0, brightness: 1.0, fade: 0.0, drag: 0.0 };
}
