//! The files that are kept between runs: the settings, the state, the user's presets and the
//! gallery. They are read at the start, and then written on other threads, so that no frame waits
//! for a disk.

mod batch_writer;
mod files;
mod gallery;
mod own_values;
mod paths;
mod state;
mod take_backup;

pub use batch_writer::BatchWriter;
pub use files::{Edit, Files, PresetEdit, Stored, Written};
pub use gallery::{Gallery, GalleryEntry, GalleryError, Mark, OpenedPicture};
pub use own_values::{BACKGROUNDS, OwnValues, SWATCHES, swatch};
pub use paths::Paths;
pub use state::{State, StateChange, StateFile};
pub use take_backup::TakeBackup;
