//! The pen, drops and the comb, and the `speed` and `rise` settings.

use super::*;

const PAPER: [u8; 4] = [255; 4];

fn on_paper(brush: &str, settings: &[(&str, &str)]) -> Harness {
    let base =
        [("preset", "marble"), ("background", "white"), ("brush_size", "1"), ("brush", brush)];
    Harness::new([256, 256], &[&base, settings].concat())
}

impl Harness {
    fn tap(&mut self, position: [f32; 2], steps_held: usize) -> &mut Self {
        self.trace(Tool::Paint, vec![position; 1 + steps_held]).run(12)
    }
}

/// How many pixels of a column are inked, with partly inked ones in proportion.
fn line_width(picture: &RgbaImage, x: u32) -> f32 {
    (0..picture.height()).map(|y| 1.0 - f32::from(darkest(&picture[(x, y)])) / 255.0).sum()
}

#[test]
fn a_pens_line_thins_with_speed_and_widens_with_pressure() {
    let width = |steps: u32, pressure: f32| {
        let mut harness = on_paper("pen", &[("palette", "black"), ("brush_size", "2")]);
        harness.send(Event::Press {
            pointer: 0,
            position: [0.1, 0.5],
            pressure,
            tool: Tool::Paint,
        });
        for step in 1..=steps {
            let position = [0.1 + 0.8 * step as f32 / steps as f32, 0.5];
            harness.send(Event::Move { pointer: 0, position, pressure }).run(1);
        }
        line_width(&harness.picture(), 180)
    };
    let widths = [width(8, 1.0), width(40, 1.0), width(40, 2.0)];
    assert!(
        widths[0] > 1.0 && widths[1] > 1.4 * widths[0] && widths[2] > 1.6 * widths[1],
        "{widths:?}"
    );
}

#[test]
fn in_the_draw_preset_a_line_stays_in_every_mode_until_it_is_stirred() {
    for mode in ["flow", "swirl"] {
        let mut harness =
            Harness::new([96, 96], &[("preset", "draw"), ("mode", mode), ("sparks", "0")]);
        let drawn = harness.swipe(Tool::Paint, [0.2, 0.5], [0.8, 0.5], 10).run(20).picture();
        assert!(!is_black(&drawn) && harness.run(40).picture() == drawn, "{mode}");
        let stirred = harness.swipe(Tool::Stir, [0.5, 0.2], [0.5, 0.8], 10).run(10).picture();
        assert!(difference(&stirred, &drawn) > 1.0, "{mode}");
    }
}

#[test]
fn wet_ink_feathers_unevenly_and_then_dries() {
    let [dry, wet] = ["0", "1"].map(|bleed| {
        let mut harness = on_paper("pen", &[("palette", "black"), ("bleed", bleed)]);
        let picture = harness.swipe(Tool::Paint, [0.1, 0.5], [0.9, 0.5], 20).run(60).picture();
        assert!(harness.run(12).picture() == picture);
        let widths: Vec<_> = (80..200).map(|x| line_width(&picture, x)).collect();
        [
            widths.iter().copied().fold(f32::MAX, f32::min),
            widths.iter().copied().fold(0.0, f32::max),
        ]
    });
    assert!(dry[1] - dry[0] < 0.3 && wet[0] > dry[1] && wet[1] - wet[0] > 1.0, "{dry:?} {wet:?}");
}

/// The colours from the centre outwards to the paper, and the radius at which each ends.
fn rings(picture: &RgbaImage) -> Vec<([u8; 4], usize)> {
    let row: Vec<_> = (128..256).map(|x| picture[(x, 128)].0).collect();
    let is_alike =
        |a: &[u8; 4], b: &[u8; 4]| (0..3).all(|channel| a[channel].abs_diff(b[channel]) < 6);
    let ends = row.chunk_by(is_alike).scan(0, |end, run| {
        *end += run.len();
        Some((run[run.len() / 2], *end, run.len()))
    });
    ends.filter(|&(.., width)| width > 3).map(|(colour, end, _)| (colour, end)).collect()
}

#[test]
fn taps_on_one_spot_make_sharp_rings_of_equal_area_in_contrasting_colours() {
    let mut harness = on_paper("drop", &[]);
    (0..4).for_each(|_| _ = harness.tap([0.5; 2], 1));
    let rings = rings(&harness.picture());
    assert_eq!(rings.len(), 5, "{rings:?}");
    for (index, [(colour, radius), (next, _)]) in rings.array_windows().enumerate() {
        let expected = 0.105 * 256.0 * (index as f32 + 1.0).sqrt();
        assert!((*radius as f32 - expected).abs() < 2.0, "{rings:?}");
        assert!((0..3).any(|channel| colour[channel].abs_diff(next[channel]) > 60), "{rings:?}");
    }
}

#[test]
fn one_ink_alternates_with_clear_rings_and_a_hold_makes_a_larger_drop() {
    let mut harness = on_paper("drop", &[("palette", "navy")]);
    let tapped = rings(&harness.tap([0.5; 2], 1).picture())[0].1;
    let rings = rings(&harness.tap([0.5; 2], 50).picture());
    assert!(rings[0].0 == PAPER && rings[1].0 != PAPER && rings[0].1 > tapped * 4 / 3, "{rings:?}");
}

#[test]
fn a_drop_does_not_cross_a_wall() {
    let mut harness = on_paper("drop", &[("brush_size", "3")]);
    harness
        .trace(Tool::Wall { radius: 0.0 }, [[0.6, 0.0], [0.6, 1.0]])
        .tap([0.5; 2], 1)
        .tap([0.5; 2], 1);
    assert!(harness.dye_where(|x, _| x < 0.55) > 0.05 && harness.dye_where(|x, _| x > 0.63) < 1e-5);
}

#[test]
fn a_comb_adds_no_dye_and_draws_an_edge_into_teeth_at_any_speed() {
    for steps in [12, 48] {
        let mut harness = on_paper("comb", &[]);
        assert_eq!(harness.swipe(Tool::Paint, [0.1, 0.5], [0.3, 0.5], 4).run(20).dye(), 0.0);
        harness.set("brush", "pen");
        harness.swipe(Tool::Paint, [0.4, 0.0], [0.4, 1.0], 30).run(1).set("brush", "comb");
        let picture = harness.swipe(Tool::Paint, [0.1, 0.5], [0.9, 0.5], steps).run(20).picture();
        let place = |y| (0..256).min_by_key(|&x| darkest(&picture[(x, y)])).unwrap() as i32;
        let moves: Vec<_> = (40..216)
            .step_by(3)
            .map(|y| place(y + 3) - place(y))
            .filter(|shift| *shift != 0)
            .collect();
        let turns = moves.chunk_by(|a, b| a.signum() == b.signum()).count();
        assert!(turns >= 16 && moves.iter().any(|shift| shift.abs() > 3), "{steps}: {moves:?}");
    }
}

#[test]
fn half_the_speed_for_twice_as_long_is_the_same_burst() {
    let [usual, slow] = [("1", 1.0), ("0.5", 2.0)].map(|(speed, longer)| {
        let mut harness = Harness::new([96, 64], &[("speed", speed)]);
        harness.send(Event::Burst);
        (0..30).for_each(|_| harness.engine.step(longer * STEP_SECONDS));
        harness.picture_as(Look { ahead: longer * 0.01, ..Look::default() })
    });
    assert!(usual == slow && !is_black(&usual));
}

#[test]
fn dye_floats_up_or_sinks_as_rise_says() {
    let [sunk, level, risen] = ["-1", "0", "1"].map(|rise| {
        let mut harness = Harness::new([64, 64], &[("rise", rise), ("force", "0")]);
        harness.swipe(Tool::Paint, [0.45, 0.5], [0.55, 0.5], 4).run(50);
        harness.dye_where(|_, y| y < 0.5) / (2.0 * harness.dye())
    });
    assert!(sunk < 0.15 && (0.3..0.7).contains(&level) && risen > 0.85, "{sunk} {level} {risen}");
}

#[test]
fn a_splash_is_a_ring_of_its_colour_in_the_very_next_frame_and_then_spreads() {
    let mut harness = Harness::new([128, 128], &[("sparks", "0"), ("glow", "0")]);
    harness.send(Event::Splash {
        position: Some([0.5; 2]),
        strength: 1.0,
        colour: "red".parse().ok(),
    });
    let radius = |picture: &RgbaImage| {
        let lit: Vec<_> = picture
            .enumerate_pixels()
            .filter(|(.., pixel)| pixel[0] > 150 && pixel[2] < 150)
            .collect();
        assert!(lit.len() > 200 && brightest(&picture[(64, 64)]) == 0);
        lit.iter().map(|&(x, y, _)| (x as f32 - 64.0).hypot(y as f32 - 64.0) / 128.0).sum::<f32>()
            / lit.len() as f32
    };
    let (first, later) = (radius(&harness.run(1).picture()), radius(&harness.run(12).picture()));
    assert!((0.13..0.17).contains(&first) && later > 0.2, "{first} {later}");
}

#[test]
fn the_eraser_leaves_clean_paper_with_a_crisp_edge_in_every_copy_and_moves_nothing() {
    let photo =
        crate::media::picture::Picture::of(RgbaImage::from_pixel(8, 8, [200, 0, 0, 255].into()));
    let mut harness = on_paper("pen", &[("symmetry", "mirror"), ("brush_size", "5")]);
    harness.send(Event::Photo(photo.into())).swipe(Tool::Paint, [0.1, 0.5], [0.45, 0.5], 8).run(2);
    let before = harness.picture();
    harness.set("brush", "eraser");
    harness.set("brush_size", "2");
    let after = harness.swipe(Tool::Paint, [0.25, 0.2], [0.25, 0.8], 30).run(2).picture();
    for (x, y) in (0..256).flat_map(|x| [(x, 80), (x, 128)]) {
        let from_line = ((x as f32 + 0.5 - 128.0).abs() - 64.0).abs() - 0.07 * 256.0;
        assert!(before[(x, y)].0 != PAPER);
        assert!(from_line > -1.0 || after[(x, y)].0 == PAPER, "{x}, {y} is not clean");
        assert!(from_line < 1.0 || after[(x, y)] == before[(x, y)], "{x}, {y} has changed");
    }
    assert_eq!(harness.energy(), 0.0);
}

#[test]
fn a_burst_and_ambient_paint_with_silk_while_the_eraser_is_chosen() {
    for ambient in ["off", "on"] {
        let [silk, eraser] = ["silk", "eraser"].map(|brush| {
            let mut harness = Harness::new([64, 64], &[("brush", brush), ("ambient", ambient)]);
            harness.send(Event::Burst).run(20).picture()
        });
        assert!(silk == eraser && !is_black(&silk));
    }
}

#[test]
fn a_growing_drop_shows_at_once_and_is_unchanged_by_draws_and_checkpoints() {
    let [mut watched, mut unwatched] = [(); 2].map(|()| on_paper("drop", &[]));
    for harness in [&mut watched, &mut unwatched] {
        harness.tap([0.5; 2], 1).trace(Tool::Paint, [[0.5; 2]; 2]);
    }
    let radii = [2, 2, 1].map(|steps| rings(&watched.run(steps).picture())[0].1);
    assert!(radii[0] < radii[1] && radii[1] < radii[2] && radii[2] < 25, "{radii:?}");

    let checkpoint = unwatched.run(5).engine.checkpoint();
    assert_eq!(checkpoint.saved.fields.waiting_drops.len(), 1, "five steps wait as one");
    let mut resumed =
        Harness { engine: Engine::from_checkpoint(unwatched.engine.gpu(), &checkpoint) };
    assert!(difference(&resumed.picture(), &watched.picture()) < 0.001);
    assert!(resumed.run(8).picture() == watched.run(8).picture());
}

#[test]
fn drops_do_not_wait_on_a_moving_fluid() {
    let mut harness = on_paper("drop", &[]);
    harness.swipe(Tool::Stir, [0.2, 0.5], [0.8, 0.5], 4).trace(Tool::Paint, [[0.5; 2]; 2]).run(2);
    assert!(harness.engine.save().fields.waiting_drops.is_empty() && harness.dye() > 0.0);
}
