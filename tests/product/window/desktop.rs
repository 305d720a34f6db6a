//! What the desktop around the window does to it.

use std::os::unix::fs::PermissionsExt;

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
    toy.display.xdotool("mousemove 63 330 sleep 0.5 click 1");
    toy.wait_to_see("the presets", |screen| dyed(screen, 0..250) > 0.05);
}

/// The file chooser is a stand-in for zenity, which chooses the folder `elsewhere`.
#[test]
fn a_picture_that_could_not_be_saved_can_be_saved_elsewhere() {
    let home = Home::new();
    home.write("Pictures", "a plain file");
    home.write("zenity", "#!/bin/sh\necho \"$HOME/elsewhere\"\n");
    fs::set_permissions(home.path("zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    let no_bus = format!("unix:path={}", home.path("no-bus").display());
    let mut liquide = home.liquide("");
    liquide.env("PATH", home.path("")).env("DBUS_SESSION_BUS_ADDRESS", no_bus);
    let toy = Toy::launch(Display::plain(), &mut liquide);
    toy.press("s");
    toy.wait_to_see("the banner", |screen| {
        screen[(370, 15)].0 != [0; 3] && dyed(screen, 8..60) > 0.0
    });
    wait_until("it is saved", || {
        toy.display.xdotool("mousemove 370 35 sleep 0.2 mousemove 371 35 click 1");
        home.path("elsewhere/liquide-001.png").exists()
    });
}
