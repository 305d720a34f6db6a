use super::*;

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
    // With its walls the canvas would keep its size, and only a second clear removes them.
    run.perform(Action::Clear);
    run.perform(Action::Clear);
    run.sweep();
    run.session.player.send(crate::engine::Event::Resize([64, 80]));
    run.perform(Action::ToggleAmbient);
    run.frame(Duration::from_secs(9));
    run.perform(Action::ToggleRecording);
    run.wait_for_take();

    let take =
        Scene::open(&home.path().join("Pictures/liquide-001.toml"), &Overrides::none()).unwrap();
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
    run.wait_for_take();
    for (cancelled, format, name) in [
        (true, FilmFormat::Mp4, "Pictures/liquide-001.mp4"),
        (false, FilmFormat::Gif, "Pictures/liquide-001.gif"),
    ] {
        run.perform(Action::Film(FilmChoice { format, ..FilmChoice::default() }));
        if cancelled {
            run.perform(Action::Job(Job::CancelExport(Export::Film)));
        }
        run.wait_for_exports();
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
        Scene::open(&home.path().join("Pictures/liquide-001.toml"), &Overrides::none())
            .unwrap()
            .play()
            .filter(|command| matches!(command, crate::engine::Command::Step(_)))
            .count()
            > 5
    );
}

#[test]
fn a_typed_word_waits_at_rest_goes_whole_when_it_is_blown_and_is_in_the_take() {
    let (home, mut run) = run();
    run.edit("idle_after", "0");
    run.perform(Action::ToggleRecording);
    run.lay_word("Hi", Placement { position: [0.5, 0.48], height: 0.28, pinned: false });
    let laid = run.pixels();
    run.seconds_until_rest();
    assert!(run.pixels() == laid && laid.as_chunks::<4>().0.iter().any(|pixel| pixel[0] > 200));
    run.sweep();
    assert!(run.seconds_until_rest() > 0.6, "it rested with the word half gone");

    run.perform(Action::ToggleRecording);
    run.wait_for_take();
    let take =
        Scene::open(&home.path().join("Pictures/liquide-001.toml"), &Overrides::none()).unwrap();
    let (size, duration) = (take.size, take.duration);
    let mut camera = Camera::new(&test_gpu(), take, size).unwrap();
    camera.advance_to(duration);
    assert!(camera.shoot(false).read().wait().unwrap() == run.pixels());
}
