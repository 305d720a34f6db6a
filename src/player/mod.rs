//! What every shell needs to play the engine in real time: pointers, pacing, quality and rest.
//! Nothing here reads a clock or knows a window.

#[cfg(any(feature = "shell", test))]
#[cfg_attr(test, allow(dead_code, unused_imports, reason = "web/tests cover the rest"))]
pub mod bare;
mod clock;
mod idle;
mod pacer;
#[allow(missing_docs, reason = "only `bare` makes its types public")]
mod pointers;
mod quality;
mod simulation;

pub use clock::{Clock, Tick};
pub use pacer::Pacer;
pub use pointers::{Button, Input, Pointers, TouchPhase};
pub use quality::{AutoQuality, Monitor};
pub use simulation::{Simulation, Suspended};
