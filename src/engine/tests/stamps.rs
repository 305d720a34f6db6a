use std::sync::Arc;

use super::*;
use crate::media::picture::Picture;

/// An opaque orange square, a quarter of the canvas high.
fn stamp(hold: f32) -> Event {
    let picture = Arc::new(Picture::of(RgbaImage::from_pixel(8, 8, [255, 128, 0, 255].into())));
    Event::Stamp { picture, position: [0.5, 0.75], height: 0.25, hold }
}

fn is_whole(picture: &RgbaImage) -> bool {
    let is_orange = |pixel: &image::Rgba<u8>| pixel.0 == [255, 128, 0, 255];
    share_of(picture, is_orange) == 0.25 * 0.25 && is_orange(&picture[(24, 40)])
}

#[test]
fn a_stamp_is_exact_and_glows_while_it_holds_and_then_rises_and_is_gone() {
    let mut harness = Harness::new([64, 64], &[("dye_dissipation", "3")]);
    let held = harness.send(stamp(0.5)).run(29).picture();
    assert!(is_whole(&held) && held[(21, 48)][0] > 20 && harness.dye() == 0.0);

    (0..25).for_each(|_| harness.engine.step(0.1));
    assert!(harness.dye_where(|_, y| y < 0.62) > 3.0 * harness.dye_where(|_, y| y > 0.88));
    (0..50).for_each(|_| harness.engine.step(0.1));
    assert!(harness.picture().pixels().all(|pixel| brightest(pixel) < 3));
}

#[test]
fn an_endless_hold_ends_at_a_stroke_and_a_clear_can_be_undone() {
    let mut harness = Harness::new([64, 64], &[]);
    assert!(is_whole(&harness.send(stamp(f32::INFINITY)).run(5).picture()));
    let cleared = &mut cleared_canvases();
    assert!(is_black(&harness.play(cleared, Event::Clear).picture()));
    assert!(is_whole(&harness.play(cleared, Event::Undo).picture()));
    harness.swipe(Tool::Stir, [0.1, 0.1], [0.2, 0.1], 30);
    assert!(!is_whole(&harness.picture()) && harness.dye() > 0.01);
}

#[test]
fn an_enlarged_picture_is_the_same_one_with_a_crisp_stamp() {
    let mut harness = Harness::new([64, 64], &[("sparks", "0")]);
    let small = harness.stir().send(stamp(9.0)).picture();
    let large = Offscreen::new(&harness.engine.encoder.gpu, [1024, 1024]).unwrap();
    harness.engine.draw_enlarged(large.target());
    let large = RgbaImage::from_raw(1024, 1024, large.read().wait().unwrap()).unwrap();
    assert!(difference(&image::imageops::thumbnail(&large, 64, 64), &small) < 2.0);
    assert!(large[(384, 800)][0] == 255 && large[(383, 800)][0] < 200);
}

/// A bar of one grey from top to bottom, in the middle.
fn title(grey: u8, hold: f32, solid: bool) -> Event {
    let picture =
        Arc::new(Picture::of(RgbaImage::from_pixel(2, 20, [grey, grey, grey, 255].into())));
    Event::Title { picture, position: [0.5; 2], height: 1.0, hold, solid, pinned: true }
}

#[test]
fn a_pinned_title_outlasts_strokes_and_a_solid_one_holds_the_dye_back_until_its_hold_ends() {
    let dye_behind = |hold, solid| {
        let mut harness = Harness::new([64, 64], &[("sparks", "0")]);
        harness.send(title(255, hold, solid)).run(1);
        harness.swipe(Tool::Paint, [0.05, 0.5], [0.38, 0.5], 8);
        assert_eq!(harness.run(30).picture()[(32, 32)].0, [255; 4]);
        harness.dye_where(|x, _| x > 0.56) / harness.dye()
    };
    let shares = [dye_behind(f32::INFINITY, true), dye_behind(f32::INFINITY, false)];
    assert!(shares[0] < 1e-3 && shares[1] > 0.02, "{shares:?}");

    let mut harness = Harness::new([64, 64], &[]);
    harness.send(title(255, 0.1, true));
    let walled = [5, 2].map(|steps| harness.run(steps).engine.fluid.solver.wall_distance.is_some());
    assert_eq!(walled, [true, false]);
}

#[test]
fn a_solid_title_hides_its_wall_in_any_material_and_has_an_outline_that_contrasts_with_it() {
    for (grey, outline, material) in [(255, 0, "light"), (20, 255, "metal")] {
        let mut harness =
            Harness::new([200, 200], &[("background", "#808080"), ("material", material)]);
        let picture = harness.send(title(grey, 9.0, true)).picture();
        assert_eq!([100, 111].map(|x| picture[(x, 100)][0]), [grey, outline]);
        assert!(picture[(190, 100)][0].abs_diff(128) < 12);
    }
}
