use glam::{DVec2, dvec2};

use super::*;

/// The sum of the sixteen balls.
fn formula(p: DVec2, t: f64) -> f64 {
    let ball = |centre: DVec2, radius: f64| (1.0 - p.distance(centre) / radius).max(0.0);
    let pair = |i: f64| {
        ball(dvec2(0.31 * (i + 10.0 * t).cos(), 0.18 * (8.0 - i) - 0.8), 0.56)
            + ball(dvec2(0.0, 0.22 * (8.0 - i) - 0.8 + 0.2 * (i + 10.0 * t).sin()), 0.4)
    };
    (1..=8).map(f64::from).map(pair).sum()
}

#[test]
fn the_classic_flame_is_its_formula_at_every_pixel() {
    let flames = [("blue", [0.35, 0.55, 1.0], [160, 90]), ("orange", [1.0, 0.45, 0.16], [70, 120])];
    for (flame, colour, size) in flames {
        let mut harness = Harness::new(size, &[("flame", flame), ("flame_view", "classic")]);
        let (size, mut steps) = (UVec2::from(size).as_dvec2(), 0);
        for more in [0, 7, 100, 6000] {
            steps += more;
            for (x, y, pixel) in harness.run(more).picture().enumerate_pixels() {
                let p = (dvec2(x.into(), y.into()) + 0.5 - 0.5 * size) / size.min_element();
                let p = p * dvec2(2.0, -2.0);
                let inside = f64::from(p.abs().max_element() <= 1.0);
                let sum = inside * formula(p, f64::from(steps) / 60.0);
                for (shown, share) in pixel.0.into_iter().zip(colour) {
                    let error = f64::from(shown) - 255.0 * f64::min(sum * share, 1.0);
                    assert!(error.abs() <= 2.0, "{flame} at {x}, {y} after {steps} steps");
                }
            }
        }
    }
}

fn burning_harness() -> Harness {
    let mut harness = Harness::new([64, 64], &[("flame", "orange")]);
    harness.run(60);
    harness
}

#[test]
fn the_unattended_torch_rises_from_the_bottom_and_burns_down() {
    let mut harness = burning_harness();
    let middle = |x: f32| (0.4..0.6).contains(&x);
    let burning = harness.dye_where(|x, y| middle(x) && y > 0.6);
    assert!(burning > 20.0 * harness.dye_where(|x, _| x < 0.2));
    let Grid { columns, rows, cells } = harness.velocity();
    assert!(cells[rows * 6 / 10 * columns + columns / 2][1] < -20.0, "the heat rises");

    harness.engine.apply(Event::Douse);
    assert!(harness.run(110).dye_where(|x, y| middle(x) && y > 0.6) < 0.02 * burning);
}

#[test]
fn a_torch_burns_at_a_pressed_pointer_instead() {
    let mut harness = burning_harness();
    harness.trace(Tool::Paint, [[0.2, 0.5]; 50]);
    assert!(harness.dye_where(|x, _| x < 0.35) > 5.0 * harness.dye_where(|x, _| x > 0.35));
}

#[test]
fn a_gust_bends_the_torch() {
    let [leftwards, rightwards] = [[0.9, 0.4], [0.1, 0.6]].map(|[from, to]| {
        let mut harness = burning_harness();
        harness.swipe(Tool::Stir, [from, 0.68], [to, 0.68], 15).run(15);
        harness.dye_where(|x, _| x > 0.6) / harness.dye_where(|x, _| x < 0.4)
    });
    assert!(rightwards > 3.0 * leftwards, "{rightwards} against {leftwards}");
}
