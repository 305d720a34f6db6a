//! Drops: a small reward for playing, one for each full sweep of dragging.

use std::time::Duration;

/// The least time between two Drops.
const DELAY: Duration = Duration::from_millis(1500);

/// Counts dragging, in widths of the window, and decides when it has earned a Drop.
#[derive(Debug, Default)]
pub(crate) struct DropReward {
    /// How far the present sweep has come, from 0 to 1.
    sweep: f64,
    last_earned: Option<Duration>,
}

impl DropReward {
    /// Whether these `widths` of dragging earn a Drop. `now` is the time since any fixed moment.
    /// A sweep that ends too soon after the last Drop is discarded, so fast dragging saves up nothing.
    pub(crate) fn drag(&mut self, widths: f32, now: Duration) -> bool {
        let reached = self.sweep + f64::from(widths);
        self.sweep = reached.fract();
        let earned = reached >= 1.0 && self.last_earned.is_none_or(|last| now - last >= DELAY);
        if earned {
            self.last_earned = Some(now);
        }
        earned
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A wait in milliseconds, then a drag in 1024ths of a width, which add up with no rounding.
    type Drag = (u64, u32);

    /// The times of the Drops that `drags` earn, in milliseconds.
    fn earned(drags: impl IntoIterator<Item = Drag>) -> Vec<u64> {
        let mut drops = DropReward::default();
        let mut now = 0;
        let earn = |(wait, length): Drag| {
            now += wait;
            drops.drag(length as f32 / 1024.0, Duration::from_millis(now)).then_some(now)
        };
        drags.into_iter().filter_map(earn).collect()
    }

    fn any_play() -> impl Strategy<Value = Vec<Drag>> {
        vec((0..400_u64, 0..3000_u32), 0..200)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn unhurried_dragging_earns_one_a_sweep(drags in vec((200..900_u64, 0..100_u32), 0..300)) {
            let sweeps = drags.iter().map(|(_, length)| length).sum::<u32>() / 1024;
            prop_assert_eq!(earned(drags).len(), sweeps as usize);
        }

        #[test]
        fn two_never_come_within_the_delay(drags in any_play()) {
            prop_assert!(earned(drags).windows(2).all(|pair| pair[1] - pair[0] >= 1500));
        }

        #[test]
        fn surplus_sweeps_are_not_banked(drags in any_play(), surplus in 1..1000_u32) {
            let after = |frenzy: u32| earned([(0, 1024), (100, frenzy)].into_iter().chain(drags.clone()));
            prop_assert_eq!(after(surplus * 1024), after(0));
        }

        #[test]
        fn cutting_the_motion_into_events_or_fingers_changes_nothing(
            drags in any_play(),
            pieces in 2..12_u32,
        ) {
            let cut = drags.iter().flat_map(|&(wait, length)| {
                let rest = (1..pieces).map(move |_| (0, length / pieces));
                [(wait, length / pieces + length % pieces)].into_iter().chain(rest)
            });
            prop_assert_eq!(earned(cut), earned(drags.clone()));
        }
    }

    #[test]
    fn ten_frantic_fingers_earn_a_trickle() {
        let ten_seconds = (0..1000).map(|_| (10, 10 * 200));
        assert_eq!(earned(ten_seconds), [10, 1510, 3010, 4510, 6010, 7510, 9010]);
    }
}
