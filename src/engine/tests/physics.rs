use super::*;

const SWIPE: &str = include_str!("../../../scenes/swipe.toml");
const COAST: &str = include_str!("../../../scenes/coast.toml");

/// Prints its figures for docs/method.md.
#[test]
fn under_one_percent_of_the_motion_compresses() {
    for flag in [("viscosity", "1"), ("viscosity", "0"), ("mode", "swirl")] {
        let scene = include_str!("../../../scenes/one-finger.toml");
        let velocity = Harness::playing_with(scene, &[flag], 60).velocity();
        let compression = velocity.distance_to(&velocity.projected());
        println!("compression with {flag:?}: {compression:.4}");
        assert!(compression < 0.01);
    }
}

#[test]
fn a_swipe_cut_into_200_points_does_the_same() {
    let point = |index| {
        let share = index as f32 / 199.0;
        format!("[{}, {}, {}],", 0.5 * share, 0.2 + 0.5 * share, 0.55 - 0.1 * share)
    };
    let header = SWIPE.split("points").next().unwrap();
    let cut =
        Harness::after(&format!("{header}points = [{}]", (0..200).map(point).collect::<String>()));
    let whole = Harness::after(SWIPE);
    assert!((cut.dye() / whole.dye() - 1.0).abs() < 0.05);
    assert!((cut.energy() / whole.energy() - 1.0).abs() < 0.1);
}

#[test]
fn a_quick_swipe_leaves_far_more_energy_than_a_slow_one() {
    let [quick, slow] = [8, 80].map(|steps| {
        Harness::new([64, 64], &[]).swipe(Tool::Paint, [0.2, 0.5], [0.8, 0.5], steps).energy()
    });
    assert!(quick > 10.0 * slow, "{quick} against {slow}");
}

#[test]
fn every_quality_moves_alike() {
    let [light, full, ultra] = ["light", "full", "ultra"]
        .map(|quality| Harness::new([64, 64], &[("quality", quality)]).stir().run(10).picture());
    assert!(difference(&light, &full) < 2.0 && difference(&ultra, &full) < 2.0);
}

/// Prints its figures for docs/method.md.
#[test]
fn a_push_keeps_most_of_its_energy_with_no_viscosity_and_a_third_with_all_of_it() {
    for (viscosity, expected) in [("0", 0.8..1.0), ("1", 0.3..0.34)] {
        let mut harness = Harness::playing_with(COAST, &[("viscosity", viscosity)], 18);
        let pushed = harness.energy();
        let left = [(); 6].map(|()| harness.run(30).energy() / pushed);
        println!("energy left at viscosity {viscosity}: {:.3}", left[5]);
        assert!(expected.contains(&left[5]), "{left:?}");
        assert!(left[0] <= 1.0 && left.is_sorted_by(|before, after| after <= before), "{left:?}");
    }
}

#[test]
fn with_no_viscosity_a_push_gains_no_energy_in_long_steps_or_among_walls_or_mirrors() {
    let cases = [
        (2.0 * STEP_SECONDS, "off", false),
        (LONGEST_STEP, "off", false),
        (2.0 * STEP_SECONDS, "off", true),
        (2.0 * STEP_SECONDS, "6", false),
    ];
    for (seconds, symmetry, wall) in cases {
        let flags = [("viscosity", "0"), ("symmetry", symmetry), ("quality", "light")];
        let mut harness = Harness::playing_with(COAST, &flags, 18);
        if wall {
            harness.swipe(Tool::Wall { radius: 0.0 }, [0.8, 0.3], [0.7, 0.6], 1);
        }
        let mut energies = vec![harness.energy()];
        for _ in 0..6 {
            for _ in 0..20 {
                harness.engine.step(seconds);
            }
            energies.push(harness.energy());
        }
        let falls = energies.is_sorted_by(|before, after| after <= before);
        assert!(falls, "{seconds} s, symmetry {symmetry}, wall {wall}: {energies:?}");
    }
}

#[test]
fn a_current_round_the_edges_or_along_a_wall_dies_away() {
    for wall in [None, Some(0.25)] {
        let mut harness = Harness::new([64, 64], &[]);
        if let Some(y) = wall {
            harness.swipe(Tool::Wall { radius: 0.0 }, [0.0, y], [1.0, y], 1);
        }
        let top = wall.map_or(0.0, |y| y + 0.05);
        for side in [[0.0, top], [1.0, top], [1.0, 1.0], [0.0, 1.0], [0.0, top]].windows(2) {
            harness.swipe(Tool::Stir, side[0], side[1], 15);
        }
        let [early, late] = [120, 240].map(|steps| harness.run(steps).energy());
        assert!(late < 0.25 * early, "{late} after {early}, with a wall at {wall:?}");
    }
}

/// Presses ten pointers at step 0, and moves them at every later one.
fn place_ten_pointers(
    harness: &mut Harness,
    step: u64,
    tool: Tool,
    pressure: f32,
    place: impl Fn(u64) -> [f32; 2],
) {
    for pointer in 0..10 {
        let position = place(pointer);
        harness.send(match step {
            0 => Event::Press { pointer, position, pressure, tool },
            _ => Event::Move { pointer, position, pressure },
        });
    }
}

#[test]
fn ten_pointers_jumping_about_at_the_highest_settings_leave_every_value_finite() {
    let wildest = [
        ("curl", "200"),
        ("force", "10"),
        ("brush_size", "5"),
        ("dye_dissipation", "0"),
        ("velocity_dissipation", "0"),
        ("wind", "2"),
    ];
    for viscosity in ["1", "0"] {
        let mut harness = Harness::new([64, 64], &wildest);
        harness.set("viscosity", viscosity);
        for step in 0..90 {
            place_ten_pointers(&mut harness, step, Tool::Paint, 2.0, |pointer| {
                [((step + pointer) % 2) as f32, (step * pointer % 7) as f32 / 6.0]
            });
            harness.engine.step([STEP_SECONDS, LONGEST_STEP][step as usize / 45]);
        }
        assert!(harness.energy().is_finite() && harness.energy() > 0.0);
        assert!((0.1..20.0).contains(&harness.dye()), "{}", harness.dye());
    }
}

#[test]
fn the_hardest_stirring_calms_down_at_any_length_of_step() {
    for (seconds, limit) in [(STEP_SECONDS, 2.5), (2.0 * STEP_SECONDS, 1.0), (LONGEST_STEP, 0.3)] {
        let hardest = [("quality", "full"), ("force", "10"), ("curl", "200"), ("sparks", "0")];
        let mut harness = Harness::new([96, 64], &hardest);
        for step in 0..seconds.recip() as u64 {
            place_ten_pointers(&mut harness, step, Tool::Stir, 1.0, |pointer| {
                let turn = 16.0 * seconds * step as f32 + pointer as f32;
                let rates = [1.0 + 0.1 * pointer as f32, 1.3];
                [0.5 + 0.4 * (rates[0] * turn).cos(), 0.5 + 0.4 * (rates[1] * turn).sin()]
            });
            harness.engine.step(seconds);
        }
        harness.set("curl", "32");
        (0..60).for_each(|_| harness.engine.step(seconds));
        let Grid { rows, cells, .. } = harness.velocity();
        let sides_a_second = (harness.energy() / cells.len() as f32).sqrt() / rows as f32;
        assert!(sides_a_second < limit, "{sides_a_second} after steps of {seconds} s");
    }
}

#[test]
fn what_is_not_a_number_is_ignored() {
    let mut harness = Harness::new([64, 64], &[]);
    harness.trace(Tool::Paint, [[0.5; 2], [f32::NAN; 2], [f32::INFINITY, 0.5]]);
    harness.engine.step(f32::NAN);
    assert!(harness.run(2).energy().is_finite() && harness.dye() > 0.0);
}

#[test]
fn every_preset_calms_down_after_a_scribble_in_the_longest_steps() {
    for preset in crate::settings::Presets::built_in().all() {
        let changes =
            [("preset", preset.name()), ("mode", "swirl"), ("sparks", "0"), ("rise", "0")];
        let mut harness = Harness::new([64, 64], &changes);
        harness.set("wind", "0");
        for step in 0..8 {
            let position = [0.1 + 0.8 * (step % 2) as f32, 0.15 + 0.1 * step as f32];
            harness.send(match step {
                0 => Event::Press { pointer: 0, position, pressure: 1.0, tool: Tool::Paint },
                _ => Event::Move { pointer: 0, position, pressure: 1.0 },
            });
            harness.engine.step(LONGEST_STEP);
        }
        let stirred = harness.send(Event::Release { pointer: 0 }).energy();
        for _ in 0..25 {
            harness.engine.step(LONGEST_STEP);
        }
        // A pen does not push, and then both are zero.
        assert!(
            harness.energy() <= stirred,
            "{}: {} after {stirred}",
            preset.name(),
            harness.energy()
        );
    }
}

#[test]
fn a_comb_in_long_steps_leaves_marble_as_clean_as_in_short_ones() {
    let take = include_str!("../../../tests/cases/comb-long-steps.toml");
    let (head, rest) = take.split_once("steps = [").unwrap();
    let in_short_steps = format!("{head}{}", rest.split_once("\n]").unwrap().1);
    // Mud has more than twice as many edges along the comb's way.
    let [long, short] = [take, &in_short_steps].map(|text| {
        let picture = Harness::after(text).picture();
        let [left, right] =
            [0, 1].map(|x| image::imageops::crop_imm(&picture, x, 0, 959, 540).to_image());
        difference(&left, &right)
    });
    assert!(long < 1.3 * short, "{long} against {short}");
}
