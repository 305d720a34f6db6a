use std::path::PathBuf;

use super::*;
use crate::engine::Command;

const INK: &[(&str, &str)] = &[("preset", "ink"), ("idle_after", "0")];

impl Run {
    /// Comes to rest, and waits for the write that this starts. Returns whether there was one.
    fn rest_and_keep(&mut self) -> bool {
        self.seconds_until_rest();
        self.keep_if_due()
    }

    fn keep_if_due(&mut self) -> bool {
        self.session.keep_if_due();
        let writes =
            self.session.effects.iter().any(|it| matches!(it, Effect::Job(Request::Keep(_))));
        self.apply_effects();
        if writes {
            self.wait_until_kept();
        }
        writes
    }

    fn wait_until_kept(&mut self) {
        self.wait(|run| !run.session.keeping.is_writing);
    }

    /// Its slot is free once this returns, and nothing more has been written.
    fn crash(self) {
        let Self { jobs, outcomes, .. } = self;
        drop(jobs);
        // The channel closes as the last of the jobs' threads ends.
        while outcomes.recv().is_ok() {}
    }
}

/// Draws in ink and quits. Returns the picture.
fn drawing(home: &Path) -> Vec<u8> {
    let mut run = Run::with_flags(home, INK);
    run.sweep();
    run.rest_and_keep();
    let picture = run.pixels();
    run.quit();
    picture
}

/// The files in the slots, without their locks.
fn kept_files(home: &Path) -> Vec<PathBuf> {
    let slots = home.join("canvases").read_dir().into_iter().flatten();
    let files = slots.flat_map(|slot| slot.unwrap().path().read_dir().unwrap());
    let mut paths =
        Vec::from_iter(files.map(|it| it.unwrap().path()).filter(|it| !it.ends_with("lock")));
    paths.sort();
    paths
}

fn canvas(home: &Path) -> PathBuf {
    home.join("canvases/1/canvas.gz")
}

#[test]
fn a_picture_comes_back_at_rest_with_its_look_and_a_background_whose_file_has_gone() {
    let home = TempDir::new().unwrap();
    let background = home.path().join("paper.png");
    image::RgbImage::from_fn(4, 4, |x, _| [250, 200 + 9 * x as u8, 220].into())
        .save(&background)
        .unwrap();
    let mut run = Run::with_flags(home.path(), INK);
    let plain = run.pixels();
    run.edit("background", background.to_str().unwrap());
    let revision = run.session.player.revision();
    run.wait(|run| run.session.player.revision() > revision);
    assert!(run.pixels() != plain);
    run.sweep();
    assert!(run.rest_and_keep() && !run.rest_and_keep());
    let (picture, settings) = (run.pixels(), run.session.settings().clone());
    run.crash();
    fs::remove_file(background).unwrap();
    fs::write(home.path().join("settings.toml"), "ambient = true\naudio = 'system'").unwrap();

    let mut run = Run::at(home.path());
    assert!(!run.session.effects.iter().any(|it| matches!(it, Effect::Job(_))));
    run.session.player.opening_burst();
    assert!(!run.session.player.is_running() && run.pixels() == picture);
    assert_eq!(*run.session.settings(), settings);
    run.perform(Action::ToggleRecording);
    assert!(!run.rest_and_keep(), "nothing has changed");
}

#[test]
fn passing_dye_costs_no_write_and_a_clear_leaves_no_picture() {
    let (home, mut run) = run();
    run.edit("idle_after", "0");
    run.sweep();
    assert!(!run.rest_and_keep());
    run.perform(Action::Clear);
    run.quit();
    assert!(!home.path().join("canvases").exists());

    drawing(home.path());
    fs::write(home.path().join("canvases/1/.tmpAbc123"), "a write that was cut short").unwrap();
    let mut run = Run::at(home.path());
    run.perform(Action::ToggleAmbient);
    run.perform(Action::Clear);
    run.quit();
    assert!(kept_files(home.path()).is_empty());
}

#[test]
fn quitting_keeps_a_moving_picture_but_not_what_ambient_the_lock_or_a_scene_made_of_it() {
    let home = TempDir::new().unwrap();
    let mut run = Run::with_flags(home.path(), INK);
    run.sweep();
    assert!(run.session.player.is_running());
    run.quit();
    let file = fs::read(canvas(home.path())).unwrap();

    let scene = || Box::new(Scene::from_text("version = 3\nsize = [9, 9]\nduration = 0.1"));
    let interruptions: [&dyn Fn(&mut Run); 3] =
        [&|run| run.perform(Action::ToggleAmbient), &|run| run.perform(Action::Lock), &|run| {
            run.session.handle_outcome(Outcome::Scene(scene()))
        }];
    for (number, interrupt) in interruptions.into_iter().enumerate() {
        let mut run = Run::at(home.path());
        interrupt(&mut run);
        run.sweep();
        run.perform(Action::TogglePause);
        assert!(!run.keep_if_due(), "{number}");
        run.quit();
        let kept = kept_files(home.path());
        assert!(kept.len() == 1 && fs::read(&kept[0]).unwrap() == file, "{number}");
    }
}

#[test]
fn flags_that_would_spoil_the_picture_start_blank_and_its_own_preset_finds_it_again() {
    let home = TempDir::new().unwrap();
    let picture = drawing(home.path());
    for flag in [("preset", "draw"), ("mode", "zen"), ("ambient", "on"), ("audio", "system")] {
        let mut run = Run::with_flags(home.path(), &[flag, ("idle_after", "0")]);
        assert!(!run.session.player.is_lasting(), "{flag:?}");
        run.sweep();
        if flag.0 != "preset" {
            run.perform(Action::Clear);
        }
        run.quit();
    }
    let newest = Run::at(home.path());
    assert_eq!(newest.setting("preset"), "draw");
    newest.quit();
    let mut run = Run::with_flags(home.path(), &[("preset", "INK")]);
    assert!(run.pixels() == picture);
}

#[test]
fn two_windows_keep_two_pictures() {
    let home = TempDir::new().unwrap();
    let first = drawing(home.path());
    let mut runs = [Run::at(home.path()), Run::with_flags(home.path(), INK)];
    assert!(!runs[1].session.player.is_lasting());
    runs[1].perform(Action::Burst);
    runs[1].rest_and_keep();
    let second = runs[1].pixels();
    runs.into_iter().for_each(Run::quit);
    let mut runs = [Run::at(home.path()), Run::at(home.path())];
    assert!(runs[0].pixels() == second && runs[1].pixels() == first);
}

#[test]
fn a_damaged_canvas_is_set_aside_and_a_newer_one_is_left_alone() {
    use std::io::Write;

    let home = TempDir::new().unwrap();
    drawing(home.path());
    let mut file = fs::read(canvas(home.path())).unwrap();
    let middle = file.len() / 2;
    file[middle] ^= 1;
    for (number, damaged) in (1..).zip([&file[..], &file[..middle], &[]]) {
        fs::write(canvas(home.path()), damaged).unwrap();
        let (mut run, name) = (Run::at(home.path()), format!("damaged-{number}.gz"));
        assert!(run.problem().contains(&name) && !run.session.player.is_lasting());
        assert!(fs::read(canvas(home.path()).with_file_name(name)).unwrap() == damaged);
        run.quit();
    }

    let mut newer = flate2::write::GzEncoder::new(Vec::new(), <_>::default());
    newer.write_all(b"\x02\0\0\099").unwrap();
    let newer = newer.finish().unwrap();
    fs::write(canvas(home.path()), &newer).unwrap();
    let mut run = Run::with_flags(home.path(), INK);
    assert!(run.problem().contains("newer liquide"));
    run.sweep();
    run.quit();
    assert!(fs::read(canvas(home.path())).unwrap() == newer);
    assert!(home.path().join("canvases/2/canvas.gz").exists());
}

#[test]
fn a_new_canvas_never_pushes_out_an_old_one() {
    let home = TempDir::new().unwrap();
    for slot in 1..=16 {
        let folder = home.path().join(format!("canvases/{slot}"));
        fs::create_dir_all(&folder).unwrap();
        let path = folder.join("canvas.gz");
        fs::write(&path, include_bytes!("../../../../tests/fixtures/canvas-v1.gz")).unwrap();
        let written = std::time::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + slot * 60);
        fs::File::options().write(true).open(path).unwrap().set_modified(written).unwrap();
    }
    let mut run = Run::with_flags(home.path(), &[("preset", "draw")]);
    run.sweep();
    run.quit();
    assert!(kept_files(home.path()).len() == 17 && canvas(home.path()).exists());
}

#[test]
fn a_folder_that_cannot_be_written_is_reported_once_and_tried_again_on_the_way_out() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("canvases"), "").unwrap();
    let mut run = Run::with_flags(home.path(), INK);
    for _ in 0..2 {
        run.sweep();
        run.rest_and_keep();
    }
    assert!(run.problem().contains("cannot keep the canvas") && run.notices.is_empty());
    fs::remove_file(home.path().join("canvases")).unwrap();
    run.quit();
    assert!(canvas(home.path()).exists());
}

#[test]
fn a_take_outlives_a_crash_even_if_it_never_rests_and_is_saved_only_once() {
    let (home, mut run) = run();
    run.edit("idle_after", "0");
    run.perform(Action::ToggleRecording);
    run.sweep();
    assert!(run.rest_and_keep());
    let rested = run.session.player.take_seconds().unwrap();
    // The fluid stands still behind the classic flame, which keeps this quick.
    run.edit("flame_view", "classic");
    run.perform(Action::NextFlame);
    run.perform(Action::ToggleAmbient);
    while !run.keep_if_due() {
        run.frame(SLOW_FRAME);
    }
    let recorded = run.session.player.take_seconds().unwrap();
    assert!((4.0..6.0).contains(&(recorded - rested)));
    run.crash();

    let mut run = Run::with_flags(home.path(), &[("flame", "off")]);
    run.wait(|run| format!("{:?}", run.notices).contains("liquide-001.toml"));
    let take = Scene::open(&home.path().join("Pictures/liquide-001.toml"), &Overrides::none());
    assert!((take.unwrap().duration.as_secs_f32() - recorded).abs() < 0.01);
    for ends_by_quitting in [false, true] {
        run.perform(Action::ToggleRecording);
        run.sweep();
        assert!(run.rest_and_keep() && kept_files(home.path()).len() == 1);
        if !ends_by_quitting {
            run.perform(Action::ToggleRecording);
            run.wait_for_take();
            run.wait_until_kept();
            assert!(kept_files(home.path()).is_empty());
        }
    }
    run.quit();
    assert!(kept_files(home.path()).is_empty());
    assert_eq!(home.path().join("Pictures").read_dir().unwrap().count(), 3);
}

#[test]
fn the_first_versions_canvas_shows_its_line_and_its_word_on_its_background() {
    let home = TempDir::new().unwrap();
    fs::create_dir_all(home.path().join("canvases/1")).unwrap();
    let file = include_bytes!("../../../../tests/fixtures/canvas-v1.gz");
    fs::write(canvas(home.path()), file).unwrap();
    let mut run = Run::at(home.path());
    let making = run.session.player.for_print().wait().unwrap();
    assert!(making.commands.iter().any(|it| matches!(it, Command::Step(_))));
    assert_eq!((run.setting("preset"), run.setting("bleed")), ("ink".into(), "0.0".into()));
    assert_shows_the_fixtures_picture(&run.pixels());
}

#[test]
fn a_take_of_version_3_starts_from_its_stored_picture() {
    let take = Scene::from_text(include_str!("../../../../tests/fixtures/take-v3.toml"));
    let (size, duration) = (take.size, take.duration);
    let mut camera = Camera::new(&test_gpu(), take, size).unwrap();
    camera.advance_to(duration);
    let pixels = camera.shoot(false).read().wait().unwrap();
    assert_shows_the_fixtures_picture(&pixels);
    assert!((48..56).any(|y| pixels[4 * (96 * y + 50)] < 150), "the line that it recorded");
}

fn assert_shows_the_fixtures_picture(pixels: &[u8]) {
    let at = |x: usize, y: usize| pixels.as_chunks::<4>().0[96 * y + x];
    let is_near =
        |pixel: [u8; 4], colour: [u8; 3]| (0..3).all(|it| pixel[it].abs_diff(colour[it]) < 30);
    assert!(is_near(at(3, 3), [250, 200, 220]), "the background: {:?}", at(3, 3));
    assert!(is_near(at(77, 13), [0, 160, 0]), "the word: {:?}", at(77, 13));
    assert!((26..34).any(|y| at(50, y)[0] < 150), "the line");
}

#[test]
fn watching_a_scene_and_going_on_from_it_leaves_the_drawing_on_disk() {
    let home = TempDir::new().unwrap();
    drawing(home.path());
    let file = fs::read(canvas(home.path())).unwrap();
    let mut run = Run::with_flags(home.path(), INK);
    let scene = "version = 3\nsize = [9, 9]\nduration = 1\nevent = [{ at = 0, action = 'burst' }]";
    run.session.handle_outcome(Outcome::Scene(Box::new(Scene::from_text(scene))));
    run.frame(SLOW_FRAME);
    run.frame(SLOW_FRAME);
    run.perform(Action::LeaveReplay);
    run.quit();
    assert!(kept_files(home.path()).iter().any(|path| fs::read(path).unwrap() == file));
}
