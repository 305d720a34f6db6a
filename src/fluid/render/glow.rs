//! The glow (bloom): a close halo and a wide skirt from two small levels, and sunrays on top.

use glam::UVec2;
use wgpu::TextureFormat::Rgba16Float;

use crate::fluid::solver::{Layout, Solver};
use crate::gpu::{Bind, Encoder, Gpu, Texture, Viewport, shader};

/// Texels across the short side of each level. They fix the glow's width at every quality.
const NEAR: u32 = 64;
const FAR: u32 = 16;
const RAYS: u32 = 192;

pub(crate) struct Glow {
    near: Texture,
    far: Texture,
    skirt: Texture,
    merged: Texture,
    /// The merged glow with its rays, while sunrays are on.
    rayed: Option<Texture>,
    rayed_size: UVec2,
}

impl Glow {
    pub(crate) fn new(gpu: &Gpu, layout: &Layout) -> Self {
        let level = |label, count| Texture::storage(gpu, label, layout.lattice(count), Rgba16Float);
        Self {
            near: Texture::blendable(gpu, "near glow", layout.lattice(NEAR)),
            far: level("far glow", FAR),
            skirt: level("skirt", FAR),
            merged: level("glow", NEAR),
            rayed: None,
            rayed_size: layout.lattice(RAYS),
        }
    }

    /// See shaders/render/glow_merge.wgsl.
    pub(crate) fn latest(&self) -> &Texture {
        self.rayed.as_ref().unwrap_or(&self.merged)
    }

    /// `add_stamps` draws on the bright pass.
    pub(crate) fn update(
        &mut self,
        encoder: &mut Encoder,
        view: Bind,
        solver: &Solver,
        sunrays: bool,
        add_stamps: impl FnOnce(&mut Encoder, Viewport<'_>),
    ) {
        let Self { near, far, skirt, merged, .. } = &*self;
        let map = encoder.optional(solver.flow_map());
        let binds = [view.clone(), solver.mean_dye.latest().read(), map, near.write()];
        encoder.dispatch(shader!("render/glow_prefilter"), &binds, near.size());
        add_stamps(encoder, near.target().into());
        encoder.dispatch(
            shader!("render/glow_downsample"),
            &[near.read(), far.write()],
            far.size(),
        );
        encoder.dispatch(shader!("render/glow_blur"), &[far.read(), skirt.write()], skirt.size());
        let binds =
            [view.clone(), near.read(), skirt.read(), solver.velocity().read(), merged.write()];
        encoder.dispatch(shader!("render/glow_merge"), &binds, merged.size());

        self.rayed.take_if(|_| !sunrays);
        if sunrays {
            let create = || Texture::storage(&encoder.gpu, "sunrays", self.rayed_size, Rgba16Float);
            let rayed = self.rayed.get_or_insert_with(create);
            let binds = [view, self.near.read(), self.merged.read(), rayed.write()];
            encoder.dispatch(shader!("render/sunrays"), &binds, self.rayed_size);
        }
    }
}
