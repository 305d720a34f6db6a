//! What the desktop around the window does to it.

use super::*;

#[test]
fn a_stale_wayland_display_gives_way_to_a_working_x_display() {
    let home = Home::new();
    Toy::launch(Display::plain(), home.liquide("").env("WAYLAND_DISPLAY", "gone")).quit();
}

#[test]
fn the_screen_stays_on_only_while_ambient_plays_in_fullscreen() {
    let home = Home::new();
    let mut liquide = home.liquide("--fullscreen --set ambient=true --set max_fps=5");
    let toy = Toy::launch(Display::plain(), liquide.env_remove("DBUS_SESSION_BUS_ADDRESS"));
    toy.display.blank_quickly();
    let stays_on = || {
        toy.press("Shift_L");
        std::thread::sleep(Duration::from_secs(2));
        !toy.display.is_blanked()
    };
    for key in ["p", "f"] {
        wait_until("the screen stays on", stays_on);
        toy.press(key);
        wait_until("the screen blanks", || toy.display.is_blanked());
        toy.press(key);
    }
}

/// The window is 142 by 89 logical pixels, so the controls shrink to fit as if it were 384 by 240.
#[test]
fn at_a_scale_factor_too_large_for_the_window_the_bar_fits_and_works() {
    let home = Home::new();
    let toy = Toy::launch(Display::plain(), home.liquide("").env(SCALE_FACTOR, "4.5"));
    toy.display.xdotool("mousemove 440 260 sleep 0.5 mousemove 441 260");
    toy.wait_to_see("the bar, clear of the edges", |screen| {
        [screen[(320, 370)], screen[(9, 370)], screen[(630, 370)]].map(|it| it.0 == [0; 3])
            == [false, true, true]
    });
    toy.display.xdotool("mousemove 442 260 click 1");
    toy.wait_for_mode("zen");
}
