//! Picks out the hits that fall on the beat. The period is the peak of the novelty's
//! autocorrelation, and the phase comes from a cumulative score, as in Ellis's beat tracker.

use std::ops::RangeInclusive;

use bytemuck::Zeroable;

use super::onsets::Hits;
use super::{HOP, Mean};

/// In hops: from 172 down to 66 beats a minute. Faster music is followed at half its tempo.
const PERIODS: RangeInclusive<usize> = 30..=78;
const KEPT: usize = 2 * *PERIODS.end() + 1;
/// The period that is preferred when several fit, and by how many hops a beat may be off.
const USUAL_PERIOD: f32 = 42.0;
const SLACK: usize = 3;
/// Seconds over which the autocorrelation is taken.
const MEMORY: f32 = 9.0;
/// The share of the score that is inherited from one period before.
const INERTIA: f32 = 0.92;
/// The correlations between which the rhythm goes from unknown to certain.
const CERTAINTY: [f32; 2] = [0.08, 0.2];

#[derive(Zeroable)]
pub(crate) struct Tempo {
    /// The novelty and the score have the latest hop first.
    novelty: [f32; KEPT],
    score: [f32; KEPT],
    mean: Mean,
    /// By lag.
    autocorrelation: [f32; KEPT],
}

impl Tempo {
    /// Returns the strength of a beat in this hop, or 0.
    pub(crate) fn advance(&mut self, hits: &Hits) -> f32 {
        self.novelty.rotate_right(1);
        self.novelty[0] = hits.novelty - self.mean.add(hits.novelty, 2.0);
        for (correlation, earlier) in self.autocorrelation.iter_mut().zip(self.novelty) {
            *correlation += (self.novelty[0] * earlier - *correlation) * HOP / MEMORY;
        }
        let (period, correlation) = self.period();

        let greatest = |scores: &[f32]| scores.iter().copied().fold(0.0, f32::max);
        self.score.rotate_right(1);
        self.score[0] = hits.novelty + INERTIA * greatest(&self.score[period - 1..=period + 1]);
        let support = greatest(&self.score[period - SLACK..=period + SLACK]);
        let on_the_beat = support >= 0.95 * greatest(&self.score[SLACK..=period + SLACK]);

        match (hits.kick.max(hits.onset) > 0.0, on_the_beat) {
            (true, true) if correlation > CERTAINTY[0] => 0.6 + 0.4 * hits.kick.max(hits.onset),
            // With no clear rhythm, any strong hit is a beat.
            _ if correlation < CERTAINTY[1] => {
                let strength = hits.kick.max(0.8 * hits.onset);
                if strength > 0.5 { strength } else { 0.0 }
            }
            _ => 0.0,
        }
    }

    /// The likeliest period, and the correlation at it.
    fn period(&self) -> (usize, f32) {
        let correlation =
            |lag: usize| (self.autocorrelation[lag] + 0.5 * self.autocorrelation[2 * lag]) / 1.5;
        let weighted =
            |&lag: &usize| correlation(lag) * (1.0 - 0.5 * (1.0 - USUAL_PERIOD / lag as f32).abs());
        let period =
            PERIODS.max_by(|a, b| weighted(a).total_cmp(&weighted(b))).unwrap_or(*PERIODS.start());
        (period, correlation(period) / (self.autocorrelation[0] + 1e-9))
    }
}
