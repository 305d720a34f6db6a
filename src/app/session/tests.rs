use std::fs;
use std::path::Path;
use std::sync::{Arc, mpsc};

use glam::Vec2;
use tempfile::TempDir;

use super::*;
use crate::app::storage::{FilmFormat, Outcome, Paths, Storage};
use crate::export::Camera;
use crate::gpu::test_gpu;
use crate::picture::Picture;
use crate::scene::Scene;
use crate::settings::Mode;

const SIZE: [u32; 2] = [96, 64];
const PERIOD: Duration = Duration::from_micros(16_667);
/// Few, long frames keep the tests quick.
const SLOW_FRAME: Duration = Duration::from_millis(90);

/// A shell with no window: a session, storage in a temporary home, and a simulated clock.
struct Run {
    session: Session,
    storage: Storage,
    outcomes: mpsc::Receiver<Outcome>,
    notices: Vec<Notice>,
    now: Duration,
}

impl Run {
    fn at(home: &Path) -> Self {
        Self::with_flags(home, &[])
    }

    fn with_flags(home: &Path, flags: &[(&str, &str)]) -> Self {
        let (sender, outcomes) = mpsc::channel();
        let paths = Paths {
            settings: home.join("settings.toml"),
            state: home.join("state.toml"),
            pictures: home.join("Pictures"),
        };
        let flags = Vec::from_iter(flags.iter().map(|&(key, value)| (key.into(), value.into())));
        let (storage, settings, state) =
            Storage::open(paths, &flags, move |outcome| _ = sender.send(outcome));
        let startup = Startup { settings, state, seed: 1, monitor: None };
        let session = Session::new(&test_gpu(), SIZE, startup);
        Self { session, storage, outcomes, notices: Vec::new(), now: Duration::ZERO }
    }

    fn apply_effects(&mut self) {
        for effect in self.session.take_effects() {
            match effect {
                Effect::Show(notice) => self.notices.push(notice),
                Effect::Storage(request) => self.storage.request(request),
                Effect::Window(_) => {}
            }
        }
    }

    fn perform(&mut self, action: Action) {
        self.session.perform(action);
        self.apply_effects();
    }

    fn frame(&mut self, after: Duration) {
        self.now += after;
        self.session.advance(self.now, PERIOD);
        self.apply_effects();
    }

    fn touch(&mut self, phase: TouchPhase, x: f32) {
        let touch = Input::Touch { id: 1, phase, position: Vec2::new(x, 30.0), force: None };
        self.session.input(touch, false);
        self.frame(PERIOD);
    }

    /// Across and half way back, which earns one Drop.
    fn sweep(&mut self) {
        self.touch(TouchPhase::Started, 5.0);
        [30.0, 60.0, 90.0, 70.0].into_iter().for_each(|x| self.touch(TouchPhase::Moved, x));
        self.touch(TouchPhase::Ended, 50.0);
    }

    fn seconds_until_rest(&mut self) -> f32 {
        let start = self.now;
        while self.session.is_running() {
            self.frame(SLOW_FRAME);
        }
        (self.now - start).as_secs_f32()
    }

    /// Passes storage's outcomes to the session until `done`.
    fn wait(&mut self, done: impl Fn(&Self) -> bool) {
        self.apply_effects();
        while !done(self) {
            let outcome = self.outcomes.recv_timeout(Duration::from_secs(120)).unwrap();
            self.session.handle_outcome(outcome);
            self.apply_effects();
        }
    }

    fn wait_for_film(&mut self, film: Film) {
        self.wait(|run| run.session.status().film == film);
    }

    fn problem(&mut self) -> String {
        self.wait(|run| matches!(run.notices.last(), Some(Notice::Problem(_))));
        format!("{:?}", self.notices.pop())
    }

    fn pixels(&mut self) -> Vec<u8> {
        self.session.simulation.capture().unwrap().wait().unwrap()
    }

    fn quit(mut self) {
        self.session.end_take();
        self.apply_effects();
        self.storage.finish();
    }
}

fn run() -> (TempDir, Run) {
    let home = TempDir::new().unwrap();
    let run = Run::at(home.path());
    (home, run)
}

#[test]
fn it_rests_after_the_last_stroke_and_controls_do_not_wake_it() {
    let (_home, mut run) = run();
    assert!(!run.session.is_running());
    run.sweep();
    assert!((2.9..3.2).contains(&run.seconds_until_rest()));

    let picture = run.pixels();
    run.perform(Action::SetMode(Mode::Swirl));
    run.frame(Duration::from_secs(3600));
    assert!(!run.session.is_running() && run.pixels() == picture);
    run.perform(Action::Burst);
    assert!((4.9..5.2).contains(&run.seconds_until_rest()));
}

#[test]
fn the_torch_goes_out_before_rest() {
    let (_home, mut run) = run();
    run.perform(Action::NextFlame);
    (0..10).for_each(|_| run.frame(SLOW_FRAME));
    let bright = |pixels: Vec<u8>| pixels.chunks(4).filter(|pixel| pixel[2] > 150).count();
    assert!(bright(run.pixels()) > 20);
    run.seconds_until_rest();
    assert_eq!(bright(run.pixels()), 0);
}

#[test]
fn a_pause_holds_the_picture_even_under_a_finger() {
    let (_home, mut run) = run();
    run.sweep();
    run.perform(Action::TogglePause);
    let picture = run.pixels();
    run.sweep();
    assert!(!run.session.is_running() && run.pixels() == picture);
}

#[test]
fn only_dragging_earns_drops_and_the_next_run_has_them_and_the_settings() {
    let (home, mut run) = run();
    let scene = Scene::from_text(include_str!("../../../scenes/eight.toml"));
    run.session.start_replay(scene);
    run.perform(Action::Burst);
    run.perform(Action::ToggleAmbient);
    (0..30).for_each(|_| run.frame(SLOW_FRAME));
    assert_eq!((run.session.status().drops, run.session.status().replaying), (0, false));

    run.sweep();
    run.perform(Action::SetMode(Mode::Zen));
    run.quit();
    let status = Run::at(home.path()).session.status();
    assert_eq!((status.drops, status.first_run), (1, false));
    assert_eq!(status.settings, Settings { mode: Mode::Zen, ..Settings::default() });
}

#[test]
fn a_home_that_cannot_be_written_only_gives_a_warning() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut run = Run::at(file.path());
    run.sweep();
    while !run.problem().contains("cannot save the Drops") {}
    assert_eq!(run.session.status().drops, 1);
}

#[test]
fn a_broken_photo_gives_a_message_and_leaves_the_canvas_alone() {
    let (home, mut run) = run();
    run.sweep();
    let (picture, path) = (run.pixels(), home.path().join("broken.jpg"));
    fs::write(&path, "not a photo").unwrap();
    run.perform(Action::Open(path));
    assert!(run.problem().contains("broken.jpg") && run.pixels() == picture);
}

#[test]
fn a_take_of_everything_renders_to_the_last_frame_that_was_shown() {
    let (home, mut run) = run();
    run.sweep();
    run.perform(Action::ToggleRecording);
    let photo = Picture::of(image::RgbaImage::from_fn(8, 8, |x, y| {
        [30 * x as u8, 9, 30 * y as u8, 200].into()
    }));
    run.session.handle_outcome(Outcome::Photo(Arc::new(photo)));
    run.sweep();
    let finer = Settings::default().with_quality(Quality::Full);
    for action in [
        Action::ToggleWalls,
        Action::ToggleWalls,
        Action::Clear,
        Action::Undo,
        Action::SetSettings(Box::new(finer)),
        Action::NextSymmetry,
        Action::Burst,
        Action::TogglePause,
        Action::TogglePause,
        Action::NextFlame,
        Action::SetMode(Mode::Swirl),
        Action::ToggleAmbient,
    ] {
        run.perform(action);
        run.sweep();
        run.frame(Duration::from_millis(47));
    }
    run.session.resize([64, 80]);
    run.perform(Action::ToggleAmbient);
    run.frame(Duration::from_secs(9));
    run.perform(Action::ToggleRecording);
    run.wait_for_film(Film::Offered);

    let take = Scene::open(&home.path().join("Pictures/liquide-001.toml"), &[]).unwrap();
    let (size, duration) = (take.size, take.duration);
    let mut camera = Camera::new(&test_gpu(), take, size).unwrap();
    camera.advance_to(duration);
    assert!(camera.shoot(false).read().wait().unwrap() == run.pixels());
}

#[test]
fn a_take_is_filmed_in_the_background_unless_that_is_cancelled() {
    let (home, mut run) = run();
    run.perform(Action::ToggleRecording);
    run.sweep();
    run.perform(Action::ToggleRecording);
    run.wait_for_film(Film::Offered);
    for (cancelled, format, name) in [
        (true, FilmFormat::Video, "Pictures/liquide-001.mp4"),
        (false, FilmFormat::Gif, "Pictures/liquide-001.gif"),
    ] {
        run.perform(Action::Film(format));
        if cancelled {
            run.perform(Action::CancelFilm);
        }
        run.wait_for_film(Film::None);
        assert_eq!(home.path().join(name).exists(), !cancelled);
    }
}

#[test]
fn quitting_saves_a_take() {
    let (home, mut run) = run();
    run.perform(Action::ToggleRecording);
    run.sweep();
    run.quit();
    assert!(
        Scene::open(&home.path().join("Pictures/liquide-001.toml"), &[]).unwrap().play().count()
            > 5
    );
}

#[test]
fn back_leaves_the_wall_tools_before_it_leaves_fullscreen() {
    let (_home, mut run) = run();
    run.perform(Action::ToggleWalls);
    run.session.perform(Action::Back);
    assert!(run.session.status().tool.stirs() && run.session.take_effects().is_empty());
    run.session.perform(Action::Back);
    let effects = run.session.take_effects();
    assert!(matches!(effects[..], [Effect::Window(WindowAction::LeaveFullscreen)]));
}
