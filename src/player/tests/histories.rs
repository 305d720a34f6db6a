//! Any history of gestures, undos, takes and restarts gives the picture that its surviving gestures give.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::scene::take_text;

/// Each is one undo.
#[derive(Clone, Copy, Debug)]
enum Gesture {
    Stroke(u8),
    Clear,
    Brightness(usize),
    Scene,
}

#[derive(Clone, Copy, Debug)]
enum Deed {
    Make(Gesture),
    Undo,
    Redo,
    Resize([u32; 2]),
    ToggleTake,
    Restart,
}

impl Harness {
    fn make(&mut self, gesture: Gesture) -> &mut Self {
        match gesture {
            Gesture::Stroke(number) => self.stroke(number),
            Gesture::Clear => self.send(Event::Clear),
            Gesture::Brightness(index) => self.set("brightness", &format!("0.{}", 60 + index)),
            Gesture::Scene => {
                let text = "version = 4\nsize = [9, 9]\nduration = 0.1\nsettings = { preset = 'ink', brush = 'soft', idle_after = 0 }\nstroke = [{ color = '#c02020', points = [[0, 0.2, 0.2], [0.05, 0.6, 0.4]] }]";
                self.player.play_scene(Scene::from_text(text).play());
                self.rest().player.leave_scene();
                self
            }
        }
    }

    /// Ends the take. Returns whether its text plays to the picture on screen.
    fn take_shows_the_picture(&mut self) -> bool {
        let take = self.rest().player.journal().take();
        self.player.end_take();
        let canvas = Offscreen::new(self.player.engine().gpu(), self.player.size()).unwrap();
        self.player.draw(canvas.target());
        let plays =
            |take: Download| last_frame(Scene::from_text(&take_text(&take.wait().unwrap())));
        take.is_none_or(|take| plays(take) == canvas.read().wait().unwrap())
    }
}

fn any_deed() -> impl Strategy<Value = Deed> {
    prop_oneof![
        5 => any::<u8>().prop_map(|number| Deed::Make(Gesture::Stroke(number))),
        1 => Just(Deed::Make(Gesture::Clear)),
        2 => Just(Deed::Make(Gesture::Brightness(0))),
        1 => Just(Deed::Make(Gesture::Scene)),
        5 => Just(Deed::Undo),
        3 => Just(Deed::Redo),
        2 => prop::sample::select(vec![[64, 64], [80, 64], [64, 72]]).prop_map(Deed::Resize),
        2 => Just(Deed::ToggleTake),
        1 => Just(Deed::Restart),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, max_shrink_iters: 8, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_history_gives_the_picture_that_its_surviving_gestures_give(deeds in prop::collection::vec(any_deed(), 14)) {
        let gpu = test_gpu();
        let mut harness = Harness::new(&gpu, WINDOW, PAPER);
        // Each gesture has the size that the window had.
        let (mut surviving, mut undone, mut window) = (Vec::new(), Vec::new(), WINDOW);
        // Undo stops at these counts of gestures.
        let (mut at_restart, mut at_take) = (0, None);
        let mut is_dragging_slider = false;
        for (index, deed) in deeds.into_iter().enumerate() {
            match deed {
                Deed::Undo => {
                    let can_undo = surviving.len() > at_take.unwrap_or(at_restart);
                    prop_assert_eq!(harness.player.undo(), can_undo);
                    if can_undo {
                        undone.extend(surviving.pop());
                        is_dragging_slider = false;
                    }
                }
                Deed::Redo => {
                    prop_assert_eq!(harness.player.redo(), !undone.is_empty());
                    surviving.extend(undone.pop());
                }
                Deed::Resize(size) => window = size,
                Deed::ToggleTake if at_take.take().is_some() => prop_assert!(harness.take_shows_the_picture()),
                Deed::ToggleTake => {
                    harness.player.start_take();
                    at_take = Some(surviving.len());
                    undone.clear();
                    is_dragging_slider = false;
                }
                Deed::Restart => {
                    harness.restart();
                    at_restart = surviving.len();
                    at_take = None;
                    undone.clear();
                    is_dragging_slider = false;
                }
                Deed::Make(mut gesture) => {
                    let is_slider = matches!(gesture, Gesture::Brightness(_));
                    if is_slider {
                        gesture = Gesture::Brightness(index);
                    }
                    if std::mem::replace(&mut is_dragging_slider, is_slider) && is_slider {
                        surviving.pop();
                    }
                    harness.make(gesture);
                    surviving.push((gesture, window));
                    undone.clear();
                }
            }
            harness.send(Event::Resize(window));
        }
        let mut reference = Harness::new(&gpu, WINDOW, PAPER);
        for (gesture, window) in surviving {
            reference.send(Event::Resize(window)).make(gesture);
        }
        prop_assert!(harness.rest().pixels() == reference.send(Event::Resize(window)).pixels());
    }
}
