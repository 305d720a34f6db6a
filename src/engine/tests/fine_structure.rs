//! Turbulence, detail and the veil, and the default picture that they make.

use super::*;

const SCRIBBLE: &str = include_str!("../../../scenes/scribble.toml");

fn mean_level(picture: &RgbaImage) -> f32 {
    difference(
        picture,
        &RgbaImage::from_pixel(picture.width(), picture.height(), [0, 0, 0, 255].into()),
    )
}

#[test]
fn a_scribble_fills_the_picture_with_vivid_colour_and_does_not_flicker() {
    let mut harness = Harness::playing(SCRIBBLE, 150);
    let levels: Vec<_> = (0..30).map(|_| mean_level(&harness.run(1).picture())).collect();
    let changes: Vec<_> =
        levels.array_windows().map(|[before, after]| after / before - 1.0).collect();
    let jumps =
        changes.array_windows().map(|[before, own, after]| (own - 0.5 * (before + after)).abs());
    let jump = jumps.fold(0.0, f32::max);

    let picture = harness.picture();
    let lit = share_of(&picture, |pixel| brightest(pixel) > 30);
    let black = share_of(&picture, |pixel| brightest(pixel) < 12);
    let pastel = share_of(&picture, |pixel| darkest(pixel) > 150);
    println!("lit: {lit:.2}, black: {black:.2}, pastel: {pastel:.4}, jump: {jump:.4}");
    assert!(lit > 0.45 && black > 0.2 && pastel < 0.01 && jump < 0.004);
}

#[test]
fn turbulence_moves_the_dye_and_not_the_fluid() {
    let [mut calm, mut wrinkled] = ["0", "2"].map(|turbulence| {
        let mut harness = Harness::new([160, 90], &[("turbulence", turbulence)]);
        harness.stir().run(20);
        harness
    });
    assert!(calm.velocity().cells == wrinkled.velocity().cells);
    assert!(difference(&calm.picture(), &wrinkled.picture()) > 1.0);
    assert!((wrinkled.dye() / calm.dye() - 1.0).abs() < 0.05);
}

#[test]
fn turbulence_leaves_a_line_alone_unless_it_is_stirred() {
    let [calm, turbulent] = ["0", "4"].map(|turbulence| {
        let settings = [("turbulence", turbulence), ("brush", "pen"), ("dye_dissipation", "0")];
        let mut harness = Harness::new([320, 180], &settings);
        harness.swipe(Tool::Paint, [0.1, 0.2], [0.15, 0.8], 6);
        harness.swipe(Tool::Stir, [0.85, 0.4], [0.9, 0.6], 20).run(60).picture()
    });
    assert!(!is_black(&calm) && difference(&calm, &turbulent) < 0.02);
}

#[test]
fn turbulence_has_the_strokes_symmetry() {
    use image::imageops::{flip_horizontal, flip_vertical, rotate90};
    let image_of = |picture: &RgbaImage, symmetry| match symmetry {
        "mirror" => flip_horizontal(picture),
        "quad" => flip_vertical(picture),
        _ => rotate90(picture),
    };
    for symmetry in ["mirror", "quad", "4"] {
        let settings = [("symmetry", symmetry), ("turbulence", "3"), ("shading", "0")];
        let mut harness = Harness::new([128, 128], &settings);
        let picture = harness.swipe(Tool::Paint, [0.1, 0.3], [0.4, 0.2], 10).run(20).picture();
        let error = difference(&picture, &image_of(&picture, symmetry));
        assert!(error < 0.03 * mean_level(&picture), "{symmetry}: {error}");
    }
}

#[test]
fn the_veil_lies_beside_a_stroke_and_is_faint() {
    let [bare, veiled] = ["0", "1"].map(|veil| {
        let mut harness = Harness::new([160, 90], &[("veil", veil), ("force", "0")]);
        harness.swipe(Tool::Paint, [0.2, 0.5], [0.8, 0.5], 12);
        [0.0..0.1, 0.12..0.18, 0.22..0.5]
            .map(|band| harness.dye_where(|_, y| band.contains(&(y - 0.5).abs())))
    });
    assert_eq!([bare[1], bare[2], veiled[2]], [0.0; 3]);
    assert!((0.01..0.15).contains(&(veiled[1] / veiled[0])), "{veiled:?}");
}

#[test]
fn a_fresh_stroke_is_brilliant_and_keeps_its_hue() {
    let settings = [("palette", "#2050ff"), ("sparks", "0")];
    let picture = Harness::new([128, 128], &settings).stir().picture();
    assert!(share_of(&picture, |pixel| pixel[2] > 240) > 0.03);
    assert_eq!(share_of(&picture, |pixel| darkest(pixel) > 190), 0.0);
}

#[test]
fn a_combed_edge_has_no_corners_in_a_print() {
    let mut settings = Settings::default();
    settings.set("preset", "marble").unwrap();
    let print = Magnification { pixels: Some(2400.0 * 2400.0), texel_per_pixel: true };
    let light = settings.with_quality(Quality::Light);
    let mut harness =
        Harness { engine: Engine::magnified(&test_gpu(), [100, 100], light, 1, print) };
    let halves =
        RgbaImage::from_fn(2400, 2400, |x, _| [255 * u8::from(x < 1200), 0, 0, 255].into());
    harness.send(Event::Photo(crate::media::picture::Picture::of(halves).into()));
    harness.swipe(Tool::Paint, [0.35, 0.5], [0.65, 0.5], 4).run(2);
    let offscreen = Offscreen::new(harness.engine.gpu(), [2400; 2]).unwrap();
    harness.engine.draw(offscreen.target(), Look::default());
    let pixels = offscreen.read().wait().unwrap();

    // The edge's place in every fourth row, in pixels. A corner is a spike in its curvature.
    let edge_in = |row: &[u8]| row.iter().step_by(4).map(|&red| f32::from(red) / 255.0).sum();
    let edge: Vec<f32> = pixels.chunks(4 * 2400).step_by(4).map(edge_in).collect();
    let bends: Vec<_> = edge.array_windows().map(|[a, b, c]| a - 2.0 * b + c).collect();
    let sharpest = bends.iter().fold(0.0, |most, bend| bend.abs().max(most));
    let furthest = edge.iter().fold(0.0, |most, place| (place - 1200.0).abs().max(most));
    // With a bilinear map, the sharpest bend is over 13.
    assert!(furthest > 100.0 && sharpest < 5.0, "{furthest} {sharpest}");
}
