//! The numbers that every stage of one step shares.

use bytemuck::{Pod, Zeroable};
use glam::{Mat2, Vec2};

use super::Fluid;
use super::advect_dye::{Ink, Written};
use crate::engine::WALL_RADIUS;
use crate::engine::strokes::{Marks, SymmetryGroup};
use crate::fluid::flame::Torch;
use crate::gpu::Gpu;
use crate::settings::{Brush, Physics};

/// Turns `curl` into an acceleration, in short sides a second for each unit of vorticity.
const CONFINEMENT_PER_CURL: f32 = 0.44 / 128.0;
/// Per second.
const COOLING: f32 = 2.4;
const SYMMETRY_RATE: f32 = 12.0;
const WIND_EASING: f32 = 3.0;
/// Turns `rise` into an acceleration, in short sides a second squared.
const BUOYANCY_PER_RISE: f32 = 3.0;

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
    symmetry: Mat2,
    symmetry_share: f32,
    rounding_offset: u32,
    flame_phase: f32,
    wall_radius: f32,
    extent: Vec2,
    ink_gain: f32,
    drop_count: u32,
    buoyancy: f32,
    guide_share: f32,
    padding: [f32; 2],
}

/// Everything that acts on the fluid in one step.
pub struct Forces<'a> {
    pub seconds: f32,
    pub physics: Physics,
    /// Short sides a second, from left to right.
    pub wind: f32,
    pub rise: f32,
    pub brush: Brush,
    /// Segments with ink come first.
    pub marks: &'a Marks,
    pub torches: &'a [Torch],
    /// While anything may still be hot.
    pub flame_phase: Option<f32>,
    pub symmetry: &'a SymmetryGroup,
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
        let symmetry = forces.symmetry.nontrivial(self.steps);
        (self.burning, self.symmetric) = (forces.flame_phase.is_some(), symmetry.is_some());
        self.buoyant = forces.rise != 0.0;
        let Marks { segments, pen_lines, bleeds, drops, .. } = forces.marks;
        let written = Written {
            segments: self.segments.write(gpu, &[&segments[..], pen_lines, bleeds].concat()),
            torches: self.torches.write(gpu, forces.torches),
            drops: self.drops.write(gpu, drops),
        };
        self.ink = Ink::new(forces, written, self.layout.extent().element_product());

        self.schedule.begin_step(
            seconds,
            kept(physics.dye_dissipation),
            self.wall_distance.is_some(),
        );
        // Fire and drops act on dye by its place on the canvas. Fluid that the wind has brought in
        // since the last resampling has no texels to take ink.
        let inflow = 2.0 * self.wind * self.schedule.age();
        let ends_lap = self.guide.as_ref().is_some_and(|guide| guide.ends_lap);
        if ends_lap
            || self.burning
            || self.ink.has_drops
            || (self.wind > 0.0 && self.ink.left_margin < inflow)
        {
            self.schedule.force();
        }

        let params = Params {
            seconds,
            dye_kept: self.schedule.accumulated_fade(),
            ink_gain: self.fade().recip(),
            velocity_kept: kept(physics.velocity_dissipation),
            heat_kept: kept(COOLING),
            confinement: physics.curl * CONFINEMENT_PER_CURL,
            segment_count: written.segments.min(segments.len() as u32),
            torch_count: written.torches,
            drop_count: written.drops,
            buoyancy: forces.rise * BUOYANCY_PER_RISE,
            guide_share: self.guide.as_ref().map_or(0.0, |guide| guide.share),
            symmetry: symmetry.unwrap_or_default(),
            symmetry_share: 0.5 * (1.0 - kept(SYMMETRY_RATE)),
            flame_phase: forces.flame_phase.unwrap_or_default(),
            ..self.standstill()
        };
        self.params.write(gpu, &params);
    }

    /// Starts the sequences of roundings and symmetries again.
    pub fn rewind(&mut self) {
        self.steps = 0;
    }

    /// A step of no length.
    pub(super) fn standstill(&self) -> Params {
        let [inflow, outflow] = self.multigrid.edge_shares().map(|share| share * self.wind);
        Params {
            cells: self.layout.cells.as_vec2(),
            cells_per_side: self.layout.cells.min_element() as f32,
            extent: self.layout.extent(),
            dye_kept: self.fade(),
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
            symmetry,
            symmetry_share,
            rounding_offset,
            flame_phase,
            wall_radius,
            extent,
            ink_gain,
            drop_count,
            buoyancy,
            guide_share
        }
    );
}
