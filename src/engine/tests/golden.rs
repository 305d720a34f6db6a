//! Golden pictures: short plays, compared perceptually with the references in tests/golden.
//! `scripts/renew-golden` rewrites the references.

use std::path::Path;
use std::sync::Arc;

use color::{Oklab, OpaqueColor};
use glam::Vec3;

use super::*;
use crate::media::picture::Picture;

const SIZE: [u32; 2] = [256, 160];
/// The side of the blocks that are compared, in pixels. Drivers disagree on single pixels.
const BLOCK: u32 = 4;
/// Distances in Oklab, where 0.02 is just noticeable: the mean, and the worst hundredth.
const MEAN_TOLERANCE: f32 = 0.003;
const WORST_TOLERANCE: f32 = 0.03;

/// The mean and the 99th percentile of the distance in Oklab between blocks of two pictures.
fn perceptual_distance(a: &RgbaImage, b: &RgbaImage) -> [f32; 2] {
    let blocks = |picture: &RgbaImage| {
        let small = image::imageops::thumbnail(picture, a.width() / BLOCK, a.height() / BLOCK);
        small
            .pixels()
            .map(|pixel| {
                // Oklab's cube root would magnify a single level next to black.
                let [red, green, blue, _] = pixel.0.map(|value| value.max(12));
                Vec3::from(OpaqueColor::from_rgb8(red, green, blue).convert::<Oklab>().components)
            })
            .collect::<Vec<_>>()
    };
    let mut distances: Vec<_> =
        blocks(a).iter().zip(blocks(b)).map(|(a, b)| a.distance(b)).collect();
    distances.sort_by(f32::total_cmp);
    let mean = distances.iter().sum::<f32>() / distances.len() as f32;
    [mean, distances[distances.len() * 99 / 100]]
}

fn looks_alike(a: &RgbaImage, b: &RgbaImage) -> bool {
    let [mean, worst] = perceptual_distance(a, b);
    a.dimensions() == b.dimensions() && mean < MEAN_TOLERANCE && worst < WORST_TOLERANCE
}

fn reference(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/{name}.png"))
}

fn assert_golden(name: &str, picture: &RgbaImage) {
    if std::env::var_os("LIQUIDE_RENEW_GOLDEN").is_some() {
        picture.save(reference(name)).unwrap();
    }
    let expected = image::open(reference(name))
        .unwrap_or_else(|error| panic!("no reference for {name} ({error}): scripts/renew-golden"))
        .into_rgba8();
    if !looks_alike(picture, &expected) {
        let actual = std::env::temp_dir().join(format!("liquide-golden-{name}.png"));
        picture.save(&actual).unwrap();
        let distance = perceptual_distance(picture, &expected);
        panic!("{} is {distance:?} from its reference", actual.display());
    }
}

/// A curved stroke, and a moment for it to roll up.
fn stroked(harness: &mut Harness) -> RgbaImage {
    let arc = (0..=20).map(|step| step as f32 / 20.0);
    harness.trace(Tool::Paint, arc.map(|t| [0.15 + 0.5 * t, 0.7 - 0.4 * (2.4 * t).sin()]));
    harness.run(12).picture()
}

#[test]
fn each_mode() {
    for mode in ["flow", "bloom", "swirl", "zen"] {
        assert_golden(mode, &stroked(&mut Harness::new(SIZE, &[("mode", mode)])));
    }
}

#[test]
fn the_torch_and_the_classic_flame() {
    for (view, flame) in [("torch", "orange"), ("classic", "blue")] {
        let mut harness = Harness::new(SIZE, &[("flame", flame), ("flame_view", view)]);
        assert_golden(view, &harness.run(36).picture());
    }
}

#[test]
fn ink_on_paper() {
    let mut harness = Harness::new(SIZE, &[("background", "#f4ecdc"), ("palette", "ink")]);
    assert_golden("ink", &stroked(&mut harness));
}

#[test]
fn walls() {
    let mut harness = Harness::new(SIZE, &[]);
    harness.trace(Tool::Wall { radius: 0.0 }, [[0.72, 0.15], [0.66, 0.6]]);
    assert_golden("walls", &stroked(&mut harness));
}

#[test]
fn symmetry() {
    let mut harness = Harness::new(SIZE, &[("symmetry", "5"), ("brush_size", "0.5")]);
    assert_golden(
        "symmetry",
        &harness.swipe(Tool::Paint, [0.55, 0.45], [0.7, 0.6], 12).run(12).picture(),
    );
}

#[test]
fn a_melted_photo() {
    let poster = Picture::open(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/poster.png")).unwrap();
    let mut harness = Harness::new(SIZE, &[]);
    harness.engine.apply(Event::Photo(Arc::new(poster)));
    assert_golden("photo", &stroked(&mut harness));
}

/// Version 1 of the format is somebody's artwork: its shapes and hues must stay.
#[test]
fn the_take_of_the_first_version() {
    let take = include_str!("../../../tests/fixtures/take-v1.toml");
    let picture = Harness::after(take).picture();
    assert_golden("take-v1", &picture);
    // Its picture in the release that wrote it is never renewed. The light and the small curls may
    // differ. The same picture, shifted by 8 pixels, is 0.046 away.
    let released = image::load_from_memory(include_bytes!("../../../tests/fixtures/take-v1.png"));
    let distance = perceptual_distance(&picture, &released.unwrap().into_rgba8());
    assert!(distance[0] < 0.025, "{distance:?}");
}

#[test]
fn a_scene_of_the_third_version_looks_as_it_did_in_its_release() {
    let picture = Harness::after(include_str!("../../../tests/fixtures/scene-v3.toml")).picture();
    let released = image::load_from_memory(include_bytes!("../../../tests/fixtures/scene-v3.png"));
    assert!(looks_alike(&picture, &released.unwrap().into_rgba8()));
}

#[test]
fn the_comparison_sees_a_tint_a_shift_and_a_dimming_but_not_noise() {
    let flow = stroked(&mut Harness::new(SIZE, &[]));
    let altered = |pixel: &dyn Fn(u32, u32) -> [u8; 4]| {
        looks_alike(&RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| pixel(x, y).into()), &flow)
    };
    assert!(altered(&|x, y| flow[(x, y)].0.map(|value| value ^ ((x + y) % 2) as u8)));
    assert!(!altered(&|x, y| [1, 0, 2, 3].map(|channel| flow[(x, y)][channel])));
    assert!(!altered(&|x, y| flow[(x.saturating_sub(4), y)].0));
    assert!(!altered(&|x, y| flow[(x, y)].0.map(|value| value - value / 8)));
}
