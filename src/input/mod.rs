//! From pointer events to the forces and ink of each step. Plain logic, with no GPU and no wall clock.

mod ambient;
mod auto_stroke;
mod bleed;
mod dance;
mod dropper;
mod event;
mod marks;
mod random;
mod splash;
mod stirrer;
mod stroke;
mod symmetry;
mod walls;

pub use ambient::lasting_fade;
pub use dance::Pulse;
pub use event::{Event, Tool, WALL_RADIUS};
pub use marks::{InkDrop, Marks, Segment};
pub use random::Random;
pub use splash::MAX_STRENGTH;
pub use stirrer::{Stirrer, Stirring};
pub use stroke::{StepContext, Wick};
pub use symmetry::SymmetryGroup;
pub use walls::Walls;
