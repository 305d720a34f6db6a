//! The flame exactly as its formula gives it, in place of the fluid.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::gpu::{Encoder, Gpu, Target, Uniform, shader};
use crate::settings::Flame;

/// See shaders/flame/classic.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Classic {
    colour: Vec3,
    phase: f32,
    extent: Vec2,
    padding: Vec2,
}

pub struct ClassicView(Uniform<Classic>);

impl ClassicView {
    pub fn new(gpu: &Gpu) -> Self {
        Self(Uniform::new(gpu))
    }

    pub fn draw(
        &self,
        encoder: &mut Encoder,
        target: Target<'_>,
        flame: Flame,
        seconds: f64,
        transparent: bool,
    ) {
        let size = target.size().as_vec2();
        let classic = Classic {
            colour: super::colour(flame).unwrap_or_default(),
            phase: super::phase(seconds),
            extent: size / size.min_element(),
            padding: Vec2::ZERO,
        };
        self.0.write(&encoder.gpu, &classic);
        let kernel = shader!("flame/classic").with([("TRANSPARENT", transparent)]);
        encoder.stage("draw", |encoder| encoder.draw(kernel, &[self.0.bind()], target));
    }
}

#[test]
fn classic_matches_its_shader() {
    crate::gpu::validation::assert_layout!(
        shader!("flame/classic"),
        Classic { colour, phase, extent }
    );
}
