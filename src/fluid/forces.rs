//! Everything that acts on the fluid in one step.

use bytemuck::{Pod, Zeroable};
use glam::{Mat2, Vec2, Vec3};

use super::{Marks, Spark, Stamp};
use crate::gpu::{Instance, Texture};

/// Half the least thickness of a wall, in short sides: four cells of the coarsest quality.
pub const WALL_RADIUS: f32 = 0.021;

#[derive(Default)]
pub struct Forces {
    /// The length of the step, in simulated seconds.
    pub seconds: f32,
    /// The step's number, which varies the stochastic rounding.
    pub step_index: u32,
    /// Both are rates per second: the step divides its field by `1 + rate * seconds`.
    pub dye_dissipation: f32,
    pub velocity_dissipation: f32,
    /// At 1 advection diffuses the velocity, as bilinear sampling does. At 0 it keeps the energy.
    pub viscosity: f32,
    /// The strength of vorticity confinement.
    pub curl: f32,
    /// The speed of the stream from the left edge, in short sides a second.
    pub wind: f32,
    /// Dye floats up if this is above 0, and sinks if it is below.
    pub rise: f32,
    /// Segments that have ink come first.
    pub marks: Marks,
    /// Whether segments lay their ink in fine strands, and not as a smooth cloud.
    pub strands: bool,
    pub torches: Vec<Torch>,
    /// The angle of the flame's metaballs, for as long as the fluid may hold heat.
    pub flame_phase: Option<f32>,
    /// A rotation or a reflection about the middle. The flow is blended with that image of itself.
    pub symmetry: Option<Mat2>,
    pub guide: Option<Guide>,
    /// Dye fades quickly inside walls, so that one that has moved over it does not hold it.
    pub walls_drain: bool,
    pub stamps: Vec<Stamp>,
    pub new_sparks: Vec<Spark>,
    /// Every spark dies within this many simulated seconds.
    pub spark_deadline: f32,
}

/// A velocity on the same grid, which the fluid's own is blended towards.
pub struct Guide {
    pub velocity: Texture,
    /// At 1 it replaces the fluid's own.
    pub share: f32,
    /// Makes the step resample the dye, so that it ends with no flow map.
    pub resample: bool,
}

/// See shaders/flame/torch.wgsl.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Torch {
    pub rim: Vec3,
    pub size: f32,
    pub core: Vec3,
    pub lean: f32,
    pub base: Vec2,
    pub phase_offset: f32,
    pub fuel: f32,
    pub flicker: Vec2,
    pub padding: Vec2,
}

impl Instance for Torch {
    const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32, 2 => Float32x3, 3 => Float32, 4 => Float32x2, 5 => Float32,
        6 => Float32, 7 => Float32x2
    ];
    const VERTICES: u32 = 4;
}

impl Torch {
    /// The area of its bounding box, in short sides squared.
    pub fn area(&self) -> f32 {
        2.4 * 4.6 * self.size * self.size
    }
}

#[test]
fn torch_matches_its_shader() {
    crate::gpu::validation::assert_instance!(
        crate::gpu::shader!("flame/torch"),
        Torch { rim, size, core, lean, base, phase_offset, fuel, flicker }
    );
}
