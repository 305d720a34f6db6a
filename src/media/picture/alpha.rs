//! Keeps the colour that is stored under transparent pixels from showing.

use image::{DynamicImage, RgbaImage};

/// Scales a picture down to fit in a square of `side` pixels. The filter works on premultiplied
/// colour, so that each pixel counts in proportion to its alpha.
pub(crate) fn shrink(picture: DynamicImage, side: u32) -> RgbaImage {
    if picture.width().max(picture.height()) <= side {
        return picture.into_rgba8();
    }
    if !picture.has_alpha() {
        return picture.thumbnail(side, side).into_rgba8();
    }
    let mut pixels = picture.into_rgba8();
    map_translucent(&mut pixels, |value, alpha| (value * alpha + 127) / 255);
    let mut pixels = DynamicImage::from(pixels).thumbnail(side, side).into_rgba8();
    map_translucent(&mut pixels, |value, alpha| (value * 255 + alpha / 2) / alpha.max(1));
    pixels
}

/// Makes fully transparent pixels black. An editor may leave an erased part of a photo in them.
pub(crate) fn erase_hidden_colour(pixels: &mut RgbaImage) {
    map_translucent(pixels, |value, alpha| if alpha == 0 { 0 } else { value });
}

/// Replaces each colour channel of the pixels that are not opaque by `map(value, alpha)`.
fn map_translucent(pixels: &mut RgbaImage, map: impl Fn(u32, u32) -> u32) {
    for [colour @ .., alpha] in pixels.as_chunks_mut::<4>().0 {
        if *alpha < u8::MAX {
            *colour = colour.map(|value| map(value.into(), (*alpha).into()).min(255) as u8);
        }
    }
}
