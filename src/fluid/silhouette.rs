//! A title's shape as a distance field. Its halo is drawn from that, and its wall is built from it.

use glam::{IVec2, UVec2, Vec2, ivec2, uvec2};
use image::RgbaImage;

/// In short sides: how far the field reaches past the picture's edges. See shaders/stamps/halo.wgsl.
pub(crate) const HALO_REACH: f32 = 0.045;
/// The side of a texel, in short sides.
const TEXEL: f32 = 0.002;
/// Only a canvas of an extreme shape needs more than this many texels a side.
const MOST_TEXELS: u32 = 2048;

pub(crate) struct Silhouette {
    /// The picture's size in short sides.
    pub size: Vec2,
    pub texels: UVec2,
    /// From each texel's centre to the nearest opaque pixel, in short sides. It is 0 inside.
    pub distances: Vec<f32>,
    /// Whether the picture is so dark that it needs a light halo.
    pub is_dark: bool,
}

impl Silhouette {
    /// For `pixels` laid at `size` short sides.
    pub(crate) fn new(pixels: &RgbaImage, size: Vec2) -> Self {
        let span = size + 2.0 * HALO_REACH;
        let texels = (span / TEXEL).ceil().as_uvec2().min(UVec2::splat(MOST_TEXELS));
        let texel = span / texels.as_vec2();
        let pixel = size / UVec2::from(pixels.dimensions()).as_vec2();
        let mut nearest = vec![Vec2::INFINITY; texels.element_product() as usize];
        let mut opaque = 0_u64;
        let mut dark = 0_u64;
        // A small picture is sampled several times in each pixel, so that no texel is left out.
        let samples = (size / texel.min(pixel)).ceil().as_uvec2().max(UVec2::ONE);
        let stride = size / samples.as_vec2();
        let last = UVec2::from(pixels.dimensions()) - 1;
        for y in 0..samples.y {
            for x in 0..samples.x {
                let place = (uvec2(x, y).as_vec2() + 0.5) * stride;
                let [red, green, blue, alpha] =
                    pixels[(place / pixel).as_uvec2().min(last).into()].0;
                if alpha >= 128 {
                    let at = ((place + HALO_REACH) / texel).as_uvec2();
                    let centre = (at.as_vec2() + 0.5) * texel;
                    let known = &mut nearest[(at.y * texels.x + at.x) as usize];
                    *known = nearer(centre, *known, place + HALO_REACH);
                    opaque += 1;
                    dark += u64::from(red.max(green).max(blue) < 100);
                }
            }
        }
        let distances = distance_transform(nearest, texels.as_ivec2(), texel);
        Self { size, texels, distances, is_dark: 2 * dark > opaque }
    }

    /// The distance at `offset` short sides from the picture's centre, unless that is out of reach.
    pub(crate) fn distance_at(&self, offset: Vec2) -> Option<f32> {
        let share = offset / (self.size + 2.0 * HALO_REACH) + 0.5;
        let at = (share * self.texels.as_vec2()).as_uvec2();
        let is_inside = share.min_element() >= 0.0 && at.cmplt(self.texels).all();
        is_inside.then(|| self.distances[(at.y * self.texels.x + at.x) as usize])
    }
}

fn nearer(place: Vec2, first: Vec2, second: Vec2) -> Vec2 {
    if place.distance_squared(second) < place.distance_squared(first) { second } else { first }
}

/// Dead reckoning (Grevera 2004): in one sweep each way, every texel takes the nearest point that
/// its neighbours know. `nearest` starts with a point in each texel that holds one.
fn distance_transform(mut nearest: Vec<Vec2>, texels: IVec2, texel: Vec2) -> Vec<f32> {
    let count = nearest.len() as i32;
    let place_of = |index: i32| ivec2(index % texels.x, index / texels.x);
    let centre_of = |index| (place_of(index).as_vec2() + 0.5) * texel;
    for (first, direction) in [(0, 1), (count - 1, -1)] {
        for index in (0..count).map(|step| first + direction * step) {
            for offset in [ivec2(-1, 0), ivec2(-1, -1), ivec2(0, -1), ivec2(1, -1)] {
                let neighbour = place_of(index) + direction * offset;
                if neighbour.min_element() >= 0 && neighbour.cmplt(texels).all() {
                    let offered = nearest[(neighbour.y * texels.x + neighbour.x) as usize];
                    let known = &mut nearest[index as usize];
                    *known = nearer(centre_of(index), *known, offered);
                }
            }
        }
    }
    (0..)
        .zip(nearest)
        .map(|(index, point)| point.distance(centre_of(index)).min(HALO_REACH))
        .collect()
}

#[test]
fn the_distances_round_a_square_are_euclidean_at_any_resolution() {
    use glam::vec2;
    for side in [2, 700] {
        let square = RgbaImage::from_pixel(side, side, [255; 4].into());
        let silhouette = Silhouette::new(&square, Vec2::splat(0.2));
        for (offset, expected) in
            [(vec2(0.03, 0.0), 0.0), (vec2(-0.12, 0.05), 0.02), (vec2(0.118, -0.124), 0.03)]
        {
            let distance = silhouette.distance_at(offset).unwrap();
            assert!((distance - expected).abs() < 1.5 * TEXEL, "{distance} at {offset}");
        }
        assert!(silhouette.distance_at(vec2(-0.15, 0.0)).is_none() && !silhouette.is_dark);
    }
}
