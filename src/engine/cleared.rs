//! The canvases that were cleared, which [`Event::Undo`](super::Event::Undo) brings back in turn.

use std::collections::VecDeque;

use super::SavedCanvas;

/// How many are kept, unless a command says fewer.
pub const MOST_CLEARED: usize = 4;
/// Bytes of dye and photo. The latest canvas is kept whatever its size.
const MOST_BYTES: u64 = 128_000_000;

pub struct Cleared {
    /// The next to be brought back is at the front. Each has its size in bytes.
    entries: VecDeque<(SavedCanvas, u64)>,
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

    /// Makes `saved` the next to be brought back, unless it is blank.
    pub fn push_front(&mut self, (saved, bytes): (SavedCanvas, u64)) {
        if !saved.canvas.is_blank() {
            self.entries.push_front((saved, bytes));
            self.trim();
        }
    }

    /// Makes `saved` the last to be brought back, unless it is blank.
    pub fn push_back(&mut self, (saved, bytes): (SavedCanvas, u64)) {
        if !saved.canvas.is_blank() {
            self.entries.push_back((saved, bytes));
            self.trim();
        }
    }

    pub fn pop(&mut self) -> Option<SavedCanvas> {
        self.entries.pop_front().map(|(saved, _)| saved)
    }

    fn trim(&mut self) {
        let totals = self.entries.iter().scan(0, |total, (_, bytes)| {
            *total += bytes;
            Some(*total)
        });
        let fitting = totals.take_while(|&total| total <= MOST_BYTES).count();
        self.entries.truncate(fitting.max(1).min(self.limit));
    }
}
