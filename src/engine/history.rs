//! The canvases that were cleared, for undo.

use std::collections::VecDeque;

use super::canvas::SavedCanvas;

const MOST_LEVELS: usize = 4;
/// Bytes of dye and paint. The latest canvas is kept whatever its size.
const MOST_BYTES: f32 = 128e6;

struct Entry {
    canvas: SavedCanvas,
    /// At the size that the canvas was played at, so that a larger film keeps the same entries.
    bytes: f32,
    /// Whether it is from before the last restart, and so unknown to a take.
    before_restart: bool,
}

pub struct History {
    /// The next to be brought back is at the front.
    entries: VecDeque<Entry>,
    levels: usize,
}

impl Default for History {
    fn default() -> Self {
        Self { entries: VecDeque::new(), levels: MOST_LEVELS }
    }
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether the next canvas to be brought back is from before the last restart.
    pub fn crosses_restart(&self) -> bool {
        self.entries.front().is_some_and(|entry| entry.before_restart)
    }

    /// Leaves first the canvases that a new engine would have too.
    pub fn put_earlier_last(&mut self) {
        self.entries.make_contiguous().sort_by_key(|entry| entry.before_restart);
    }

    pub(super) fn note_restart(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.before_restart = true);
    }

    pub(super) fn limit(&mut self, levels: usize) {
        self.levels = levels.min(MOST_LEVELS);
    }

    /// Makes `canvas` the next to be brought back, unless it is blank.
    pub(super) fn push(&mut self, canvas: SavedCanvas, magnification: f32) {
        if let Some(entry) = entry(canvas, magnification) {
            self.entries.push_front(entry);
            self.trim();
        }
    }

    pub(super) fn pop(&mut self) -> Option<SavedCanvas> {
        self.entries.pop_front().map(|entry| entry.canvas)
    }

    /// Makes `canvas` the last to be brought back, unless it is blank.
    pub(super) fn push_last(&mut self, canvas: SavedCanvas, magnification: f32) {
        self.entries.extend(entry(canvas, magnification));
        self.trim();
    }

    pub(super) fn keep_only_latest(&mut self) {
        self.entries.truncate(1);
    }

    fn trim(&mut self) {
        let totals = self.entries.iter().scan(0.0, |total, entry| {
            *total += entry.bytes;
            Some(*total)
        });
        let fitting = totals.take_while(|&total| total <= MOST_BYTES).count();
        self.entries.truncate(fitting.max(1).min(self.levels));
    }
}

fn entry(canvas: SavedCanvas, magnification: f32) -> Option<Entry> {
    let bytes = canvas.bytes() as f32 / (magnification * magnification);
    (!canvas.blank).then_some(Entry { canvas, bytes, before_restart: false })
}
