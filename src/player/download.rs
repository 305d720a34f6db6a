//! Pictures and recordings on their way from the GPU.

use std::sync::Arc;

use crate::engine::stored::{SectionWriter, as_pixels};
use crate::engine::{Checkpoint, Command, Recording, StoredPicture};
use crate::gpu::{Gpu, GpuError};

/// A recording whose start may still be on the GPU. Any thread may wait for it.
pub(crate) struct Download {
    pub(super) gpu: Gpu,
    pub(super) start: Box<Checkpoint>,
    /// Each chapter's commands, shared with the journal so that only the waiting thread copies them.
    pub(super) chapters: Vec<Arc<Vec<Command>>>,
}

impl Download {
    pub(crate) fn wait(mut self) -> Result<Recording, GpuError> {
        self.start.move_to_ram(&self.gpu)?;
        let commands = self.chapters.iter().flat_map(|commands| commands.iter().cloned());
        Ok(Recording { start: *self.start, commands: commands.collect() })
    }
}

/// A canvas on its way from the GPU.
pub struct CanvasDownload {
    pub(super) gpu: Gpu,
    pub(super) checkpoint: Box<Checkpoint>,
    pub(super) history: Option<Download>,
}

impl CanvasDownload {
    /// What [`Player::load_canvas`](super::Player::load_canvas) takes, in this release and in every
    /// later one. It is `None` until the GPU has done the copy and the device has been polled,
    /// which a browser does by itself. If the device is lost first, it stays `None`.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        self.checkpoint.is_in_ram().then(|| {
            let mut writer = SectionWriter::new(Vec::new(), as_pixels);
            writer.checkpoint(&self.checkpoint);
            writer.sink
        })
    }

    pub(crate) fn wait(mut self) -> Result<StoredPicture, GpuError> {
        self.checkpoint.move_to_ram(&self.gpu)?;
        let history = self.history.and_then(|history| history.wait().ok());
        Ok(StoredPicture { checkpoint: *self.checkpoint, history })
    }
}
