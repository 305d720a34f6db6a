//! Stage 5: the picture. Its shaders are in shaders/render/.

mod debug_view;
mod fit;
mod glow;
mod output;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};
use wgpu::TextureFormat::Rgba16Float;

pub use debug_view::draw_field;
pub use fit::{Backdrop, Fit, fit};
pub use output::{Output, is_deep};

use crate::fluid::solver::{Fluid, Layout};
use crate::fluid::sparks::Sparks;
use crate::fluid::stamps::Stamps;
use crate::gpu::{Encoder, Field, Gpu, Target, Texture, Uniform, shader};
use crate::settings::{Background, Colour, Quality, Settings};
use glow::Glow;

/// The light quality composes this many pixels for each texel of dye, each way. At exactly 1 the
/// whole picture would sharpen at each resampling, when texels and pixels line up.
const LIGHT_PIXELS_PER_TEXEL: f32 = 1.25;
/// Upscaling by less would cost more than it saves.
const MIN_UPSCALE: f32 = 1.4;

/// How one frame is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    /// Seconds since the last step. The picture is carried on that far along the current, so
    /// that a display faster than the steps still shows a new picture in every frame.
    pub ahead: f32,
    /// Leaves out the background colour, and writes straight alpha.
    pub transparent: bool,
}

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

/// What a frame shows.
pub struct Subject<'a> {
    pub fluid: &'a Fluid,
    pub sparks: &'a Sparks,
    pub settings: &'a Settings,
    pub backdrop: Option<&'a Backdrop>,
    pub look: Look,
    /// Multiplies the dye.
    pub brightness: f32,
    /// Whether the final target [`is_deep`].
    pub deep: bool,
    /// The target is far larger than the dye, and time does not matter.
    pub enlarged: bool,
}

pub struct Renderer {
    view: Uniform<View>,
    glow: Glow,
    /// See shaders/render/relief.wgsl. It exists while there is shading.
    relief: Option<Texture>,
    /// The light quality's picture, before it is upscaled.
    small: Option<Texture>,
    /// Set this when the dye or the settings change: frames between steps share one glow and relief.
    pub stale: bool,
}

impl Subject<'_> {
    fn backdrop(&self) -> Option<&Backdrop> {
        self.backdrop.filter(|_| matches!(self.settings.background, Background::Image(_)))
    }

    fn background(&self) -> Colour {
        match self.settings.background {
            Background::Colour(colour) => colour,
            Background::Image(_) => self.backdrop.map_or(Colour::BLACK, |backdrop| backdrop.mean),
        }
    }

    fn glows(&self) -> bool {
        !self.background().is_light() && (self.settings.glow > 0.0 || self.settings.sunrays > 0.0)
    }

    /// The size at which the picture for a target is composed.
    fn composed_size(&self, target: UVec2) -> UVec2 {
        let capped = self.fluid.layout.dye.as_vec2() * LIGHT_PIXELS_PER_TEXEL;
        let upscaled = !self.deep
            && !self.enlarged
            && self.settings.machine.quality == Quality::Light
            && (capped * MIN_UPSCALE).cmple(target.as_vec2()).all();
        if upscaled { capped.as_uvec2() } else { target }
    }
}

impl Renderer {
    pub fn new(gpu: &Gpu, layout: &Layout) -> Self {
        Self {
            view: Uniform::new(gpu),
            glow: Glow::new(gpu, layout),
            relief: None,
            small: None,
            stale: true,
        }
    }

    pub fn draw(
        &mut self,
        encoder: &mut Encoder,
        subject: &Subject<'_>,
        stamps: &mut Stamps,
        target: Target<'_>,
    ) {
        let Subject { fluid, settings, look, .. } = *subject;
        let size = subject.composed_size(target.size());
        let map_texel = fluid.layout.map_nodes().as_vec2().recip();
        let view = View {
            background: subject.background().display(),
            glow: settings.glow,
            ahead: look.ahead / fluid.layout.extent(),
            map_scale: 1.0 - map_texel,
            map_offset: 0.5 * map_texel,
            extent: fluid.layout.extent(),
            pixels_per_side: size.min_element() as f32,
            output_pixels_per_side: target.size().min_element() as f32,
            shading: settings.shading,
            sunrays: settings.sunrays,
            fade: fluid.fade() * subject.brightness,
            padding: Vec3::ZERO,
        };
        self.view.write(&encoder.gpu, &view);

        let stale = std::mem::take(&mut self.stale);
        encoder.stage("glow", |encoder| {
            if stale {
                self.update_relief(encoder, subject);
            }
            if stale && subject.glows() {
                self.glow.update(encoder, self.view.bind(), fluid, stamps, settings.sunrays > 0.0);
            }
        });
        self.small.take_if(|small| small.size() != size);
        encoder.stage("draw", |encoder| {
            if size == target.size() {
                self.compose(encoder, subject, target);
            } else {
                let create = || Texture::drawable(&encoder.gpu, "small picture", size);
                let small = self.small.get_or_insert_with(create).clone();
                self.compose(encoder, subject, small.target());
                encoder.draw(shader!("render/upscale"), &[small.read()], target);
            }
            stamps.draw(encoder, target);
            subject.sparks.draw(
                encoder,
                &self.view.bind(),
                subject.background().is_light(),
                target,
            );
        });
    }

    fn update_relief(&mut self, encoder: &mut Encoder, subject: &Subject<'_>) {
        if subject.settings.shading == 0.0 {
            self.relief = None;
            return;
        }
        let (fluid, size) = (subject.fluid, subject.fluid.layout.map_nodes());
        let create = || Texture::storage(&encoder.gpu, "relief", size, Rgba16Float);
        let relief = self.relief.get_or_insert_with(create);
        let map = encoder.optional(fluid.flow_map());
        encoder.dispatch(
            shader!("render/relief").with([("INK", subject.background().is_light())]),
            &[self.view.bind(), fluid.mean_dye.latest().read(), map, relief.write()],
            size,
        );
    }

    fn compose(&self, encoder: &mut Encoder, subject: &Subject<'_>, target: Target<'_>) {
        let Subject { fluid, look, .. } = *subject;
        let backdrop = subject.backdrop().map(|backdrop| &backdrop.texture);
        let paint = fluid.paint.as_ref().map(Field::latest);
        let walls = fluid.wall_distance.as_ref();
        encoder.draw(
            shader!("render/compose").with([
                ("INK", subject.background().is_light()),
                ("MINIFIED", (target.size() * 3 / 2).cmple(fluid.layout.dye).all()),
                ("ENLARGED", subject.enlarged),
                ("DEEP", subject.deep),
                ("BETWEEN_STEPS", look.ahead > 0.0),
                ("BACKDROP", backdrop.is_some()),
                ("PAINT", paint.is_some()),
                ("WALLS", walls.is_some()),
                ("TRANSPARENT", look.transparent),
            ]),
            &[
                self.view.bind(),
                fluid.dye.latest().read(),
                encoder.optional(subject.glows().then_some(self.glow.latest())),
                fluid.current.read(),
                encoder.optional(backdrop),
                encoder.optional(paint),
                encoder.optional(walls),
                encoder.optional(self.relief.as_ref().or(fluid.flow_map())),
            ],
            target,
        );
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
