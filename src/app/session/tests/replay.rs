use super::*;

const SCENE: &str = r#"
    version = 1
    size = [96, 64]
    duration = 0.5
    settings = { mode = "zen", palette = "ink", symmetry = "quad", glow = 3 }
    event = [{ at = 0.3, settings = { shading = 0 } }]
"#;

/// A run whose user has the ember palette, at the start of the scene.
fn replaying(home: &Path) -> Run {
    fs::write(home.join("settings.toml"), "palette = \"ember\"").unwrap();
    let mut run = Run::at(home);
    run.session.handle_outcome(Outcome::Scene(Box::new(Scene::from_text(SCENE))));
    run
}

fn play_to_the_end(run: &mut Run) {
    while run.is_replaying() {
        run.frame(SLOW_FRAME);
    }
}

#[test]
fn the_last_picture_keeps_the_scenes_look_until_the_user_plays_on() {
    let ways_to_leave: [fn(&mut Run); 4] = [
        |run| run.perform(Action::LeaveReplay),
        |run| run.perform(Action::Back),
        |run| run.perform(Action::Burst),
        |run| run.touch(TouchPhase::Started, 9.0),
    ];
    for leave in ways_to_leave {
        let home = TempDir::new().unwrap();
        let mut run = replaying(home.path());
        play_to_the_end(&mut run);
        assert_eq!(run.session.status().replay, Some(PlaybackPhase::Ended));
        assert_eq!(run.session.player.engine().settings().mode, Mode::Zen);

        leave(&mut run);
        let engine = run.session.player.engine().settings().with_quality(Quality::Auto);
        assert_eq!(
            engine.changes_from(&Settings::default()).to_table(),
            toml::toml! { palette = "ember" }
        );
    }
}

#[test]
fn changes_during_and_after_a_replay_start_from_the_users_values_and_save_nothing_of_the_scenes() {
    let home = TempDir::new().unwrap();
    let mut run = replaying(home.path());
    run.perform(Action::NextPalette);
    run.perform(Action::SetMode(Mode::Flow));
    run.edit("sunrays", "2");
    play_to_the_end(&mut run);
    let shown = ["palette", "mode", "sunrays", "glow", "shading"].map(|key| run.setting(key));
    assert_eq!(shown, ["ocean", "flow", "2.0", "3.0", "0.0"]);

    run.perform(Action::NextSymmetry);
    let expected = toml::toml! { palette = "ocean" sunrays = 2.0 symmetry = "mirror" };
    assert_eq!(run.session.settings().changes_from(&Settings::default()).to_table(), expected);
    run.quit();
    assert_eq!(
        Run::at(home.path()).session.settings().changes_from(&Settings::default()).to_table(),
        expected
    );
}

#[test]
fn the_users_background_picture_comes_back_after_a_scene_with_its_own() {
    let home = TempDir::new().unwrap();
    for (name, colour) in [("red.png", [99, 0, 0]), ("blue.png", [0, 0, 99])] {
        image::RgbImage::from_pixel(3, 2, colour.into()).save(home.path().join(name)).unwrap();
    }
    fs::write(home.path().join("settings.toml"), "background = \"red.png\"").unwrap();
    let scene = home.path().join("scene.toml");
    fs::write(
        &scene,
        "version = 1\nsize = [9, 9]\nduration = 1\n[settings]\nbackground = \"blue.png\"",
    )
    .unwrap();
    let mut run = Run::at(home.path());
    run.session
        .handle_outcome(Outcome::Scene(Box::new(Scene::open(&scene, &Overrides::none()).unwrap())));
    run.session.finish_batch();
    run.frame(SLOW_FRAME);
    assert!(run.pixels()[2] > 90);

    run.perform(Action::LeaveReplay);
    run.session.handle_outcome(run.outcomes.recv_timeout(Duration::from_secs(120)).unwrap());
    assert!(run.pixels()[0] > 90);
}

#[test]
fn a_scenes_undo_never_brings_back_the_viewers_picture() {
    let (_home, mut run) = run();
    run.sweep();
    let scene = "version = 2\nsize = [96, 64]\nduration = 0.1\n[[event]]\nat = 0\naction = 'undo'";
    run.session.handle_outcome(Outcome::Scene(Box::new(Scene::from_text(scene))));
    (0..3).for_each(|_| run.frame(SLOW_FRAME));
    assert!(
        run.pixels().chunks(4).all(|pixel| pixel == [0, 0, 0, 255])
            && run.session.status().can_undo
    );
}

#[test]
fn a_take_ends_on_the_picture_that_its_film_ends_on_and_stays_there() {
    let take = Scene::from_text(include_str!("../../../../tests/cases/replay-runs-on.toml"));
    let (size, (_home, mut run)) = (take.size, run());
    run.session.player.send(crate::engine::Event::Resize([size[0] + 50, size[1]]));
    run.start_replay(take.clone());
    play_to_the_end(&mut run);
    let mut camera = Camera::new(&test_gpu(), take, size).unwrap();
    while camera.take_step() {}
    assert!(!run.session.player.is_running());
    assert!(camera.shoot(false).read().wait().unwrap() == run.pixels());
}

#[test]
fn a_frame_plays_only_a_part_of_a_scene_that_is_dense_with_work() {
    let at_once = |event: &str| format!("[[event]]\nat = 0\n{event}\n").repeat(40);
    let photo = format!("photo = '{}/tests/cases/card.png'", env!("CARGO_MANIFEST_DIR"));
    for work in [
        "steps = [[100, 0.00001]]\n".into(),
        at_once("action = 'clear'"),
        at_once("size = [64, 64]"),
        at_once("text = 'a'\nheight = 0.01"),
        at_once(&photo),
        format!("[[stroke]]\npoints = [{}]\n", "[0, 0.5, 0.5],".repeat(2000)),
    ] {
        let (_home, mut run) = run();
        let last = "[[event]]\nat = 0.001\nsettings = { glow = 3 }";
        let scene = format!("version = 4\nsize = [96, 64]\nduration = 0.001\n{work}{last}");
        run.start_replay(Scene::from_text(&scene));
        (0..2).for_each(|_| run.frame(SLOW_FRAME));
        assert!(run.is_replaying(), "{work}");
        play_to_the_end(&mut run);
        assert_eq!(run.setting("glow"), "3.0");
    }
}

#[test]
fn a_scenes_undo_is_played_as_in_its_film_and_the_journal_can_replay_it() {
    let take = Scene::from_text(
        "version = 2\nsize = [96, 64]\nduration = 0.5\nsteps = [[10, 0.05]]\n\
         settings = { quality = 'light', sparks = 3 }\n\
         event = [{ at = 0, action = 'burst' }, { at = 0.22, action = 'clear' }, \
         { at = 0.32, action = 'undo' }]",
    );
    let last_frame = |source: crate::export::Source| {
        let mut camera = Camera::new(&test_gpu(), source, [96, 64]).unwrap();
        while camera.take_step() {}
        (camera.engine.read_dye().unwrap().cells, camera.shoot(false).read().wait().unwrap())
    };
    let (_home, mut run) = run();
    run.session.player.send(crate::engine::Event::Resize([96, 64]));
    run.start_replay(take.clone());
    play_to_the_end(&mut run);
    let (dye, pixels) = last_frame(take.into());
    assert!(dye.as_flattened().iter().sum::<f32>() > 1000.0 && pixels == run.pixels());
    let print = run.session.player.for_print().wait().unwrap();
    assert!(last_frame(print.into()).0 == dye);
}
