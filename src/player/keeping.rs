//! What outlasts a frame: saved pictures, takes, clips, prints and the gallery.

use super::{Download, Player};
use crate::engine::{Recording, SavedCanvas};
use crate::fluid::Alpha;
use crate::gpu::{GpuError, Offscreen, Readback};
use crate::scene::Stage;
use crate::settings::Settings;

impl Player {
    fn pending<T>(&self, value: T) -> Download<T> {
        Download::new(self.engine.gpu(), value)
    }

    /// The settings that the engine runs with. Their quality is never `Auto`.
    pub(crate) fn engine_settings(&self) -> &Settings {
        self.engine.settings()
    }

    /// Whether the picture would not fade by itself.
    pub(crate) fn is_lasting(&self) -> bool {
        self.engine.is_lasting()
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.journal.undoable().is_some()
    }

    #[cfg(test)]
    pub(crate) fn undo_steps(&self) -> usize {
        self.journal.undo_steps()
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.journal.redoable().is_some()
    }

    /// The canvas's size in pixels, without the margins that the window has round it.
    pub(crate) fn canvas_size(&self) -> [u32; 2] {
        self.canvas_in(self.window.into()).1.into()
    }

    /// Draws the canvas at [`Player::canvas_size`], and starts to copy it to the CPU.
    pub(crate) fn capture(&mut self) -> Result<Readback, GpuError> {
        self.catch_up();
        let picture = Offscreen::new(self.engine.gpu(), self.canvas_size())?;
        self.engine.draw_beneath(picture.target().into(), self.pacing.ahead, Alpha::Opaque, |_| {});
        Ok(picture.read())
    }

    /// Like [`Player::capture`], but enlarged. `choose_size` is given the canvas's size and the
    /// adapter's limit on a side. Returns the chosen size too.
    pub(crate) fn capture_enlarged(
        &mut self,
        choose_size: impl FnOnce([u32; 2], u32) -> [u32; 2],
    ) -> Result<(Readback, [u32; 2]), GpuError> {
        self.catch_up();
        let size = choose_size(self.engine.size(), self.engine.gpu().texture_limit());
        let picture = Offscreen::new(self.engine.gpu(), size)?;
        self.engine.draw_enlarged(picture.target());
        Ok((picture.read(), size))
    }

    /// Starts to record from the picture as it is.
    pub(crate) fn start_take(&mut self) {
        self.restart_with_next_seed();
        self.journal.start_take(self.engine.gpu());
        self.rest.wake_for_sources(self.engine.settings());
    }

    /// The length of the take that is being recorded.
    pub(crate) fn take_seconds(&self) -> Option<f32> {
        self.journal.take_seconds()
    }

    /// Whether the take must end now, to stay within what a scene may hold.
    pub(crate) fn take_is_full(&self) -> bool {
        self.journal.take_is_full()
    }

    /// The take so far, without what was undone. There is none until something has moved.
    pub(crate) fn take(&self) -> Option<Download<Recording>> {
        self.journal.take().filter(|_| self.take_seconds() > Some(0.0)).map(|it| self.pending(it))
    }

    pub(crate) fn end_take(&mut self) -> Option<Download<Recording>> {
        self.pacing.ahead = 0.0;
        let take = self.take();
        self.journal.end_take();
        take
    }

    /// Whether anything has moved since the picture began.
    pub(crate) fn can_clip(&self) -> bool {
        self.journal.can_clip(self.engine.has_photo())
    }

    /// A recording that ends with the clip, and how much of it comes before the clip.
    pub(crate) fn clip(&mut self) -> (Download<Recording>, std::time::Duration) {
        self.catch_up();
        let (recording, lead_in) = self.journal.clip(self.engine.has_photo());
        (self.pending(recording), lead_in)
    }

    /// The look, the walls and the held titles, with no dye.
    pub(crate) fn stage(&mut self) -> Stage {
        self.catch_up();
        let shown = self.engine.canvas();
        let mut canvas = SavedCanvas::default();
        canvas.canvas.walls = shown.walls.clone();
        canvas.canvas.stamps.0.extend(shown.stamps.0.iter().filter(|laid| laid.is_held()).cloned());
        Stage { settings: self.journal.settings.clone(), backdrop: self.engine.backdrop(), canvas }
    }

    /// The canvas's sides, as shares of the window's. It lies in the window's middle.
    pub(crate) fn canvas_share(&self) -> [f32; 2] {
        let canvas = self.canvas_size();
        [0, 1].map(|axis| canvas[axis] as f32 / self.window[axis].max(1) as f32)
    }

    /// The stretch to replay with finer dye for a print.
    pub(crate) fn for_print(&mut self) -> Download<Recording> {
        self.catch_up();
        self.pending(self.journal.for_print(&self.engine))
    }
}
