//! The countdown to rest. With no input, the fluid runs for `idle_after` seconds and slows to a stop.

/// Seconds over which the clock slows, or half of `idle_after` if that is less.
const SLOWING_SECONDS: f32 = 1.2;

/// The slowest that the clock runs before it stops, so that no step is empty.
const SLOWEST_RATE: f32 = 0.01;

/// Starts at rest.
#[derive(Debug, Default)]
pub struct Idle {
    /// Seconds since the fluid was last woken; `None` at rest.
    quiet: Option<f32>,
}

impl Idle {
    pub fn wake(&mut self) {
        self.quiet = Some(0.0);
    }

    pub fn is_resting(&self) -> bool {
        self.quiet.is_none()
    }

    /// Seconds until rest.
    pub fn seconds_left(&self, idle_after: f32) -> f32 {
        self.quiet.map_or(0.0, |quiet| (idle_after - quiet).max(0.0))
    }

    /// Lets `seconds` pass, and returns the rate of the fluid's clock during them, from 1 to 0.
    pub fn advance(&mut self, seconds: f32, idle_after: f32) -> f32 {
        let Some(quiet) = self.quiet else { return 0.0 };
        // The first step is always whole, so that even an `idle_after` of 0 shows its stroke.
        let share = match quiet {
            0.0 => 1.0,
            _ => (self.seconds_left(idle_after) / SLOWING_SECONDS.min(idle_after / 2.0)).min(1.0),
        };
        self.quiet = Some(quiet + seconds).filter(|&quiet| quiet < idle_after);
        (share * share * (3.0 - 2.0 * share)).max(SLOWEST_RATE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The clock's rate at each step, from waking to rest.
    fn rates(idle: &mut Idle, idle_after: f32) -> Vec<f32> {
        idle.wake();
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
    fn a_short_countdown_slows_for_its_second_half() {
        let rates = rates(&mut Idle::default(), 0.5);
        assert_eq!((rates.len(), rates[16], rates[24]), (32, 1.0, 0.5));
    }
}
