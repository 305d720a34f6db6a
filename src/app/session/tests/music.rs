use super::*;
use crate::app::listener::Heard;
use crate::engine::Event;
use crate::media::audio::tests::{RATE, analysed, band, sampled};

impl Run {
    /// Plays `seconds` of a band and then silence, in frames of a twentieth of a second.
    fn play_music(&mut self, seconds: f32, mut after_frame: impl FnMut(&mut Self)) {
        let mut song = band(0.5);
        let samples = sampled(RATE, seconds + 2.0, |time| song(time) * f32::from(time < seconds));
        let mut reports = analysed(RATE, &samples).into_iter().peekable();
        for frame in 1..=(20.0 * (seconds + 2.0)) as u32 {
            while let Some((_, sound)) = reports.next_if(|(at, _)| *at <= frame as f32 / 20.0) {
                self.session.hear(Heard::Sound(sound));
            }
            self.frame(Duration::from_millis(50));
            after_frame(self);
        }
    }
}

#[test]
fn sound_wakes_it_only_while_it_listens_each_beat_shows_and_silence_lets_it_rest() {
    let (_home, mut run) = run();
    run.play_music(0.5, |run| assert!(!run.session.player.is_running()));
    run.perform(Action::ToggleMusic);
    assert!(!run.session.player.is_running());
    let mut light = Vec::new();
    run.play_music(3.0, |run| {
        light.push(
            run.pixels().iter().map(|&level| f32::from(level)).sum::<f32>() - 255.0 * 96.0 * 64.0,
        )
    });
    let jumps = (1..light.len())
        .filter(|&frame| light[frame] > 1.25 * light[frame - 1])
        .collect::<Vec<_>>();
    assert!(light[0] > 0.0 && jumps.ends_with(&[10, 20, 30, 40, 50]), "{jumps:?}");
    assert!(run.seconds_until_rest() < 3.0 && run.session.status().hearing.meter.is_none());
}

#[test]
fn a_take_of_music_and_a_splash_replays_to_the_same_pixels() {
    let (home, mut run) = run();
    [Action::ToggleMusic, Action::ToggleRecording]
        .into_iter()
        .for_each(|action| run.perform(action));
    run.session.player.send(Event::Splash {
        position: Some([0.2, 0.3]),
        strength: 0.5,
        colour: "red".parse().ok(),
    });
    run.session.player.send(Event::Splash { position: None, strength: 1.0, colour: None });
    run.play_music(1.0, |_| {});
    run.sweep();
    let shown = run.pixels();
    run.quit();
    let text = fs::read_to_string(home.path().join("Pictures/liquide-001.toml")).unwrap();
    let mut camera = Camera::new(&test_gpu(), Scene::from_text(&text), SIZE).unwrap();
    while camera.take_step() {}
    assert!(text.len() < 12_000 && camera.shoot(false).read().wait().unwrap() == shown);
}

#[test]
fn a_scene_cannot_turn_the_microphone_on() {
    let (_home, mut run) = run();
    let scene = Scene::from_text(
        "version = 2\nsize = [96, 64]\nduration = 1\n[settings]\naudio = 'microphone'",
    );
    run.session.handle_outcome(Outcome::Scene(Box::new(scene)));
    assert_eq!(run.setting("audio"), "off");
}

#[test]
fn an_undo_stops_only_music_that_is_heard_and_saves_only_a_switch_that_it_took_back() {
    let audio_after = |deeds: &dyn Fn(&mut Run)| {
        let (home, mut run) = run();
        run.perform(Action::ToggleMusic);
        deeds(&mut run);
        run.perform(Action::Undo);
        let in_use = run.setting("audio");
        run.quit();
        [in_use, Run::at(home.path()).setting("audio")]
    };
    let music = crate::Sound::from_array([0.5; _]);
    assert_eq!(audio_after(&|run| run.sweep()), ["system", "system"]);
    assert_eq!(audio_after(&|run| run.dance_to(music)), ["off", "system"]);
    assert_eq!(audio_after(&|_| {}), ["off", "off"]);
}
