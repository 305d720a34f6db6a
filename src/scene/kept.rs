//! The kept canvas: a lasting picture as it waits on disk for the next start.
//!
//! Its sections are a TOML head, the canvas, the backdrop's picture if there is one, and the take
//! that made the canvas. The pixels are stored too, because a replay is exact only on the same
//! adapter, driver and release.

use serde::{Deserialize, Serialize};

use super::canvas_file::{CanvasError, SectionReader, SectionWriter};
use super::{Overrides, Scene, take_text};
use crate::engine::{Checkpoint, Command, Recording};
use crate::settings::{Background, Patch, Settings};

pub struct KeptCanvas {
    /// Its settings are the picture's look, with the quality that it has.
    pub picture: Checkpoint,
    /// A print replays this. There is none if it was too long to keep.
    pub making: Option<Recording>,
}

#[derive(Serialize, Deserialize)]
struct HeadText {
    size: [u32; 2],
    preset: String,
    has_backdrop: bool,
    settings: toml::Table,
}

impl KeptCanvas {
    /// Its checkpoints must be in RAM.
    pub fn encode(&self) -> Vec<u8> {
        let Checkpoint { size, ref settings, ref backdrop, ref saved, .. } = self.picture;
        let backdrop =
            backdrop.as_ref().filter(|_| matches!(settings.background, Background::Image(_)));
        let mut writer = SectionWriter::new();
        writer.toml(&HeadText {
            size,
            preset: settings.preset.clone(),
            has_backdrop: backdrop.is_some(),
            settings: settings
                .to_patch()
                .only(|it| !it.of_machine || it.key == "quality")
                .to_table(),
        });
        writer.canvas(saved);
        if let Some(picture) = backdrop {
            writer.bytes(picture.file());
        }
        writer.bytes(self.making.as_ref().map(take_text).unwrap_or_default().as_bytes());
        writer.finish()
    }

    /// The name of the picture's preset. It unpacks only the start of `file`.
    pub fn preset_in(file: &[u8]) -> Result<String, CanvasError> {
        SectionReader::new(file)?.toml().map(|head: HeadText| head.preset)
    }

    pub fn decode(file: &[u8]) -> Result<Self, CanvasError> {
        let mut reader = SectionReader::new(file)?;
        let HeadText { size, preset, has_backdrop, settings: table } = reader.toml()?;
        let (patch, errors) = Patch::from_table(&table);
        if !errors.is_empty() {
            // If the checksum is right, a later release wrote a setting that this one lacks.
            return reader.finish().and(Err(CanvasError::Newer));
        }
        let mut settings = Settings { preset, ..Settings::default() };
        settings.apply(&patch);
        let mut picture = Checkpoint::of(size, settings, reader.canvas()?);
        picture.backdrop = has_backdrop.then(|| reader.picture()).transpose()?;
        let take = reader.text()?;
        reader.finish()?;
        // The picture matters more than its making, so it opens even if that does not.
        let making = Scene::embedded(&take, &Overrides::none()).ok().map(Scene::into_recording);
        Ok(Self { picture, making })
    }

    /// The picture alone, as a stretch with no steps.
    pub fn still(&self) -> Recording {
        Recording { start: self.picture.clone(), commands: vec![Command::Restart(0)] }
    }
}
