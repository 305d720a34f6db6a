//! The fluid's grids, and stages 1 to 4, a file each. Their shaders are in shaders/solver/.

mod advect_dye;
mod advect_velocity;
mod confine_vorticity;
mod layout;
mod params;
mod project;
mod readout;
mod snapshot;
#[cfg(test)]
pub mod twins;

use half::f16;
use wgpu::TextureFormat::{R16Float, Rgba8Unorm, Rgba16Float};

pub use layout::Layout;
pub use params::Forces;
pub use readout::Grid;
pub use snapshot::Snapshot;

use crate::flame::Torch;
use crate::gpu::{Field, Gpu, List, Texture, Uniform};
use crate::input::{Segment, Walls};
use params::Params;
use project::Multigrid;

/// Enough for 32 quick pointers with twelve arms each.
const MOST_SEGMENTS: usize = 32 * 16 * 12;
const MOST_TORCHES: usize = 32 * 12;

pub struct Fluid {
    pub layout: Layout,
    /// x on each cell's left face, y on its top face, and heat and pressure at its centre.
    velocity: Field,
    /// Premultiplied light, with density in alpha.
    pub dye: Field,
    /// A photo's premultiplied display values.
    pub paint: Option<Field>,
    /// The mean velocity of each cell corner over the last step.
    pub current: Texture,
    /// What each block of dye gives to the glow.
    pub shine: Texture,
    pub wall_distance: Option<Texture>,

    // Scratch, within a step.
    push: Texture,
    ink: Texture,
    swirl: Texture,
    multigrid: Multigrid,
    params: Uniform<Params>,
    segments: List<Segment>,
    torches: List<Torch>,

    steps: u32,
    /// Short sides a second, easing towards the setting.
    wind: f32,
    burning: bool,
    symmetric: bool,
}

impl Fluid {
    /// Still, clear and with no walls.
    pub fn new(gpu: &Gpu, layout: Layout) -> Self {
        let coarse = |label, size| Texture::storage(gpu, label, size, Rgba16Float);
        Self {
            layout,
            velocity: Field::new(gpu, "velocity", layout.cells),
            dye: Field::new(gpu, "dye", layout.dye),
            paint: None,
            current: coarse("current", layout.cells + 1),
            shine: Texture::storage(gpu, "shine", layout.dye / layout::DYE_BLOCK, Rgba8Unorm),
            wall_distance: None,
            push: coarse("push", layout.cells),
            ink: coarse("ink", layout.cells),
            swirl: coarse("swirl", layout.lattice(confine_vorticity::LATTICE)),
            multigrid: Multigrid::new(gpu, layout.cells),
            params: Uniform::new(gpu),
            segments: List::new(gpu, MOST_SEGMENTS),
            torches: List::new(gpu, MOST_TORCHES),
            steps: 0,
            wind: 0.0,
            burning: false,
            symmetric: false,
        }
    }

    /// `walls` must be on this fluid's grid.
    pub fn set_walls(&mut self, gpu: &Gpu, walls: &Walls) {
        if walls.is_empty() && self.wall_distance.take().is_none() {
            return;
        }
        let fluid: Vec<bool> = walls.distances().iter().map(|&distance| distance >= 0.0).collect();
        self.multigrid.set_fluid_cells(gpu, &fluid);
        if !walls.is_empty() {
            let create = || Texture::sampled(gpu, "wall distance", self.layout.cells, R16Float);
            let distances: Vec<f16> =
                walls.distances().iter().copied().map(f16::from_f32).collect();
            self.wall_distance.get_or_insert_with(create).upload(gpu, &distances);
        }
    }
}
