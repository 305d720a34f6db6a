//! Decides when the next frame may start. Nothing here reads a clock or depends on winit.

use std::time::Duration;

/// The frame limit in ambient, unless `max_fps` gives another.
const AMBIENT_FPS: u32 = 30;

/// Assumed for a display that does not report its rate. Slower calls are taken for a slow machine.
const USUAL_HERTZ: f64 = 60.0;

/// With no frame limit, the timer's interval is this share of a refresh. It runs a little fast, so
/// that vsync sets the pace, and it matters only where there is no vsync, as on a remote desktop.
const TIMER_LEAD: f64 = 0.98;

/// A frame limit may be exceeded by this factor, so that a limit of 60 does not halve 60.05 Hz.
const LIMIT_TOLERANCE: f64 = 1.01;

/// A refresh rate that is not given is the median of this many gaps between calls.
const GAPS: usize = 21;

#[derive(Debug)]
pub(crate) struct Pacer {
    refresh_hertz: f64,
    /// Frames a second; 0 for no limit.
    limit: u32,
    /// The next frame starts no sooner.
    next_slot: Duration,
    /// The times of the latest refreshes. `None` once a shell has given the rate.
    refreshes: Option<Vec<Duration>>,
}

impl Default for Pacer {
    fn default() -> Self {
        Self {
            refresh_hertz: USUAL_HERTZ,
            limit: 0,
            next_slot: Duration::ZERO,
            refreshes: Some(Vec::new()),
        }
    }
}

impl Pacer {
    pub(crate) fn set_refresh_rate(&mut self, millihertz: Option<u32>) {
        self.refreshes = None;
        self.refresh_hertz = match millihertz.map(|rate| f64::from(rate) / 1000.0) {
            None | Some(0.0) => USUAL_HERTZ,
            // Windows rounds the television rates down: it reports 59.94 Hz as 59.
            Some(hertz @ (59.0 | 119.0 | 143.0 | 239.0)) => (hertz + 1.0) / 1.001,
            Some(hertz) => hertz,
        };
    }

    pub(crate) fn note_refresh(&mut self, now: Duration) {
        let Some(refreshes) = &mut self.refreshes else { return };
        refreshes.push(now);
        if refreshes.len() > GAPS {
            let mut gaps: Vec<Duration> =
                refreshes.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).collect();
            refreshes.clear();
            gaps.sort();
            let hertz = gaps[GAPS / 2].as_secs_f64().max(1e-3).recip().max(USUAL_HERTZ);
            // Browsers round their clocks, and a rate that wavered would make the motion uneven.
            if (hertz / self.refresh_hertz - 1.0).abs() > 0.08 {
                self.refresh_hertz = hertz;
            }
        }
    }

    /// `ambient` is whether the fluid is stirring itself while nobody touches it.
    pub(crate) fn set_limit(&mut self, max_fps: u32, ambient: bool) {
        self.limit = if max_fps == 0 && ambient { AMBIENT_FPS } else { max_fps };
    }

    /// A frame lasts a whole number of refreshes. Otherwise frames would alternate in length. wgpu
    /// does not say when a refresh happens, so the timer has the display's rate but not its phase.
    fn refreshes_per_frame(&self) -> f64 {
        match self.limit {
            0 => 1.0,
            limit => (self.refresh_hertz / (f64::from(limit) * LIMIT_TOLERANCE)).ceil(),
        }
    }

    /// The intended time between frames.
    pub(crate) fn period(&self) -> Duration {
        Duration::from_secs_f64(self.refreshes_per_frame() / self.refresh_hertz)
    }

    pub(crate) fn next_slot(&self) -> Duration {
        self.next_slot
    }

    /// Whether the refresh at `now` is the one nearest to the next slot, or a later one.
    pub(crate) fn is_due(&self, now: Duration) -> bool {
        self.next_slot.saturating_sub(now).as_secs_f64() <= 0.5 / self.refresh_hertz
    }

    /// Each slot is counted from the last slot, not from `now`, so late timers do not add up.
    pub(crate) fn begin_frame(&mut self, now: Duration) {
        let lead = if self.refreshes_per_frame() == 1.0 { TIMER_LEAD } else { 1.0 };
        let interval = self.period().mul_f64(lead);
        if now >= self.next_slot + interval {
            self.next_slot = now + interval;
        } else {
            self.next_slot += interval;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn pacer(hertz: f64, max_fps: u32, ambient: bool) -> Pacer {
        let mut pacer = Pacer::default();
        pacer.set_refresh_rate(Some((1000.0 * hertz).round() as u32));
        pacer.set_limit(max_fps, ambient);
        pacer
    }

    /// Simulates 2000 frames on a display with vsync, from just after a refresh. Timers fire up to 2 ms late, and a frame
    /// waits until the one before it is on screen. Returns the frames' lengths, in refreshes.
    fn frame_lengths(mut pacer: Pacer, hertz: f64) -> Vec<u32> {
        let (mut now, mut last_refresh, mut lengths) = (100.0 / hertz + 1e-4, 100, BTreeSet::new());
        for frame in 0..2000_u32 {
            pacer.begin_frame(Duration::from_secs_f64(now));
            now = now.max(f64::from(last_refresh) / hertz);
            let refresh = (last_refresh + 1).max((now * hertz).ceil() as u32);
            lengths.extend((frame > 0).then_some(refresh - last_refresh));
            last_refresh = refresh;
            let delay = 2e-3 * f64::from(frame.wrapping_mul(2_654_435_761) >> 24) / 256.0;
            now = pacer.next_slot().as_secs_f64().max(now) + delay;
        }
        lengths.into_iter().collect()
    }

    #[test]
    fn all_frames_last_the_same_whole_number_of_refreshes() {
        // The refreshes in a frame with no limit, with limits of 120, 60 and 45, and in ambient.
        for (hertz, expected) in [
            (50.0, [1, 1, 1, 2, 2]),
            (59.94, [1, 1, 1, 2, 2]),
            (60.0, [1, 1, 1, 2, 2]),
            (60.05, [1, 1, 1, 2, 2]),
            (75.0, [1, 1, 2, 2, 3]),
            (120.0, [1, 1, 2, 3, 4]),
            (144.0, [1, 2, 3, 4, 5]),
            (165.0, [1, 2, 3, 4, 6]),
            (240.0, [1, 2, 4, 6, 8]),
        ] {
            let limits = [(0, false), (120, true), (60, false), (45, false), (0, true)];
            let lengths =
                limits.map(|(fps, ambient)| frame_lengths(pacer(hertz, fps, ambient), hertz));
            assert_eq!(lengths, expected.map(|length| vec![length]), "{hertz} Hz");
        }
    }

    #[test]
    fn a_rate_that_windows_rounded_down_does_not_drift() {
        assert_eq!(frame_lengths(pacer(59.0, 0, true), 60.0 / 1.001), [2]);
    }

    #[test]
    fn with_no_vsync_the_timer_keeps_close_to_the_displays_rate() {
        let mut pacer = pacer(144.0, 0, false);
        let frames = std::iter::successors(Some(Duration::ZERO), |&now| {
            pacer.begin_frame(now);
            Some(pacer.next_slot().max(now) + Duration::from_millis(1))
        });
        assert_eq!(frames.take_while(|now| now.as_secs() == 0).count(), 147);
    }
}
