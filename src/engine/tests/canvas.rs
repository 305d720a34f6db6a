//! Clearing, undoing and resizing.

use super::*;

#[test]
fn a_clear_can_be_undone_even_after_a_second_one() {
    let mut rig = Rig::new([64, 64], &[]);
    let picture = rig.stir().picture();
    rig.engine.apply(Event::Clear);
    rig.engine.apply(Event::Clear);
    assert!(is_black(&rig.run(1).picture()));
    rig.engine.apply(Event::Undo);
    assert!(difference(&rig.picture(), &picture) < 0.1);
}

#[test]
fn a_change_of_quality_keeps_the_picture_and_its_motion() {
    let [mut kept, mut changed] = [0, 1].map(|_| Rig::new([96, 64], &[]));
    let before = kept.stir().picture();
    changed.stir().set("quality", "full");
    assert!(difference(&changed.picture(), &before) < 0.5);
    let (kept, changed) = (kept.run(10).picture(), changed.run(10).picture());
    assert!(difference(&changed, &kept) < 0.25 * difference(&kept, &before));
}

#[test]
fn resizes_of_every_shape_keep_the_picture_and_hold_no_memory_back() {
    let mut rig = Rig::new([96, 64], &[]);
    let (before, bytes) = (rig.stir().picture(), rig.engine.gpu_bytes());
    let shapes = [[0, 0], [1, 1], [4000, 30], [30, 4000], [100_000, 70_000], [96, 64]];
    for size in shapes.into_iter().cycle().take(24) {
        rig.engine.apply(Event::Resize(size));
    }
    assert!(difference(&rig.picture(), &before) < 1.0);
    assert!(rig.run(2).engine.gpu_bytes() <= bytes);
}

/// Marks the canvas at `x`, and clears it. Returns the picture that was cleared.
fn mark_and_clear(rig: &mut Rig, x: f32) -> RgbaImage {
    let picture = rig.swipe(Tool::Paint, [x, 0.3], [x, 0.7], 2).run(1).picture();
    rig.send(Event::Clear);
    picture
}

#[test]
fn undo_visits_the_last_four_pictures_in_turn_and_loses_none() {
    let mut rig = Rig::new([64, 64], &[]);
    let pictures = [0.1, 0.3, 0.5, 0.7, 0.9].map(|x| mark_and_clear(&mut rig, x));
    for index in [4, 3, 2, 1, 4] {
        assert!(difference(&rig.send(Event::Undo).picture(), &pictures[index]) < 0.1, "{index}");
    }
}

#[test]
fn a_swap_reaches_only_the_last_picture() {
    let mut rig = Rig::new([64, 64], &[]);
    let pictures = [0.2, 0.8].map(|x| mark_and_clear(&mut rig, x));
    assert!(difference(&rig.send(Event::Swap).send(Event::Swap).picture(), &pictures[1]) < 0.1);
}
