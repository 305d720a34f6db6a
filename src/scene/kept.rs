//! The kept canvas: a lasting picture as it waits on disk for the next start.
//!
//! Its sections are a checkpoint, and the take that made it. The pixels are stored too, because a
//! replay is exact only on the same adapter, driver and release.

use super::{Overrides, Scene, canvas_file, take_text};
use crate::engine::stored::CanvasError;
use crate::engine::{Checkpoint, Command, Recording};

pub struct KeptCanvas {
    /// Its settings are the picture's look, with the quality that it has.
    pub picture: Checkpoint,
    /// A print replays this. There is none if it was too long to keep.
    pub making: Option<Recording>,
}

impl KeptCanvas {
    /// Its checkpoints must be in RAM.
    pub fn encode(&self) -> Vec<u8> {
        canvas_file::write(|writer| {
            writer.checkpoint(&self.picture);
            writer.bytes(self.making.as_ref().map(take_text).unwrap_or_default().as_bytes());
        })
    }

    /// The name of the picture's preset. It unpacks only the start of `file`.
    pub fn preset_in(file: &[u8]) -> Result<String, CanvasError> {
        canvas_file::open(file)?.preset()
    }

    pub fn decode(file: &[u8]) -> Result<Self, CanvasError> {
        let (picture, take) =
            canvas_file::read(file, |reader| Ok((reader.checkpoint()?, reader.text()?)))?;
        // The picture matters more than its making, so it opens even if that does not.
        let making = Scene::embedded(&take, &Overrides::none()).ok().map(Scene::into_recording);
        Ok(Self { picture, making })
    }

    /// The picture alone, as a stretch with no steps.
    pub fn still(&self) -> Recording {
        Recording { start: self.picture.clone(), commands: vec![Command::Restart(0)] }
    }
}
