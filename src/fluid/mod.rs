//! The GPU half.

pub mod flame;
pub mod render;
pub mod solver;
pub mod sparks;
pub mod stamps;
