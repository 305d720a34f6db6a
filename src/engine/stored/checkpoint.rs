//! A checkpoint's sections: a TOML head, the canvas, and the backdrop's picture if there is one.

use std::io::{Read, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CanvasError, SectionReader, SectionWriter};
use crate::engine::Checkpoint;
use crate::settings::{Background, Colour, Flag, Patch, Settings};

#[derive(Serialize, Deserialize)]
struct HeadText {
    size: [u32; 2],
    preset: String,
    has_backdrop: bool,
    /// Only for a backdrop that a take has cropped: the mean colour of the whole.
    backdrop_mean: Option<[u8; 3]>,
    settings: toml::Table,
}

impl<W: Write> SectionWriter<W> {
    /// It must be in RAM. Its strokes under way are left out.
    pub fn checkpoint(&mut self, Checkpoint { size, settings, backdrop, saved, .. }: &Checkpoint) {
        let backdrop =
            backdrop.as_ref().filter(|_| matches!(settings.background, Background::Image(_)));
        self.toml(&HeadText {
            size: *size,
            preset: settings.preset.clone(),
            has_backdrop: backdrop.is_some(),
            backdrop_mean: backdrop.and_then(|picture| picture.whole_mean()).map(|mean| mean.0),
            settings: settings
                .to_patch()
                .only(|setting| !setting.of_machine || setting.has(Flag::InCheckpoints))
                .to_table(),
        });
        self.canvas(saved);
        if let Some(picture) = backdrop {
            self.picture(picture);
        }
    }
}

impl<R: Read> SectionReader<R> {
    pub fn checkpoint(&mut self) -> Result<Checkpoint, CanvasError> {
        let HeadText { size, preset, has_backdrop, backdrop_mean, settings: table } =
            self.toml()?;
        let (patch, errors) = Patch::from_table(&table);
        if !errors.is_empty() {
            // A later release wrote a setting that this one lacks.
            return Err(CanvasError::Newer);
        }
        let mut settings = Settings { preset, ..Settings::default() };
        settings.apply(&patch);
        let mut checkpoint = Checkpoint::of(size, settings, self.canvas()?);
        if has_backdrop {
            let picture = self.picture()?.with_whole_mean(backdrop_mean.map(Colour));
            checkpoint.backdrop = Some(Arc::new(picture));
        }
        Ok(checkpoint)
    }
}
