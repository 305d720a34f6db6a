//! Fitting people's pictures to the canvas.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{UVec2, uvec2};
use image::imageops::thumbnail;

use crate::gpu::{Encoder, Texture, shader};
use crate::picture::Picture;
use crate::settings::Colour;

#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// Shows it all, between clear margins.
    Contain,
    /// Fills the canvas, and crops what is over.
    Cover,
}

/// `size` scaled down, if it must be, to at most `limit` a side.
fn within(size: UVec2, limit: u32) -> UVec2 {
    let scale = f64::min(f64::from(limit) / f64::from(size.max_element()), 1.0);
    (size.as_dvec2() * scale).as_uvec2().max(UVec2::ONE)
}

/// The picture centred on a texture of `size`, as premultiplied display values.
pub fn fit(encoder: &mut Encoder, picture: &Picture, size: UVec2, fit: Fit) -> Texture {
    let gpu = &encoder.gpu;
    let whole = uvec2(picture.pixels.width(), picture.pixels.height());
    let shrunk = within(whole, gpu.texture_limit());
    let pixels = match shrunk == whole {
        true => Cow::Borrowed(&picture.pixels),
        false => Cow::Owned(thumbnail(&picture.pixels, shrunk.x, shrunk.y)),
    };
    let source = Texture::sampled(gpu, "picture", shrunk, wgpu::TextureFormat::Rgba8Unorm);
    source.upload(gpu, pixels.as_raw());
    let fitted = Texture::drawable(gpu, "fitted picture", within(size, gpu.texture_limit()));
    encoder.draw(
        shader!("render/fit").with([("COVER", fit == Fit::Cover)]),
        &[source.read()],
        fitted.target(),
    );
    encoder.forget_bindings();
    fitted
}

/// A picture behind the fluid.
pub struct Backdrop {
    pub picture: Arc<Picture>,
    pub(super) texture: Texture,
    /// Decides whether the dye shines on it or inks it.
    pub(super) mean: Colour,
}

impl Backdrop {
    pub fn new(encoder: &mut Encoder, picture: Arc<Picture>, size: UVec2) -> Self {
        // A prime stride samples every column, and is quick on the largest picture.
        let samples = picture.pixels.as_raw().chunks_exact(4).step_by(61);
        let mean = |channel: usize| {
            let sum: usize = samples.clone().map(|pixel| usize::from(pixel[channel])).sum();
            (sum / samples.len().max(1)) as u8
        };
        Self {
            texture: fit(encoder, &picture, size, Fit::Cover),
            mean: Colour([0, 1, 2].map(mean)),
            picture,
        }
    }
}
