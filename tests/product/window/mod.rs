//! The window, in a real X server, judged by screenshots.

mod desktop;
mod display;
mod faults;
mod keeping;
mod listening;
mod mouse_and_keys;
mod rest;
mod screensaver;
mod touch;
mod wallpaper;
mod wayland_wallpaper;

use std::fs;
use std::process::Command;
use std::time::Duration;

use image::RgbImage;

use crate::process::wait_until;
use crate::support::Home;
use display::{Display, SIZE, Server};

pub(crate) const NO_ADAPTER: [(&str, &str); 2] =
    [("VK_ICD_FILENAMES", "/none"), ("WGPU_BACKEND", "vulkan")];

const SCALE_FACTOR: &str = "WINIT_X11_SCALE_FACTOR";

/// liquide, filling a display.
struct Toy {
    process: Server,
    display: Display,
    window: String,
}

impl Toy {
    /// On an empty canvas.
    fn open(home: &Home, arguments: &str) -> Self {
        Self::launch(Display::plain(), &mut home.liquide(arguments))
    }

    fn launch(display: Display, command: &mut Command) -> Self {
        command.args(["--size", &format!("{}x{}", SIZE[0], SIZE[1]), "--seed", "1"]);
        command.args(["--set", "opening_burst=false"]);
        if command.get_envs().all(|(name, _)| name != SCALE_FACTOR) {
            command.env(SCALE_FACTOR, "1");
        }
        let process = Server(command.env("DISPLAY", &display.name).spawn().unwrap());
        let window = display.xdotool("search --sync --onlyvisible --class liquide");
        display.xdotool(&format!("windowfocus --sync {window}"));
        let toy = Self { process, display, window };
        toy.wait_to_see("the first frame", |screen| screen.pixels().any(|pixel| pixel[0] > 60));
        toy
    }

    fn press(&self, keys: &str) {
        self.display.xdotool(&format!("key {keys}"));
    }

    /// There and back along a row: one Drop's worth.
    fn drag(&self, y: u32) {
        let moves = (2..=10)
            .chain((6..10).rev())
            .map(|stop| format!("mousemove {} {y} sleep 0.04", 60 * stop));
        let moves = Vec::from_iter(moves).join(" ");
        self.display.xdotool(&format!("mousemove 60 {y} mousedown 1 {moves} mouseup 1"));
    }

    fn wait_for_mode(&self, mode: &str) {
        let title = || self.display.xdotool(&format!("getwindowname {}", self.window));
        wait_until(mode, || title() == format!("liquide — {mode}"));
    }

    fn wait_to_see(&self, what: &str, shows: impl Fn(&RgbImage) -> bool) {
        wait_until(what, || shows(&self.display.screenshot()));
    }

    /// Waits until it sleeps, and returns the picture. Five seconds outlast every timer that a control sets.
    fn rest(&self) -> RgbImage {
        wait_until("it rests", || self.process.sleeps_for(5));
        self.display.screenshot()
    }

    fn quit(mut self) {
        self.press("ctrl+q");
        self.process.wait_for_success();
    }
}

impl Server {
    fn wait_for_success(&mut self) {
        wait_until("it quits", || self.0.try_wait().unwrap().is_some());
        assert!(self.0.wait().unwrap().success());
    }

    /// Whether it uses next to no CPU time in two seconds. One frame of a software GPU takes more.
    fn draws_nothing(&self) -> bool {
        let ticks = || {
            let stat = fs::read_to_string(format!("/proc/{}/stat", self.0.id())).unwrap();
            stat.split(' ').skip(13).take(2).map(|it| it.parse::<u64>().unwrap()).sum::<u64>()
        };
        let before = ticks();
        std::thread::sleep(Duration::from_secs(2));
        ticks() - before <= 1
    }

    /// Whether its main thread is never woken, and no thread uses any CPU time.
    fn sleeps_for(&self, seconds: u64) -> bool {
        self.is_idle_for(seconds, true)
    }

    /// It draws no frame, though a listener's threads may work.
    fn main_thread_sleeps_for(&self, seconds: u64) -> bool {
        self.is_idle_for(seconds, false)
    }

    fn is_idle_for(&self, seconds: u64, every_thread: bool) -> bool {
        let activity = || {
            let read = |file| fs::read_to_string(format!("/proc/{}/{file}", self.0.id())).unwrap();
            let user_and_system_time = String::from_iter(read("stat").split(' ').skip(13).take(2));
            let wakings =
                String::from_iter(read("status").lines().filter(|line| line.contains("ctxt")));
            assert!(!read("status").contains("zombie"), "it has died");
            (every_thread.then_some(user_and_system_time), wakings)
        };
        let before = activity();
        (0..10 * seconds).all(|_| {
            std::thread::sleep(Duration::from_millis(100));
            activity() == before
        })
    }
}

/// The share of these rows that is vividly coloured, as no control is.
fn dyed(screen: &RgbImage, rows: std::ops::Range<u32>) -> f32 {
    let pixels = screen.enumerate_pixels().filter(|(_, y, _)| rows.contains(y));
    let vivid = pixels
        .filter(|(.., pixel)| pixel.0.iter().max().unwrap() - pixel.0.iter().min().unwrap() > 50);
    vivid.count() as f32 / (screen.width() * rows.len() as u32) as f32
}

/// Where the bar's buttons are, in pixels.
fn bar_button(name: &str) -> [u32; 2] {
    let names = [
        "Presets", "Material", "Mode", "Brush", "Colour", "Undo", "Clear", "Save", "Gallery",
        "More",
    ];
    [67 + 56 * names.iter().position(|it| *it == name).unwrap() as u32, 358]
}

/// On an empty canvas.
fn bar_is_up(screen: &RgbImage) -> bool {
    screen[(42, 358)].0 != [0; 3]
}

/// On an empty canvas. Whether a popup's card is above the bar.
fn popup_is_up(screen: &RgbImage) -> bool {
    screen[(320, 315)].0 != [0; 3] && screen[(320, 150)].0 != [0; 3]
}

/// Where the modes' popup has each mode, in pixels.
fn mode_button(index: u32) -> [u32; 2] {
    [320, 100 + 48 * index]
}
