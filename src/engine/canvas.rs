//! What lies on the canvas besides the fluid's fields. A clear replaces it all.

use glam::UVec2;

use super::stamps::Stamps;
use super::walls::Walls;
use crate::fluid::Snapshot;

#[derive(Clone, Default)]
pub struct Canvas {
    pub walls: Walls,
    pub stamps: Stamps,
    /// Whether a stroke, a torch, a photo or a stamp has touched it.
    pub is_marked: bool,
    /// The steps that it has taken.
    pub steps: u32,
    /// In short sides a second. It eases towards the setting.
    pub wind: f32,
    /// The natural logarithm of how many times fainter its oldest dye has become.
    pub faded: f64,
}

impl Canvas {
    /// `cells` is the size of the velocity grid.
    pub fn new(cells: UVec2) -> Self {
        Self { walls: Walls::new(cells), ..Self::default() }
    }

    pub fn is_blank(&self) -> bool {
        !self.is_marked && self.walls.is_empty()
    }
}

/// A whole picture with its motion, apart from any engine.
#[derive(Clone, Default)]
pub struct SavedCanvas {
    pub fields: Snapshot,
    pub canvas: Canvas,
}
