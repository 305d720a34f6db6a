//! The pictures that the scenes must give. They are the tiles of one column, in the scenes' order,
//! and `scripts/renew-golden` rewrites them.

use image::{RgbaImage, imageops};

use super::scenes::SIZE;

/// In pixels. Each is the mean of four by four of a scene's, because drivers disagree on single ones.
pub const TILE: [u32; 2] = [SIZE[0] / 4, SIZE[1] / 4];

pub fn built_in() -> RgbaImage {
    let file = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/check.png"));
    image::load_from_memory(file).expect("the references are a valid PNG").into_rgba8()
}

pub fn shrunk(picture: &RgbaImage) -> RgbaImage {
    imageops::thumbnail(picture, TILE[0], TILE[1])
}

/// How far `picture` is from the tile at `index`, as a share of that tile's contrast. So a thin line
/// is judged as strictly as a full canvas. Differences of one level are dither, and do not count.
pub fn difference(picture: &RgbaImage, references: &RgbaImage, index: usize) -> f32 {
    let tile =
        imageops::crop_imm(references, 0, index as u32 * TILE[1], TILE[0], TILE[1]).to_image();
    if tile.dimensions() != TILE.into() {
        return f32::INFINITY;
    }
    let distance = |other: RgbaImage| {
        let levels = tile.iter().zip(other.iter()).map(|(a, b)| a.abs_diff(*b).saturating_sub(1));
        levels.map(f32::from).sum::<f32>()
    };
    let blank = RgbaImage::from_pixel(TILE[0], TILE[1], tile[(TILE[0] - 1, 0)]);
    distance(shrunk(picture)) / distance(blank)
}
