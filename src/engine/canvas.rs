//! Everything whose size follows the grids. A clear, an undo and a resize each make a new one.

use crate::engine::strokes::Walls;
use crate::fluid::render::Renderer;
use crate::fluid::solver::{Fluid, Layout, Snapshot};
use crate::fluid::sparks::Sparks;
use crate::fluid::stamps::Stamps;
use crate::gpu::{Encoder, Gpu};

pub struct Canvas {
    pub fluid: Fluid,
    pub sparks: Sparks,
    pub stamps: Stamps,
    pub renderer: Renderer,
    /// Nothing has been put on it, so it is not worth keeping.
    pub blank: bool,
    walls: Walls,
    walls_uploaded: bool,
}

/// What was on a canvas.
pub struct SavedCanvas {
    fluid: Snapshot,
    sparks: Sparks,
    stamps: Stamps,
    walls: Walls,
    pub blank: bool,
}

impl SavedCanvas {
    /// Of its dye and paint.
    pub fn bytes(&self) -> u64 {
        self.fluid.bytes()
    }
}

impl Canvas {
    pub fn new(gpu: &Gpu, layout: Layout) -> Self {
        Self {
            fluid: Fluid::new(gpu, layout),
            sparks: Sparks::default(),
            stamps: Stamps::default(),
            renderer: Renderer::new(gpu, &layout),
            blank: true,
            walls: Walls::new(layout.cells),
            walls_uploaded: true,
        }
    }

    /// Starts afresh on `layout`, and returns what was here.
    pub fn replace(&mut self, gpu: &Gpu, layout: Layout) -> SavedCanvas {
        let old = std::mem::replace(self, Self::new(gpu, layout));
        SavedCanvas {
            blank: old.blank && old.walls.is_empty(),
            fluid: old.fluid.into_snapshot(),
            sparks: old.sparks,
            stamps: old.stamps,
            walls: old.walls,
        }
    }

    /// Fills a fresh canvas from a saved one of any size.
    pub fn restore(&mut self, encoder: &mut Encoder, saved: SavedCanvas) {
        *self.walls_mut() = saved.walls.regridded(self.fluid.layout.cells);
        (self.sparks, self.stamps, self.blank) = (saved.sparks, saved.stamps, saved.blank);
        self.with_walls_uploaded(&encoder.gpu).fluid.restore(encoder, &saved.fluid);
    }

    pub fn walls_mut(&mut self) -> &mut Walls {
        self.walls_uploaded = false;
        &mut self.walls
    }

    /// A frame may bring hundreds of wall events, so the walls are uploaded only before use.
    pub fn with_walls_uploaded(&mut self, gpu: &Gpu) -> &mut Self {
        if !std::mem::replace(&mut self.walls_uploaded, true) {
            self.fluid.set_walls(gpu, &self.walls);
        }
        self
    }
}
