//! A drawing comes back, whatever was done to it and however the program ended.

use std::os::unix::fs::PermissionsExt;

use super::display::Phase;
use super::*;
use crate::process::signal;

const INK: &str = "--preset ink --set idle_after=0.5";
const CANVAS: &str = ".local/share/liquide/canvases/1/canvas.gz";

/// In pixels. The handle's place is on the bar's margin, so a tap there is harmless while the bar is up.
const HANDLE: [u32; 2] = [320, 386];
/// The gallery's heading, while it has one row of pictures or more.
const NEW: [u32; 2] = [500, 45];
const BIN: [u32; 2] = [560, 45];

/// Where the gallery and the bin have each picture of their first row, in pixels.
fn tile(column: u32) -> [u32; 2] {
    [115 + 204 * column, 140]
}

/// The part above the bar, which is up at a start.
fn picture(screen: &RgbImage) -> RgbImage {
    image::imageops::crop_imm(screen, 0, 60, SIZE[0], 240).to_image()
}

/// The share of row `y` that has ink within a few pixels.
fn inked(screen: &RgbImage, y: u32) -> f32 {
    let has_ink = |&x: &u32| (y - 9..y + 9).any(|y| screen[(x, y)][0] < 150);
    (0..SIZE[0]).filter(has_ink).count() as f32 / SIZE[0] as f32
}

/// Each picture's id and whether it is in the bin, newest first.
fn gallery(home: &Home) -> Vec<(u32, bool)> {
    let listing = home.json("gallery --json");
    let entries = listing.as_array().unwrap().iter();
    entries
        .map(|entry| {
            (entry["id"].as_str().unwrap().parse().unwrap(), entry.get("removed").is_some())
        })
        .collect()
}

impl Toy {
    fn wait_for_end(&mut self) {
        wait_until("it ends", || self.process.0.try_wait().unwrap().is_some());
    }

    fn finger_line(&mut self, y: u32) {
        let phases = [Phase::Down].into_iter().chain([Phase::Move; 9]).chain([Phase::Up]);
        for (stop, phase) in (0..).zip(phases) {
            self.display.touch(0, phase, [60 + 52 * stop, y]);
            std::thread::sleep(Duration::from_millis(40));
        }
    }

    /// Calls up the bar, and taps each place once the window has stopped drawing.
    fn tap_through(&mut self, places: &[[u32; 2]]) {
        for &place in [HANDLE].iter().chain(places) {
            self.tap(place);
            wait_until("it has drawn the tap", || self.process.sleeps_for(1));
        }
    }

    /// Leaves the button down, so that it never rests.
    fn begin_line(&self, y: u32) {
        let moves = format!("mousemove 60 {y} mousedown 1 sleep 0.2 mousemove 300 {y}");
        self.display.xdotool(&format!("{moves} sleep 0.2 mousemove 600 {y}"));
        self.wait_to_see("the line", |screen| inked(screen, y) > 0.5);
    }
}

#[test]
fn a_drawing_comes_back_to_the_pixel_after_a_kill_and_two_windows_each_keep_their_strokes() {
    let home = Home::new();
    let mut toy = Toy::open(&home, INK);
    toy.drag(120);
    let drawn = toy.rest();
    assert!(inked(&drawn, 120) > 0.5);
    signal(&toy.process.0, "KILL");
    toy.wait_for_end();

    let windows = ["", INK].map(|arguments| Toy::open(&home, arguments));
    for toy in &windows {
        toy.wait_to_see("the drawing", |screen| picture(screen) == picture(&drawn));
    }
    let mut versions = Vec::new();
    for (toy, y) in windows.into_iter().zip([190, 260]) {
        toy.drag(y);
        versions.push(toy.rest());
        toy.quit();
    }
    assert!(inked(&versions[0], 190) > 0.5 && inked(&versions[1], 260) > 0.5);
    assert_eq!(gallery(&home), [(2, false), (1, false)]);
    for (id, expected) in (1..).zip(versions) {
        let toy = Toy::open(&home, &format!("--canvas {id}"));
        toy.wait_to_see("each drawing", |screen| picture(screen) == picture(&expected));
        toy.quit();
    }
    assert_eq!(home.path(CANVAS).metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn a_cleared_drawing_is_in_the_bin_and_no_older_one_opens_in_its_place() {
    let home = Home::new();
    let toy = Toy::open(&home, INK);
    toy.drag(120);
    toy.rest();
    toy.press("ctrl+n");
    toy.wait_to_see("a new sheet", |screen| inked(screen, 120) == 0.0);
    toy.drag(260);
    toy.rest();
    toy.press("c");
    toy.quit();
    assert_eq!(gallery(&home), [(2, true), (1, false)]);
    let screen = Toy::open(&home, INK).rest();
    assert_eq!([120, 260].map(|y| inked(&screen, y)), [0.0; 2]);
}

#[test]
fn by_finger_three_drawings_are_spoilt_cleared_and_deleted_and_come_back_after_a_kill() {
    let home = Home::new();
    let gallery_button = bar_button("Gallery");
    let mut toy = Toy::launch(Display::with_touchscreen(&home), &mut home.liquide(INK));
    let drawings = [100, 180, 260].map(|y| {
        toy.finger_line(y);
        let drawn = toy.rest();
        assert!(inked(&drawn, y) > 0.5);
        toy.tap_through(&[gallery_button, NEW]);
        picture(&drawn)
    });
    let delete_first = [tile(0)[0] + 44, 240];
    toy.tap_through(&[gallery_button, tile(2), bar_button("Clear")]);
    toy.tap_through(&[gallery_button, tile(1), bar_button("Mode"), mode_button(3)]);
    toy.finger_line(140);
    toy.tap_through(&[gallery_button, delete_first]);
    signal(&toy.process.0, "KILL");
    toy.wait_for_end();
    assert_eq!(gallery(&home), [(3, true), (2, false), (1, true)]);

    let mut toy = Toy::launch(toy.display, &mut home.liquide(""));
    let routes: [&[_]; 3] = [&[BIN, tile(1)], &[tile(0)], &[BIN, tile(0)]];
    for (route, drawing) in routes.into_iter().zip(drawings) {
        toy.tap_through(&[&[gallery_button], route].concat());
        toy.wait_to_see("each drawing", |screen| picture(screen) == drawing);
    }
    assert_eq!(gallery(&home), [(3, false), (2, false), (1, false)]);
}

#[test]
fn a_stroke_and_a_take_that_are_under_way_outlive_a_logout_and_the_x_servers_end() {
    let home = Home::new();
    let mut toy = Toy::open(&home, INK);
    toy.begin_line(80);
    signal(&toy.process.0, "TERM");
    toy.process.wait_for_success();

    // The server ends first between two frames, and then most likely during one.
    for (y, max_fps) in [(140, 1), (260, 0)] {
        let mut toy = Toy::open(&home, &format!("--set max_fps={max_fps}"));
        toy.press("r");
        toy.begin_line(y);
        toy.display.kill();
        toy.wait_for_end();
    }
    let toy = Toy::open(&home, "");
    toy.wait_to_see("every line", |screen| [80, 140, 260].iter().all(|&y| inked(screen, y) > 0.5));
    assert_eq!(home.list("Pictures"), ["liquide-001.toml", "liquide-002.toml"]);
}

#[test]
fn fresh_the_lock_a_scene_and_a_file_start_without_the_last_picture_and_leave_it_alone() {
    let home = Home::new();
    let kept = include_bytes!("../../fixtures/canvas-v1.gz");
    fs::create_dir_all(home.path(CANVAS).parent().unwrap()).unwrap();
    fs::write(home.path(CANVAS), kept).unwrap();
    RgbImage::from_pixel(8, 5, [200, 0, 0].into()).save(home.path("red.png")).unwrap();
    home.write("blue.toml", "background = '#0000c8'");
    for (arguments, corner) in [
        ("--fresh", [0, 0, 0]),
        ("--lock", [0, 0, 0]),
        ("play scene.toml", [0, 0, 0]),
        ("blue.toml", [0, 0, 200]),
        ("red.png", [200, 0, 0]),
    ] {
        let mut toy = Toy::open(&home, arguments);
        let is_expected =
            |screen: &RgbImage| (0..3).all(|at| screen[(30, 290)][at].abs_diff(corner[at]) < 40);
        toy.wait_to_see(arguments, is_expected);
        toy.press("c");
        signal(&toy.process.0, "TERM");
        toy.process.wait_for_success();
        assert!(fs::read(home.path(CANVAS)).unwrap() == kept, "{arguments}");
    }
}
