//! Carrying a player over a lost device.

use std::sync::Arc;

use super::Player;
use super::autosave::Autosave;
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
        let is_lasting =
            self.is_lasting() || self.journal.picture.was_lasting || self.replay.is_some();
        let backdrop = self.engine.backdrop();
        let Self { journal, imposed, window, pointers, pacing, paused, seed, .. } = self;
        let (autosave, settings) = (self.autosave.without_gpu(), journal.settings.clone());
        let journal = journal.without_gpu().filter(|_| is_lasting);
        Suspended {
            journal,
            autosave,
            backdrop,
            settings,
            imposed,
            window,
            pointers,
            pacing,
            paused,
            seed,
        }
    }
}

/// The part of a [`Player`] that outlives its GPU.
pub struct Suspended {
    /// There is one if the picture was lasting, and can be made again.
    journal: Option<Journal>,
    autosave: Autosave,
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
    /// A lasting picture comes back. In place of any other, a burst shows that the toy still works.
    pub fn resume(self, gpu: &Gpu) -> Player {
        let Self {
            journal,
            autosave,
            backdrop,
            settings,
            imposed,
            window,
            pointers,
            pacing,
            paused,
            seed,
        } = self;
        let new = Player::new(gpu, window, settings, seed.into());
        let mut player = Player { autosave, imposed, pointers, pacing, paused, ..new };
        player.pacing.quality.note_adapter(gpu.is_software());
        player.grouping.join_steps(player.is_locked());
        if let Some(journal) = journal {
            player.replay = Some(journal.start_replay(gpu));
            player.journal = journal;
            player.continue_replay(0);
            return player;
        }
        player.autosave.start_journal(false, &player.engine, &mut player.journal);
        player.update_engine();
        if let Some(picture) = backdrop {
            player.apply(Event::Backdrop(picture));
        }
        player.apply(Event::Burst);
        player
    }
}
