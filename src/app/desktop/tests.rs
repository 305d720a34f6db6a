//! Tests of the show on a real X server, with a clock of their own.

use super::*;
use crate::app::display::on_a_display;
use crate::settings::Quality;

struct Rig {
    show: Show,
    desktop: x11::X11,
    now: Duration,
}

impl Rig {
    fn new(max_fps: &str) -> Self {
        let mut settings =
            Settings { ambient: true, ..Settings::default() }.with_quality(Quality::Light);
        settings.set("max_fps", max_fps).unwrap();
        let mut desktop = x11::X11::wallpaper(Selection::of(&[])).unwrap();
        desktop.poll().unwrap();
        Self { show: Show::new(settings).unwrap(), desktop, now: Duration::ZERO }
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
        let mut rig = Rig::new("0");
        assert!((29..=31).contains(&rig.run(1)));
        rig.now += Duration::from_secs(9 * 3600);
        assert!((29..=31).contains(&rig.run(1)));
        for _ in 0..3 {
            rig.show.device.as_ref().unwrap().gpu.device.destroy();
            assert!((1..90).contains(&rig.run(2)));
        }
    });
}

#[test]
fn on_battery_it_fills_the_screen_and_then_draws_nothing_until_the_power_is_back() {
    on_a_display(|| {
        let mut rig = Rig::new("5");
        rig.show.set_still(true);
        assert!((45..60).contains(&rig.run(12)));
        assert_eq!(rig.run(3600), 0);
        assert!(!rig.show.is_playing(rig.now));
        rig.show.set_still(false);
        assert!(rig.run(1) >= 4 && rig.show.is_playing(rig.now));
    });
}
