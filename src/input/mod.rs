//! From what people do to what the fluid feels. Plain logic, with no GPU and no wall clock.

mod ambient;
mod event;
mod ghost;
mod random;
mod stirrer;
mod stroke;
mod symmetry;
mod walls;

pub use event::{Event, Tool, WALL_RADIUS};
pub use stirrer::Stirrer;
pub use stroke::{Brush, Segment, Wick};
pub use symmetry::Mirrors;
pub use walls::Walls;
