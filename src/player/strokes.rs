//! From a shell's pointer input to the stroke events of each step.

use std::collections::BTreeMap;

use super::pointers::{Pointers, PressedPointer, spread};
use super::sheet::Sheet;
use crate::engine::{Event, Tool};

pub(crate) struct Strokes {
    pub pointers: Pointers,
    /// The events that wait for the next frame, to be shared among its steps.
    queued: Vec<Event>,
    /// The pointers that are down, as far as the engine has been told.
    pressed: BTreeMap<u64, PressedPointer>,
}

impl Strokes {
    pub(crate) fn new(window: [u32; 2]) -> Self {
        Self { pointers: Pointers::new(window), queued: Vec::new(), pressed: BTreeMap::new() }
    }

    /// Takes events in window coordinates.
    pub(crate) fn queue(&mut self, events: Vec<Event>, sheet: Sheet, brush_size: f32) {
        for mut event in events {
            // A wall that is drawn by hand is as wide as the brush size says, and fills.
            if let Event::Press { tool, .. } = &mut event
                && let Tool::Wall { radius } = *tool
            {
                *tool = Tool::Solid { radius: radius * brush_size };
            }
            if let Event::Press { position, .. } | Event::Move { position, .. } = &mut event {
                *position = sheet.position_of(*position);
            }
            self.queued.push(event);
        }
    }

    pub(crate) fn has_queued(&self) -> bool {
        !self.queued.is_empty()
    }

    pub(crate) fn take_queued(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.queued)
    }

    /// The queued events, in one list for each of a frame's `steps`.
    pub(crate) fn take_for_steps(&mut self, steps: u32) -> Vec<Vec<Event>> {
        spread(self.take_queued(), steps, &self.pressed)
    }

    /// Call for each event that goes to the engine.
    pub(crate) fn note_sent(&mut self, event: &Event) {
        match *event {
            Event::Press { pointer, position, pressure, tool } => {
                self.pressed.insert(pointer, PressedPointer { position, pressure, tool });
            }
            Event::Move { pointer, position, pressure } => {
                if let Some(pressed) = self.pressed.get_mut(&pointer) {
                    *pressed = PressedPointer { position, pressure, ..*pressed };
                }
            }
            Event::Release { pointer } => _ = self.pressed.remove(&pointer),
            _ => {}
        }
    }

    pub(crate) fn is_pressed(&self, pointer: u64) -> bool {
        self.pressed.contains_key(&pointer)
    }

    /// Whether a gesture is under way. A mouse that only hovers makes none.
    pub(crate) fn is_touched(&self) -> bool {
        self.pressed.values().any(|pressed| pressed.tool != Tool::Hover)
    }

    /// Call when the device is lost.
    pub(crate) fn forget_sent(&mut self) {
        self.queued.clear();
        self.pressed.clear();
    }
}
