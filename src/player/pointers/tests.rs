use super::*;
use TouchPhase::{Ended, Moved, Started};

const DOWN: Input = Input::ButtonDown(Button::Left);
const UP: Input = Input::ButtonUp(Button::Left);

/// Everything happens half way down a window of 200 by 100.
fn cursor(x: f32) -> Input {
    Input::CursorMoved([x, 50.0])
}

fn finger(id: u64, phase: TouchPhase, x: f32) -> Input {
    Input::Touch { id, phase, position: [x, 50.0], force: None }
}

fn window() -> Pointers {
    Pointers::new([200, 100])
}

fn feed(pointers: &mut Pointers, events: &[Input]) -> StrokeEvents {
    events.iter().for_each(|&event| pointers.handle(event, false));
    pointers.take_strokes()
}

/// The strokes in short: `Paint0@0.1 0@0.5 0^` is pointer 0 coming down, moving and lifting.
fn summary(pointers: &mut Pointers, events: &[Input]) -> String {
    let words = feed(pointers, events).events.into_iter().map(|event| match event {
        Event::Press { pointer, position: [x, _], tool, .. } => format!("{tool:?}{pointer}@{x}"),
        Event::Move { pointer, position: [x, _], .. } => format!("{pointer}@{x}"),
        Event::Release { pointer } => format!("{pointer}^"),
        other => panic!("{other:?} is not a pointer event"),
    });
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_drag_keeps_its_whole_polyline() {
    let drag = [cursor(20.0), DOWN, cursor(100.0), cursor(40.0), UP, cursor(0.0)];
    assert_eq!(summary(&mut window(), &drag), "Paint0@0.1 0@0.5 0@0.2 0^");
}

#[test]
fn the_right_button_stirs() {
    let right = Input::ButtonDown(Button::Right);
    assert_eq!(summary(&mut window(), &[cursor(20.0), right]), "Stir0@0.1");
}

#[test]
fn a_press_before_any_move_starts_where_the_cursor_turns_out_to_be() {
    assert_eq!(summary(&mut window(), &[DOWN, cursor(180.0)]), "Paint0@0.9");
}

#[test]
fn a_drag_that_leaves_and_comes_back_draws_no_line_across_the_gap() {
    let drag = [cursor(20.0), DOWN, Input::CursorLeft, Input::CursorEntered, cursor(180.0), UP];
    assert_eq!(summary(&mut window(), &drag), "Paint0@0.1 0^ Paint0@0.9 0^");
}

#[test]
fn a_resize_under_a_still_finger_is_no_stroke() {
    let resize = Input::Resized([1000, 100]);
    let events = [finger(7, Started, 100.0), resize, finger(7, Moved, 100.0)];
    assert_eq!(summary(&mut window(), &events), "Paint0@0.5 0^ Paint0@0.1");
}

#[test]
fn losing_the_focus_lifts_everything_until_it_is_pressed_again() {
    let mut pointers = window();
    feed(&mut pointers, &[cursor(20.0), DOWN, finger(7, Started, 40.0)]);
    let later = [Input::FocusLost, cursor(90.0), finger(7, Moved, 80.0)];
    assert_eq!(summary(&mut pointers, &later), "0^ 1^");
    assert!(!pointers.any_down());
}

#[test]
fn forty_fingers_are_forty_pointers() {
    let touches: Vec<_> = (0..40).map(|id| finger(id, Started, 100.0)).collect();
    let expected: Vec<_> = (0..40).map(|id| format!("Paint{id}@0.5")).collect();
    assert_eq!(summary(&mut window(), &touches), expected.join(" "));
}

#[test]
fn a_reused_touch_id_is_a_new_stroke_and_a_hovering_pen_is_none() {
    let events = [finger(3, Moved, 0.0), finger(7, Started, 20.0), finger(7, Started, 180.0)];
    assert_eq!(summary(&mut window(), &events), "Paint0@0.1 0^ Paint1@0.9");
}

#[test]
fn what_begins_on_a_control_never_paints() {
    let mut pointers = window();
    for event in [cursor(20.0), DOWN, finger(7, Started, 40.0)] {
        pointers.handle(event, true);
    }
    assert_eq!(summary(&mut pointers, &[cursor(90.0), finger(7, Ended, 80.0), UP]), "");
}

#[test]
fn the_false_cursor_move_of_a_first_finger_does_not_drag_the_mouse() {
    let events = [cursor(20.0), DOWN, cursor(180.0), finger(7, Started, 180.0)];
    assert_eq!(summary(&mut window(), &events), "Paint0@0.1 Paint1@0.9");
}

#[test]
fn hover_stirs_with_no_button_and_gives_way_to_one() {
    let mut pointers = window();
    pointers.set_hover(true);
    assert_eq!(summary(&mut pointers, &[cursor(20.0), cursor(40.0)]), "Hover0@0.1 0@0.2");
    assert!(!pointers.any_down());
    assert_eq!(summary(&mut pointers, &[DOWN, UP]), "0^ Paint1@0.2 1^");
    feed(&mut pointers, &[cursor(0.0), cursor(200.0)]);
    assert_eq!(pointers.take_dragged(), 0.0);
}

#[test]
fn only_dragging_inside_the_window_counts() {
    let drag = [cursor(100.0), DOWN, cursor(900.0), cursor(5000.0), cursor(150.0)];
    let mut pointers = window();
    feed(&mut pointers, &drag);
    assert_eq!(pointers.take_dragged(), 0.75);
}

#[test]
fn pressure_is_passed_on_where_it_is_reported() {
    let pressures = [0.0, 0.1, 0.5, 1.0].map(|force| pressure(Some(force)));
    assert_eq!(pressures, [None, Some(0.2), Some(1.0), Some(2.0)]);
    assert_eq!(pressure(None), None);
}

#[test]
fn a_pen_keeps_its_last_pressure_as_it_lifts() {
    let pen = |phase, force| Input::Touch { id: 1, phase, position: [20.0, 50.0], force };
    let stroke = [pen(Started, Some(0.4)), pen(Moved, Some(0.05)), pen(Ended, None)];
    let events = feed(&mut window(), &stroke).events;
    assert!(matches!(events[2], Event::Move { pressure: 0.1, .. }), "{events:?}");
}
