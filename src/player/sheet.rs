//! The canvas's place in the window.

use glam::{UVec2, Vec2};

use crate::engine::Obstacle;
use crate::settings::fitted;

/// A canvas in the middle of a window. All three are in pixels.
#[derive(Clone, Copy)]
pub(crate) struct Sheet {
    window: UVec2,
    pub origin: UVec2,
    pub size: UVec2,
}

impl Sheet {
    /// The largest of that `shape` that fits. With none, it fills the window.
    pub(crate) fn new(window: UVec2, shape: Option<[u32; 2]>) -> Self {
        let size = shape
            .map_or(window, |shape| fitted(UVec2::from(shape).max(UVec2::ONE).as_vec2(), window));
        Self { window, origin: (window - size) / 2, size }
    }

    /// Its sides, as shares of the window's.
    pub(crate) fn share(self) -> Vec2 {
        self.size.max(UVec2::ONE).as_vec2() / self.window.max(UVec2::ONE).as_vec2()
    }

    /// Converts a position in the window to one on the canvas. Both run from 0 to 1.
    pub(crate) fn position_of(self, position: [f32; 2]) -> [f32; 2] {
        if self.size == self.window {
            return position;
        }
        let pixels = Vec2::from(position) * self.window.as_vec2();
        ((pixels - self.origin.as_vec2()) / self.size.as_vec2()).into()
    }

    pub(crate) fn place(self, obstacle: &Obstacle) -> Obstacle {
        let size = (Vec2::from(obstacle.size) / self.share()).into();
        Obstacle { position: self.position_of(obstacle.position), size, ..*obstacle }
    }
}
