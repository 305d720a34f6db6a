//! From pointer events to the forces and ink of each step. Plain logic, with no GPU and no wall clock.

mod ambient;
mod auto_stroke;
mod event;
mod random;
mod stirrer;
mod stroke;
mod symmetry;
mod walls;

pub use event::{Event, Tool, WALL_RADIUS};
pub use random::Random;
pub use stirrer::Stirrer;
pub use stroke::{Segment, StepContext, Wick};
pub use symmetry::SymmetryGroup;
pub use walls::Walls;
