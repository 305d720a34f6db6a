//! The brushes, and the dye's way through the flow map.

use std::f32::consts::PI;

use glam::Vec2;

use super::*;

/// Shows the dye alone, where it was drawn.
const STILL: [(&str, &str); 5] =
    [("force", "0"), ("glow", "0"), ("shading", "0"), ("sparks", "0"), ("dye_dissipation", "0")];

fn still_rig(settings: &[(&str, &str)]) -> Harness {
    Harness::new([512, 512], &[&STILL[..], settings].concat())
}

/// How many times a profile rises by 16 levels and then falls by as many.
fn peaks(profile: impl Iterator<Item = u8>) -> usize {
    let (mut count, mut rising, mut extreme) = (0, false, 0);
    for level in profile {
        if rising == (level > extreme) {
            extreme = level;
        } else if level.abs_diff(extreme) >= 16 {
            (count, rising, extreme) = (count + usize::from(rising), !rising, level);
        }
    }
    count
}

#[test]
fn silk_has_strands_and_a_tap_rings_from_the_first_frame_and_soft_has_neither() {
    for (brush, expected) in [("silk", 4..30), ("soft", 1..2)] {
        let mut harness = still_rig(&[("brush", brush)]);
        harness.swipe(Tool::Paint, [0.2, 0.25], [0.8, 0.25], 1);
        let picture = harness.trace(Tool::Paint, [[0.5, 0.75]]).run(1).picture();
        let across_stroke = peaks((0..256).map(|y| brightest(&picture[(256, y)])));
        let across_tap = peaks((0..512).map(|x| brightest(&picture[(x, 384)])));
        let counts = [across_stroke, across_tap];
        assert!(counts.iter().all(|count| expected.contains(count)), "{brush}: {counts:?}");
    }
}

#[test]
fn the_thinnest_stroke_is_a_line_of_one_width_at_any_angle() {
    for brush in ["silk", "soft"] {
        let mut harness =
            still_rig(&[("brush", brush), ("brush_size", "0.1"), ("palette", "white")]);
        let mut sections = Vec::new();
        for direction in [0.0, 0.03, 0.125, 0.25].map(|share| Vec2::from_angle(share * PI)) {
            let [from, to] = [-0.3, 0.3].map(|along| (0.5 + along * direction).into());
            let dye = harness
                .send(Event::Clear)
                .swipe(Tool::Paint, from, to, 5)
                .engine
                .read_dye()
                .unwrap();
            for along in -20..20 {
                let centre = 255.5 + 3.7 * along as f32 * direction;
                sections.push(
                    [0.0, 3.0].map(|aside| dye.between(centre + aside * direction.perp(), 0)),
                );
            }
        }
        for aside in [0, 1] {
            let values = sections.iter().map(|section| section[aside]);
            let (least, most) =
                (values.clone().fold(f32::MAX, f32::min), values.fold(0.0, f32::max));
            assert!(least > 0.5 && most < 1.2 * least, "{brush}: {least} to {most}");
        }
    }
}

/// Prints its figure for docs/method.md.
#[test]
fn a_resampling_in_slow_flow_does_not_flicker() {
    let mut harness =
        Harness::new([700, 700], &[("sparks", "0"), ("mode", "zen"), ("dye_dissipation", "0")]);
    let mut before = harness.stir().run(150).picture();
    let mut changes: Vec<_> = (0..8)
        .map(|_| {
            let after = harness.run(1).picture();
            let mut levels: Vec<_> =
                after.iter().zip(before.iter()).map(|(a, b)| a.abs_diff(*b)).collect();
            before = after;
            let worst_thousandth = levels.len() * 999 / 1000;
            *levels.select_nth_unstable(worst_thousandth).1
        })
        .collect();
    changes.sort_unstable();
    let (ordinary, resampling) = (changes[4], changes[7]);
    println!("the worst thousandth changes by {ordinary} levels, and {resampling} at a resampling");
    assert!(ordinary > 0 && resampling <= ordinary + 4);
}

#[test]
fn ink_lands_under_the_pointer_at_every_step_between_resamplings() {
    let mut harness = still_rig(&[("wind", "1"), ("brush_size", "0.1")]);
    harness.run(60);
    for row in (1..=9).map(|index| 50 * index) {
        let picture = harness.trace(Tool::Paint, [[0.5, row as f32 / 512.0]; 2]).picture();
        let peak = (0..512).max_by_key(|&x| brightest(&picture[(x, row)])).unwrap();
        assert!(peak.abs_diff(256) <= 1, "row {row} peaks at {peak}");
    }
}

#[test]
fn a_source_at_the_windward_edge_leaves_an_unbroken_trail() {
    let mut harness = still_rig(&[("wind", "0.5"), ("brush", "soft"), ("brush_size", "0.3")]);
    let picture = harness.run(90).trace(Tool::Paint, [[0.02, 0.5]; 50]).picture();
    let trail: Vec<_> = (40..170).map(|x| brightest(&picture[(x, 256)])).collect();
    let (dimmest, fullest) = (trail.iter().min().unwrap(), trail.iter().max().unwrap());
    assert!(*dimmest > 80 && fullest - dimmest < 20, "from {dimmest} to {fullest}");
}

#[test]
fn settling_keeps_far_more_of_the_dye() {
    let [settled, faded] = [Event::Settle { seconds: 2.0 }, Event::Douse].map(|event| {
        let mut harness = Harness::new([64, 64], &[]);
        harness.stir().run(1).send(event);
        (0..20).for_each(|_| harness.engine.step(LONGEST_STEP));
        harness.dye()
    });
    assert!((2.0..3.0).contains(&(settled / faded)), "{settled} against {faded}");
}
