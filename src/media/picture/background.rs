//! A picture as a background: its mean colour, and the part of it that a canvas shows.

use glam::{U8Vec4, U64Vec4, UVec2, Vec2};
use image::RgbaImage;

use super::{Picture, embed, jpeg};
use crate::settings::Colour;

impl Picture {
    /// See [`mean_colour`]. A crop has the mean of the picture that it was cut from.
    pub(crate) fn mean(&self) -> Colour {
        self.whole_mean.unwrap_or_else(|| mean_colour(&self.pixels()))
    }

    /// The middle part that shows when the picture covers canvases of these sizes. `None` if that
    /// is all of it.
    pub(crate) fn cropped_to_cover(&self, canvases: &[[u32; 2]]) -> Option<Self> {
        let pixels = self.pixels();
        let size = UVec2::from(pixels.dimensions());
        let visible = |&canvas: &[u32; 2]| {
            let canvas = UVec2::from(canvas).as_vec2();
            canvas * (size.as_vec2() / canvas).min_element()
        };
        let visible = canvases.iter().map(visible).fold(Vec2::ZERO, Vec2::max);
        // The filter reaches half a texel past the edge of the canvas.
        let margin = (0.5 * (size.as_vec2() - visible) - 0.5).max(Vec2::ZERO).as_uvec2();
        if margin == UVec2::ZERO {
            return None;
        }
        let kept = size - 2 * margin;
        let crop = image::imageops::crop_imm(&*pixels, margin.x, margin.y, kept.x, kept.y);
        let is_lossy = self.file.starts_with(&jpeg::START_OF_IMAGE);
        let crop = embed::encoded(crop.to_image(), is_lossy)
            .expect("a part of a picture can be encoded as the whole was");
        Some(crop.with_whole_mean(Some(self.mean())))
    }

    pub(crate) fn whole_mean(&self) -> Option<Colour> {
        self.whole_mean
    }

    /// Marks the picture as cut from one with this mean, unless that is `None`.
    pub(crate) fn with_whole_mean(self, whole_mean: Option<Colour>) -> Self {
        Self { whole_mean, ..self }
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
