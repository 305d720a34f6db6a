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

impl Toy {
    pub(super) fn tap(&mut self, place: [u32; 2]) {
        self.display.touch(0, Phase::Down, place);
        self.display.touch(0, Phase::Up, place);
    }
}

#[test]
fn by_finger_alone_the_bar_stays_until_it_is_used_and_the_handle_brings_it_back() {
    let home = Home::new();
    let mut toy = touchable(&home);
    assert!(bar_is_up(&toy.rest()));
    toy.tap(bar_button("Mode"));
    assert!(popup_is_up(&toy.rest()));
    toy.tap(mode_button(3));
    toy.wait_for_mode("zen");
    toy.wait_to_see("the bar go", |screen| !bar_is_up(screen));
    toy.tap([320, 385]);
    toy.wait_to_see("the bar", bar_is_up);
    assert_eq!(dyed(&toy.rest(), 0..330), 0.0);
}

#[test]
fn by_finger_alone_a_preset_is_chosen_a_drop_floated_and_the_picture_saved() {
    let home = Home::new();
    let mut toy = touchable(&home);
    toy.tap(bar_button("Presets"));
    assert!(dyed(&toy.rest(), 60..320) > 0.1, "the presets have pictures");
    let marble = [240, 210];
    toy.tap(marble);
    toy.wait_to_see("paper", |screen| screen[(2, 200)][0] > 200);
    toy.rest();
    toy.tap([150, 150]);
    toy.rest();
    toy.tap([320, 385]);
    toy.wait_to_see("the bar", |screen| screen[(39, 358)][0] < 100);
    toy.tap(bar_button("Save"));
    wait_until("it is saved", || home.list("Pictures") == ["liquide-001.png"]);
    let saved = home.picture("Pictures/liquide-001.png");
    let is_inked = [150, 205, 220].map(|x| saved[(x, 150)][0] < 100);
    assert_eq!(is_inked, [true, true, false]);
}

#[test]
fn under_the_lock_pokes_and_keys_change_nothing_and_holding_the_padlock_or_l_unlocks() {
    let home = Home::new();
    let mut toy = Toy::launch(Display::with_touchscreen(&home), &mut home.liquide("--lock"));
    (0..100).for_each(|poke| toy.tap([poke * 277 % 640, poke * 163 % 400]));
    toy.press("3 n s r Tab l Escape ctrl+q");
    assert!(dyed(&toy.rest(), 0..400) > 0.3);
    toy.wait_for_mode("flow");
    assert!([".config", ".local", "Pictures"].iter().all(|folder| home.list(folder).is_empty()));

    // A key only bursts until the lock opens, and then it changes the mode.
    let wait_until_unlocked = |toy: &Toy, key, mode| {
        wait_until("it unlocks", || {
            toy.press(key);
            toy.display.xdotool(&format!("getwindowname {}", toy.window)).ends_with(mode)
        })
    };
    let padlock = [598, 42];
    toy.display.touch(0, Phase::Down, padlock);
    wait_until_unlocked(&toy, "2", "bloom");
    toy.display.touch(0, Phase::Up, padlock);
    toy.press("l 4");
    toy.rest();
    toy.wait_for_mode("bloom");
    wait_until_unlocked(&toy, "Escape keydown l sleep 4 keyup l key 3 sleep 1", "swirl");
}
