//! Turns the time between frames into steps of the fluid.

use std::time::Duration;

use crate::engine::STEP_SECONDS;

/// Frame times are averaged over about this many seconds. A display shows frames evenly even when
/// the program starts them unevenly, so raw frame times would make the motion uneven.
const SMOOTHING_SECONDS: f32 = 0.25;

/// Two lengths of time within this share of each other count as equal. So 59.94 Hz and 60.05 Hz
/// both take one ordinary step in every frame, and no error builds up into a skipped or double one.
const TOLERANCE: f32 = 0.04;

/// Under a frame limit, a step may last this many seconds, which saves work. Longer ones fray the dye.
const LONGEST_PLANNED_STEP: f32 = 2.0 * STEP_SECONDS;

/// A frame advances the fluid by at most this many seconds, unless its limit is lower still. More
/// steps would put a very slow machine further behind, so it plays in slow motion.
const MOST_SECONDS_A_FRAME: f32 = 0.15;

/// What one frame does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tick {
    /// How many steps to take. A slow machine takes several, so that each stays short.
    pub steps: u32,
    /// The length of each.
    pub seconds: f32,
    /// How far past the last step to draw, in seconds.
    pub ahead: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Clock {
    /// `None` while stopped.
    last_frame: Option<Duration>,
    /// The intended frame time and the moving average of the real one, in seconds.
    period: f32,
    average: f32,
    /// Seconds that have been shown and are not yet simulated.
    ahead: f32,
}

impl Clock {
    /// Forgets the time, so that the next frame takes one ordinary step however late it comes.
    pub(crate) fn stop(&mut self) {
        *self = Self::default();
    }

    /// Real time since the last tick, unless the clock is stopped.
    pub(crate) fn elapsed(&self, now: Duration) -> Option<Duration> {
        self.last_frame.map(|last| now - last)
    }

    /// The last tick's [`Tick::ahead`].
    pub(crate) fn ahead(&self) -> f32 {
        self.ahead
    }

    /// `period` is the intended time between frames.
    pub(crate) fn tick(&mut self, now: Duration, period: Duration) -> Tick {
        let period = period.as_secs_f32();
        let elapsed = self.elapsed(now).map(|elapsed| elapsed.as_secs_f32());
        self.last_frame = Some(now);
        if std::mem::replace(&mut self.period, period) != period {
            self.average = period;
        }
        let seconds = elapsed.map_or(period.max(STEP_SECONDS), |elapsed| self.smooth(elapsed));
        self.ahead += seconds;

        // Up to about 60 Hz each frame is one step. Faster displays also draw between steps.
        if period >= (1.0 - TOLERANCE) * STEP_SECONDS || self.ahead >= 2.0 * STEP_SECONDS {
            let due = std::mem::take(&mut self.ahead).min(MOST_SECONDS_A_FRAME.max(period));
            let steps = (due / period.clamp(STEP_SECONDS, LONGEST_PLANNED_STEP)).round().max(1.0);
            Tick { steps: steps as u32, seconds: snap(due / steps, STEP_SECONDS), ahead: 0.0 }
        } else if self.ahead >= STEP_SECONDS {
            self.ahead -= STEP_SECONDS;
            Tick { steps: 1, seconds: STEP_SECONDS, ahead: self.ahead }
        } else {
            Tick { ahead: self.ahead, ..Tick::default() }
        }
    }

    /// The seconds to show for a frame that came `elapsed` after the last.
    fn smooth(&mut self, elapsed: f32) -> f32 {
        // A stall is not jitter: in the average, it would speed up the frames after it.
        if elapsed > 2.0 * self.average + STEP_SECONDS / 2.0 {
            return elapsed;
        }
        self.average += (elapsed - self.average) * (self.period / SMOOTHING_SECONDS).min(1.0);
        snap(self.average, self.period)
    }
}

fn snap(seconds: f32, to: f32) -> f32 {
    if (seconds / to - 1.0).abs() < TOLERANCE { to } else { seconds }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ticks of frames that come these many seconds apart, when `hertz` is intended.
    fn ticks(hertz: f32, gaps: impl IntoIterator<Item = f32>) -> Vec<Tick> {
        let (mut clock, mut now) = (Clock::default(), Duration::ZERO);
        let period = Duration::from_secs_f32(1.0 / hertz);
        clock.tick(now, period);
        let tick = |gap| {
            now += Duration::from_secs_f32(gap);
            clock.tick(now, period)
        };
        gaps.into_iter().map(tick).collect()
    }

    /// The gaps in a minute of frames at `hertz`, each of which starts up to 3 ms late.
    fn jittery(hertz: f32) -> impl Iterator<Item = f32> {
        let delay = |frame: u32| 3e-3 * (frame.wrapping_mul(2_654_435_761) >> 24) as f32 / 256.0;
        (0..60 * hertz as u32).map(move |frame| 1.0 / hertz + delay(frame + 1) - delay(frame))
    }

    fn simulated(tick: &Tick) -> f32 {
        tick.steps as f32 * tick.seconds
    }

    /// How far the picture moves on in each frame, in seconds.
    fn shown(ticks: &[Tick]) -> impl Iterator<Item = f32> {
        ticks.windows(2).map(|pair| simulated(&pair[1]) + pair[1].ahead - pair[0].ahead)
    }

    #[test]
    fn near_60_hz_every_frame_is_one_ordinary_step_whatever_rate_is_reported() {
        let ordinary = Tick { steps: 1, seconds: STEP_SECONDS, ahead: 0.0 };
        for real in [59.94, 60.0, 60.05] {
            for reported in [real, 59.0, 60.0] {
                assert!(ticks(reported, jittery(real)).iter().all(|&tick| tick == ordinary));
            }
        }
    }

    #[test]
    fn motion_is_even_at_every_refresh_rate_with_no_more_than_60_steps_a_second() {
        for hertz in [28.8, 50.0, 59.94, 60.0, 60.05, 75.0, 120.0, 144.0, 165.0, 240.0] {
            let ticks = ticks(hertz, jittery(hertz));
            assert!(shown(&ticks).all(|seconds| (seconds * hertz - 1.0).abs() < 0.002), "{hertz}");
            assert!(ticks.iter().map(|tick| tick.steps).sum::<u32>() <= 3601, "{hertz}");
            assert!(ticks.iter().all(|tick| (0.0..STEP_SECONDS).contains(&tick.ahead)));
        }
    }

    #[test]
    fn a_slow_machine_plays_evenly_in_real_time_in_short_steps() {
        for (hertz, gap) in
            [(60.0, 0.022), (60.0, 0.07), (60.0, 0.1), (144.0, 0.04), (240.0, 1.0 / 120.0)]
        {
            let ticks = ticks(hertz, [gap; 400]);
            assert!(ticks.iter().all(|tick| tick.seconds <= 1.5 * STEP_SECONDS));
            assert!(
                shown(&ticks[300..]).all(|seconds| (seconds / gap - 1.0).abs() < 0.01),
                "{gap}"
            );
        }
    }

    #[test]
    fn a_very_low_cap_plays_in_real_time_too() {
        let tick = ticks(4.0, [0.25])[0];
        assert!(
            tick.seconds < 1.1 * LONGEST_PLANNED_STEP && (simulated(&tick) - 0.25).abs() < 1e-6
        );
    }

    #[test]
    fn an_hour_without_frames_leaves_no_backlog() {
        let seconds: Vec<_> = ticks(60.0, [3600.0, STEP_SECONDS]).iter().map(simulated).collect();
        assert!((seconds[0] - MOST_SECONDS_A_FRAME).abs() < 1e-3 && seconds[1] == STEP_SECONDS);
    }

    #[test]
    fn a_stopped_clock_starts_again_with_no_jump() {
        let (mut clock, period) = (Clock::default(), Duration::from_millis(7));
        clock.tick(Duration::ZERO, period);
        clock.stop();
        let tick = clock.tick(Duration::from_secs(3600), period);
        assert_eq!(tick, Tick { steps: 1, seconds: STEP_SECONDS, ahead: 0.0 });
    }
}
