//! Everything a person can choose, as plain values.

mod colour;
mod modes;
mod palette;

use std::path::PathBuf;

pub use colour::Colour;
pub use modes::{Mode, Physics};
pub use palette::Palette;

/// Every setting. Start from [`Settings::default`] and change what you need.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub(crate) mode: Mode,
    pub(crate) quality: Quality,
    /// Each mode's own numbers, indexed by `Mode as usize`.
    pub(crate) modes: [Physics; 4],
    pub(crate) brush_size: f32,
    pub(crate) glow: f32,
    pub(crate) shading: f32,
    pub(crate) sunrays: f32,
    pub(crate) opening_burst: bool,
    pub(crate) flame: Flame,
    pub(crate) flame_view: FlameView,
    pub(crate) palette: Palette,
    pub(crate) background: Background,
    /// Frames a second; 0 follows the display.
    pub(crate) max_fps: u32,
    pub(crate) gpu: GpuPreference,
    pub(crate) ambient: bool,
    pub(crate) hover: bool,
    /// Short sides a second, from left to right; negative blows the other way.
    pub(crate) wind: f32,
    pub(crate) symmetry: Symmetry,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::Flow,
            quality: Quality::Auto,
            modes: Mode::ALL.map(Mode::default_physics),
            brush_size: 1.0,
            glow: 1.0,
            shading: 1.0,
            sunrays: 0.0,
            opening_burst: true,
            flame: Flame::Off,
            flame_view: FlameView::Torch,
            palette: Palette::default(),
            background: Background::Colour(Colour::BLACK),
            max_fps: 0,
            gpu: GpuPreference::LowPower,
            ambient: false,
            hover: false,
            wind: 0.0,
            symmetry: Symmetry::Off,
        }
    }
}

impl Settings {
    /// The numbers of the current mode.
    pub(crate) fn physics(&self) -> Physics {
        self.modes[self.mode as usize]
    }
}

/// How fine the grids are. The window resolves `Auto`; the engine takes it as `Full`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    Auto,
    Light,
    Full,
    Ultra,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flame {
    Off,
    Blue,
    Orange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlameView {
    Torch,
    Classic,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Background {
    Colour(Colour),
    /// The engine reads no files: whoever loads this one sends it as an `Event::Backdrop`.
    Image(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GpuPreference {
    LowPower,
    HighPerformance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    Off,
    Mirror,
    Quad,
    /// From 3 to 12 arms.
    Radial(u32),
}
