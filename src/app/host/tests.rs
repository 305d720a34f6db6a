use std::fs;
use std::sync::{Arc, mpsc};

use tempfile::TempDir;
use winit::event::{DeviceId, Touch, TouchPhase, WindowEvent};

use super::*;
use crate::app::action::{Action, Outcome, Post, Reel};
use crate::app::store::Places;
use crate::export::Camera;
use crate::gpu::{Offscreen, test_gpu};
use crate::picture::Picture;
use crate::settings::{Mode, Quality};

const SIZE: [u32; 2] = [96, 64];
const PERIOD: Duration = Duration::from_micros(16_667);

/// A host with a home of its own and a clock that the test turns.
struct Run {
    host: Host,
    now: Instant,
    outcomes: mpsc::Receiver<Outcome>,
}

impl Run {
    fn at(home: &std::path::Path) -> Self {
        let (sender, outcomes) = mpsc::channel();
        let post: Post = Arc::new(move |outcome| _ = sender.send(outcome));
        let [settings, state] = ["settings.toml", "state.toml"].map(|name| Some(home.join(name)));
        let (store, settings, state) = Store::open(Places { settings, state }, &[], &post);
        let belongings =
            Belongings { store, jobs: Jobs::new(home.into(), post), settings, state, seed: 1 };
        Self { host: Host::new(&test_gpu(), SIZE, None, belongings), now: Instant::now(), outcomes }
    }

    fn frame(&mut self, after: Duration) {
        self.now += after;
        self.host.gather_strokes(self.now);
        self.host.advance(self.now, PERIOD);
    }

    fn touch(&mut self, phase: TouchPhase, x: f64) {
        let (device_id, location) = (DeviceId::dummy(), (x, 30.0).into());
        let touch = Touch { device_id, phase, location, force: None, id: 1 };
        self.host.pointers.handle(&WindowEvent::Touch(touch), false);
        self.frame(PERIOD);
    }

    /// There and half way back: one Drop's worth.
    fn sweep(&mut self) {
        self.touch(TouchPhase::Started, 5.0);
        [30.0, 60.0, 90.0, 70.0].into_iter().for_each(|x| self.touch(TouchPhase::Moved, x));
        self.touch(TouchPhase::Ended, 50.0);
    }

    /// In seconds. The frames are slow ones, to be quick.
    fn time_until_rest(&mut self) -> f32 {
        let start = self.now;
        while self.host.toy.is_running() {
            self.frame(Duration::from_millis(90));
        }
        (self.now - start).as_secs_f32()
    }

    /// Hands the host what its jobs post, until `done`.
    fn wait(&mut self, done: impl Fn(&Host) -> bool) {
        while !done(&self.host) {
            let outcome = self.outcomes.recv_timeout(Duration::from_secs(120)).unwrap();
            self.host.perform(Action::Done(outcome));
        }
    }

    fn problem(&mut self) -> String {
        self.wait(|host| matches!(host.notices.last(), Some(Notice::Problem(_))));
        format!("{:?}", self.host.notices.pop())
    }

    fn pixels(&mut self) -> Vec<u8> {
        let toy = &mut self.host.toy;
        let picture = Offscreen::new(&self.host.gpu, toy.engine.size()).unwrap();
        toy.engine.draw(picture.target(), toy.look());
        picture.read().wait().unwrap()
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
    assert!(!run.host.toy.is_running());
    run.sweep();
    assert!((2.9..3.2).contains(&run.time_until_rest()));

    let picture = run.pixels();
    run.host.perform(Action::Mode(Mode::Swirl));
    run.frame(Duration::from_secs(3600));
    assert!(!run.host.toy.is_running() && run.pixels() == picture);
    run.host.perform(Action::Burst);
    assert!((4.9..5.2).contains(&run.time_until_rest()));
}

#[test]
fn a_flame_burns_down_before_the_rest() {
    let (_home, mut run) = run();
    run.host.perform(Action::NextFlame);
    (0..10).for_each(|_| run.frame(Duration::from_millis(90)));
    let bright = |pixels: Vec<u8>| pixels.chunks(4).filter(|pixel| pixel[2] > 150).count();
    assert!(bright(run.pixels()) > 20);
    run.time_until_rest();
    assert_eq!(bright(run.pixels()), 0);
}

#[test]
fn a_pause_holds_the_picture_even_under_a_finger() {
    let (_home, mut run) = run();
    run.sweep();
    run.host.perform(Action::Pause);
    let picture = run.pixels();
    run.sweep();
    assert!(!run.host.toy.is_running() && run.pixels() == picture);
}

#[test]
fn only_dragging_earns_drops_and_the_next_run_has_them_and_the_settings() {
    let (home, mut run) = run();
    let scene = Scene::from_text(include_str!("../../../scenes/eight.toml"));
    run.host.start_replay(scene);
    run.host.perform(Action::Burst);
    run.host.perform(Action::Ambient);
    (0..30).for_each(|_| run.frame(Duration::from_millis(90)));
    assert_eq!((run.host.status().drops, run.host.status().replaying), (0, false));

    run.sweep();
    run.host.perform(Action::Mode(Mode::Zen));
    drop(run);
    let status = Run::at(home.path()).host.status();
    assert_eq!((status.drops, status.first_run), (1, false));
    assert_eq!(status.settings, Settings { mode: Mode::Zen, ..Settings::default() });
}

#[test]
fn a_home_that_cannot_be_written_only_gives_a_warning() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut run = Run::at(file.path());
    run.sweep();
    while !run.problem().contains("cannot save the Drops") {}
    assert_eq!(run.host.status().drops, 1);
}

#[test]
fn a_broken_photo_gives_a_message_and_leaves_the_canvas_alone() {
    let (home, mut run) = run();
    run.sweep();
    let (picture, path) = (run.pixels(), home.path().join("broken.jpg"));
    fs::write(&path, "not a photo").unwrap();
    run.host.perform(Action::Open(path));
    assert!(run.problem().contains("broken.jpg") && run.pixels() == picture);
}

#[test]
fn a_take_of_everything_renders_to_the_last_frame_that_was_shown() {
    let (_home, mut run) = run();
    run.sweep();
    run.host.perform(Action::Record);
    let photo = Picture::of(image::RgbaImage::from_fn(8, 8, |x, y| {
        [30 * x as u8, 9, 30 * y as u8, 200].into()
    }));
    let finer = Settings::default().with_quality(Quality::Full);
    for action in [
        Action::Done(Outcome::Photo(Arc::new(photo))),
        Action::Walls,
        Action::Walls,
        Action::Clear,
        Action::Undo,
        Action::Change(Box::new(finer)),
        Action::NextSymmetry,
        Action::Burst,
        Action::Pause,
        Action::Pause,
        Action::NextFlame,
        Action::Mode(Mode::Swirl),
        Action::Ambient,
    ] {
        run.host.perform(action);
        run.sweep();
        run.frame(Duration::from_millis(47));
    }
    run.host.resize([64, 80]);
    run.host.perform(Action::Ambient);
    run.frame(Duration::from_secs(9));
    run.host.perform(Action::Record);
    run.wait(|host| host.film == Film::Offered);

    let take = Scene::open(&run.host.last_take, &[]).unwrap();
    let (size, duration) = (take.size, take.duration);
    let mut camera = Camera::new(&test_gpu(), take, size).unwrap();
    camera.advance_to(duration);
    assert!(camera.shoot(false).read().wait().unwrap() == run.pixels());
}

#[test]
fn a_take_is_filmed_in_the_background_unless_that_is_cancelled() {
    let (home, mut run) = run();
    run.host.perform(Action::Record);
    run.sweep();
    run.host.perform(Action::Record);
    run.wait(|host| host.film == Film::Offered);
    for (cancelled, reel, name) in
        [(true, Reel::Video, "liquide-001.mp4"), (false, Reel::Gif, "liquide-001.gif")]
    {
        run.host.perform(Action::Film(reel));
        if cancelled {
            run.host.perform(Action::Dismiss);
        }
        run.wait(|host| host.film == Film::None);
        assert_eq!(home.path().join(name).exists(), !cancelled);
    }
}

#[test]
fn quitting_saves_a_take() {
    let (home, mut run) = run();
    run.host.perform(Action::Record);
    run.sweep();
    drop(run);
    assert!(Scene::open(&home.path().join("liquide-001.toml"), &[]).unwrap().play().count() > 5);
}
