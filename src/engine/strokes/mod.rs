//! From pointer events to the forces and ink of each step. Plain logic, with no GPU and no wall clock.

pub(super) mod auto_stroke;
pub(super) mod bleed;
pub(super) mod dropper;
mod marks;
mod random;
pub(super) mod splash;
pub(super) mod stroke;
mod symmetry;
mod walls;

pub use marks::{InkDrop, Marks, Segment};
pub use random::Random;
pub use splash::MAX_STRENGTH;
pub use stroke::{StepContext, Wick};
pub use symmetry::SymmetryGroup;
pub use walls::Walls;
