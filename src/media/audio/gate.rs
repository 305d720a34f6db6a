//! Tells music from silence and from steady noise, at any volume. Noise has no pitch and does not
//! change; music has one or does the other.

use bytemuck::Zeroable;

use super::spectrum::{BINS, Spectrum};
use super::{HOP, Mean, decibels};

/// Seconds for which the gate stays open after the last sign of music, to bridge rests.
const HOLD: f32 = 1.6;
/// Decibels by which each band must leave its mean. Noise varies most in the narrowest band.
const CHANGE: [f32; 3] = [11.0, 5.5, 4.5];
/// Hops of sound before its means can be trusted.
const WARM_UP: u32 = 8;
/// The least share of the power at which a band counts.
const AUDIBLE_SHARE: f32 = 1e-3;
/// A partial has this many times the power of the bins around it.
const PROMINENCE: f32 = 12.0;
/// Steady tones do not count below this power, -55 dB, or below this bin, 170 Hz, where they are
/// more likely a fan or the mains.
const QUIETEST_TONE: f32 = 3e-6;
const LOWEST_TONE: usize = 4;
/// The least power of a hit, -65 dB. Fainter hiss flickers in and out of silence.
const QUIETEST_HIT: f32 = 3e-7;
/// A first hit with this many times more power in the bass than above is a drum, not hiss.
const DRUM: f32 = 60.0;

#[derive(Zeroable)]
pub(crate) struct Gate {
    /// Each band's power over a moment, and over a second.
    means: [[Mean; 2]; 3],
    smoothed: [Mean; BINS],
    /// How many hops have passed since the last silent one.
    hops: u32,
    /// The greatest power since then.
    peak: f32,
    /// Seconds until the gate shuts.
    open_for: f32,
}

impl Gate {
    /// Returns whether there is music.
    pub(crate) fn advance(&mut self, spectrum: &Spectrum) -> bool {
        self.open_for = (self.open_for - HOP).max(0.0);
        if spectrum.is_silent {
            // A sound that was over within a second was a hit, and more may follow.
            if self.peak > QUIETEST_HIT && self.hops < (1.0 / HOP) as u32 {
                self.open_for = HOLD;
            }
            if self.hops > 0 {
                *self = Self { open_for: self.open_for, ..Self::zeroed() };
            }
        } else {
            self.hops = self.hops.saturating_add(1);
            let [bass, middle, treble] = spectrum.bands;
            self.peak = self.peak.max(bass + middle + treble);
            let is_drum = self.hops < WARM_UP && bass > QUIETEST_HIT.max(DRUM * (middle + treble));
            if self.changes(spectrum) | self.has_pitch(spectrum) | is_drum {
                self.open_for = HOLD;
            }
        }
        self.open_for > 0.0
    }

    fn changes(&mut self, spectrum: &Spectrum) -> bool {
        // The first two windows reach back into the silence.
        if self.hops <= 2 {
            return false;
        }
        let audible = AUDIBLE_SHARE * spectrum.bands.iter().sum::<f32>();
        let bands = self.means.iter_mut().zip(spectrum.bands).zip(CHANGE);
        let changed = bands.map(|(([brief, lasting], power), limit)| {
            let before = lasting.value;
            let now = brief.add(power, 0.04);
            lasting.add(power, 1.0);
            now.max(before) > audible && decibels(now / before).abs() > limit
        });
        changed.fold(false, |any, band| any | band) && self.hops > WARM_UP
    }

    fn has_pitch(&mut self, spectrum: &Spectrum) -> bool {
        let power: [f32; BINS] =
            std::array::from_fn(|bin| self.smoothed[bin].add(spectrum.power[bin], 0.1));
        let least_of = |bins: &[f32]| bins.iter().copied().fold(f32::MAX, f32::min);
        let stands_out = |bin: usize| {
            let sides = [&power[bin.saturating_sub(4).max(1)..bin - 1], &power[bin + 2..bin + 5]]
                .map(least_of);
            // A short mean is noisier, so at first a partial must stand out further.
            let needed = PROMINENCE * (1.0 + 2000.0 / (self.hops as f32).powi(3));
            power[bin] > QUIETEST_TONE && power[bin] > needed * sides[0].max(sides[1])
        };
        self.hops > 2 && (LOWEST_TONE..BINS / 2).any(stands_out)
    }
}
