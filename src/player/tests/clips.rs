//! Where a clip begins and ends.

use super::*;

impl Harness {
    /// The commands of the clip that are filmed, and all those that are replayed for it.
    fn clip(&mut self) -> (Vec<Command>, Source) {
        let (recording, lead_in) = self.player.journal().clip();
        let recording = recording.wait().unwrap();
        let mut time = Duration::ZERO;
        let is_filmed = |command: &&Command| {
            let is_filmed = time >= lead_in;
            if let Command::Step(seconds) = command {
                time += Duration::from_secs_f32(*seconds);
            }
            is_filmed
        };
        (recording.commands.iter().filter(is_filmed).cloned().collect(), recording.into())
    }

    fn steps_in_clip(&mut self) -> usize {
        self.clip().0.iter().filter(|command| matches!(command, Command::Step(_))).count()
    }
}

fn photo() -> Event {
    Event::Photo(Arc::new(Picture::of(image::RgbaImage::from_fn(8, 8, |x, y| {
        [30 * x as u8, 30 * y as u8, 9, 255].into()
    }))))
}

#[test]
fn a_clip_begins_after_a_clear_a_photo_a_resize_a_new_picture_and_a_restart() {
    let one_stroke = Harness::paper().stroke(1).steps_in_clip();
    let cuts: [&dyn Fn(&mut Harness); 5] = [
        &|harness| _ = harness.send(Event::Clear),
        &|harness| _ = harness.send(photo()),
        &|harness| _ = harness.send(Event::Clear).set("shape", "9:16"),
        &|harness| harness.player.new_picture(),
        &Harness::restart,
    ];
    for (number, cut) in cuts.into_iter().enumerate() {
        let mut harness = Harness::paper();
        assert_eq!(harness.stroke(1).stroke(2).steps_in_clip(), 2 * one_stroke + 1);
        cut(&mut harness);
        assert!(!harness.player.journal().can_clip(), "{number}");
        assert_eq!(harness.stroke(3).steps_in_clip(), one_stroke, "{number}");
    }
    let mut harness = Harness::new(&test_gpu(), WINDOW, &[("idle_after", "0")]);
    harness.stroke(1).send(Event::Resize([96, 64]));
    assert_eq!(harness.stroke(2).steps_in_clip(), one_stroke);
}

#[test]
fn a_clip_has_the_opening_burst_only_if_there_is_nothing_else() {
    let [mut plain, mut opened] =
        [0; 2].map(|_| Harness::new(&test_gpu(), WINDOW, &[("idle_after", "0")]));
    opened.player.opening_burst();
    assert!(opened.rest().set("glow", "2").steps_in_clip() > 30);
    assert_eq!(opened.stroke(1).steps_in_clip(), plain.stroke(1).steps_in_clip());
}

#[test]
fn undoing_the_stirring_of_a_photo_leaves_it_for_a_clip() {
    let mut harness = Harness::paper();
    let stirred = harness.send(photo()).stroke(1).stroke(2).pixels();
    let steps = harness.steps_in_clip();
    harness.send(Event::Clear).stroke(3);
    for _ in 0..4 {
        harness.undo();
    }
    assert!(harness.pixels() != stirred && harness.player.journal().can_clip());
    assert_eq!(harness.steps_in_clip(), steps);
    assert!(last_frame(harness.clip().1) == stirred);
}
