use super::*;
use crate::app::jobs::{Title, TitleSource};
use crate::settings::Colour;

const LEFT: Placement = Placement { position: [0.25, 0.5], height: 0.5, pinned: true };
const RIGHT: Placement = Placement { position: [0.75, 0.5], ..LEFT };

fn white(word: &str) -> Title {
    Title { source: TitleSource::Word(word.into()), colour: Some(Colour([255; 3])) }
}

impl Run {
    pub(super) fn lay_word(&mut self, word: &str, placement: Placement) {
        self.perform(Action::Title(TitleAction::Edit(white(word))));
        self.wait(|run| run.session.status().draft.is_some_and(|draft| !draft.is_stale));
        self.perform(Action::Title(TitleAction::Lay(placement)));
    }

    /// Returns the title that the tap has opened.
    fn tap(&mut self, x: f32) -> Option<Title> {
        self.touch(TouchPhase::Started, x);
        self.touch(TouchPhase::Ended, x);
        self.session.status().draft.map(|draft| draft.title)
    }

    fn title_centres(&mut self) -> Vec<[f32; 2]> {
        self.session.player.catch_up();
        let stamps = &self.session.player.engine().canvas().stamps.0;
        stamps.iter().map(|laid| laid.stamp.centre.into()).collect()
    }
}

#[test]
fn a_tap_opens_a_pinned_title_and_leaves_no_dye_and_a_move_is_one_undo() {
    let (_home, mut run) = run();
    run.lay_word("I", LEFT);
    assert_eq!(run.tap(24.0), Some(white("I")));
    run.perform(Action::Back);
    assert_eq!(run.title_centres(), [LEFT.position]);

    run.tap(24.0);
    run.lay_word("H", RIGHT);
    assert_eq!(run.title_centres(), [RIGHT.position]);
    run.perform(Action::Undo);
    assert_eq!(run.title_centres(), [LEFT.position]);

    assert_eq!(run.tap(24.0), Some(white("I")));
    run.perform(Action::Title(TitleAction::Remove));
    run.frame(PERIOD);
    assert!(run.session.player.engine().canvas().is_blank());
}

#[test]
fn a_drag_from_a_pinned_title_is_a_stroke_and_so_is_a_tap_under_the_lock() {
    let (_home, mut run) = run();
    run.lay_word("I", LEFT);
    run.touch(TouchPhase::Started, 24.0);
    run.touch(TouchPhase::Moved, 40.0);
    assert!(run.session.status().drawing);
    run.touch(TouchPhase::Ended, 24.0);
    assert!(run.session.status().draft.is_none() && run.tap(80.0).is_none());
    run.perform(Action::Lock);
    assert!(run.tap(24.0).is_none());
}

#[test]
fn a_title_from_an_earlier_run_is_moved_and_a_take_replays_the_move() {
    let (home, mut run) = run();
    run.lay_word("I", LEFT);
    run.seconds_until_rest();
    run.quit();

    let mut run = Run::at(home.path());
    assert!(run.tap(24.0).is_some());
    run.perform(Action::ToggleRecording);
    run.wait(|run| run.session.status().draft.is_some_and(|draft| !draft.is_stale));
    run.perform(Action::Title(TitleAction::Lay(RIGHT)));
    run.sweep();
    run.perform(Action::ToggleRecording);
    run.wait_for_take();
    let path = home.path().join("Pictures/liquide-001.toml");
    run.start_replay(Scene::open(&path, &Overrides::none()).unwrap());
    run.seconds_until_rest();
    assert_eq!(run.title_centres(), [RIGHT.position]);
}

#[test]
fn a_shape_that_is_chosen_after_pinning_keeps_the_title_and_never_stretches_a_drawing() {
    for (preset, size_after_stroke) in [("default", [64, 64]), ("draw", [36, 64])] {
        let home = TempDir::new().unwrap();
        let mut run = Run::with_flags(home.path(), &[("preset", preset)]);
        run.lay_word("I", LEFT);
        run.frame(SLOW_FRAME);
        run.edit("shape", "9:16");
        assert_eq!(run.session.player.size(), [36, 64]);
        assert_eq!(run.title_centres(), [LEFT.position]);
        assert!(!format!("{:?}", run.notices).contains("keeps its"));
        run.sweep();
        run.edit("shape", "1:1");
        assert_eq!(run.session.player.size(), size_after_stroke);
    }
}
