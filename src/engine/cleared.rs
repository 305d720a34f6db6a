//! The canvases that were cleared, which [`Event::Undo`](super::Event::Undo) brings back in turn.

use std::collections::VecDeque;

use super::SavedCanvas;
use crate::fluid::Sparks;

/// How many are kept, unless a command says fewer.
pub const MOST_CLEARED: usize = 4;
/// Bytes of dye and photo. The latest canvas is kept whatever its size.
const MOST_BYTES: u64 = 128_000_000;

pub struct ClearedCanvas {
    pub saved: SavedCanvas,
    pub sparks: Sparks,
    /// Its dye and its photo are counted at their size in play, so that a larger film keeps as many.
    pub bytes: u64,
}

pub struct Cleared {
    /// The next to be brought back is at the front.  
    entries: VecDeque<ClearedCanvas>,
    limit: usize,
}

impl Cleared {
    pub fn new() -> Self {
        Self { entries: VecDeque::new(), limit: MOST_CLEARED }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit.min(MOST_CLEARED);
        self.trim();
    }

    /// Makes `entry` the next to be brought back, unless it is blank.
    pub fn push_front(&mut self, entry: ClearedCanvas) {
        if !entry.saved.canvas.is_blank() {
            self.entries.push_front(entry);
            self.trim();
        }
    }

    /// Makes `entry` the last to be brought back, unless it is blank.
    pub fn push_back(&mut self, entry: ClearedCanvas) {
        if !entry.saved.canvas.is_blank() {
            self.entries.push_back(entry);
            self.trim();
        }
    }

    pub fn pop(&mut self) -> Option<ClearedCanvas> {
        self.entries.pop_front()
    }

    fn trim(&mut self) {
        let totals = self.entries.iter().scan(0, |total, entry| {
            *total += entry.bytes;
            Some(*total)
        });
        let fitting = totals.take_while(|&total| total <= MOST_BYTES).count();
        self.entries.truncate(fitting.max(1).min(self.limit));
    }
}
