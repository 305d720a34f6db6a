//! Whether other windows wholly cover the toy's own. Windows never reports that, and nor does X11
//! under a compositor, so they are asked.

use std::time::Duration;

use wgpu::rwh::HasWindowHandle;
use winit::window::Window;

use super::POLL_INTERVAL;

#[derive(Default)]
pub(crate) struct CoverageWatcher {
    is_covered: bool,
    next_poll: Duration,
}

impl CoverageWatcher {
    pub(crate) fn is_covered(&self) -> bool {
        self.is_covered
    }

    /// Makes the next [`CoverageWatcher::update`] ask.
    pub(crate) fn invalidate(&mut self) {
        self.next_poll = Duration::ZERO;
    }

    /// No event tells when the window is uncovered, so a covered one needs this timer.
    pub(crate) fn deadline(&self) -> Option<Duration> {
        self.is_covered.then_some(self.next_poll)
    }

    /// With no `window` it stops watching. Returns true when the window no longer counts as covered.
    pub(crate) fn update(&mut self, window: Option<&Window>, now: Duration) -> bool {
        let was_covered = self.is_covered;
        match window {
            None => self.is_covered = false,
            Some(window) if self.next_poll <= now => {
                self.is_covered = covered_share(window) == Some(1.0);
                self.next_poll = now + POLL_INTERVAL;
            }
            Some(_) => {}
        }
        was_covered && !self.is_covered
    }
}

/// macOS and Wayland report it themselves.
fn covered_share(window: &Window) -> Option<f32> {
    match window.window_handle().ok()?.as_raw() {
        #[cfg(target_os = "linux")]
        wgpu::rwh::RawWindowHandle::Xlib(handle) => super::x11::covered_share(handle.window as u32),
        #[cfg(windows)]
        wgpu::rwh::RawWindowHandle::Win32(_) => super::windows::covered_share(window),
        _ => None,
    }
}
