//! Everything a person can choose: one table of settings, and the ways to read and keep them.

mod background;
mod blend;
mod choices;
mod colour;
mod error;
#[cfg(feature = "app")]
mod file;
mod keys;
mod modes;
mod palette;
mod patch;
pub mod path;
mod presets;
#[cfg(test)]
mod reference;
mod shape;
mod slot;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
#[cfg(feature = "app")]
mod text;

pub use background::Background;
pub use choices::{
    AmbientStyle, Audio, Brush, Choice, DebugView, Flame, FlameView, GpuPreference, Material,
    Quality,
};
pub use colour::Colour;
pub use error::SettingError;
#[cfg(feature = "app")]
pub use file::SettingsFile;
pub use modes::{Mode, Physics};
pub use palette::Palette;
pub use patch::Patch;
#[cfg(feature = "app")]
pub(crate) use presets::with_built_in_names;
pub use presets::{DEFAULT_PRESET, Presets};
#[cfg(feature = "app")]
pub use presets::{Origin, Preset, PresetError, PresetFolder, check_name, numbered};
pub use shape::{Shape, fitted};
pub use slot::Slot;
pub use symmetry::Symmetry;
#[cfg(feature = "app")]
pub use table::Machine;
pub use table::{Flag, Group, Setting, Settings, TABLE};
#[cfg(feature = "app")]
pub use text::{ReadError, read_text, toml_problem};
