//! The glow: a close halo and a wide skirt from two small levels, and sunrays on top.

use glam::UVec2;
use wgpu::TextureFormat::{Rgba8Unorm, Rgba16Float};

use crate::gpu::{Bind, Encoder, Gpu, Texture, shader};
use crate::solver::Layout;

/// Texels across the short side of each level. They fix the glow's width at every quality.
const NEAR: u32 = 64;
const FAR: u32 = 16;
const RAYS: u32 = 192;

pub struct Glow {
    near: Texture,
    far: Texture,
    skirt: Texture,
    merged: Texture,
    /// The merged glow with its shafts, while sunrays are on.
    rayed: Option<Texture>,
    rayed_size: UVec2,
}

impl Glow {
    pub fn new(gpu: &Gpu, layout: &Layout) -> Self {
        let level =
            |label, count, format| Texture::storage(gpu, label, layout.lattice(count), format);
        Self {
            near: level("near glow", NEAR, Rgba16Float),
            far: level("far glow", FAR, Rgba16Float),
            skirt: level("skirt", FAR, Rgba16Float),
            merged: level("glow", NEAR, Rgba8Unorm),
            rayed: None,
            rayed_size: layout.lattice(RAYS),
        }
    }

    /// Display values.
    pub fn latest(&self) -> &Texture {
        self.rayed.as_ref().unwrap_or(&self.merged)
    }

    pub fn spread(&mut self, encoder: &mut Encoder, view: Bind, shine: &Texture, sunrays: bool) {
        let Self { near, far, skirt, merged, .. } = &*self;
        encoder.dispatch(shader!("render/glow_shrink"), &[shine.read(), near.write()], near.size());
        encoder.dispatch(shader!("render/glow_shrink"), &[near.read(), far.write()], far.size());
        encoder.dispatch(shader!("render/glow_spread"), &[far.read(), skirt.write()], skirt.size());
        let binds = [view.clone(), near.read(), skirt.read(), merged.write()];
        encoder.dispatch(shader!("render/glow_merge"), &binds, merged.size());

        if sunrays {
            let create = || Texture::storage(&encoder.gpu, "sunrays", self.rayed_size, Rgba8Unorm);
            let binds = [
                view,
                shine.read(),
                self.merged.read(),
                self.rayed.get_or_insert_with(create).write(),
            ];
            encoder.dispatch(shader!("render/sunrays"), &binds, self.rayed_size);
        } else if self.rayed.take().is_some() {
            encoder.forget_bindings();
        }
    }
}
