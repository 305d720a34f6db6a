//! Stamps: titles and logos. One is drawn crisply over the fluid while it holds. Then it turns into
//! dye piece by piece, and jets lift that as smoke. Its shaders are in shaders/stamps/.

mod life;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use crate::engine::strokes::{Marks, StepContext};
use crate::fluid::render::{Fit, fit};
use crate::fluid::solver::Fluid;
use crate::gpu::{Bind, Encoder, Gpu, Instance, Kernel, List, Target, Texture, shader};
use crate::media::picture::Picture;
pub use life::Life;

/// Past this many at once, the oldest vanishes.
const MAX_STAMPS: usize = 32;
/// In uv. Texels that the flow map has moved farther than this take no ink.
const INK_MARGIN: f32 = 0.2;

/// See shaders/stamps/stamp.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Placement {
    low: Vec2,
    high: Vec2,
    progress: Vec2,
    aspect: f32,
    margin: f32,
    opacity: f32,
    padding: f32,
}

impl Instance for Placement {
    const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![
        0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32, 4 => Float32, 5 => Float32
    ];
    const VERTICES: u32 = 4;
}

/// What a stamp is drawn on. Each has a texture and a placement of its own, at its resolution.
#[derive(Clone, Copy)]
enum Layer {
    Dye,
    Glow,
    Picture,
}

struct Stamp {
    picture: Arc<Picture>,
    life: Life,
    /// Indexed by [`Layer`], and made when first needed.
    fitted: [Option<Texture>; 3],
    placements: List<Placement>,
}

#[derive(Default)]
pub struct Stamps(Vec<Stamp>);

impl Stamps {
    pub fn add(&mut self, gpu: &Gpu, picture: Arc<Picture>, mut life: Life) {
        // So a logo that holds through a whole lap of a loop never goes.
        let is_same = |it: &mut Stamp| it.life.is_whole_in_place_of(&life) && it.picture == picture;
        if let Some(replaced) = Vec::from_iter(self.0.extract_if(.., is_same)).last() {
            life.opacity = replaced.life.opacity;
        }
        self.0.iter_mut().filter(|it| it.life.centre == life.centre).for_each(|it| it.life.blow());
        if self.0.len() == MAX_STAMPS {
            self.0.remove(0);
        }
        self.0.push(Stamp {
            picture,
            life,
            fitted: Default::default(),
            placements: List::new(gpu, 3),
        });
    }

    /// For a picture of `size` pixels.
    pub fn fit_to(&mut self, size: UVec2) {
        self.0.iter_mut().for_each(|stamp| stamp.life.fit_to(size.max(UVec2::ONE).as_vec2()));
    }

    pub fn any_is_dissolving(&self) -> bool {
        self.0.iter().any(|stamp| stamp.life.is_dissolving())
    }

    /// Dissolves those that hold until they are touched.
    pub fn blow(&mut self) {
        self.0.iter_mut().for_each(|stamp| stamp.life.blow());
    }

    /// Returns the step's jets and sparks.
    pub fn advance(&mut self, step: &StepContext<'_>) -> Marks {
        let mut marks = Marks::default();
        self.0.retain_mut(|stamp| stamp.life.advance(step, &mut marks));
        marks
    }

    pub fn add_ink(&mut self, encoder: &mut Encoder, fluid: &Fluid) {
        for stamp in self.0.iter_mut().filter(|stamp| stamp.life.is_dissolving()) {
            let picture = stamp.place(encoder, Layer::Dye, fluid.layout.dye);
            let binds = [fluid.params(), encoder.optional(fluid.flow_map()), picture];
            for target in [&fluid.dye, &fluid.mean_dye].map(|field| field.latest().target()) {
                stamp.blend(encoder, shader!("stamps/ink").into(), &binds, Layer::Dye, target);
            }
        }
    }

    /// `bright` is the bloom's bright pass.
    pub fn add_glow(&mut self, encoder: &mut Encoder, bright: Target<'_>) {
        for stamp in self.0.iter_mut().filter(|stamp| stamp.life.shows()) {
            let binds = [stamp.place(encoder, Layer::Glow, 3 * bright.size())];
            stamp.blend(encoder, shader!("stamps/glow").into(), &binds, Layer::Glow, bright);
        }
    }

    pub fn draw(&mut self, encoder: &mut Encoder, target: Target<'_>) {
        for stamp in self.0.iter_mut().filter(|stamp| stamp.life.shows()) {
            let binds = [stamp.place(encoder, Layer::Picture, target.size())];
            stamp.blend(encoder, shader!("stamps/draw").into(), &binds, Layer::Picture, target);
        }
    }
}

impl Stamp {
    /// Aligns it with the texels of a canvas of `size`, and returns its picture at that resolution.
    fn place(&mut self, encoder: &mut Encoder, layer: Layer, size: UVec2) -> Bind {
        let canvas = size.as_vec2();
        let texels = (self.life.size * canvas).round().max(Vec2::ONE);
        let corner = (self.life.centre * canvas - 0.5 * texels).round();
        let placement = Placement {
            low: corner / canvas,
            high: (corner + texels) / canvas,
            progress: self.life.progress,
            aspect: self.life.aspect,
            margin: [INK_MARGIN, 3.0 / canvas.min_element(), 0.0][layer as usize],
            opacity: self.life.opacity,
            padding: 0.0,
        };
        self.placements.write_at(&encoder.gpu, layer as u32, &[placement]);
        // Past 5:1 the grids' texels are not square.
        let texels = match layer {
            Layer::Picture => texels,
            Layer::Dye | Layer::Glow => texels.with_x((texels.y * self.life.aspect).ceil()),
        };
        let texels = (texels
            * (encoder.gpu.texture_limit() as f32 / texels.max_element()).min(1.0))
        .max(Vec2::ONE);
        let fitted = &mut self.fitted[layer as usize];
        fitted.take_if(|texture| texture.size() != texels.as_uvec2());
        fitted
            .get_or_insert_with(|| fit(encoder, &self.picture, texels.as_uvec2(), Fit::Cover))
            .read()
    }

    fn blend(
        &self,
        encoder: &mut Encoder,
        kernel: Kernel,
        binds: &[Bind],
        layer: Layer,
        target: Target<'_>,
    ) {
        let coverage = self.life.size.element_product();
        let instance = self.placements.instances(layer as u32..layer as u32 + 1);
        encoder.blend(kernel, binds, &instance, target, coverage);
    }
}

#[test]
fn placement_matches_its_shader() {
    crate::gpu::validation::assert_instance!(
        shader!("stamps/stamp"),
        Placement { low, high, progress, aspect, margin, opacity }
    );
}
