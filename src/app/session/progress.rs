//! What the user's play adds to the state file: Drops, and which pointer was used last.

use std::time::Duration;

use crate::app::storage::{State, StateChange};
use crate::drops::Drops;

pub struct Progress {
    pub total_drops: u64,
    /// Whether the last stroke was a finger's. `None` until the user's first stroke ever.
    pub last_by_finger: Option<bool>,
    drops: Drops,
}

impl Progress {
    pub fn new(state: &State) -> Self {
        Self {
            total_drops: state.drops,
            last_by_finger: state.has_played.then_some(state.ended_on_touch),
            drops: Drops::default(),
        }
    }

    /// Notes the start of a stroke. Returns the change to save, if there is one.
    pub fn press(&mut self, by_finger: bool) -> Option<StateChange> {
        let changed = self.last_by_finger.replace(by_finger) != Some(by_finger);
        changed.then_some(StateChange::Played { by_finger })
    }

    /// Counts dragging, in widths of the window. Returns the change to save, if it earned a Drop.
    pub fn drag(&mut self, widths: f32, now: Duration) -> Option<StateChange> {
        self.drops.drag(widths, now).then(|| {
            self.total_drops = self.total_drops.saturating_add(1);
            StateChange::Drop
        })
    }
}
