//! What lies on the canvas besides the fluid's fields. A clear replaces it all.

use glam::UVec2;

use super::lasting_fade;
use super::stamps::Stamps;
use super::strokes::inked::Inked;
use super::walls::Walls;
use crate::fluid::Snapshot;
use crate::settings::Settings;

/// Dye that fades more slowly than this, per second, counts as staying for good.
const LASTING_FADE: f32 = 0.005;

/// Whether dye stays for good under `settings`.
pub(crate) fn dye_stays(settings: &Settings) -> bool {
    lasting_fade(settings) < LASTING_FADE && settings.wind == 0.0
}

#[derive(Clone, Default)]
pub(crate) struct Canvas {
    pub walls: Walls,
    pub stamps: Stamps,
    /// Whether a stroke, a torch, a photo or a dissolving stamp has left dye on it.
    pub is_marked: bool,
    pub inked: Inked,
    /// The steps that it has taken.
    pub steps: u32,
    /// In short sides a second. It eases towards the setting.
    pub wind: f32,
    /// The natural logarithm of how many times fainter its oldest dye has become.
    pub faded: f64,
}

impl Canvas {
    /// `cells` is the size of the velocity grid.
    pub(crate) fn new(cells: UVec2) -> Self {
        Self { walls: Walls::new(cells), ..Self::default() }
    }

    pub(crate) fn is_blank(&self) -> bool {
        !self.is_marked && self.walls.is_empty() && self.stamps.0.is_empty()
    }

    /// Whether its dye, its walls or its stamps would stay under `settings`.
    pub(crate) fn is_lasting(&self, settings: &Settings) -> bool {
        (self.is_marked && dye_stays(settings))
            || !self.walls.is_empty()
            || self.stamps.0.iter().any(|laid| laid.is_held())
    }
}

/// A whole picture with its motion, apart from any engine.
#[derive(Clone, Default)]
pub(crate) struct SavedCanvas {
    pub fields: Snapshot,
    pub canvas: Canvas,
}

impl SavedCanvas {
    /// Whether the picture would not fade by itself under `settings`.
    pub(crate) fn is_lasting(&self, settings: &Settings) -> bool {
        self.fields.has_photo() || self.canvas.is_lasting(settings)
    }
}
