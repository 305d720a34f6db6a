//! Saving a lasting picture as bytes, and going on from them. Neither waits for the GPU.

use super::journal::Journal;
use super::{Player, Rest};
use crate::engine::stored::{CanvasError, PictureForm, SectionReader, SectionWriter};
use crate::engine::{Checkpoint, Command, Engine};
use crate::settings::Settings;

/// A canvas on its way from the GPU.
pub struct CanvasDownload(Checkpoint);

impl CanvasDownload {
    /// What [`Player::load_canvas`] takes, in this release and in every later one. It is `None`
    /// until the GPU has done the copy and the device has been polled, which a browser does by
    /// itself. If the device is lost first, it stays `None`.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        self.0.saved.fields.textures().all(|texture| texture.texels().is_some()).then(|| {
            let mut writer = SectionWriter::new(Vec::new(), PictureForm::Pixels);
            writer.checkpoint(&self.0);
            writer.sink
        })
    }
}

impl Player {
    /// It changes whenever the picture may have, so it tells when to save again.
    pub fn revision(&self) -> u64 {
        self.journal.revision
    }

    /// Starts to save the picture with its look, if it is somebody's work: one that would not
    /// fade by itself.
    pub fn save_canvas(&mut self) -> Option<CanvasDownload> {
        self.catch_up();
        self.is_work().then(|| self.download_picture())?.map(CanvasDownload)
    }

    /// Shows a saved picture, at rest and with nothing to undo. [`Player::settings`] take its look.
    ///
    /// # Errors
    ///
    /// If `bytes` are damaged, or are from a newer release. Nothing changes then.
    pub fn load_canvas(&mut self, bytes: &[u8]) -> Result<(), CanvasError> {
        let picture = SectionReader::new(bytes)?.checkpoint()?;
        let mut settings = self.settings.clone();
        settings.adopt(&picture.settings);
        self.go_on_from(&picture, settings, Journal::new);
        Ok(())
    }

    pub(super) fn download_picture(&mut self) -> Option<Checkpoint> {
        self.journal.add_checkpoint(&mut self.engine, &self.settings);
        self.journal.download_present(self.engine.gpu())
    }

    /// Replaces the engine and its journal.
    pub(super) fn go_on_from(
        &mut self,
        picture: &Checkpoint,
        settings: Settings,
        start_journal: impl FnOnce(&mut Engine, &Settings) -> Journal,
    ) {
        self.end_strokes();
        let revision = self.revision();
        self.engine = Engine::from_checkpoint(self.engine.gpu(), picture);
        self.journal = start_journal(&mut self.engine, &settings);
        self.journal.revision = revision + 1;
        self.run(Command::Restart(self.seed.into()));
        self.journal.download_present(self.engine.gpu());
        (self.settings, self.journal.dye_lasts) = (settings, true);
        self.update_engine();
        self.grouping.forget_last_step();
        (self.rest, self.pacing.ahead) = (Rest::default(), 0.0);
    }
}
