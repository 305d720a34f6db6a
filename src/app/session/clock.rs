//! Turns the time between frames into steps of the fluid.

use std::time::Duration;

use crate::engine::{LONGEST_STEP, STEP_SECONDS};

/// What one frame does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tick {
    /// How many steps to take: more than one only under a cap so low that one cannot span a frame.
    pub steps: u32,
    /// The length of each.
    pub seconds: f32,
    /// How far past the last step to draw, in seconds.
    pub ahead: f32,
}

#[derive(Debug, Default)]
pub struct Clock {
    /// `None` while stopped.
    last_frame: Option<Duration>,
    /// Seconds that have passed and are not yet simulated. A little below zero after an early frame.
    owed: f32,
}

impl Clock {
    /// Forgets the time, so that the next frame takes one ordinary step however late it comes.
    pub fn stop(&mut self) {
        *self = Self::default();
    }

    /// Real time since the last tick, unless the clock is stopped.
    pub fn elapsed(&self, now: Duration) -> Option<Duration> {
        self.last_frame.map(|last| now - last)
    }

    /// `period` is the time that frames are meant to take.
    pub fn tick(&mut self, now: Duration, period: Duration) -> Tick {
        let period = period.as_secs_f32();
        // Up to about 60 Hz each frame is one step, and jitter is absorbed. Faster displays draw
        // between steps.
        let lockstep = period > 0.95 * STEP_SECONDS;
        let usual = if period > 1.05 * STEP_SECONDS { period } else { STEP_SECONDS };
        let due = if lockstep { usual / 2.0 } else { usual };
        self.owed += self.elapsed(now).map_or(usual, |elapsed| elapsed.as_secs_f32());
        self.last_frame = Some(now);

        let mut tick = Tick::default();
        if self.owed >= due {
            // More steps would put a slow machine further behind, so it takes a longer one.
            let spent = if self.owed < due + usual { usual } else { self.owed };
            self.owed -= spent;
            tick.steps = (usual / LONGEST_STEP).ceil() as u32;
            tick.seconds = (spent / tick.steps as f32).min(LONGEST_STEP);
        }
        Tick { ahead: if lockstep { 0.0 } else { self.owed }, ..tick }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ticks of frames that come these many seconds apart, on a display of `hertz`.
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

    fn simulated(tick: &Tick) -> f32 {
        tick.steps as f32 * tick.seconds
    }

    #[test]
    fn a_jittery_60_hz_display_takes_one_ordinary_step_a_frame() {
        let ticks = ticks(60.0, (0..600).map(|frame| STEP_SECONDS + [0.005, -0.005][frame % 2]));
        let ordinary = Tick { steps: 1, seconds: STEP_SECONDS, ahead: 0.0 };
        assert!(ticks.iter().all(|&tick| tick == ordinary));
    }

    #[test]
    fn a_fast_display_shows_a_new_moment_each_frame_with_no_more_steps() {
        for hertz in [75, 120, 144, 165, 240] {
            let gap = 1.0 / hertz as f32;
            let ticks = ticks(hertz as f32, vec![gap; hertz]);
            assert!((59..=60).contains(&ticks.iter().map(|tick| tick.steps).sum::<u32>()));
            for pair in ticks.windows(2) {
                let advance = simulated(&pair[1]) + pair[1].ahead - pair[0].ahead;
                assert!((advance - gap).abs() < 1e-5, "{pair:?} at {hertz} Hz");
                assert!((0.0..STEP_SECONDS).contains(&pair[1].ahead));
            }
        }
    }

    #[test]
    fn a_slow_machine_plays_in_real_time_with_one_step_a_frame() {
        for (hertz, gap) in [(60.0, 0.022), (60.0, 0.07), (144.0, 0.04), (30.0, 0.034)] {
            let ticks = ticks(hertz, [gap; 100]);
            assert!(ticks.iter().all(|tick| tick.steps == 1));
            assert!((ticks.iter().map(simulated).sum::<f32>() - 100.0 * gap).abs() < 0.02);
        }
    }

    #[test]
    fn a_very_low_cap_plays_in_real_time_too() {
        let tick = ticks(4.0, [0.25])[0];
        assert!(tick.seconds <= LONGEST_STEP && (simulated(&tick) - 0.25).abs() < 1e-6);
    }

    #[test]
    fn an_hour_without_frames_leaves_no_backlog() {
        let seconds: Vec<_> = ticks(60.0, [3600.0, STEP_SECONDS]).iter().map(simulated).collect();
        assert_eq!(seconds, [LONGEST_STEP, STEP_SECONDS]);
    }

    #[test]
    fn a_stopped_clock_starts_again_with_no_jump() {
        let (mut clock, start, period) =
            (Clock::default(), Duration::ZERO, Duration::from_millis(7));
        clock.tick(start, period);
        clock.stop();
        let tick = clock.tick(start + Duration::from_secs(3600), period);
        assert_eq!(tick, Tick { steps: 1, seconds: STEP_SECONDS, ahead: 0.0 });
    }
}
