//! The flame exactly as its formula gives it, in place of the fluid.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::gpu::{Encoder, Uniform, Viewport, shader};

#[derive(Clone, Copy)]
pub(crate) struct ClassicFlame {
    /// Display values for each unit of the balls' sum.
    pub colour: Vec3,
    /// The balls' angle, in radians.
    pub phase: f32,
}

/// See shaders/flame/classic.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Classic {
    colour: Vec3,
    phase: f32,
    extent: Vec2,
    padding: Vec2,
}

impl ClassicFlame {
    pub(super) fn draw(
        self,
        encoder: &mut Encoder,
        uniform: &Uniform<Classic>,
        transparent: bool,
        target: Viewport<'_>,
    ) {
        let Self { colour, phase } = self;
        let size = target.size.as_vec2();
        let extent = size / size.min_element();
        uniform.write(&encoder.gpu, &Classic { colour, phase, extent, padding: Vec2::ZERO });
        let kernel = shader!("flame/classic").with([("TRANSPARENT", transparent)]);
        encoder.stage("draw", |encoder| encoder.draw(kernel, &[uniform.bind()], target));
    }
}

#[test]
fn classic_matches_its_shader() {
    crate::gpu::validation::assert_layout!(
        shader!("flame/classic"),
        Classic { colour, phase, extent }
    );
}
