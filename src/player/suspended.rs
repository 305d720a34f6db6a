//! Carrying a player over a lost device.

use std::sync::Arc;

use super::Player;
use super::frames::Pacing;
use super::journal::Journal;
use super::pointers::Pointers;
use crate::engine::Event;
use crate::gpu::Gpu;
use crate::media::picture::Picture;
use crate::settings::Settings;

impl Player {
    /// Drops everything that refers to the GPU.
    pub(crate) fn suspend(mut self) -> Suspended {
        self.pointers.end_strokes();
        self.pointers.take_strokes();
        // During a replay, the engine does not have the picture yet.
        let is_lasting = self.is_lasting() || self.journal.dye_lasts || self.replay.is_some();
        let backdrop = self.engine.backdrop();
        let Self { journal, settings, imposed, window, pointers, pacing, paused, seed, .. } = self;
        let journal = journal.without_gpu().filter(|_| is_lasting);
        Suspended { journal, backdrop, settings, imposed, window, pointers, pacing, paused, seed }
    }
}

/// The part of a [`Player`] that outlives its GPU.
pub struct Suspended {
    /// There is one if the picture was lasting, and can be made again.
    journal: Option<Journal>,
    backdrop: Option<Arc<Picture>>,
    settings: Settings,
    imposed: Option<Settings>,
    window: [u32; 2],
    pointers: Pointers,
    pacing: Pacing,
    paused: bool,
    seed: u32,
}

impl Suspended {
    pub fn keeps_picture(&self) -> bool {
        self.journal.is_some()
    }
    /// A lasting picture comes back. In place of any other, a burst shows that the toy still works.
    pub fn resume(self, gpu: &Gpu) -> Player {
        let Self { journal, backdrop, settings, imposed, window, pointers, pacing, paused, seed } =
            self;
        let new = Player::new(gpu, window, settings, seed.into());
        let mut player = Player { imposed, pointers, pacing, paused, ..new };
        player.pacing.quality.note_adapter(gpu.is_software());
        if let Some(journal) = journal {
            player.replay = Some(journal.start_replay(gpu));
            player.journal = journal;
            player.continue_replay(0);
            return player;
        }
        player.update_engine();
        if let Some(picture) = backdrop {
            player.apply(Event::Backdrop(picture));
        }
        player.apply(Event::Burst);
        player
    }
}
