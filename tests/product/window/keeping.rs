//! A lasting picture comes back, however the program ended.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::process::signal;

const INK: &str = "--preset ink --set idle_after=0.5";
const CANVAS: &str = ".local/share/liquide/canvases/1/canvas.gz";

/// The part above the bar, which is up at a start.
fn picture(screen: &RgbImage) -> RgbImage {
    image::imageops::crop_imm(screen, 0, 60, SIZE[0], 240).to_image()
}

/// The share of row `y` that has ink within a few pixels.
fn inked(screen: &RgbImage, y: u32) -> f32 {
    let has_ink = |&x: &u32| (y - 9..y + 9).any(|y| screen[(x, y)][0] < 150);
    (0..SIZE[0]).filter(has_ink).count() as f32 / SIZE[0] as f32
}

impl Toy {
    fn wait_for_end(&mut self) {
        wait_until("it ends", || self.process.0.try_wait().unwrap().is_some());
    }

    /// Leaves the button down, so that it never rests.
    fn begin_line(&self, y: u32) {
        let moves = format!("mousemove 60 {y} mousedown 1 sleep 0.2 mousemove 300 {y}");
        self.display.xdotool(&format!("{moves} sleep 0.2 mousemove 600 {y}"));
        self.wait_to_see("the line", |screen| inked(screen, y) > 0.5);
    }
}

#[test]
fn a_drawing_comes_back_to_the_pixel_after_a_kill_and_a_second_window_leaves_it_alone() {
    let home = Home::new();
    let mut toy = Toy::open(&home, INK);
    toy.drag(120);
    let drawn = toy.rest();
    assert!(inked(&drawn, 120) > 0.5);
    signal(&toy.process.0, "KILL");
    toy.wait_for_end();
    assert_eq!(home.path(CANVAS).metadata().unwrap().permissions().mode() & 0o077, 0);

    let first = Toy::open(&home, "");
    first.wait_to_see("the drawing", |screen| picture(screen) == picture(&drawn));
    let second = Toy::open(&home, INK);
    assert_eq!(inked(&second.display.screenshot(), 120), 0.0);
    second.drag(260);
    let other = second.rest();
    second.quit();
    first.quit();
    let toys = [other, drawn].map(|expected| {
        let toy = Toy::open(&home, "");
        toy.wait_to_see("each drawing", |screen| picture(screen) == picture(&expected));
        toy
    });
    for toy in toys {
        toy.press("c");
        toy.quit();
    }
    for slot in [1, 2] {
        assert_eq!(home.list(&format!(".local/share/liquide/canvases/{slot}")), ["lock"]);
    }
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
fn fresh_the_lock_a_scene_and_a_file_start_without_the_kept_canvas_and_leave_it_alone() {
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
            |it: &RgbImage| (0..3).all(|at| it[(30, 290)][at].abs_diff(corner[at]) < 40);
        toy.wait_to_see(arguments, is_expected);
        toy.press("c");
        signal(&toy.process.0, "TERM");
        toy.process.wait_for_success();
        assert!(fs::read(home.path(CANVAS)).unwrap() == kept, "{arguments}");
    }
}
