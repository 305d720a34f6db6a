//! Tests of the show on a real X server, with a clock of their own.

use winit::platform::x11::EventLoopBuilderExtX11;
use x11rb::protocol::xproto::{ConnectionExt as _, CreateWindowAux, WindowClass};

use super::*;
use crate::app::display::on_a_display;
use crate::settings::Quality;

struct Harness {
    show: Show,
    desktop: WinitWindows,
    now: Duration,
}

impl Harness {
    fn new(max_fps: &str) -> Self {
        let mut settings =
            Settings { ambient: true, ..Settings::default() }.with_quality(Quality::Light);
        settings.set("max_fps", max_fps).unwrap();
        let mut builder = EventLoop::builder();
        builder.with_any_thread(true);
        let mut desktop =
            WinitWindows::open(&mut builder, Role::Wallpaper, Selection::default()).unwrap();
        desktop.poll().unwrap();
        Self { show: Show::new(settings), desktop, now: Duration::ZERO }
    }

    /// Moves the pointer 150 pixels to the right, over a second. Returns how many frames were drawn.
    fn sweep(&mut self, server: &x11::Server) -> u64 {
        let before = self.show.frames;
        for x in (10..160).step_by(15) {
            let warp = server.connection.warp_pointer(0_u32, server.root, 0, 0, 0, 0, x, 40);
            warp.unwrap().check().unwrap();
            self.run_for(Duration::from_millis(100));
        }
        self.show.frames - before
    }

    /// Returns how many frames were drawn.
    fn run(&mut self, seconds: u64) -> u64 {
        self.run_for(Duration::from_secs(seconds))
    }

    fn run_for(&mut self, time: Duration) -> u64 {
        let before = self.show.frames;
        let end = self.now + time;
        while self.now < end {
            self.desktop.wait(Duration::ZERO).unwrap();
            let next = self.show.update(&mut self.desktop, self.now).unwrap();
            self.now = next.unwrap_or(end).clamp(self.now, end);
        }
        self.show.frames - before
    }
}

/// Opens a window at the top left, over all others.
fn open_window(server: &x11::Server, [width, height]: [u16; 2]) -> u32 {
    let x11::Server { connection, root, .. } = server;
    let id = x11rb::connection::Connection::generate_id(connection).unwrap();
    let class = WindowClass::INPUT_OUTPUT;
    let attributes = CreateWindowAux::new();
    connection.create_window(0, id, *root, 0, 0, width, height, 0, class, 0, &attributes).unwrap();
    connection.map_window(id).unwrap().check().unwrap();
    id
}

#[test]
fn with_no_ambient_only_a_pointer_that_moves_over_the_desktop_wakes_it() {
    on_a_display(|| {
        let mut harness = Harness::new("5");
        let server = x11::Server::get().unwrap();
        let mut settings = Settings::default().with_quality(Quality::Light);
        for (key, value) in [("hover", "true"), ("max_fps", "5"), ("idle_after", "1")] {
            settings.set(key, value).unwrap();
        }
        harness.show = Show::new(settings);
        assert!((1..=2).contains(&harness.run(5)));
        assert!(harness.show.is_playing(harness.now), "music could not wake it");
        assert!(harness.sweep(server) >= 4);
        harness.run(3);
        assert_eq!(harness.run(60), 0);

        open_window(server, [180, 60]);
        harness.desktop.poll().unwrap();
        assert_eq!(harness.sweep(server), 0);
    });
}

#[test]
fn only_the_windows_above_one_cover_it() {
    on_a_display(|| {
        let server = x11::Server::get().unwrap();
        let windows = [[100, 80], [120, 80], [60, 80]].map(|size| open_window(server, size));
        let shares = windows.map(|window| x11::covered_share(window).unwrap());
        assert_eq!(shares, [1.0, 0.5, 0.0]);
    });
}

#[test]
fn it_draws_30_frames_a_second_and_goes_on_after_a_suspend_and_lost_devices() {
    on_a_display(|| {
        let mut harness = Harness::new("0");
        assert!((29..=31).contains(&harness.run(1)));
        harness.now += Duration::from_secs(9 * 3600);
        assert!((29..=31).contains(&harness.run(1)));
        for _ in 0..3 {
            harness.show.device.as_ref().unwrap().gpu.device.destroy();
            assert!((1..90).contains(&harness.run(2)));
        }
    });
}

#[test]
fn on_battery_it_fills_the_screen_and_then_draws_nothing_until_the_power_is_back() {
    on_a_display(|| {
        let mut harness = Harness::new("5");
        harness.show.set_still(true);
        assert!((45..60).contains(&harness.run(12)));
        assert_eq!(harness.run(3600), 0);
        assert!(!harness.show.is_playing(harness.now));
        harness.show.set_still(false);
        assert!(harness.run(1) >= 4 && harness.show.is_playing(harness.now));
    });
}

#[test]
fn it_plays_when_its_background_image_is_missing() {
    on_a_display(|| {
        let mut harness = Harness::new("5");
        let mut settings = Settings { ambient: true, ..Settings::default() };
        settings.set("background", "gone.png").unwrap();
        harness.show = Show::new(settings);
        assert!(harness.run(1) >= 4);
    });
}
