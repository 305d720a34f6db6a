//! A scene's `undo`, which brings back the canvases that it has cleared, each in turn.
//!
//! An engine knows nothing of this. The canvas is copied before each clear, and an undo becomes a
//! clear and a load. A scene with no undo keeps nothing.

use std::collections::VecDeque;

use crate::engine::{Command, Engine, Event, SavedCanvas};
use crate::fluid::Sparks;

pub(crate) const MOST_CLEARED: usize = 4;
/// Bytes of dye and photo. The latest canvas is kept whatever its size.
const MOST_BYTES: u64 = 128_000_000;

pub(crate) struct ClearedCanvas {
    pub saved: SavedCanvas,
    pub sparks: Sparks,
    /// Counted at the canvas's size in play, so that a larger film keeps as many.
    bytes: u64,
}

impl ClearedCanvas {
    /// Copies the canvas of `engine` and takes its sparks, unless it is blank.
    fn of(engine: &mut Engine) -> Option<Self> {
        (!engine.canvas().is_blank()).then(|| Self {
            saved: engine.save(),
            sparks: std::mem::take(engine.sparks_mut()),
            bytes: engine.canvas_bytes_in_play(),
        })
    }
}

/// The cleared canvases of one engine.
pub(crate) struct ClearedCanvases {
    /// The next to be brought back is at the front.
    canvases: VecDeque<ClearedCanvas>,
    /// See [`Playback::undo_depths`](super::Playback::undo_depths). The next undo's is at the front.
    undo_depths: VecDeque<usize>,
    /// As many as the undos can reach.
    limit: usize,
}

impl ClearedCanvases {
    pub(crate) fn new(undo_depths: &[usize]) -> Self {
        let limit = undo_depths.iter().max().map_or(0, |&deepest| deepest.min(undo_depths.len()));
        Self { canvases: VecDeque::new(), undo_depths: undo_depths.to_vec().into(), limit }
    }

    /// Call before `engine` runs `command`. For an undo, returns the canvas that takes the place of
    /// the engine's, if there is one.
    pub(crate) fn before(
        &mut self,
        engine: &mut Engine,
        command: &Command,
    ) -> Option<ClearedCanvas> {
        let mut brought_back = None;
        match command {
            Command::Event(Event::Clear | Event::ClearDye | Event::Photo(_)) if self.limit > 0 => {
                self.canvases.push_front(ClearedCanvas::of(engine)?);
            }
            Command::Event(Event::Undo) => {
                self.canvases.truncate(*self.undo_depths.front()?);
                // A loop plays the same undos in every lap.
                self.undo_depths.rotate_left(1);
                brought_back = Some(self.canvases.pop_front()?);
                self.canvases.extend(ClearedCanvas::of(engine));
            }
            _ => return None,
        }
        self.trim();
        brought_back
    }

    /// Runs `command` on an engine that has no journal.
    pub(crate) fn run(&mut self, engine: &mut Engine, command: Command) {
        let Some(ClearedCanvas { saved, sparks, .. }) = self.before(engine, &command) else {
            return engine.run(command);
        };
        engine.apply(Event::Clear);
        engine.run(Command::load(saved));
        *engine.sparks_mut() = sparks;
    }

    fn trim(&mut self) {
        let totals = self.canvases.iter().scan(0, |total, canvas| {
            *total += canvas.bytes;
            Some(*total)
        });
        let fitting = totals.take_while(|&total| total <= MOST_BYTES).count();
        self.canvases.truncate(fitting.max(1).min(self.limit));
    }
}
