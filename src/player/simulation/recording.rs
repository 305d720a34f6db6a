//! Takes and pictures of a simulation.

use std::time::Duration;

use super::Simulation;
use crate::engine::Look;
use crate::gpu::{GpuError, Offscreen, Readback};
use crate::scene::{LONGEST_SIDE, Recorder};

impl Simulation {
    /// Draws the picture with no overlay, and starts to copy it to the CPU.
    pub fn capture(&mut self) -> Result<Readback, GpuError> {
        let picture = Offscreen::new(&self.gpu, self.size())?;
        self.draw(picture.target(), |_| {});
        Ok(picture.read())
    }

    /// Like [`Simulation::capture`], as large as a picture may be. Returns its size too.
    pub fn capture_large(&mut self) -> Result<(Readback, [u32; 2]), GpuError> {
        let [width, height] = self.size();
        let longest = LONGEST_SIDE.min(self.gpu.texture_limit());
        let size = [width, height].map(|side| (side * longest).div_ceil(width.max(height)));
        let picture = Offscreen::new(&self.gpu, size)?;
        self.engine.draw_enlarged(picture.target(), Look { ahead: self.ahead, transparent: false });
        Ok((picture.read(), size))
    }

    pub fn start_take(&mut self) {
        self.seed = self.seed.wrapping_add(1);
        let seed = self.seed as u32;
        self.restart(seed.into());
        self.take = Some(Recorder::new(self.size(), self.settings(), seed));
        self.resend_backdrop();
        self.wake_if_burning();
    }

    /// The length of the take that is being recorded.
    pub fn recorded(&self) -> Option<Duration> {
        self.take.as_ref().map(Recorder::duration)
    }

    pub fn take_is_full(&self) -> bool {
        self.take.as_ref().is_some_and(Recorder::is_full)
    }

    /// Returns the take as a scene's text, unless there was no take or it has no steps.
    pub fn end_take(&mut self) -> Option<String> {
        self.ahead = 0.0;
        self.take.take().filter(|take| !take.duration().is_zero()).map(Recorder::finish)
    }
}
