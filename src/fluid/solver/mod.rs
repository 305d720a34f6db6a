//! The fluid's grids, and stages 1 to 4, a file each. Their shaders are in shaders/solver/.

mod advect_dye;
mod advect_velocity;
mod confine_vorticity;
mod layout;
mod params;
mod project;
#[cfg(feature = "app")]
mod readout;
#[cfg(test)]
pub mod reference;
mod snapshot;

use half::f16;
use wgpu::TextureFormat::{R16Float, Rgba16Float};

pub use layout::Layout;
pub use params::Forces;
pub use project::Guide;
#[cfg(feature = "app")]
pub use readout::Grid;
pub use snapshot::Snapshot;

use crate::engine::strokes::{InkDrop, Segment, Walls};
use crate::fluid::flame::Torch;
use crate::gpu::{Bind, Field, Gpu, List, Texture, Uniform};
use advect_dye::{Ink, ResampleSchedule};
use params::Params;
use project::Multigrid;

/// Enough for 32 quick pointers with twelve arms each.
const MAX_SEGMENTS: usize = 32 * 16 * 12;
const MAX_TORCHES: usize = 32 * 12;
const MAX_DROPS: usize = 12 * 12;

pub struct Fluid {
    pub layout: Layout,
    /// x on each cell's left face, y on its top face, and heat and pressure at its centre.
    velocity: Field,
    /// Premultiplied light, with density in alpha. Read it through [`Fluid::flow_map`], and
    /// multiply it by [`Fluid::fade`].
    pub dye: Field,
    /// The mean of each block of the dye, for the glow.
    pub mean_dye: Field,
    /// A photo's premultiplied display values.
    pub paint: Option<Field>,
    /// The mean velocity of each cell corner over the last step.
    pub current: Texture,
    map: Field,
    /// Whether `map` is in use. Just after a resampling it is not.
    displaced: bool,
    schedule: ResampleSchedule,
    pub wall_distance: Option<Texture>,
    /// For the next step only.
    pub guide: Option<Guide>,

    // Scratch, within a step.
    push: Texture,
    ink: Ink,
    confinement_force: Texture,
    multigrid: Multigrid,
    params: Uniform<Params>,
    segments: List<Segment>,
    torches: List<Torch>,
    drops: List<InkDrop>,

    steps: u32,
    /// Short sides a second, easing towards the setting.
    wind: f32,
    burning: bool,
    symmetric: bool,
    buoyant: bool,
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
            mean_dye: Field::new(gpu, "mean dye", layout.dye / layout::DYE_BLOCK),
            map: Field::new(gpu, "flow map", layout.map_nodes()),
            displaced: false,
            schedule: ResampleSchedule::default(),
            wall_distance: None,
            guide: None,
            push: coarse("push", layout.cells),
            ink: Ink::default(),
            confinement_force: coarse(
                "confinement force",
                layout.lattice(confine_vorticity::LATTICE),
            ),
            multigrid: Multigrid::new(gpu, layout.cells),
            params: Uniform::new(gpu),
            segments: List::new(gpu, MAX_SEGMENTS),
            torches: List::new(gpu, MAX_TORCHES),
            drops: List::new(gpu, MAX_DROPS),
            steps: 0,
            wind: 0.0,
            burning: false,
            symmetric: false,
            buoyant: false,
        }
    }

    pub fn velocity(&self) -> &Texture {
        self.velocity.latest()
    }

    /// What the last projection had to remove.
    pub fn divergence(&self) -> &Texture {
        self.multigrid.divergence()
    }

    /// See shaders/solver/params.wgsl.
    pub fn params(&self) -> Bind {
        self.params.bind()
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
