//! When the next frame is drawn. With none requested there is no deadline, and the process sleeps.

use std::time::Duration;

/// Frames a second in ambient, unless `max_fps` says otherwise.
const AMBIENT_FPS: u32 = 30;

/// Assumed of a display that does not tell its rate.
const USUAL_MILLIHERTZ: u32 = 60_000;

/// The timer runs this much ahead of the display, so that it sets the pace only where presenting
/// does not wait, as on a remote desktop.
const DISPLAY_LEAD: f32 = 0.98;

#[derive(Debug)]
pub struct Pacer {
    display_period: Duration,
    /// Zero where nothing caps the rate.
    capped_period: Duration,
    /// The next frame starts no sooner.
    slot: Duration,
    requested: Option<Duration>,
}

fn period_of(millihertz: u32) -> Duration {
    Duration::from_secs(1000).checked_div(millihertz).unwrap_or_default()
}

impl Default for Pacer {
    fn default() -> Self {
        let display_period = period_of(USUAL_MILLIHERTZ);
        Self {
            display_period,
            capped_period: Duration::ZERO,
            slot: Duration::ZERO,
            requested: None,
        }
    }
}

impl Pacer {
    pub fn set_refresh_rate(&mut self, millihertz: Option<u32>) {
        let millihertz = millihertz.filter(|&rate| rate > 0);
        self.display_period = period_of(millihertz.unwrap_or(USUAL_MILLIHERTZ));
    }

    /// `ambient` is whether the fluid is stirring itself with nobody joining in.
    pub fn set_cap(&mut self, max_fps: u32, ambient: bool) {
        let fps = if max_fps == 0 && ambient { AMBIENT_FPS } else { max_fps };
        self.capped_period = period_of(fps.saturating_mul(1000));
    }

    /// The time that a frame is meant to take.
    pub fn period(&self) -> Duration {
        self.display_period.max(self.capped_period)
    }

    /// Asks for a frame at `time`, or as soon after as the pace allows.
    pub fn request(&mut self, time: Duration) {
        self.requested = Some(self.requested.map_or(time, |requested| requested.min(time)));
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.requested.map(|requested| requested.max(self.slot))
    }

    /// Whether to ask the window for a redraw now. It says so once: a compositor that withholds
    /// the redraw from a hidden window leaves no timer running.
    pub fn take_due(&mut self, now: Duration) -> bool {
        let due = self.deadline().is_some_and(|deadline| deadline <= now);
        self.requested.take_if(|_| due).is_some()
    }

    /// A frame starts. Slots follow one another exactly, so that late timers cannot lower the rate.
    pub fn begin_frame(&mut self, now: Duration) {
        self.requested = None;
        let interval = self.display_period.mul_f32(DISPLAY_LEAD).max(self.capped_period);
        if now >= self.slot + interval {
            self.slot = now + interval;
        } else if now >= self.slot {
            self.slot += interval;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames in a second, where presenting never waits and each timer fires a millisecond late.
    fn frame_rate(display_hertz: u32, max_fps: u32, ambient: bool) -> usize {
        let start = Duration::ZERO;
        let mut pacer = Pacer::default();
        pacer.set_refresh_rate(Some(display_hertz * 1000));
        pacer.set_cap(max_fps, ambient);
        let frames = std::iter::successors(Some(start), |&now| {
            pacer.begin_frame(now);
            pacer.request(now);
            Some(pacer.deadline()? + Duration::from_millis(1))
        });
        frames.take_while(|&now| now < start + Duration::from_secs(1)).count()
    }

    #[test]
    fn frames_follow_the_display_unless_max_fps_is_lower() {
        assert_eq!(frame_rate(144, 0, false), 147);
        assert_eq!(frame_rate(144, 45, false), 45);
        assert_eq!(frame_rate(60, 240, false), 62);
    }

    #[test]
    fn ambient_runs_at_30_unless_max_fps_says_otherwise() {
        assert_eq!(frame_rate(144, 0, true), 30);
        assert_eq!(frame_rate(144, 90, true), 90);
    }

    #[test]
    fn a_frame_is_asked_for_once_and_then_there_is_no_timer() {
        let start = Duration::ZERO;
        let (mut pacer, later) = (Pacer::default(), start + Duration::from_secs(1));
        pacer.request(later);
        assert!(!pacer.take_due(start));
        assert!(pacer.take_due(later));
        assert_eq!(pacer.deadline(), None);
    }
}
