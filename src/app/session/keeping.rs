//! When the canvas and the take that is being recorded go to disk, to outlast the program.

use super::{Notice, Session};
use crate::app::jobs::{Keep, Request};
use crate::scene::KeptCanvas;
use crate::settings::Audio;

/// A take that never rests is written each time that it has grown by this many seconds, or by this
/// share if that is more, so that a long one is not written over and over.
const TAKE_INTERVAL: f32 = 5.0;
const TAKE_GROWTH: f32 = 0.05;

/// What the window's slot holds, once the write in flight has ended.
#[derive(Default)]
pub struct Keeping {
    /// The player's revision when the slot was last brought up to date.
    revision: Option<u64>,
    has_canvas: bool,
    /// The length of its take, in seconds.
    take_seconds: f32,
    pub is_writing: bool,
    /// A write that failed is tried again at the next change, and on the way out.
    failed: bool,
}

impl Keeping {
    pub fn note_written(&mut self, succeeded: bool) {
        (self.is_writing, self.failed) = (false, !succeeded);
    }
}

impl Session {
    /// Shows a kept canvas, at rest. The user's settings must have its look already.
    pub(super) fn go_on_from(&mut self, canvas: KeptCanvas) {
        if std::mem::replace(&mut self.user_settings.machine.audio, Audio::Off) != Audio::Off {
            self.show(Notice::Info("Music is off, so that it leaves your picture alone".into()));
        }
        let picture = &canvas.picture;
        if picture.backdrop.is_none() || picture.settings.background != self.settings().background {
            self.load_backdrop();
        }
        self.player.restore(canvas, self.user_settings.clone());
        (self.keeping.revision, self.keeping.has_canvas) = (Some(self.player.revision()), true);
    }

    /// Call after each batch of events. It keeps what has come to rest, one write at a time.
    pub fn keep_if_due(&mut self) {
        let seconds = self.player.take_seconds().unwrap_or(0.0);
        if seconds == 0.0 {
            self.keeping.take_seconds = 0.0;
        }
        if self.keeping.is_writing {
            return;
        }
        let (is_resting, kept) = (!self.player.is_running(), self.keeping.take_seconds);
        let has_grown = seconds > kept + TAKE_INTERVAL.max(TAKE_GROWTH * kept);
        if (has_grown || (is_resting && seconds != kept))
            && let Some(take) = self.player.take()
        {
            self.keeping.take_seconds = seconds;
            self.keep(Keep::Take(Some(Box::new(take))));
        }
        if is_resting && self.keeping.revision != Some(self.player.revision()) {
            self.keep_canvas();
        }
    }

    /// Keeps the picture even if it is moving. Call before the session ends or stops keeping.
    pub fn keep_now(&mut self) {
        // The picture as it last rested is worth more than what ambient has made of it.
        let is_churned =
            self.keeping.has_canvas && self.settings().ambient && self.player.is_running();
        let is_kept = self.keeping.revision == Some(self.player.revision()) && !self.keeping.failed;
        if !is_churned && !is_kept {
            self.keep_canvas();
        }
    }

    /// Whether the picture is the user's own, and not a child's or a scene's.
    fn may_keep(&self) -> bool {
        !self.locked && self.replay.is_none()
    }

    fn keep_canvas(&mut self) {
        if !self.may_keep() {
            return;
        }
        match self.player.keep() {
            Some(canvas) => {
                self.keeping.has_canvas = true;
                self.keep(Keep::Canvas(Some(Box::new(canvas))));
            }
            // Ambient makes any dye fade, even while it is paused.
            None if self.keeping.has_canvas && !self.settings().ambient => self.forget_canvas(),
            None => {}
        }
        self.keeping.revision = Some(self.player.revision());
    }

    /// Call when something other than the user replaces the picture. Its file stays, for a later start.
    pub(super) fn set_canvas_apart(&mut self) {
        self.keeping.revision = None;
        if std::mem::take(&mut self.keeping.has_canvas) {
            self.keep(Keep::CanvasApart);
        }
    }

    pub(super) fn forget_canvas(&mut self) {
        if self.may_keep() {
            self.keeping.has_canvas = false;
            self.keep(Keep::Canvas(None));
        }
    }

    /// Call once the take is safe in the Pictures folder.
    pub(super) fn forget_take(&mut self) {
        self.keeping.take_seconds = 0.0;
        self.keep(Keep::Take(None));
    }

    fn keep(&mut self, keep: Keep) {
        self.keeping.is_writing = true;
        self.request(Request::Keep(keep));
    }
}
