//! Faults that only the inside of a real window can stage.

use std::process::Command;
use std::time::{Duration, Instant};

use wgpu::CurrentSurfaceTexture::{Lost, Outdated, Timeout};
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::platform::x11::EventLoopBuilderExtX11;

use super::screen::drawable_size;
use super::*;

/// Set in the copy of the test that has a display and a home of its own.
const STAGED: &str = "LIQUIDE_TEST_STAGED";

struct Stage {
    events: EventLoop<Message>,
    app: App,
}

impl Stage {
    fn live(&mut self) -> &mut Live {
        let View::Live(live) = &mut self.app.view else { panic!("the fluid is not running") };
        live
    }

    fn run_until(&mut self, done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !done(self) {
            assert!(Instant::now() < deadline);
            self.events.pump_app_events(Some(Duration::from_millis(20)), &mut self.app);
        }
    }

    /// The fluid steps only in a frame that the surface gave, so reaching rest takes many.
    fn play_a_burst(&mut self) {
        self.live().perform(Action::Burst);
        self.run_until(|stage| !stage.live().host.toy.is_running());
        assert!(self.live().host.toy.engine.read_dye().unwrap().sum_of_squares() > 0.0);
    }
}

#[test]
fn a_lost_surface_and_a_lost_device_recover_until_the_preview_takes_over() {
    if std::env::var_os(STAGED).is_none() {
        let home = tempfile::tempdir().unwrap();
        let status = Command::new("xvfb-run")
            .arg("-a")
            .arg(std::env::current_exe().unwrap())
            .args(["--exact", std::thread::current().name().unwrap()])
            .envs([STAGED, "XDG_CONFIG_HOME", "XDG_STATE_HOME"].map(|name| (name, home.path())))
            .status();
        return assert!(status.unwrap().success());
    }
    let events = EventLoop::with_user_event().with_x11().with_any_thread(true).build().unwrap();
    let flags = vec![("idle_after".into(), "0.5".into())];
    let app = App::new(
        Launch { size: Some([96, 64]), flags, ..Launch::default() },
        events.create_proxy(),
    );
    let mut stage = Stage { events, app };
    stage.run_until(|stage| matches!(stage.app.view, View::Live(_)));

    for complaint in [Outdated, Lost, Timeout] {
        stage.live().screen.heed(complaint).unwrap();
        stage.play_a_burst();
    }
    for _ in 0..2 {
        stage.live().screen.gpu.device.destroy();
        stage.play_a_burst();
    }
    stage.live().screen.gpu.device.destroy();
    stage.live().perform(Action::Burst);
    stage.run_until(|stage| matches!(stage.app.view, View::Still(_)));
}

#[test]
fn a_surface_is_never_configured_empty_or_past_the_limit() {
    assert_eq!(drawable_size([0, 600], 2048), None);
    assert_eq!(drawable_size([4000, 30], 2048), Some([2048, 30]));
}
