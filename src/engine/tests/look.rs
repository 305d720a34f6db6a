use super::*;
use crate::settings::TABLE;

#[test]
fn an_empty_canvas_is_exactly_black() {
    assert!(is_black(&Harness::new([160, 90], &[("sunrays", "5")]).run(2).picture()));
}

#[test]
fn the_same_events_give_the_same_pixels() {
    let [first, second] = [0, 1].map(|_| {
        let mut harness = Harness::new([160, 90], &[]);
        harness.engine.apply(Event::Burst);
        harness.stir().picture()
    });
    assert!(first == second && !is_black(&first));
}

#[test]
fn a_flick_leaves_an_unbroken_line() {
    let picture = Harness::after(include_str!("../../../scenes/flick.toml")).picture();
    let brightest_strand = |x| (335..385).map(|y| brightest(&picture[(x, y)])).max();
    let path: Vec<_> = (200..1100).filter_map(brightest_strand).collect();
    let (dimmest, fullest) = (path.iter().min().unwrap(), path.iter().max().unwrap());
    assert!(*dimmest > 150 && fullest - dimmest < 50, "from {dimmest} to {fullest}");
}

/// Prints its figures for docs/method.md.
#[test]
fn the_figure_of_eight_is_saturated_and_not_burnt() {
    let picture = Harness::after(include_str!("../../../scenes/eight.toml")).picture();
    let lit = picture.pixels().filter(|pixel| brightest(pixel) > 25);
    let saturations: Vec<_> =
        lit.map(|pixel| 1.0 - f32::from(darkest(pixel)) / f32::from(brightest(pixel))).collect();
    let saturation = saturations.iter().sum::<f32>() / saturations.len() as f32;
    let burnt = share_of(&picture, |pixel| darkest(pixel) > 230);
    println!("saturation: {saturation:.2}, burnt: {burnt:.4}");
    assert!(saturation > 0.6 && burnt < 0.01 && saturations.len() > 200_000);
}

#[test]
fn black_ink_darkens_white_paper() {
    let mut harness = Harness::new([64, 64], &[("background", "white"), ("palette", "black")]);
    let picture = harness.stir().picture();
    assert_eq!(picture[(2, 2)].0, [255; 4]);
    assert!(share_of(&picture, |pixel| brightest(pixel) < 60) > 0.02);
}

#[test]
fn a_transparent_picture_has_real_alpha_and_no_dark_fringe() {
    let transparent = Look { transparent: true, ..Look::default() };
    let mut harness = Harness::new([64, 64], &[]);
    assert!(harness.picture_as(transparent).pixels().all(|pixel| pixel[3] == 0));

    let (on_black, mut picture) = (harness.stir().picture(), harness.picture_as(transparent));
    harness.set("sparks", "0");
    // A spark over dye of another hue mixes with it, and so has no channel at full strength.
    for (picture, least) in [(&picture, 200), (&harness.picture_as(transparent), 255)] {
        assert!(picture.pixels().all(|pixel| pixel[3] == 0 || brightest(pixel) >= least));
    }
    for pixel in picture.pixels_mut() {
        let alpha = u32::from(pixel[3]);
        pixel.0 = pixel.0.map(|value| (u32::from(value) * alpha / 255) as u8);
        pixel[3] = 255;
    }
    assert!(difference(&picture, &on_black) < 1.0);
}

#[test]
fn a_frame_between_steps_is_on_the_way_to_the_next() {
    let mut harness = Harness::new([256, 256], &[("dye_dissipation", "0")]);
    let now = harness.stir().run(2).picture();
    let [halfway, whole] = [0.5, 1.0]
        .map(|share| harness.picture_as(Look { ahead: share * STEP_SECONDS, ..Look::default() }));
    let next = harness.run(1).picture();
    let distances = [&whole, &halfway, &now].map(|picture| difference(picture, &next));
    assert!(distances.is_sorted() && distances[0] < 0.4 * distances[2], "{distances:?}");
}

#[test]
fn every_setting_that_concerns_the_picture_changes_it() {
    let changes = [
        ("preset", "storm"),
        ("mode", "zen"),
        ("speed", "0.5"),
        ("rise", "1"),
        ("palette", "forest"),
        ("background", "#101828"),
        ("material", "metal"),
        ("brightness", "0.5"),
        ("brush", "soft"),
        ("brush_size", "2"),
        ("sparks", "0"),
        ("debug_view", "velocity"),
        ("glow", "0"),
        ("shading", "0"),
        ("sunrays", "1"),
        ("detail", "0"),
        ("veil", "0"),
        ("turbulence", "3"),
        ("flame", "blue"),
        ("symmetry", "mirror"),
        ("wind", "1"),
        ("disc", "0.1"),
        ("ambient", "true"),
        ("quality", "full"),
        ("dye_dissipation", "3"),
        ("velocity_dissipation", "5"),
        ("curl", "0"),
        ("force", "3"),
        ("viscosity", "0"),
        ("spread", "2"),
        ("reach", "3"),
        ("halo", "3"),
    ];
    let elsewhere = [
        "shape",
        "ambient_energy",
        "ambient_style",
        "tour",
        "wallpaper_on_battery",
        "audio",
        "audio_delay",
        "audio_strength",
        "bleed",
        "smoke_lines",
        "drop_trail",
        "flame_view",
        "hover",
        "opening_burst",
        "max_fps",
        "gpu",
        "readout",
        "idle_after",
    ];
    assert_eq!(changes.len() + elsewhere.len(), TABLE.len(), "a new setting belongs in one list");

    let picture = |settings: &[(&str, &str)]| {
        Harness::new([96, 96], settings).run(10).stir().run(15).picture()
    };
    let plain = picture(&[]);
    for change in changes {
        let moved = difference(&picture(&[change]), &plain);
        assert!(moved > 0.1, "{change:?} moved the picture by {moved}");
    }
}

#[test]
fn sunrays_light_the_side_of_the_dye_that_faces_outwards() {
    let [plain, rayed] = ["0", "1"].map(|strength| {
        Harness::new([96, 96], &[("sunrays", strength)])
            .trace(Tool::Paint, [[0.65, 0.5]; 30])
            .picture()
    });
    let gain = |x| (44..52).map(|y| brightest(&rayed[(x, y)]) - brightest(&plain[(x, y)])).max();
    assert!(gain(90) > Some(20) && gain(20) < Some(3), "{:?} {:?}", gain(90), gain(20));
}

#[test]
fn yellow_and_orange_fade_through_amber_to_red() {
    for colour in ["#ffe020", "#ff9010"] {
        let mut harness =
            Harness::new([64, 64], &[("palette", colour), ("brush", "soft"), ("sparks", "0")]);
        let picture = harness.stir().run(60).picture();
        let green_share = |levels: std::ops::Range<u8>| {
            let pixels = picture.pixels().filter(|pixel| levels.contains(&pixel[0]));
            let shares: Vec<_> =
                pixels.map(|pixel| f32::from(pixel[1]) / f32::from(pixel[0])).collect();
            shares.iter().sum::<f32>() / shares.len() as f32
        };
        let shares = [green_share(30..80), green_share(120..180), green_share(220..255)];
        assert!(shares.is_sorted() && shares[0] < 0.4 && shares[2] > 0.45, "{colour}: {shares:?}");
    }
}

#[test]
fn with_no_detail_only_fresh_fast_dye_is_white_hot_and_a_strong_glow_dazzles() {
    let white = |picture: RgbaImage| share_of(&picture, |pixel| darkest(pixel) > 190);
    let mut harness =
        Harness::new([128, 128], &[("palette", "#2050ff"), ("sparks", "0"), ("detail", "0")]);
    let fresh = white(harness.stir().picture());
    harness.set("glow", "4");
    let dazzling = white(harness.picture());
    harness.set("glow", "1");
    assert!((0.002..0.04).contains(&fresh) && dazzling > 1.5 * fresh, "{fresh} {dazzling}");
    assert_eq!(white(harness.run(60).picture()), 0.0);
}
