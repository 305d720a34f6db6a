//! Tests of the show on a real X server, with a clock of their own.

use super::*;
use crate::app::display::on_a_display;
use crate::settings::Quality;

struct Harness {
    show: Show,
    desktop: x11::X11,
    now: Duration,
}

impl Harness {
    fn new(max_fps: &str) -> Self {
        let mut settings =
            Settings { ambient: true, ..Settings::default() }.with_quality(Quality::Light);
        settings.set("max_fps", max_fps).unwrap();
        let mut desktop = x11::X11::wallpaper(Selection::of(&[])).unwrap();
        desktop.poll().unwrap();
        Self { show: Show::new(settings), desktop, now: Duration::ZERO }
    }

    /// Returns how many frames were drawn.
    fn run(&mut self, seconds: u64) -> u64 {
        let (before, end) = (self.show.frames, self.now + Duration::from_secs(seconds));
        while self.now < end {
            self.desktop.wait(Duration::ZERO).unwrap();
            let next = self.show.update(&mut self.desktop, self.now).unwrap();
            self.now = next.unwrap_or(end).clamp(self.now, end);
        }
        self.show.frames - before
    }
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
