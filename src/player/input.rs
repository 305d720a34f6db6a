//! From a shell's pointer input to the engine's stroke events.

use glam::UVec2;

use super::pointers::{PressedPointer, Strokes};

use super::{Input, Player};
use crate::engine::{Event, Tool};

impl Player {
    /// Takes one event of a mouse, a finger or a pen. It acts at the next frame.
    pub fn input(&mut self, input: Input) {
        self.pointers.handle(input, false);
        self.queue_strokes();
    }

    /// Queues the strokes that `pointers` have made. Returns whether a finger made the latest
    /// press, if there was one.
    pub(crate) fn queue_strokes(&mut self) -> Option<bool> {
        let Strokes { mut events, by_finger } = self.pointers.take_strokes();
        if let Some(by_finger) = by_finger {
            self.paused = false;
            self.pacing.quality.note_pointer(by_finger);
            self.update_engine();
        }
        if self.paused {
            return None;
        }
        // Pointers measure from the window's corner, and the engine from the canvas's.
        let window = self.pointers.size();
        let (origin, size) = self.canvas_in(window.as_uvec2());
        for event in &mut events {
            // A wall that is drawn by hand is as wide as the brush size says, and fills.
            if let Event::Press { tool, .. } = event
                && let Tool::Wall { radius } = *tool
            {
                *tool = Tool::Solid { radius: radius * self.settings_in_force().brush_size };
            }
            if let Event::Press { position, .. } | Event::Move { position, .. } = event
                && (origin, size.as_vec2()) != (UVec2::ZERO, window)
            {
                let pixels = glam::Vec2::from(*position) * window;
                *position = ((pixels - origin.as_vec2()) / size.as_vec2()).into();
            }
        }
        self.queued.extend(events);
        by_finger
    }

    /// Ends every stroke. A pointer that is still down starts a new one when it next moves.
    pub(super) fn end_strokes(&mut self) {
        self.pointers.end_strokes();
        self.queue_strokes();
        self.catch_up();
    }

    pub(super) fn send_stroke(&mut self, event: Event) {
        if let Some(cause) = self.cause_of(&event) {
            self.begin_undo_step(cause);
        }
        match event {
            Event::Press { pointer, position, pressure, tool } => {
                self.pressed.insert(pointer, PressedPointer { position, pressure, tool });
            }
            Event::Move { pointer, position, pressure } => {
                if let Some(pressed) = self.pressed.get_mut(&pointer) {
                    (pressed.position, pressed.pressure) = (position, pressure);
                }
            }
            Event::Release { pointer } => _ = self.pressed.remove(&pointer),
            _ => {}
        }
        self.apply(event);
    }
}

#[cfg(feature = "app")]
impl Player {
    /// For a shell that has controls. After a batch of input, call [`Player::queue_strokes`].
    pub(crate) fn pointers(&mut self) -> &mut super::pointers::Pointers {
        &mut self.pointers
    }

    pub(crate) fn tool(&self) -> Tool {
        self.pointers.tool
    }

    pub(crate) fn has_walls(&self) -> bool {
        !self.engine.canvas().walls.is_empty()
    }

    /// Whether a button or a finger is down on the canvas.
    pub(crate) fn is_drawing(&self) -> bool {
        self.pointers.any_down()
    }

    pub(crate) fn has_queued_strokes(&self) -> bool {
        !self.queued.is_empty()
    }
}
