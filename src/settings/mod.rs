//! Everything a person can choose: one table of settings, and the ways to read and keep them.

mod background;
mod blend;
mod choices;
mod colour;
mod error;
#[cfg(feature = "app")]
mod file;
mod palette;
mod patch;
pub mod path;
mod presets;
mod shape;
mod slot;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;

pub use background::Background;
pub use choices::{
    AmbientStyle, Audio, Brush, Choice, DebugView, Flame, FlameView, GpuPreference, Material, Mode,
    Quality,
};
pub use colour::Colour;
pub use error::SettingError;
#[cfg(feature = "app")]
pub use file::{
    PresetError, PresetFolder, ReadError, SettingsFile, check_name, read_text, toml_problem,
};
pub use palette::Palette;
pub use patch::Patch;
pub(crate) use presets::with_built_in_names;
pub use presets::{Origin, Preset, Presets, numbered};
pub use shape::{Shape, fitted};
pub use slot::Slot;
pub use symmetry::Symmetry;
pub use table::{DEFAULT_PRESET, Flag, Group, Machine, Physics, Setting, Settings, TABLE};
