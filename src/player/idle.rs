//! The countdown to rest. With no input, the fluid runs for `idle_after` seconds and slows to a stop.

/// Seconds over which the clock slows, or half of the countdown if that is less.
const SLOWING_SECONDS: f32 = 1.2;

/// The slowest that the clock runs before it stops, so that no step is empty.
const SLOWEST_RATE: f32 = 0.01;

/// Starts at rest.
#[derive(Debug, Default)]
pub(crate) struct Idle {
    /// Seconds since the fluid was last woken; `None` at rest.
    elapsed: Option<f32>,
    /// Seconds from then until the earliest rest, however short `idle_after` is.
    minimum: f32,
}

impl Idle {
    /// Restarts the countdown. It lasts at least `minimum` seconds, and as long as any earlier
    /// minimum still needs.
    pub(crate) fn wake(&mut self, minimum: f32) {
        self.minimum = minimum.max(self.seconds_left(0.0));
        self.elapsed = Some(0.0);
    }

    pub(crate) fn is_resting(&self) -> bool {
        self.elapsed.is_none()
    }

    /// The whole length of the countdown, in seconds.
    pub(crate) fn duration(&self, idle_after: f32) -> f32 {
        idle_after.max(self.minimum)
    }

    pub(crate) fn seconds_left(&self, idle_after: f32) -> f32 {
        self.elapsed.map_or(0.0, |elapsed| (self.duration(idle_after) - elapsed).max(0.0))
    }

    /// The least that the fluid's own clock will advance before rest.
    pub(crate) fn simulated_seconds_left(&self, idle_after: f32) -> f32 {
        (self.seconds_left(idle_after) - self.slowing(idle_after) / 2.0).max(0.0)
    }

    fn slowing(&self, idle_after: f32) -> f32 {
        SLOWING_SECONDS.min(self.duration(idle_after) / 2.0)
    }

    /// The rate of the fluid's clock: 1, then a smoothstep down, and 0 at rest.
    pub(crate) fn rate(&self, idle_after: f32) -> f32 {
        if self.is_resting() {
            return 0.0;
        }
        let slowing = self.slowing(idle_after);
        let left = self.seconds_left(idle_after);
        let share = if left >= slowing { 1.0 } else { left / slowing };
        (share * share * (3.0 - 2.0 * share)).max(SLOWEST_RATE)
    }

    /// Lets `seconds` pass, and returns the clock's rate during them.
    pub(crate) fn advance(&mut self, seconds: f32, idle_after: f32) -> f32 {
        let (rate, duration) = (self.rate(idle_after), self.duration(idle_after));
        self.elapsed =
            self.elapsed.map(|elapsed| elapsed + seconds).filter(|&elapsed| elapsed < duration);
        rate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The clock's rate at each step, from waking to rest.
    fn rates(idle: &mut Idle, idle_after: f32) -> Vec<f32> {
        idle.wake(0.0);
        std::iter::from_fn(|| (!idle.is_resting()).then(|| idle.advance(1.0 / 64.0, idle_after)))
            .collect()
    }

    #[test]
    fn it_runs_at_full_speed_then_slows_smoothly_to_a_stop_on_time() {
        let rates = rates(&mut Idle::default(), 3.0);
        assert_eq!(rates.len(), 3 * 64);
        assert!(rates[..100].iter().all(|&rate| rate == 1.0));
        assert!(rates.windows(2).all(|pair| (0.0..0.025).contains(&(pair[0] - pair[1]))));
        assert_eq!(rates.last(), Some(&SLOWEST_RATE));
    }

    #[test]
    fn no_time_passes_at_rest_and_waking_starts_afresh() {
        let mut idle = Idle::default();
        let first = rates(&mut idle, 3.0);
        assert_eq!(idle.advance(3600.0, 3.0), 0.0);
        assert_eq!(rates(&mut idle, 3.0), first);
    }

    #[test]
    fn a_minimum_outlasts_a_shorter_idle_after_and_a_later_waking() {
        let mut idle = Idle::default();
        idle.wake(1.0);
        idle.advance(0.25, 0.0);
        assert_eq!(rates(&mut idle, 0.0).len(), 48);
        idle.wake(1.0);
        assert_eq!(rates(&mut idle, 3.0).len(), 3 * 64);
    }

    #[test]
    fn a_short_countdown_slows_for_its_second_half() {
        let rates = rates(&mut Idle::default(), 0.5);
        assert_eq!((rates.len(), rates[16], rates[24]), (32, 1.0, 0.5));
    }
}
