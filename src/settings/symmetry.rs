//! How often a stroke is repeated.

use std::fmt;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symmetry {
    Off,
    Mirror,
    Quad,
    /// With a number of arms within [`Symmetry::ARMS`].
    Radial(u32),
}

impl Symmetry {
    pub(crate) const ARMS: RangeInclusive<u32> = 3..=12;
    /// One of each kind, in the order that the key steps through them.
    pub(crate) const KINDS: [Self; 4] = [Self::Off, Self::Mirror, Self::Quad, Self::Radial(6)];
    pub(crate) const KIND_NAMES: [&str; 4] = ["off", "mirror", "quad", "radial"];

    /// An index into [`Symmetry::KINDS`].
    pub(crate) fn kind(self) -> usize {
        match self {
            Self::Off => 0,
            Self::Mirror => 1,
            Self::Quad => 2,
            Self::Radial(_) => 3,
        }
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Radial(arms) => write!(out, "{arms} arms"),
            named => out.write_str(Self::KIND_NAMES[named.kind()]),
        }
    }
}
