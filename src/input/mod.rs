//! From what people do to what the fluid feels. Plain logic, with no GPU and no wall clock.

mod event;

pub use event::{Event, Tool, WALL_RADIUS};
