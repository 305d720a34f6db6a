//! The files that are kept between runs: the settings, the state and the user's presets. They are
//! read at the start, and then written on a thread of their own, so that no frame waits for a disk.

mod batch_writer;
mod files;
mod own_values;
mod paths;
mod state;

pub use batch_writer::BatchWriter;
pub use files::{Edit, Files, PresetEdit, Stored, Written};
pub use own_values::{BACKGROUNDS, OwnValues, SWATCHES, swatch};
pub use paths::Paths;
pub use state::{State, StateChange, StateFile};
