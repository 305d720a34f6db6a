//! The screensaver, by itself and as a hack of xscreensaver.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use super::*;
use crate::support::{assert_fails, succeed};

fn wait_for_dye(display: &Display) {
    wait_until("there is dye", || {
        let screen = display.screenshot();
        assert!(screen.pixels().any(|pixel| pixel.0 != [255; 3]), "it flashed white");
        dyed(&screen, 0..SIZE[1]) > 0.02
    });
}

#[test]
fn it_ignores_a_jogged_mouse_and_ends_at_a_real_move_a_click_or_a_key() {
    let (home, display) = (Home::new(), Display::plain());
    for activity in
        ["mousemove_relative 30 0", "click 1", "search --name liquide windowfocus --sync key a"]
    {
        let mut command = home.liquide("screensaver --set max_fps=10");
        let mut screensaver = Server(command.env("DISPLAY", &display.name).spawn().unwrap());
        wait_for_dye(&display);
        display.xdotool("mousemove_relative 2 0 sleep 0.2 mousemove_relative 3 3 sleep 0.5");
        assert!(screensaver.0.try_wait().unwrap().is_none());
        display.xdotool(activity);
        screensaver.wait_for_success();
    }
    let mut no_window = home.liquide("screensaver --window-id 0x7654321");
    assert_fails(no_window.env("DISPLAY", &display.name), 1, "no window with the id 0x7654321");
}

#[test]
fn xscreensaver_runs_it_as_a_hack() {
    let (home, display) = (Home::new(), Display::plain());
    // xscreensaver gives up root, so the program must be where anybody can run it.
    fs::copy(env!("CARGO_BIN_EXE_liquide"), home.path("liquide")).unwrap();
    fs::set_permissions(home.path(""), PermissionsExt::from_mode(0o777)).unwrap();
    let hack = format!("{} screensaver --root --set=max_fps=10", home.path("liquide").display());
    home.write(
        ".xscreensaver",
        &format!("mode: one\nselected: 0\nfade: False\nprograms: {hack}\\n\n"),
    );
    let mut daemon = display.command("xscreensaver");
    daemon.arg("--no-splash").env("HOME", home.path("")).env("XDG_RUNTIME_DIR", home.path(""));
    daemon
        .env("PATH", "/usr/bin:/bin")
        .env_remove("WAYLAND_DISPLAY")
        .current_dir(home.path(""))
        .stderr(Stdio::null());
    if home.path("").metadata().unwrap().uid() == 0 {
        daemon.uid(65534).gid(65534);
    }
    let _daemon = Server(daemon.spawn().unwrap());
    wait_until("it is asked to blank", || {
        display.command("xscreensaver-command").arg("--activate").output().unwrap().status.success()
    });
    wait_for_dye(&display);
    succeed(display.command("xscreensaver-command").arg("--deactivate"));
    wait_until("the screen is back", || dyed(&display.screenshot(), 0..SIZE[1]) == 0.0);
}
