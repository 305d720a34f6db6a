//! Everything whose size follows the grids. A clear, an undo and a resize each make a new one.

use crate::gpu::{Encoder, Gpu};
use crate::input::Walls;
use crate::render::Renderer;
use crate::solver::{Fluid, Layout, Snapshot};

pub struct Canvas {
    pub fluid: Fluid,
    pub renderer: Renderer,
    /// Nothing has been put on it, so it is not worth keeping.
    pub blank: bool,
    walls: Walls,
    walls_sent: bool,
}

/// What was on a canvas.
pub struct Stashed {
    fluid: Snapshot,
    walls: Walls,
    pub blank: bool,
}

impl Canvas {
    pub fn new(gpu: &Gpu, layout: Layout) -> Self {
        Self {
            fluid: Fluid::new(gpu, layout),
            renderer: Renderer::new(gpu, &layout),
            blank: true,
            walls: Walls::new(layout.cells),
            walls_sent: true,
        }
    }

    /// Starts afresh on `layout`, and gives what was here.
    pub fn replace(&mut self, encoder: &mut Encoder, layout: Layout) -> Stashed {
        let old = std::mem::replace(self, Self::new(&encoder.gpu, layout));
        encoder.forget_bindings();
        Stashed {
            blank: old.blank && old.walls.is_empty(),
            fluid: old.fluid.into_snapshot(),
            walls: old.walls,
        }
    }

    /// Fills a fresh canvas from a stash of any size.
    pub fn restore(&mut self, encoder: &mut Encoder, stashed: &Stashed) {
        *self.walls_mut() = stashed.walls.regridded(self.fluid.layout.cells);
        self.blank = stashed.blank;
        self.with_walls_sent(&encoder.gpu).fluid.restore(encoder, &stashed.fluid);
        encoder.forget_bindings();
    }

    pub fn walls_mut(&mut self) -> &mut Walls {
        self.walls_sent = false;
        &mut self.walls
    }

    /// A frame may bring hundreds of wall events, so the GPU hears of them only when it must.
    pub fn with_walls_sent(&mut self, gpu: &Gpu) -> &mut Self {
        if !std::mem::replace(&mut self.walls_sent, true) {
            self.fluid.set_walls(gpu, &self.walls);
        }
        self
    }
}
