//! The numbers that every stage of one step shares.

use bytemuck::{Pod, Zeroable};
use glam::{Mat2, Vec2};

use super::Fluid;
use crate::flame::Torch;
use crate::gpu::Gpu;
use crate::input::{Mirrors, Segment, WALL_RADIUS};
use crate::settings::Physics;

/// Turns `curl` into an acceleration, in short sides a second for each unit of measured spin.
const CONFINEMENT_PER_CURL: f32 = 0.44 / 128.0;
/// Per second.
const COOLING: f32 = 2.4;
const TWIN_PULL: f32 = 12.0;
const WIND_EASING: f32 = 3.0;

/// See shaders/solver/params.wgsl.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    cells: Vec2,
    cells_per_side: f32,
    seconds: f32,
    dye_kept: f32,
    velocity_kept: f32,
    heat_kept: f32,
    confinement: f32,
    inflow: f32,
    outflow: f32,
    segment_count: u32,
    torch_count: u32,
    twin: Mat2,
    twin_share: f32,
    rounding_offset: u32,
    flame_phase: f32,
    wall_radius: f32,
}

/// Everything that acts on the fluid in one step.
pub struct Forces<'a> {
    pub seconds: f32,
    pub physics: Physics,
    /// Short sides a second, from left to right.
    pub wind: f32,
    pub segments: &'a [Segment],
    pub torches: &'a [Torch],
    /// While anything may still be hot.
    pub flame_phase: Option<f32>,
    pub mirrors: &'a Mirrors,
}

impl Fluid {
    /// Sends a step's forces to the GPU, ahead of its stages.
    pub fn begin_step(&mut self, gpu: &Gpu, forces: &Forces<'_>) {
        let Forces { seconds, physics, .. } = *forces;
        let kept = |rate: f32| 1.0 / (1.0 + rate * seconds);
        self.steps = self.steps.wrapping_add(1);
        self.wind = match forces.wind + (self.wind - forces.wind) * kept(WIND_EASING) {
            ..1e-3 if forces.wind == 0.0 => 0.0,
            wind => wind,
        };
        let twin = forces.mirrors.twin(self.steps);
        (self.burning, self.symmetric) = (forces.flame_phase.is_some(), twin.is_some());

        let params = Params {
            seconds,
            dye_kept: kept(physics.dye_dissipation),
            velocity_kept: kept(physics.velocity_dissipation),
            heat_kept: kept(COOLING),
            confinement: physics.curl * CONFINEMENT_PER_CURL,
            segment_count: self.segments.write(gpu, forces.segments),
            torch_count: self.torches.write(gpu, forces.torches),
            twin: twin.unwrap_or_default(),
            twin_share: 0.5 * (1.0 - kept(TWIN_PULL)),
            flame_phase: forces.flame_phase.unwrap_or_default(),
            ..self.standstill()
        };
        self.params.write(gpu, &params);
    }

    /// A step of no length, which changes nothing.
    pub(super) fn standstill(&self) -> Params {
        let [inflow, outflow] = self.multigrid.edge_shares().map(|share| share * self.wind);
        Params {
            cells: self.layout.cells.as_vec2(),
            cells_per_side: self.layout.cells.min_element() as f32,
            dye_kept: 1.0,
            inflow,
            outflow,
            // Steps of the golden ratio spread each texel's roundings evenly over time.
            rounding_offset: self.steps.wrapping_mul(0x9e37_79b9),
            wall_radius: WALL_RADIUS,
            ..Params::default()
        }
    }
}

#[test]
fn params_matches_its_shader() {
    crate::gpu::validation::assert_layout!(
        crate::gpu::shader!("solver/params"),
        Params {
            cells,
            cells_per_side,
            seconds,
            dye_kept,
            velocity_kept,
            heat_kept,
            confinement,
            inflow,
            outflow,
            segment_count,
            torch_count,
            twin,
            twin_share,
            rounding_offset,
            flame_phase,
            wall_radius
        }
    );
}
