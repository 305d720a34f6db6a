//! The player's side of a gallery: giving out pictures to store, and going on from stored ones.

use super::download::CanvasDownload;
use super::journal::Journal;
use super::{GalleryChange, Player, Rest};
use crate::engine::stored::{CanvasError, SectionReader};
use crate::engine::{Command, Engine, Event, StoredPicture};
use crate::settings::Settings;

impl Player {
    /// What to do to the stored pictures, in order, so that nothing a person made is lost. Call it
    /// once at the start, and then after each frame and each other call that may change the
    /// picture. Nothing is collected before the first call, and stirring dye that fades gives nothing.
    pub fn autosave(&mut self) -> Vec<GalleryChange> {
        if self.replay.is_some() {
            return Vec::new();
        }
        let (may_write, is_resting) = (!self.is_locked(), !self.is_running());
        self.autosave.take_changes(may_write, is_resting, &mut self.engine, &mut self.journal)
    }

    /// Call when the program may be about to end. The next [`autosave`](Self::autosave) then stores
    /// the picture even if it is moving or would fade. Play may go on afterwards.
    pub fn leave_picture(&mut self) {
        self.catch_up();
        if !self.is_locked() {
            self.autosave.save_before_leaving(&mut self.engine, &mut self.journal);
            self.autosave.set_reopen(&self.engine, &self.journal);
        }
    }

    /// Has the next [`Player::autosave`] store a lasting picture, even if it is moving.
    pub(crate) fn save_if_lasting(&mut self) {
        self.catch_up();
        if !self.is_locked() {
            self.autosave.save_if_lasting(&mut self.engine, &mut self.journal);
        }
    }

    /// Leaves this picture in the gallery, and starts a blank one with nothing to undo.
    pub fn new_picture(&mut self) {
        self.end_strokes();
        self.apply(Event::Clear);
        self.journal =
            Journal::new(&mut self.engine, &self.journal.settings, self.journal.revision);
        self.autosave.start_journal(false, &self.engine, &mut self.journal);
        self.grouping.forget_last_step();
        self.restart_with_next_seed();
        self.update_engine();
    }

    /// The number of the picture on the canvas, which is unique within this player. It changes
    /// when the picture becomes a copy or is replaced, and an undo changes it back.
    pub fn picture(&self) -> u64 {
        self.journal.picture.id
    }

    /// A number that changes whenever the picture may have.
    pub fn revision(&self) -> u64 {
        self.journal.revision
    }

    /// Starts to save the picture with its look, if it would not fade by itself.
    pub fn save_canvas(&mut self) -> Option<CanvasDownload> {
        self.catch_up();
        let picture =
            self.holds_shape().then(|| self.journal.download_picture(&mut self.engine))??;
        Some(CanvasDownload::new(self.engine.gpu(), picture))
    }

    /// Leaves this picture, and shows a saved one, at rest and with nothing to undo.
    /// [`Player::settings`] take its look.
    ///
    /// # Errors
    ///
    /// If `bytes` are damaged, or are from a newer release. Nothing changes then.
    pub fn load_canvas(&mut self, bytes: &[u8]) -> Result<(), CanvasError> {
        let checkpoint = SectionReader::new(bytes)?.checkpoint()?;
        let mut settings = self.settings().clone();
        settings.adopt(&checkpoint.settings);
        self.open(StoredPicture { checkpoint, history: None }, &settings);
        Ok(())
    }

    /// Like [`Player::load_canvas`]. `settings` become the user's, and should have the picture's look.
    pub(crate) fn open(&mut self, picture: StoredPicture, settings: &Settings) {
        self.end_strokes();
        self.autosave.save_before_leaving(&mut self.engine, &mut self.journal);
        self.engine = Engine::from_checkpoint(self.engine.gpu(), &picture.checkpoint);
        self.journal = match picture.history {
            Some(history) => {
                Journal::continuing(history, &mut self.engine, settings, self.journal.revision)
            }
            None => Journal::new(&mut self.engine, settings, self.journal.revision),
        };
        self.autosave.start_journal(true, &self.engine, &mut self.journal);
        self.run(Command::Restart(self.seed.into()));
        self.journal.download_present(self.engine.gpu());
        self.update_engine();
        self.grouping.forget_last_step();
        self.rest = Rest::default();
        self.pacing.ahead = 0.0;
    }
}
