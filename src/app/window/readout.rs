//! The optional line of frame time, quality and adapter.

use std::time::Duration;

use crate::app::session::Session;
use crate::gpu::Gpu;

/// The frame time is averaged over this long, so that it changes slowly enough to read.
const AVERAGING_TIME: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Readout {
    frames: u32,
    spent: Duration,
    mean: Duration,
}

impl Readout {
    /// `elapsed` is the time since the frame before, if the fluid ran in both.
    pub(crate) fn note_frame(&mut self, elapsed: Option<Duration>) {
        let Some(elapsed) = elapsed else { return };
        self.frames += 1;
        self.spent += elapsed;
        if self.spent >= AVERAGING_TIME {
            *self = Self { mean: self.spent / self.frames, ..Self::default() };
        }
    }

    pub(crate) fn line(&self, session: &Session, gpu: &Gpu) -> String {
        let pace = if session.player.is_running() {
            format!("{:.1} ms", self.mean.as_secs_f32() * 1e3)
        } else {
            "at rest".into()
        };
        format!("{pace} · {} · {}", session.player.engine().settings().machine.quality, gpu.name())
    }
}
