use super::display::Phase;
use super::*;

fn touchable(home: &Home) -> Toy {
    Toy::launch(Display::with_touchscreen(home), &mut home.liquide("--mode bloom"))
}

#[test]
fn two_fingers_paint_at_once_each_in_its_own_colour() {
    let home = Home::new();
    let mut toy = touchable(&home);
    let phases = [Phase::Down].into_iter().chain([Phase::Move; 20]);
    for (stop, phase) in (0..).zip(phases) {
        toy.display.touch(0, phase, [100 + 10 * stop, 80]);
        toy.display.touch(1, phase, [540 - 10 * stop, 280]);
        std::thread::sleep(Duration::from_millis(30));
    }
    toy.wait_to_see("two colours under the fingers", |screen| {
        let (first, second) = (screen[(300, 80)].0, screen[(340, 280)].0);
        let apart = (0..3).any(|channel| first[channel].abs_diff(second[channel]) > 80);
        apart && first.iter().max() > Some(&150) && second.iter().max() > Some(&150)
    });
    (0..2).for_each(|finger| {
        toy.display.touch(finger, Phase::Up, [[300, 80], [340, 280]][finger as usize])
    });
    assert!(dyed(&toy.rest(), 0..400) > 0.1);
}

#[test]
fn the_handle_brings_the_bar_and_a_touch_on_that_changes_the_mode_and_paints_nothing() {
    let home = Home::new();
    let mut toy = touchable(&home);
    let (handle, zen) = ([320, 385], [250, 361]);
    toy.wait_to_see("the bar go", |screen| !bar_is_up(screen));
    for place in [handle, zen] {
        toy.display.touch(0, Phase::Down, place);
        toy.display.touch(0, Phase::Up, place);
        toy.wait_to_see("the bar", bar_is_up);
    }
    toy.wait_for_mode("zen");
    assert_eq!(dyed(&toy.rest(), 0..330), 0.0);
}
