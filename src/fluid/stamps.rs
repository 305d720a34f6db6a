//! Titles and logos. A stamp is drawn crisply over the fluid, and turns into dye piece by piece.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use wgpu::TextureFormat::R16Float;

use super::silhouette::{HALO_REACH, Silhouette};
use super::solver::Solver;
use super::{Fit, Stamp, fit};
use crate::gpu::{Bind, Encoder, Instance, List, Shader, Texture, Viewport, shader};
use crate::media::picture::Picture;

/// In uv. Texels that the flow map has moved farther than this take no ink.
const INK_MARGIN: f32 = 0.2;

/// See shaders/stamps/stamp.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct StampQuad {
    low: Vec2,
    high: Vec2,
    progress: Vec2,
    aspect: f32,
    margin: f32,
    opacity: f32,
    padding: f32,
}

impl Instance for StampQuad {
    const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![
        0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32, 4 => Float32, 5 => Float32
    ];
    const VERTICES: u32 = 4;
}

/// What a stamp is drawn on. Each has a texture and a quad of its own, at its resolution.
#[derive(Clone, Copy)]
enum Layer {
    Dye,
    Glow,
    Picture,
    Halo,
}

/// What one stamp holds on the GPU.
struct Cached {
    picture: Arc<Picture>,
    /// The picture for each [`Layer`] but the halo, made when first needed.
    fitted: [Option<Texture>; 3],
    halo: Option<(Arc<Silhouette>, Texture)>,
    quads: List<StampQuad>,
}

/// A cache, in the order of the stamps that were last given.
#[derive(Default)]
pub(crate) struct Stamps(Vec<Cached>);

impl Stamps {
    pub(crate) fn add_ink(&mut self, encoder: &mut Encoder, solver: &Solver, stamps: &[Stamp]) {
        for (cached, stamp) in self.update(encoder, stamps, Stamp::is_dissolving) {
            let picture = cached.place(encoder, stamp, Layer::Dye, solver.layout.dye);
            let binds = [solver.params(), encoder.optional(solver.flow_map()), picture];
            for field in [&solver.dye, &solver.mean_dye] {
                let target = field.latest().target().into();
                cached.blend(encoder, stamp, shader!("stamps/ink"), &binds, Layer::Dye, target);
            }
        }
    }

    /// `bright` is the bloom's bright pass.
    pub(crate) fn add_glow(
        &mut self,
        encoder: &mut Encoder,
        stamps: &[Stamp],
        bright: Viewport<'_>,
    ) {
        for (cached, stamp) in self.update(encoder, stamps, Stamp::is_visible) {
            let binds = [cached.place(encoder, stamp, Layer::Glow, 3 * bright.size)];
            cached.blend(encoder, stamp, shader!("stamps/glow"), &binds, Layer::Glow, bright);
        }
    }

    /// Draws those that are poured on a material's `layer`, with no halos.
    pub(crate) fn pour(&mut self, encoder: &mut Encoder, stamps: &[Stamp], layer: Viewport<'_>) {
        for (cached, stamp) in self.update(encoder, stamps, Stamp::is_poured) {
            let binds = [cached.place(encoder, stamp, Layer::Picture, layer.size)];
            cached.blend(encoder, stamp, shader!("stamps/draw"), &binds, Layer::Picture, layer);
        }
    }

    /// Draws them over the picture. If that `is_liquid`, it has the poured ones already.
    pub(crate) fn draw(
        &mut self,
        encoder: &mut Encoder,
        stamps: &[Stamp],
        is_liquid: bool,
        target: Viewport<'_>,
    ) {
        let is_on_top = |stamp: &Stamp| stamp.is_visible() && !(is_liquid && stamp.is_poured());
        for (cached, stamp) in self.update(encoder, stamps, is_on_top) {
            if let Some(silhouette) = &stamp.silhouette {
                cached.draw_halo(encoder, stamp, silhouette, target);
            }
            let binds = [cached.place(encoder, stamp, Layer::Picture, target.size)];
            cached.blend(encoder, stamp, shader!("stamps/draw"), &binds, Layer::Picture, target);
        }
    }

    /// Makes the cache hold exactly `stamps`, and pairs each `wanted` one with its entry.
    fn update<'a, F: Fn(&Stamp) -> bool>(
        &'a mut self,
        encoder: &Encoder,
        stamps: &'a [Stamp],
        wanted: F,
    ) -> impl Iterator<Item = (&'a mut Cached, &'a Stamp)> + use<'a, F> {
        let mut known = std::mem::take(&mut self.0);
        for Stamp { picture, .. } in stamps {
            let index = known.iter().position(|cached| Arc::ptr_eq(&cached.picture, picture));
            self.0.push(index.map(|index| known.remove(index)).unwrap_or_else(|| Cached {
                picture: picture.clone(),
                fitted: [None, None, None],
                halo: None,
                quads: List::new(&encoder.gpu, 4),
            }));
        }
        self.0.iter_mut().zip(stamps).filter(move |(_, stamp)| wanted(stamp))
    }
}

impl Cached {
    /// Aligns the stamp with the texels of a canvas of `size`, and returns its picture at that resolution.
    fn place(&mut self, encoder: &mut Encoder, stamp: &Stamp, layer: Layer, size: UVec2) -> Bind {
        let canvas = size.as_vec2();
        let texels = (stamp.size * canvas).round().max(Vec2::ONE);
        let corner = (stamp.centre * canvas - 0.5 * texels).round();
        let quad = StampQuad {
            low: corner / canvas,
            high: (corner + texels) / canvas,
            progress: stamp.progress,
            aspect: stamp.aspect,
            margin: [INK_MARGIN, 3.0 / canvas.min_element(), 0.0][layer as usize],
            opacity: stamp.opacity,
            padding: 0.0,
        };
        self.quads.write_at(&encoder.gpu, layer as u32, &[quad]);
        // Past 5:1 the grids' texels are not square.
        let texels = match layer {
            Layer::Picture | Layer::Halo => texels,
            Layer::Dye | Layer::Glow => texels.with_x((texels.y * stamp.aspect).ceil()),
        };
        let texels = (texels
            * (encoder.gpu.texture_limit() as f32 / texels.max_element()).min(1.0))
        .max(Vec2::ONE);
        let fitted = &mut self.fitted[layer as usize];
        fitted.take_if(|texture| texture.size() != texels.as_uvec2());
        fitted
            .get_or_insert_with(|| {
                fit(encoder, self.picture.pixels(), texels.as_uvec2(), Fit::Cover)
            })
            .read()
    }

    fn draw_halo(
        &mut self,
        encoder: &mut Encoder,
        stamp: &Stamp,
        silhouette: &Arc<Silhouette>,
        target: Viewport<'_>,
    ) {
        let size = stamp.size * (1.0 + 2.0 * HALO_REACH / silhouette.size);
        let quad = StampQuad {
            low: stamp.centre - 0.5 * size,
            high: stamp.centre + 0.5 * size,
            progress: stamp.progress,
            aspect: stamp.aspect,
            opacity: stamp.opacity,
            ..StampQuad::zeroed()
        };
        self.quads.write_at(&encoder.gpu, Layer::Halo as u32, &[quad]);
        self.halo.take_if(|(known, _)| !Arc::ptr_eq(known, silhouette));
        let (_, texture) = self.halo.get_or_insert_with(|| {
            let texture = Texture::sampled(&encoder.gpu, "silhouette", silhouette.texels, R16Float);
            texture.upload_as_halves(&encoder.gpu, &silhouette.distances);
            (silhouette.clone(), texture)
        });
        let kernel = shader!("stamps/halo").with([("LIGHT", silhouette.is_dark)]);
        let instance = self.quads.instances(Layer::Halo as u32..Layer::Halo as u32 + 1);
        encoder.blend(kernel, &[texture.read()], &instance, target, size.element_product());
    }

    fn blend(
        &self,
        encoder: &mut Encoder,
        stamp: &Stamp,
        shader: Shader,
        binds: &[Bind],
        layer: Layer,
        target: Viewport<'_>,
    ) {
        let instance = self.quads.instances(layer as u32..layer as u32 + 1);
        encoder.blend(shader, binds, &instance, target, stamp.size.element_product());
    }
}

#[test]
fn quad_matches_its_shader() {
    crate::gpu::validation::assert_instance!(
        shader!("stamps/stamp"),
        StampQuad { low, high, progress, aspect, margin, opacity }
    );
}
