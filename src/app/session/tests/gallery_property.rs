//! Whatever a person does, no drawing is lost and none exists twice.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::gallery::{INK, photo, scene, stored};
use super::*;

#[derive(Clone, Debug)]
enum Deed {
    Stroke,
    /// An action that may change the look, and sets nothing moving.
    Look(Action),
    Burst,
    /// A setting that is switched on for a moment.
    Source(&'static str, [&'static str; 2]),
    Photo,
    Scene,
    Child,
    Clear,
    Undo,
    Redo,
    New,
    Quit,
    Crash,
}

fn deed() -> impl Strategy<Value = Deed> {
    let preset = |name: &str| Deed::Look(Action::Preset(PresetAction::Choose(name.into())));
    let mode = |mode| Deed::Look(Action::SetMode(mode));
    let others = vec![
        mode(Mode::Zen),
        mode(Mode::Flow),
        preset("ink"),
        preset("draw"),
        preset("default"),
        Deed::Burst,
        Deed::Source("flame", ["blue", "off"]),
        Deed::Source("ambient", ["on", "off"]),
        Deed::Photo,
        Deed::Scene,
        Deed::Child,
        Deed::Clear,
        Deed::New,
        Deed::Quit,
        Deed::Crash,
    ];
    prop_oneof![
        5 => Just(Deed::Stroke),
        3 => Just(Deed::Undo),
        1 => Just(Deed::Redo),
        9 => proptest::sample::select(others),
    ]
}

/// What the person would expect to find, worked out from their deeds and the screen alone.
#[derive(Clone, Default)]
struct Expected {
    /// The drawing that is on screen, as its last stroke left it.
    in_hand: Option<Vec<u8>>,
    left: Vec<Vec<u8>>,
    /// Drawings that may be in the bin.
    cleared: Vec<Vec<u8>>,
}

struct Person<'a> {
    home: &'a Path,
    run: Run,
    expected: Expected,
    undone: Vec<Expected>,
    undoable: Vec<Expected>,
}

impl Person<'_> {
    /// Takes a few frames and pauses, which stores as a rest does and is far quicker.
    fn play_a_moment(&mut self) {
        self.run.frame(SLOW_FRAME);
        self.run.session.player.send(crate::engine::Event::Settle { seconds: 0.0 });
        self.run.session.player.set_paused(true);
        self.run.apply_effects();
    }

    /// Each is in a place of its own, so no two drawings are alike.
    fn stroke(&mut self, number: u64) {
        for (phase, x) in
            [(TouchPhase::Started, 10.0), (TouchPhase::Moved, 80.0), (TouchPhase::Ended, 80.0)]
        {
            let position = [x, 6.0 + 3.0 * number as f32];
            self.run
                .session
                .player
                .add_input(Input::Touch { id: 1, phase, position, force: None }, false);
            self.run.frame(PERIOD);
        }
        self.play_a_moment();
    }

    fn restart(&mut self, number: u64, end: fn(Run)) {
        let placeholder = TempDir::new().unwrap();
        end(std::mem::replace(&mut self.run, Run::at(placeholder.path())));
        self.run = Run::seeded(self.home, &[], 100 * number);
        let shown = self.run.pixels();
        self.expected.left.extend(self.expected.in_hand.take());
        if let Some(index) = self.expected.left.iter().position(|drawing| *drawing == shown) {
            self.expected.in_hand = Some(self.expected.left.remove(index));
        }
    }

    fn perform(&mut self, number: u64, deed: &Deed) {
        let (before, steps) =
            (self.expected.clone(), self.run.session.player.journal().undo_points());
        let keeps_dye = crate::engine::dye_stays(self.run.session.settings());
        match deed {
            Deed::Stroke => self.stroke(number),
            Deed::Look(action) => self.run.perform(action.clone()),
            Deed::Burst => {
                self.run.perform(Action::Burst);
                self.run.frame(SLOW_FRAME);
                self.play_a_moment();
            }
            Deed::Source(key, [on, off]) => {
                self.run.session.player.set_paused(false);
                self.run.edit(key, on);
                (0..3).for_each(|_| self.run.frame(SLOW_FRAME));
                self.run.edit(key, off);
                self.play_a_moment();
            }
            Deed::Photo => self.run.session.handle_outcome(photo()),
            Deed::Scene => {
                self.run.session.handle_outcome(scene());
                self.run.frame(SLOW_FRAME);
                self.run.perform(Action::LeaveReplay);
                self.play_a_moment();
            }
            Deed::Child => {
                self.run.perform(Action::Lock);
                self.stroke(number);
                self.run.perform(Action::Unlock);
            }
            Deed::Clear => self.run.perform(Action::Clear),
            Deed::Undo => self.run.perform(Action::Undo),
            Deed::Redo => self.run.perform(Action::Redo),
            Deed::New => self.run.on_gallery(GalleryAction::New),
            Deed::Quit => self.restart(number, Run::quit),
            Deed::Crash => self.restart(number, Run::crash),
        }
        let (shown, steps_now) =
            (self.run.pixels(), self.run.session.player.journal().undo_points());
        self.run.apply_effects();
        let Expected { in_hand, left, cleared } = &mut self.expected;
        match deed {
            Deed::Undo if steps_now < steps => self
                .undone
                .push(std::mem::replace(&mut self.expected, self.undoable.pop().unwrap())),
            Deed::Redo if steps_now > steps => self
                .undoable
                .push(std::mem::replace(&mut self.expected, self.undone.pop().unwrap())),
            Deed::Look(_) | Deed::Undo | Deed::Redo | Deed::Quit | Deed::Crash => {}
            Deed::Stroke if keeps_dye => *in_hand = Some(shown),
            Deed::Clear => cleared.extend(in_hand.take()),
            _ => left.extend(in_hand.take()),
        }
        if !matches!(deed, Deed::Undo | Deed::Redo) && steps_now != steps {
            self.undone.clear();
            self.undoable.resize(steps_now, before);
        }
    }
}

#[test]
fn every_drawing_opens_as_it_last_was_and_none_exists_twice() {
    let config = Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 60,
        failure_persistence: None,
        ..Config::default()
    };
    let check = |deeds: Vec<Deed>| {
        let home = TempDir::new().unwrap();
        let run = Run::with_flags(home.path(), INK);
        let (expected, undone, undoable) = Default::default();
        let mut person = Person { home: home.path(), run, expected, undone, undoable };
        for (number, deed) in (0..).zip([Deed::Stroke].iter().chain(&deeds)) {
            person.perform(number, deed);
        }
        person.run.crash();
        let (Expected { in_hand, left, cleared }, found) = (person.expected, stored(home.path()));
        for drawing in left.into_iter().chain(in_hand) {
            prop_assert!(found.contains(&(drawing, false)), "a drawing is lost");
        }
        for drawing in cleared {
            prop_assert!(
                found.iter().any(|(pixels, _)| *pixels == drawing),
                "a cleared drawing is lost"
            );
        }
        for (index, (pixels, _)) in found.iter().enumerate() {
            prop_assert!(found[..index].iter().all(|(other, _)| other != pixels), "it has a twin");
        }
        Ok(())
    };
    TestRunner::new(config).run(&proptest::collection::vec(deed(), 6..16), check).unwrap();
}
