//! When the bar is visible. It appears on demand, and hides for a stroke or after a time unused.
//! The bar has no time limit until the user has found the controls, or while a finger may be on its
//! way to it, because a finger that misses the bar marks the picture.

use egui::{Event, FocusDirection, Key, TouchPhase};

use super::Frame;

/// Seconds for which the bar stays after a mouse move, and after a touch or an arrow key.
const AFTER_MOUSE: f64 = 2.0;
const AFTER_TOUCH: f64 = 4.0;
/// Seconds for which a bar that was called up stays over a fluid that plays by itself.
const AFTER_CALL: f64 = 10.0;
/// Seconds after a stroke in which mouse moves are ignored: the next stroke usually follows.
const BETWEEN_STROKES: f64 = 0.6;

/// Times are in seconds, on egui's clock.
#[derive(Default)]
pub(crate) struct BarVisibility {
    visible: bool,
    /// `None` before the first frame.
    hides_at: Option<f64>,
    mouse_moved: bool,
    ignores_mouse_until: f64,
    was_drawing: bool,
    /// A finger brought the bar back, and no finger has landed on it since.
    is_called_up: bool,
    /// A finger has used the controls since the last stroke.
    by_finger: bool,
}

impl BarVisibility {
    /// Returns whether the move needs a frame, to reveal the bar.
    pub(crate) fn note_mouse_move(&mut self) -> bool {
        self.mouse_moved = true;
        !self.visible
    }

    pub(crate) fn call_up(&mut self, now: f64) {
        self.hides_at = Some(now + if self.is_called_up { AFTER_CALL } else { AFTER_TOUCH });
    }

    /// Returns whether the bar should be visible. It also moves the keyboard's focus to the
    /// controls on an arrow key, and away from them on a stroke.
    pub(crate) fn update(&mut self, frame: &Frame<'_>, hovered: bool, popup_open: bool) -> bool {
        let &Frame { context, status, now, .. } = frame;
        let arrows = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
        let arrow = context.input(|input| arrows.iter().any(|&key| input.key_pressed(key)));
        // egui is given only the fingers that land on a control.
        let has_event =
            |test: fn(&Event) -> bool| context.input(|input| input.events.iter().any(test));
        let landed =
            has_event(|event| matches!(event, Event::Touch { phase: TouchPhase::Start, .. }));
        let touched = has_event(|event| matches!(event, Event::Touch { .. }))
            || context.input(|input| input.any_touches());
        let focused = context.memory(|memory| memory.focused());
        context.memory_mut(|memory| match focused {
            None if arrow => memory.move_focus(FocusDirection::Next),
            Some(id) if status.drawing => memory.surrender_focus(id),
            _ => {}
        });

        let hides_at = self.hides_at.get_or_insert(now + AFTER_TOUCH);
        let mouse_moved = std::mem::take(&mut self.mouse_moved) && now >= self.ignores_mouse_until;
        let was_drawing = std::mem::replace(&mut self.was_drawing, status.drawing);
        if landed {
            self.is_called_up = !self.visible;
            self.by_finger = true;
        }
        if touched || (arrow && !status.drawing) {
            *hides_at = now + if self.is_called_up { AFTER_CALL } else { AFTER_TOUCH };
        } else if was_drawing || status.drawing {
            *hides_at = now;
            self.ignores_mouse_until = now + BETWEEN_STROKES;
            self.is_called_up = false;
            self.by_finger = false;
        } else if mouse_moved {
            *hides_at = hides_at.max(now + AFTER_MOUSE);
        }
        let seconds_left = *hides_at - now;
        if seconds_left > 0.0 {
            context.request_repaint_after_secs(seconds_left as f32);
        }
        let in_use = !status.drawing && ((self.visible && hovered) || focused.is_some());
        // After an undo, a person often looks for a while before the next one.
        let awaits_finger = self.is_called_up || (self.by_finger && status.can_redo);
        let waits = (awaits_finger || !status.has_used_controls) && !status.plays_by_itself();
        self.visible = seconds_left > 0.0 || popup_open || in_use || waits;
        self.visible
    }
}
