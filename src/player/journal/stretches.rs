//! The stretches of the journal that takes, clips, prints and the gallery are made from.

use super::budget::CLIP_SECONDS;
use super::{Chapter, Journal};
use crate::engine::{Checkpoint, Command, Engine, LONGEST_RECORDING, Recording};
use crate::gpu::Gpu;
use crate::settings::Settings;

/// Old dye cannot be seen once it is this many times fainter.
const UNSEEN: f64 = 300.0;
/// The most bytes of commands in a stretch that is written as a scene.
const MOST_WRITTEN: usize = 32_000_000;

impl Chapter {
    fn starts_empty(&self) -> bool {
        self.checkpoint.as_ref().is_some_and(|it| it.saved.fields.byte_count() == 0)
    }

    /// Whether a scene can state all that it starts from.
    fn is_restart(&self) -> bool {
        self.checkpoint.is_some() && matches!(self.commands.first(), Some(Command::Restart(_)))
    }
}

impl Journal {
    /// A journal that ends on `engine`'s picture, and knows how that was made.
    pub fn continuing(
        history: Recording,
        engine: &mut Engine,
        settings: &Settings,
        last_revision: u64,
    ) -> Self {
        let mut journal = Self::new(engine, settings, last_revision);
        journal.chapters[0].checkpoint = Some(Box::new(history.start));
        for command in &history.commands {
            journal.record(command);
        }
        journal.add_checkpoint(engine);
        journal
    }

    pub fn switch_off(&mut self) {
        self.is_on = false;
    }

    fn recording_from(&self, index: usize) -> Recording {
        let chapters = &self.chapters[index..=self.present];
        let start = *chapters[0].checkpoint.clone().expect("a stretch starts at a checkpoint");
        Recording { start, commands: chapters.iter().flat_map(|it| it.commands.clone()).collect() }
    }

    fn seconds_from(&self, index: usize) -> f32 {
        self.chapters[index..=self.present].iter().map(|chapter| chapter.seconds).sum()
    }

    fn fits_in_scene(&self, index: usize) -> bool {
        let bytes: usize = self.chapters[index..=self.present].iter().map(|it| it.bytes).sum();
        bytes < MOST_WRITTEN && self.seconds_from(index) + 2.0 < LONGEST_RECORDING.as_secs_f32()
    }

    /// The index of the earliest chapter that leads to the present with no gap.
    fn unbroken_from(&self) -> usize {
        self.chapters[..=self.present].iter().rposition(|chapter| chapter.follows_gap).unwrap_or(0)
    }

    /// Makes the present chapter, which must be a restart, the first of a take.
    pub fn start_take(&mut self, gpu: &Gpu) {
        self.forget_undone();
        self.chapters[self.present].starts_take = self.download_present(gpu).is_some();
    }

    fn take_start(&self) -> Option<usize> {
        self.chapters.iter().rposition(|chapter| chapter.starts_take)
    }

    pub fn take_seconds(&self) -> Option<f32> {
        self.take_start().map(|index| self.seconds_from(index))
    }

    pub fn take_is_full(&self) -> bool {
        self.take_start().is_some_and(|index| !self.fits_in_scene(index))
    }

    pub fn take(&self) -> Option<Recording> {
        self.take_start().map(|index| self.recording_from(index))
    }

    pub fn end_take(&mut self) {
        if let Some(index) = self.take_start() {
            self.chapters[index].starts_take = false;
        }
    }

    pub fn can_clip(&self) -> bool {
        self.seconds_from(self.clip_start()) > 0.0
    }

    /// The stretch that ends with a clip, and the seconds of it that come before the clip.
    pub fn clip(&self) -> (Recording, f32) {
        let start = self.clip_start();
        (self.recording_from(start), (self.seconds_from(start) - CLIP_SECONDS).max(0.0))
    }

    /// The stretch in which all that shows in `engine` was laid, or as much of it as is left.
    pub fn for_print(&self, engine: &Engine) -> Recording {
        let has_faded = |checkpoint: &Checkpoint| {
            !engine.has_photo()
                && engine.canvas().faded - checkpoint.saved.canvas.faded > UNSEEN.ln()
        };
        let is_early_enough = |chapter: &Chapter| {
            chapter.follows_gap
                || chapter.starts_empty()
                || chapter.checkpoint.as_deref().is_some_and(has_faded)
        };
        self.recording_from(
            self.chapters[..=self.present].iter().rposition(is_early_enough).unwrap_or(0),
        )
    }

    /// The stretch since the last clear, or else since the earliest restart, if a scene can hold it.
    pub fn history(&self) -> Option<Recording> {
        let restarts =
            (self.unbroken_from()..=self.present).filter(|&it| self.chapters[it].is_restart());
        let after_clear = restarts.clone().rfind(|&index| self.chapters[index].starts_empty());
        let start =
            after_clear.into_iter().chain(restarts).find(|&index| self.fits_in_scene(index))?;
        Some(self.recording_from(start))
    }

    /// Drops what was undone, every checkpoint that is only on the GPU, and the chapters that only
    /// those led to. Returns `None` if the present is one of them.
    pub fn without_gpu(mut self) -> Option<Self> {
        self.forget_undone();
        self.free_downloaded_textures();
        let mut is_reachable = false;
        self.chapters.retain_mut(|chapter| {
            chapter
                .checkpoint
                .take_if(|it| it.saved.fields.textures().any(|it| it.texels().is_none()));
            chapter.follows_gap |= !is_reachable;
            is_reachable = chapter.checkpoint.is_some() || !chapter.follows_gap;
            is_reachable
        });
        is_reachable.then(|| Self { present: self.chapters.len() - 1, ..self })
    }
}
