//! Each band's level and the swell, beside their own means, so that the volume does not matter.

use super::{Mean, decibels};

/// Seconds over which a band's mean is taken, and the loudness of now and of the last while.
const BAND_MEMORY: f32 = 4.0;
const NOW: f32 = 0.5;
const LAST_WHILE: f32 = 14.0;
/// The swell of steady music, and how it changes for each decibel above and below that.
const STEADY: f32 = 0.6;
const PER_DECIBEL: [f32; 2] = [0.09, 0.06];
/// A band with less than this share of the power has nothing in it, and is not amplified further.
const EMPTY: f32 = 3e-4;
/// Decibels. One song's passages are seldom further apart, so a greater change is of the volume.
const WIDEST_RANGE: f32 = 15.0;

#[derive(Default)]
pub(crate) struct Levels {
    /// Each band's amplitude over a moment and over its memory, and its power now.
    bands: [[Mean; 3]; 3],
    loudness: Mean,
}

impl Levels {
    /// Takes the power of the bass, the middle and the treble. Returns their levels, and the swell.
    pub(crate) fn advance(&mut self, powers: [f32; 3]) -> [f32; 4] {
        let whole: f32 = self.bands.iter().map(|[_, lasting, _]| lasting.value.powi(2)).sum();
        let empty = EMPTY * whole + 1e-12;
        let mut loudness = 0.0;
        let [bass, middle, treble] = std::array::from_fn(|band| {
            let [brief, lasting, now] = &mut self.bands[band];
            let amplitude = powers[band].sqrt();
            loudness += decibels(now.add(powers[band], NOW) + empty) / 3.0;
            0.5 * brief.add(amplitude, 0.04) / lasting.add(amplitude, BAND_MEMORY).max(empty.sqrt())
        });
        let usual = self.loudness.add(loudness, LAST_WHILE);
        self.loudness.value = usual.clamp(loudness - WIDEST_RANGE, loudness + WIDEST_RANGE);
        let above = loudness - self.loudness.value;
        [bass, middle, treble, STEADY + above * PER_DECIBEL[usize::from(above < 0.0)]]
    }
}
