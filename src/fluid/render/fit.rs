//! Fitting people's pictures to the canvas.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{U8Vec4, U64Vec4, UVec2};
use image::RgbaImage;

use crate::gpu::{Encoder, Texture, shader};
use crate::media::picture::{Picture, shrink};
use crate::settings::Colour;

#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// Shows the whole picture, between transparent margins.
    Contain,
    /// Fills the canvas, and crops the rest.
    Cover,
}

/// `size` scaled down, if it must be, to at most `limit` a side.
fn within(size: UVec2, limit: u32) -> UVec2 {
    let scale = f64::min(f64::from(limit) / f64::from(size.max_element()), 1.0);
    (size.as_dvec2() * scale).as_uvec2().max(UVec2::ONE)
}

/// The picture centred on a texture of `size`, as premultiplied display values.
pub fn fit(encoder: &mut Encoder, picture: &Picture, size: UVec2, fit: Fit) -> Texture {
    fit_pixels(encoder, picture.pixels(), size, fit)
}

fn fit_pixels(
    encoder: &mut Encoder,
    mut pixels: Cow<'_, RgbaImage>,
    size: UVec2,
    fit: Fit,
) -> Texture {
    let gpu = &encoder.gpu;
    if pixels.width().max(pixels.height()) > gpu.texture_limit() {
        pixels = Cow::Owned(shrink(pixels.into_owned().into(), gpu.texture_limit()));
    }
    let source_size = pixels.dimensions().into();
    let source = Texture::sampled(gpu, "picture", source_size, wgpu::TextureFormat::Rgba8Unorm);
    source.upload(gpu, pixels.as_raw());
    let fitted = Texture::drawable(gpu, "fitted picture", within(size, gpu.texture_limit()));
    encoder.draw(
        shader!("render/fit").with([("COVER", fit == Fit::Cover)]),
        &[source.read()],
        fitted.target(),
    );
    fitted
}

/// A picture behind the fluid.
pub struct Backdrop {
    pub picture: Arc<Picture>,
    pub(super) texture: Texture,
    /// See [`mean_colour`].
    pub(super) mean: Colour,
}

impl Backdrop {
    pub fn new(encoder: &mut Encoder, picture: Arc<Picture>, size: UVec2) -> Self {
        let pixels = picture.pixels();
        let mean = mean_colour(&pixels);
        Self { texture: fit_pixels(encoder, pixels, size, Fit::Cover), mean, picture }
    }
}

/// The picture's mean over black, which decides whether dye is drawn as light or as ink. It also
/// shows through transparent pixels, so for a picture that has them it is rounded to black or white.
fn mean_colour(pixels: &RgbaImage) -> Colour {
    // A prime stride samples every column, and is quick on the largest picture.
    let samples = pixels.as_chunks().0.iter().step_by(61);
    let premultiplied = |&pixel| {
        let straight = U8Vec4::from_array(pixel).as_u64vec4();
        straight.with_w(255) * straight.w
    };
    let sum: U64Vec4 = samples.clone().map(premultiplied).sum();
    let [red, green, blue, alpha] = (sum / (255 * samples.len().max(1) as u64)).as_u8vec4().into();
    match Colour([red, green, blue]) {
        mean if alpha == u8::MAX => mean,
        mean if mean.is_light() => Colour::hex(0xffffff),
        _ => Colour::BLACK,
    }
}

#[test]
fn the_colour_under_transparent_pixels_is_not_in_the_mean() {
    let mean = |top: [u8; 4], rest: [u8; 4]| {
        mean_colour(&RgbaImage::from_fn(100, 100, |_, y| if y < 10 { top } else { rest }.into()))
    };
    assert_eq!(mean([9, 99, 200, 255], [9, 99, 200, 255]), Colour([9, 99, 200]));
    assert_eq!(mean([255; 4], [255, 255, 255, 0]), Colour::BLACK);
    assert_eq!(mean([0; 4], [240, 230, 220, 255]), Colour::hex(0xffffff));
}
