//! The character of each mode, and what presets make of an ordinary scribble.

use super::*;

const SCRIBBLE: &str = include_str!("../../../scenes/scribble.toml");

/// Two seconds after the scribble.
fn scribbled(flag: (&str, &str)) -> Harness {
    let small = SCRIBBLE.replace("[960, 540]", "[192, 108]");
    let mut harness = Harness::playing_with(&small, &[flag, ("quality", "light")], usize::MAX);
    harness.run(60);
    harness
}

fn mean_light(picture: &RgbaImage) -> f32 {
    picture.pixels().map(|pixel| f32::from(brightest(pixel))).sum::<f32>()
        / picture.pixels().len() as f32
}

#[test]
fn after_a_scribble_bloom_is_bright_swirl_still_turns_and_zen_has_cleared() {
    let [flow, bloom, swirl, zen] = ["flow", "bloom", "swirl", "zen"].map(|mode| {
        let mut harness = scribbled(("mode", mode));
        (mean_light(&harness.picture()), harness.energy())
    });
    println!("light and energy: {flow:?} {bloom:?} {swirl:?} {zen:?}");
    assert!(bloom.0 > 2.0 * flow.0 && bloom.0 > 1.5 * swirl.0 && zen.0 < 0.5 * flow.0);
    assert!(swirl.1 > 3.0 * flow.1 && flow.1 > 5.0 * bloom.1 && bloom.1 > zen.1);
}

#[test]
fn stardust_is_still_seen_after_a_scribble_and_mandala_has_gaps() {
    let lit = |preset, least| {
        share_of(&scribbled(("preset", preset)).picture(), |pixel| brightest(pixel) > least)
    };
    let (stardust, mandala) = (lit("stardust", 60), lit("mandala", 130));
    assert!(stardust > 0.05 && (0.005..0.2).contains(&mandala), "{stardust} {mandala}");
}

#[test]
fn no_mode_of_the_default_look_makes_a_lasting_picture() {
    for mode in ["flow", "bloom", "swirl", "zen"] {
        assert!(!Harness::new([64, 64], &[("mode", mode)]).stir().engine.is_lasting(), "{mode}");
    }
}

#[test]
fn a_drag_of_the_drop_brush_lays_colour_on_bare_paper_and_otherwise_only_combs() {
    let dye_after_drag =
        |harness: &mut Harness| harness.swipe(Tool::Paint, [0.3, 0.5], [0.7, 0.5], 6).run(10).dye();
    let mut harness = Harness::new([64, 64], &[("preset", "marble"), ("drop_trail", "off")]);
    assert_eq!(dye_after_drag(&mut harness), 0.0);
    harness.set("drop_trail", "on");
    let laid = dye_after_drag(&mut harness);
    let combed = dye_after_drag(&mut harness);
    assert!(laid > 0.02 && (combed / laid - 1.0).abs() < 0.1, "{laid} {combed}");

    harness.set("dye_dissipation", "20");
    harness.run(20).set("dye_dissipation", "0");
    assert!(dye_after_drag(&mut harness) > 0.3 * laid, "faded paper is bare again");
}
