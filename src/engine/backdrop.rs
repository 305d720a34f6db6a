//! The picture that is shown behind the fluid.

use std::sync::Arc;

use glam::{U8Vec4, U64Vec4, UVec2};
use image::RgbaImage;

use crate::fluid::{Fit, fit};
use crate::gpu::{Encoder, Texture};
use crate::media::picture::Picture;
use crate::settings::Colour;

pub struct Backdrop {
    pub picture: Arc<Picture>,
    pub texture: Texture,
    /// See [`mean_colour`].
    pub mean: Colour,
}

impl Backdrop {
    pub fn new(encoder: &mut Encoder, picture: Arc<Picture>, size: UVec2) -> Self {
        let pixels = picture.pixels();
        let mean = mean_colour(&pixels);
        Self { texture: fit(encoder, pixels, size, Fit::Cover), mean, picture }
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
