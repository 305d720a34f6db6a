//! Symmetry, walls, wind, photos and ambient.

use std::f32::consts::TAU;
use std::sync::Arc;

use image::imageops::{flip_horizontal, flip_vertical, rotate90};

use super::*;
use crate::media::picture::Picture;

#[test]
fn symmetry_holds_long_after_the_stroke() {
    let symmetry: [(_, fn(&RgbaImage) -> _); 3] =
        [("mirror", flip_horizontal), ("quad", flip_vertical), ("8", rotate90)];
    for (symmetry, mirrored) in symmetry {
        let mut harness = Harness::new([96, 96], &[("symmetry", symmetry), ("shading", "0")]);
        let picture = harness.swipe(Tool::Paint, [0.2, 0.3], [0.4, 0.45], 10).run(60).picture();
        let lopsided = difference(&picture, &mirrored(&picture));
        assert!(lopsided < 2.0 && !is_black(&picture), "{symmetry}: {lopsided}");
    }
}

#[test]
fn no_dye_leaks_into_a_closed_ring_until_it_is_broken() {
    let circle = |radius: f32| {
        let angles = (0..=24).map(|stop| TAU * stop as f32 / 24.0);
        angles.map(move |angle| [0.5 + radius * angle.cos(), 0.5 + radius * angle.sin()])
    };
    let inside = |x: f32, y: f32| (x - 0.5).hypot(y - 0.5) < 0.17;
    let mut harness = Harness::new([64, 64], &[("force", "4"), ("brush_size", "2")]);
    harness.trace(Tool::Wall { radius: 0.0 }, circle(0.2)).trace(Tool::Paint, circle(0.25));
    harness.swipe(Tool::Paint, [0.0, 0.5], [0.27, 0.5], 3).run(60);
    assert!(
        harness.dye() > 0.1 && harness.dye_where(inside) < 1e-4,
        "{}",
        harness.dye_where(inside)
    );

    harness.swipe(Tool::Erase, [0.3, 0.3], [0.3, 0.7], 2);
    harness.swipe(Tool::Paint, [0.0, 0.5], [0.27, 0.5], 3).run(30);
    assert!(harness.dye_where(inside) > 0.05);
}

#[test]
fn wind_past_a_disc_sheds_vortices_to_each_side_in_turn() {
    let mut harness = Harness::new([128, 64], &[("wind", "0.6")]);
    harness.trace(Tool::Wall { radius: 0.07 }, [[0.2, 0.51]]).run(240);
    let wake: Vec<_> = (0..40)
        .map(|_| {
            let Grid { columns, rows, cells } = harness.run(5).velocity();
            assert_eq!(cells[rows / 2 * columns + columns / 5], [0.0; 2], "the disc is solid");
            cells[rows / 2 * columns + columns * 2 / 5][1]
        })
        .collect();
    let swings: Vec<_> =
        wake.iter().filter(|sway| sway.abs() > 10.0).map(|sway| *sway > 0.0).collect();
    assert!(swings.chunk_by(PartialEq::eq).count() >= 4, "{wake:?}");
}

#[test]
fn the_wind_brings_in_as_many_smoke_lines_as_are_set() {
    let mut harness = Harness::new([256, 256], &[("smoke_lines", "7"), ("glow", "0")]);
    assert!(is_black(&harness.run(2).picture()), "with no wind there is no smoke");
    harness.set("wind", "1");
    let picture = harness.run(45).picture();
    for x in [30, 60, 90] {
        let lit: Vec<_> = (0..256).map(|y| brightest(&picture[(x, y)]) > 60).collect();
        assert_eq!(lit.chunk_by(PartialEq::eq).count(), 2 * 7 + 1, "at {x}");
    }
}

#[test]
fn the_tunnels_disc_outlasts_a_clear_and_sheds_within_three_seconds() {
    let mut harness = Harness::new([114, 64], &[("preset", "tunnel"), ("smoke_lines", "0")]);
    harness.run(1).send(Event::Clear).run(60);
    let wake: Vec<_> = (0..24)
        .map(|_| {
            let Grid { columns, rows, cells } = harness.run(5).velocity();
            assert_eq!(
                cells[rows / 2 * columns + columns * 22 / 100],
                [0.0; 2],
                "the disc is solid"
            );
            cells[rows / 2 * columns + columns * 36 / 100][1]
        })
        .collect();
    let swings: Vec<_> =
        wake.iter().filter(|sway| sway.abs() > 15.0).map(|sway| *sway > 0.0).collect();
    assert!(swings.chunk_by(PartialEq::eq).count() >= 3, "{wake:?}");
    assert!(!harness.engine.is_lasting());
}

fn photo() -> RgbaImage {
    RgbaImage::from_fn(64, 64, |x, y| [4 * x as u8, 4 * y as u8, 250, 255].into())
}

#[test]
fn a_photo_shows_in_its_true_colours_never_fades_and_swirls() {
    let mut harness = Harness::new([64, 64], &[("mode", "zen"), ("glow", "5")]);
    harness.engine.apply(Event::Photo(Arc::new(Picture::of(photo()))));
    assert!(difference(&harness.run(20).picture(), &photo()) < 0.5);

    let stirred = harness.stir().run(20).picture();
    assert!(difference(&stirred, &photo()) > 1.0);
    assert!(stirred.pixels().all(|pixel| pixel[2].abs_diff(250) <= 1));
}

#[test]
fn a_background_image_stays_put() {
    let mut harness = Harness::new([64, 64], &[("background", "sea.png")]);
    harness.engine.apply(Event::Backdrop(Arc::new(Picture::of(photo()))));
    assert!(
        difference(&harness.swipe(Tool::Stir, [0.1; 2], [0.9; 2], 9).picture(), &photo()) < 0.5
    );
}

/// The soak benchmark plays ambient for far longer.
#[test]
fn ambient_keeps_the_canvas_neither_empty_nor_washed_out() {
    for mode in ["bloom", "zen"] {
        let mut harness = Harness::new([64, 64], &[("ambient", "true"), ("mode", mode)]);
        (0..300).for_each(|_| harness.engine.step(LONGEST_STEP));
        let picture = harness.picture();
        assert!(share_of(&picture, |pixel| brightest(pixel) > 60) > 0.03, "{mode}");
        assert!(share_of(&picture, |pixel| darkest(pixel) > 150) < 0.05, "{mode}");
    }
}
