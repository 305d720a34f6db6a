//! The usual picture: the dye with its glow and relief, then stamps and sparks.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};
use wgpu::TextureFormat::Rgba16Float;

use super::glow::Glow;
use super::{Alpha, DrawOptions, Parts};
use crate::fluid::solver::{Layout, Solver};
use crate::gpu::{Encoder, Field, Gpu, Texture, Uniform, Viewport, shader};

/// An upscaled picture is composed with this many pixels for each texel of dye, each way. At exactly 1 the
/// whole picture would sharpen at each resampling, when texels and pixels line up.
const PIXELS_PER_TEXEL: f32 = 1.25;
/// Upscaling by less would cost more than it saves.
const MIN_UPSCALE: f32 = 1.4;

/// See shaders/render/view.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct View {
    background: Vec3,
    glow: f32,
    ahead: Vec2,
    map_scale: Vec2,
    map_offset: Vec2,
    extent: Vec2,
    pixels_per_side: f32,
    output_pixels_per_side: f32,
    shading: f32,
    sunrays: f32,
    fade: f32,
    padding: Vec3,
}

pub struct DyeRenderer {
    view: Uniform<View>,
    glow: Glow,
    /// See shaders/render/relief.wgsl. It exists while there is shading.
    relief: Option<Texture>,
    /// The picture before it is upscaled.
    small: Option<Texture>,
    /// Whether the glow and the relief must be made again.
    pub stale: bool,
}

impl DrawOptions<'_> {
    fn glows(&self) -> bool {
        !self.ink && (self.glow > 0.0 || self.sunrays > 0.0)
    }
}

impl DyeRenderer {
    pub fn new(gpu: &Gpu, layout: &Layout) -> Self {
        let (view, glow) = (Uniform::new(gpu), Glow::new(gpu, layout));
        Self { view, glow, relief: None, small: None, stale: true }
    }

    pub fn draw(
        &mut self,
        encoder: &mut Encoder,
        (solver, sparks, stamps): Parts<'_>,
        options: &DrawOptions<'_>,
        high_bit_depth: bool,
        target: Viewport<'_>,
    ) {
        let capped = solver.layout.dye.as_vec2() * PIXELS_PER_TEXEL;
        let saves_work = (capped * MIN_UPSCALE).cmple(target.size.as_vec2()).all();
        let upscaled = options.upscale && saves_work && !high_bit_depth;
        let size = if upscaled { capped.as_uvec2() } else { target.size };
        self.view.write(&encoder.gpu, &View::new(solver, options, size, target.size));

        let stale = std::mem::take(&mut self.stale);
        encoder.stage("glow", |encoder| {
            if stale {
                self.update_relief(encoder, solver, options);
            }
            if stale && options.glows() {
                let (view, sunrays) = (self.view.bind(), options.sunrays > 0.0);
                self.glow.update(encoder, view, solver, sunrays, |encoder, bright| {
                    stamps.add_glow(encoder, options.stamps, bright);
                });
            }
        });
        self.small.take_if(|small| small.size() != size);
        encoder.stage("draw", |encoder| {
            if upscaled {
                let create = || Texture::drawable(&encoder.gpu, "small picture", size);
                let small = self.small.get_or_insert_with(create).clone();
                self.compose(encoder, solver, options, false, small.target().into());
                encoder.draw(shader!("render/upscale"), &[small.read()], target);
            } else {
                self.compose(encoder, solver, options, high_bit_depth, target);
            }
            stamps.draw(encoder, options.stamps, target);
            sparks.draw(encoder, &self.view.bind(), options.ink, target);
        });
    }

    fn update_relief(&mut self, encoder: &mut Encoder, solver: &Solver, options: &DrawOptions<'_>) {
        if options.shading == 0.0 {
            self.relief = None;
            return;
        }
        let size = solver.layout.map_nodes();
        let create = || Texture::storage(&encoder.gpu, "relief", size, Rgba16Float);
        let relief = self.relief.get_or_insert_with(create);
        let map = encoder.optional(solver.flow_map());
        encoder.dispatch(
            shader!("render/relief").with([("INK", options.ink)]),
            &[self.view.bind(), solver.mean_dye.latest().read(), map, relief.write()],
            size,
        );
    }

    fn compose(
        &self,
        encoder: &mut Encoder,
        solver: &Solver,
        options: &DrawOptions<'_>,
        high_bit_depth: bool,
        target: Viewport<'_>,
    ) {
        let photo = solver.photo.as_ref().map(Field::latest);
        let walls = solver.wall_distance.as_ref();
        encoder.draw(
            shader!("render/compose").with([
                ("INK", options.ink),
                ("MINIFIED", (target.size * 3 / 2).cmple(solver.layout.dye).all()),
                ("ENLARGED", options.enlarged),
                ("HIGH_BIT_DEPTH", high_bit_depth),
                ("BETWEEN_STEPS", options.ahead > 0.0),
                ("BACKDROP", options.backdrop.is_some()),
                ("PHOTO", photo.is_some()),
                ("WALLS", walls.is_some()),
                ("TRANSPARENT", options.alpha != Alpha::Opaque),
            ]),
            &[
                self.view.bind(),
                solver.dye.latest().read(),
                encoder.optional(options.glows().then_some(self.glow.latest())),
                solver.current.read(),
                encoder.optional(options.backdrop),
                encoder.optional(photo),
                encoder.optional(walls),
                encoder.optional(self.relief.as_ref().or(solver.flow_map())),
            ],
            target,
        );
    }
}

impl View {
    /// The picture is composed at `size` pixels, and shown at `output_size`.
    fn new(solver: &Solver, options: &DrawOptions<'_>, size: UVec2, output_size: UVec2) -> Self {
        let map_texel = solver.layout.map_nodes().as_vec2().recip();
        Self {
            background: options.background,
            glow: options.glow,
            ahead: options.ahead / solver.layout.extent(),
            map_scale: 1.0 - map_texel,
            map_offset: 0.5 * map_texel,
            extent: solver.layout.extent(),
            pixels_per_side: size.min_element() as f32,
            output_pixels_per_side: output_size.min_element() as f32,
            shading: options.shading,
            sunrays: options.sunrays,
            fade: solver.fade() * options.brightness,
            padding: Vec3::ZERO,
        }
    }
}

#[test]
fn view_matches_its_shader() {
    crate::gpu::validation::assert_layout!(
        shader!("render/view"),
        View {
            background,
            glow,
            ahead,
            map_scale,
            map_offset,
            extent,
            pixels_per_side,
            output_pixels_per_side,
            shading,
            sunrays,
            fade
        }
    );
}
