//! The materials, pigments and brightness.

use std::sync::Arc;

use super::*;
use crate::media::picture::Picture;

const LIQUIDS: [&str; 4] = ["paint", "metal", "soap", "water"];
const STILL: [(&str, &str); 5] = [
    ("force", "0"),
    ("brush", "soft"),
    ("shading", "0"),
    ("sparks", "0"),
    ("dye_dissipation", "0"),
];

fn still(settings: &[(&str, &str)]) -> Harness {
    Harness::new([96, 96], &[&STILL[..], settings].concat())
}

/// The colour of the dye in the middle, after a stroke through it in each of `colours`.
fn mixed(settings: &[(&str, &str)], colours: &[&str]) -> [f32; 3] {
    let mut harness = still(settings);
    for colour in colours {
        harness.set("palette", colour);
        harness.swipe(Tool::Paint, [0.2, 0.5], [0.8, 0.5], 2);
    }
    let Grid { columns, rows, cells } = harness.engine.read_dye().unwrap();
    let colour = cells[rows / 2 * columns + columns / 2].map(f32::sqrt);
    colour.map(|channel| channel / colour.into_iter().fold(0.0, f32::max))
}

#[test]
fn ink_and_paint_mix_as_pigments_and_light_does_not() {
    for settings in [("background", "white"), ("material", "paint")] {
        // The later stroke displaces some of the earlier, so this green is a blue one.
        let [red, green, blue] = mixed(&[settings], &["#ffe000", "#1030e0"]);
        assert!(green == 1.0 && red < 0.4 && blue < 0.95, "green is {red}, {green}, {blue}");
        let [red, green, blue] = mixed(&[settings], &["#ff0000", "#ffe000"]);
        assert!(red == 1.0 && (0.4..0.7).contains(&green) && blue < 0.1, "orange has {green}");
        let [red, green, blue] = mixed(&[settings], &["#1e6e82", "#14325a"]);
        assert!(blue == 1.0 && (0.56..0.85).contains(&green) && (red - 0.22).abs() < 0.05);
        let alone = mixed(&[settings], &["#ff8040"]);
        assert!(glam::Vec3::from(alone).abs_diff_eq(glam::vec3(1.0, 0.5, 0.25), 0.01), "{alone:?}");
    }
    assert!(mixed(&[], &["#ffe000", "#1030e0"]).iter().all(|&channel| channel > 0.7));
}

#[test]
fn a_picture_keeps_its_colours_through_every_material_and_through_its_file() {
    let mut harness = Harness::new([96, 96], &[("sparks", "0")]);
    let shining = harness.stir().run(10).picture();
    for material in LIQUIDS {
        harness.set("material", material);
        let liquid = harness.picture();
        assert!(difference(&liquid, &shining) > 1.0, "{material}");

        let mut saved = harness.engine.save();
        for texture in saved.fields.textures_mut() {
            texture.move_to_ram(harness.engine.gpu()).unwrap();
        }
        let file = crate::scene::canvas_file::encode(&saved);
        harness.engine.load(&crate::scene::canvas_file::decode(&file).unwrap());
        assert!(harness.picture() == liquid, "{material}");

        harness.set("material", "light");
        assert!(difference(&harness.picture(), &shining) < 0.1, "{material}");
    }
}

#[test]
fn paint_and_metal_draw_back_as_they_fade_and_stay_opaque() {
    for material in ["paint", "metal"] {
        let mut harness = Harness::new([256, 256], &STILL);
        harness.set("material", material);
        harness.set("brush_size", "3");
        harness.swipe(Tool::Paint, [0.2, 0.5], [0.8, 0.5], 2).set("dye_dissipation", "4");
        let [fresh, faded, gone] = [0, 25, 60].map(|steps| {
            let picture = harness.run(steps).picture_as(Look { ahead: 0.0, transparent: true });
            // The shadow is black, and so is not counted as fog.
            let fog =
                share_of(&picture, |pixel| (20..250).contains(&pixel[3]) && brightest(pixel) > 40);
            assert!(fog < 0.015, "{material} has {fog} of fog");
            share_of(&picture, |pixel| pixel[3] == 255)
        });
        assert!(0.0 < faded && faded < 0.7 * fresh && gone == 0.0, "{fresh}, {faded}, {gone}");
    }
}

#[test]
fn water_bends_a_picture_and_leaves_it_whole() {
    let icon = Picture::embedded(include_bytes!("../../../assets/preview.jpg")).unwrap();
    let mut harness = Harness::new([96, 96], &[("sparks", "0"), ("background", "behind.jpg")]);
    let whole = harness.send(Event::Backdrop(Arc::new(icon))).picture();
    harness.set("material", "water");
    assert!(difference(&harness.stir().picture(), &whole) > 1.0);
    harness.set("dye_dissipation", "20");
    assert!(difference(&harness.run(40).picture(), &whole) < 0.1);
}

#[test]
fn a_stamp_is_liquid_and_keeps_its_outline() {
    let picture = Arc::new(Picture::embedded(include_bytes!("../../../assets/icon.png")).unwrap());
    let mut harness = Harness::new([256, 256], &[]);
    harness.send(Event::Stamp { picture, position: [0.5; 2], height: 0.6, hold: f32::INFINITY });
    let [flat, metal] = ["light", "metal"].map(|material| {
        harness.set("material", material);
        harness.picture_as(Look { ahead: 0.0, transparent: true })
    });
    let [before, after] = [&flat, &metal].map(|picture| share_of(picture, |pixel| pixel[3] > 250));
    assert!((after / before - 1.0).abs() < 0.04, "{before} became {after}");
    assert!(difference(&flat, &metal) > 2.0);
}

#[test]
fn a_liquid_does_not_jump_at_a_resampling() {
    for material in LIQUIDS {
        let settings = [("material", material), ("sparks", "0"), ("dye_dissipation", "0")];
        let mut harness = Harness::new([300, 300], &settings);
        harness.set("velocity_dissipation", "3");
        let mut before = harness.stir().run(50).picture();
        let changes: Vec<_> = (0..12)
            .map(|_| {
                let after = harness.run(1).picture();
                difference(&after, &std::mem::replace(&mut before, after.clone()))
            })
            .collect();
        // Each is a mean over the picture, in levels of 255.
        let is_steady = |&[first, next]: &[f32; 2]| first > 0.0 && next < 1.2 * first + 0.04;
        assert!(changes.array_windows().all(is_steady), "{material}: {changes:?}");
    }
}

#[test]
fn brightness_dims_every_material_towards_the_background() {
    for material in ["light"].into_iter().chain(LIQUIDS) {
        let mut harness = Harness::new([96, 96], &[("material", material)]);
        let empty = harness.picture();
        let full = difference(&harness.stir().picture(), &empty);
        harness.set("brightness", "0.25");
        let share = difference(&harness.picture(), &empty) / full;
        assert!((0.2..0.33).contains(&share), "{material} keeps {share}");
    }
}
