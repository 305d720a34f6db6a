//! Where torches burn, and how fiercely.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, vec2};

use crate::engine::strokes::{StepContext, Wick};
use crate::gpu::Instance;

/// Half a flame's height, in short sides.
const SIZE: f32 = 0.13;
/// Where the unattended torch stands, from 0 to 1: clear of the bar.
const HOME: Vec2 = vec2(0.5, 0.86);
/// Seconds to catch, to burn down, and for the last heat to leave the fluid.
const CATCHING: f32 = 0.15;
const BURNING_DOWN: f32 = 0.7;
const COOLING: f32 = 3.0;

/// See shaders/flame/torch.wgsl.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Torch {
    pub rim: Vec3,
    pub size: f32,
    core: Vec3,
    lean: f32,
    pub wick: Vec2,
    phase_offset: f32,
    pub fuel: f32,
}

impl Instance for Torch {
    const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32, 2 => Float32x3, 3 => Float32, 4 => Float32x2, 5 => Float32,
        6 => Float32
    ];
    const VERTICES: u32 = 4;
}

impl Torch {
    /// Of its bounding box, in short sides squared.
    pub fn area(&self) -> f32 {
        1.8 * 2.8 * self.size * self.size
    }
}

#[derive(Default)]
pub struct Fire {
    /// The unattended torch is burning down, or out.
    pub doused: bool,
    /// Of the unattended torch, from 0 to 1.
    fuel: f32,
    /// Seconds until the fluid is cold.
    warmth: f32,
}

impl Fire {
    /// Whether the fluid may still hold heat.
    pub fn is_warm(&self) -> bool {
        self.warmth > 0.0
    }

    /// A torch at every wick, or the unattended one when there is none.
    pub fn advance(&mut self, step: &StepContext<'_>, wicks: &[Wick]) -> Vec<Torch> {
        self.warmth = (self.warmth - step.simulated().seconds).max(0.0);
        let Some(colour) = super::colour(step.settings.flame) else {
            self.fuel = 0.0;
            return Vec::new();
        };
        let fuelling = match (wicks.is_empty(), self.doused) {
            (false, _) => -1.0 / CATCHING,
            (true, false) => 1.0 / BURNING_DOWN.midpoint(CATCHING),
            (true, true) => -1.0 / BURNING_DOWN,
        };
        self.fuel = (self.fuel + fuelling * step.seconds).clamp(0.0, 1.0);

        let torch = |wick: Vec2, drift: f32, fuel: f32| Torch {
            // The formula's colour where the balls sum to under one, and where they overlap.
            rim: colour.powf(3.0),
            core: (1.9 * colour).min(Vec3::ONE).powf(2.0),
            size: SIZE * step.settings.brush_size * (0.5 + 0.5 * fuel),
            lean: -0.9 * drift / drift.hypot(1.0),
            wick,
            phase_offset: 7.0 * (wick.x - 0.5 * step.extent.x).abs(),
            fuel,
        };
        let held = wicks.iter().map(|wick| {
            torch(wick.position, wick.velocity.x, (0.4 + wick.age / CATCHING).min(1.0))
        });
        let unattended = (self.fuel > 0.0).then(|| torch(HOME * step.extent, 0.0, self.fuel));
        let torches: Vec<Torch> = held.chain(unattended).collect();
        if !torches.is_empty() {
            self.warmth = COOLING;
        }
        torches
    }
}

#[test]
fn torch_matches_its_shader() {
    crate::gpu::validation::assert_instance!(
        crate::gpu::shader!("flame/torch"),
        Torch { rim, size, core, lean, wick, phase_offset, fuel }
    );
}
