//! Onset detection by spectral flux. It never looks ahead, so a hit is reported as it begins.

use bytemuck::Zeroable;

use super::spectrum::{MEL_BANDS, Spectrum};
use super::{HOP, Mean, decibels};

/// Bands under this share of the mean power count as equally quiet.
const FLOOR: f32 = 1e-4;
/// The flux of an onset, in decibels, passes the sum of these: times its recent mean, a constant,
/// and a share of its recent peak.
const OVER_MEAN: f32 = 1.4;
const LEAST_FLUX: f32 = 0.3;
const OF_PEAK: f32 = 0.04;
/// A kick's rise in the bass passes these shares of the recent peak rise, and of the mean
/// amplitude of the whole sound.
const KICK_OF_PEAK: f32 = 0.4;
const KICK_OF_WHOLE: f32 = 0.3;
/// Up to 150 Hz.
const KICK_BANDS: usize = 3;
/// Seconds in which a peak falls to 1/e, and after a hit in which there is no other.
const PEAK_DECAY: f32 = 5.0;
const REFRACTORY: f32 = 0.08;

/// What starts in one hop.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hits {
    /// Each is 0, or the strength of a hit beside the strongest of late.
    pub onset: f32,
    pub kick: f32,
    /// How much starts, hit or no hit.
    pub novelty: f32,
}

#[derive(Zeroable)]
pub(crate) struct Onsets {
    /// The smoothed bands of the last three hops, latest first.
    history: [[f32; MEL_BANDS]; 3],
    power: Mean,
    flux: Mean,
    onsets: Trigger,
    kicks: Trigger,
}

#[derive(Zeroable)]
struct Trigger {
    peak: f32,
    wait: f32,
}

impl Trigger {
    /// Returns `value` as a share of the recent peak, and that again if it makes a hit.
    fn advance(&mut self, value: f32, threshold: impl Fn(f32) -> f32) -> [f32; 2] {
        self.peak = value.max(self.peak * (1.0 - HOP / PEAK_DECAY)).max(1e-9);
        self.wait = (self.wait - HOP).max(0.0);
        let share = value / self.peak;
        let is_hit = self.wait == 0.0 && value > threshold(self.peak);
        if is_hit {
            self.wait = REFRACTORY;
        }
        [share, if is_hit { share } else { 0.0 }]
    }
}

impl Onsets {
    pub(crate) fn advance(&mut self, spectrum: &Spectrum) -> Hits {
        let power = self.power.add(spectrum.bands.iter().sum(), 4.0);
        let floor = FLOOR * power + 1e-12;
        let [last, second, third] = self.history;
        let bands: [f32; MEL_BANDS] =
            std::array::from_fn(|band| last[band].midpoint(spectrum.mel[band]));
        // The greater of two earlier hops, so that a wavering note is no onset.
        let before: [f32; MEL_BANDS] = std::array::from_fn(|band| second[band].max(third[band]));
        self.history = [bands, last, second];

        let rises = bands.iter().zip(before).filter(|&(&now, before)| now > before);
        let flux =
            rises.map(|(now, before)| decibels((now + floor) / (before + floor))).sum::<f32>()
                / MEL_BANDS as f32;
        let usual = OVER_MEAN * self.flux.value + LEAST_FLUX;
        self.flux.add(flux, 0.4);
        let [flux, onset] = self.onsets.advance(flux, |peak| usual + OF_PEAK * peak);

        let amplitude = |bands: [f32; MEL_BANDS]| bands[..KICK_BANDS].iter().sum::<f32>().sqrt();
        let rise = (amplitude(bands) - amplitude(before)).max(0.0);
        let least = KICK_OF_WHOLE * power.sqrt();
        let [_, kick] = self.kicks.advance(rise, |peak| (KICK_OF_PEAK * peak).max(least));
        Hits { onset, kick, novelty: flux + 1.5 * rise / self.kicks.peak.max(2.0 * least) }
    }
}
