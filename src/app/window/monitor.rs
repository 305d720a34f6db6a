//! Follows which monitor a window is on.

use std::time::Duration;

use winit::window::Window;

use crate::player::Monitor;

/// While frames are drawn, the monitor is read this often. No event announces a new refresh rate,
/// and on Wayland none announces a move, or the first monitor, which comes after the first frame.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct MonitorTracker {
    /// With its refresh rate in millihertz.
    known: Option<(Monitor, Option<u32>)>,
    next_poll: Duration,
}

impl MonitorTracker {
    /// Makes the next [`MonitorTracker::poll`] read the monitor.
    pub(crate) fn invalidate(&mut self) {
        self.next_poll = Duration::ZERO;
    }

    /// Returns the monitor and its refresh rate in millihertz, if they have changed.
    pub(crate) fn poll(
        &mut self,
        window: &Window,
        now: Duration,
    ) -> Option<(Monitor, Option<u32>)> {
        let handle = (now >= self.next_poll).then(|| window.current_monitor())??;
        self.next_poll = now + POLL_INTERVAL;
        let monitor = Monitor { size: handle.size().into(), scale_factor: handle.scale_factor() };
        let millihertz = handle.refresh_rate_millihertz();
        if self.known.replace((monitor, millihertz)) == self.known {
            return None;
        }
        log::info!("{monitor:?} refreshes at {} Hz", f64::from(millihertz.unwrap_or(0)) / 1000.0);
        self.known
    }
}
