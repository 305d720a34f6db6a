//! The stretches of the journal that takes, prints and the gallery are made from.

use super::{Chapter, InClips, Journal, PictureState};
use crate::engine::{Checkpoint, Command, Engine, LONGEST_RECORDING, Recording, StoredPicture};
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

fn recording_of(chapters: &[Chapter]) -> Recording {
    let start = *chapters[0].checkpoint.clone().expect("a recording starts at a checkpoint");
    Recording {
        start,
        commands: chapters.iter().flat_map(|chapter| chapter.commands.clone()).collect(),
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
        journal.chapters[0].in_clips = InClips::Never;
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
        recording_of(&self.chapters[index..=self.present])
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

    /// Starts to copy the picture to RAM, in the look that it was drawn in.
    pub fn download_picture(&mut self, engine: &mut Engine) -> Option<StoredPicture> {
        self.add_checkpoint(engine);
        // Another look may have converted the dye, so a checkpoint from before it is more exact.
        let PictureState { revision, look, .. } = &self.picture;
        let is_exact = |chapter: &Chapter| {
            chapter.picture.revision == *revision
                && chapter.checkpoint.as_ref().is_some_and(|at| at.settings.looks_like(look))
        };
        let end = self.chapters[..=self.present].iter().rposition(is_exact).unwrap_or(self.present);
        let mut checkpoint = self.chapters[end].download(engine.gpu())?;
        checkpoint.settings = Settings { machine: checkpoint.settings.machine, ..look.clone() };
        // Only the app can write a history as text.
        let history = cfg!(feature = "app").then(|| self.history_before(end)).flatten();
        Some(StoredPicture { checkpoint, history })
    }

    /// The commands since the last clear, or else since the earliest restart, if a scene can hold them.
    fn history_before(&self, end: usize) -> Option<Recording> {
        let restarts =
            (self.unbroken_from()..end).filter(|&index| self.chapters[index].is_restart());
        let after_clear = restarts.clone().rfind(|&index| self.chapters[index].starts_empty());
        let start =
            after_clear.into_iter().chain(restarts).find(|&index| self.fits_in_scene(index))?;
        Some(recording_of(&self.chapters[start..end]))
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
