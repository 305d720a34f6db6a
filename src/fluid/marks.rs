//! What strokes leave in one step, in the form that the shaders take.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

use crate::gpu::Instance;

#[derive(Default)]
pub struct Marks {
    /// Push, and the ink of the silk and soft brushes.
    pub segments: Vec<Segment>,
    pub pen_lines: Vec<Segment>,
    /// The ink that spreads from pen lines while they are wet.
    pub bleeds: Vec<Segment>,
    /// The eraser brush's lines, along which dye and photo are removed.
    pub erasures: Vec<Segment>,
    pub drops: Vec<MarblingDrop>,
    /// Segments that shed sparks, and leave nothing else.
    pub glitter: Vec<Segment>,
}

impl Marks {
    /// Whether it adds neither push nor ink.
    pub fn is_empty(&self) -> bool {
        self.segments.is_empty() && self.pen_lines.is_empty() && self.drops.is_empty()
    }
}

/// One step's growth of a marbling drop. See shaders/solver/advect_dye/drops.wgsl.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MarblingDrop {
    pub ink: Vec4,
    pub centre: Vec2,
    pub radius_squared: f32,
    pub padding: f32,
}

/// A straight piece of a stroke, in short sides. See shaders/solver/segment.wgsl.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Segment {
    pub start: Vec2,
    pub direction: Vec2,
    pub push: Vec2,
    pub length: f32,
    pub radius: f32,
    pub ink: Vec4,
    pub strand_normal: Vec2,
    pub curvature: f32,
    pub strand_phase: f32,
    pub start_radius: f32,
    pub padding: [f32; 3],
}

impl Instance for Segment {
    const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![
        0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32, 4 => Float32, 5 => Float32x4,
        6 => Float32x2, 7 => Float32, 8 => Float32, 9 => Float32
    ];
    const VERTICES: u32 = 4;
}

impl Segment {
    /// The segment has no push and no ink.
    pub fn between([start, end]: [Vec2; 2], radius: f32) -> Self {
        let (direction, length) = ((end - start).normalize_or(Vec2::X), start.distance(end));
        Self { start, direction, length, radius, ..Self::default() }
    }

    pub fn has_ink(&self) -> bool {
        self.ink.w > 0.0
    }
}

#[test]
fn marks_match_their_shaders() {
    use crate::gpu::shader;
    use crate::gpu::validation::{assert_instance, assert_layout};
    assert_instance!(
        shader!("solver/segment"),
        Segment {
            start,
            direction,
            push,
            length,
            radius,
            ink,
            strand_normal,
            curvature,
            strand_phase,
            start_radius
        }
    );
    assert_layout!(
        shader!("solver/advect_dye/drops"),
        MarblingDrop { ink, centre, radius_squared }
    );
}
