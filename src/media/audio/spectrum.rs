//! The short-time Fourier transform, and its sums over bands.

use std::f32::consts::PI;
use std::sync::Arc;

use realfft::num_complex::Complex;
use realfft::{RealFftPlanner, RealToComplex};

use super::HOP;

/// In Hz. The bins are this far apart at every sample rate, to within a few percent.
const BIN: f32 = 0.5 / HOP;
/// Up to 11 kHz.
pub(crate) const BINS: usize = 256;
pub(crate) const MEL_BANDS: usize = 40;
/// In Hz, between the bass, the middle and the treble.
const BAND_EDGES: [f32; 2] = [320.0, 2800.0];
/// A sample below this is silent: -80 dB.
const SILENT: f32 = 1e-4;
/// Channels in opposite phase cancel in their sum, the mid signal, and remain in their difference,
/// the side signal. The side is faded in as its energy goes from the first of these multiples of
/// the mid's to the second. In ordinary stereo it is the weaker, and is not used.
const SIDE_FADE_IN: [f32; 2] = [2.0, 4.0];

pub(crate) struct Spectrum {
    /// The power of each bin. A full-scale sine has about 1. Bins past half the sample rate have 0.
    pub power: [f32; BINS],
    /// The power of the bass, the middle and the treble.
    pub bands: [f32; 3],
    pub mel: [f32; MEL_BANDS],
    /// The whole window was silent, so every power is 0 and the transform was skipped.
    pub is_silent: bool,
    mel_edges: [usize; MEL_BANDS + 1],
    /// The last hop's samples, and then as many of this hop's as have come.
    mid: Vec<f32>,
    side: Vec<f32>,
    hann: Vec<f32>,
    fft: Arc<dyn RealToComplex<f32>>,
    buffers: (Vec<f32>, Vec<Complex<f32>>, Vec<Complex<f32>>),
}

impl Spectrum {
    pub(crate) fn new(sample_rate: u32) -> Self {
        // A multiple of a power of two keeps the transform fast.
        let exact = (sample_rate as f32 * HOP).clamp(1.0, 16_384.0);
        let unit = ((exact / 32.0) as usize).next_power_of_two();
        let size = 2 * unit * (exact / unit as f32).round() as usize;
        let fft = RealFftPlanner::new().plan_fft_forward(size);
        let hann = |index| (PI * index as f32 / size as f32).sin().powi(2) * 4.0 / size as f32;
        Self {
            power: [0.0; BINS],
            bands: [0.0; 3],
            mel: [0.0; MEL_BANDS],
            is_silent: true,
            mel_edges: mel_edges(),
            mid: vec![0.0; size / 2],
            side: vec![0.0; size / 2],
            hann: (0..size).map(hann).collect(),
            buffers: (fft.make_input_vec(), fft.make_output_vec(), fft.make_scratch_vec()),
            fft,
        }
    }

    /// Returns whether the sample ends a hop, and so there is a new spectrum.
    pub(crate) fn push(&mut self, mid: f32, side: f32) -> bool {
        self.mid.push(mid);
        self.side.push(side);
        let is_full = self.mid.len() == self.hann.len();
        if is_full {
            self.transform();
            self.mid.drain(..self.hann.len() / 2);
            self.side.drain(..self.hann.len() / 2);
        }
        is_full
    }

    fn transform(&mut self) {
        let [mid_energy, side_energy] = [&self.mid, &self.side].map(|samples| {
            let offset = mean(samples);
            samples.iter().map(|sample| (sample - offset).powi(2)).sum::<f32>()
        });
        let [from, to] = SIDE_FADE_IN;
        let ratio = side_energy / mid_energy.max(f32::MIN_POSITIVE);
        let side_share = ((ratio - from) / (to - from)).clamp(0.0, 1.0);

        (self.power, self.is_silent) = ([0.0; BINS], true);
        for (samples, share) in [(&self.mid, 1.0), (&self.side, side_share)] {
            if share == 0.0 || samples.iter().all(|sample| sample.abs() < SILENT) {
                continue;
            }
            self.is_silent = false;
            let (input, output, scratch) = &mut self.buffers;
            let offset = mean(samples);
            for ((windowed, sample), weight) in input.iter_mut().zip(samples).zip(&self.hann) {
                *windowed = (sample - offset) * weight;
            }
            self.fft
                .process_with_scratch(input, output, scratch)
                .expect("the plan made its buffers");
            for (power, bin) in self.power.iter_mut().zip(output) {
                *power += share * bin.norm_sqr();
            }
        }
        let sum = |bins: std::ops::Range<usize>| self.power[bins].iter().sum();
        let [low, high] = BAND_EDGES.map(|hertz| (hertz / BIN).ceil() as usize);
        self.bands = [1..low, low..high, high..BINS].map(sum);
        self.mel = std::array::from_fn(|band| sum(self.mel_edges[band]..self.mel_edges[band + 1]));
    }
}

fn mean(samples: &[f32]) -> f32 {
    samples.iter().sum::<f32>() / samples.len() as f32
}

/// Evenly spaced on the mel scale, with at least one bin in each band.
fn mel_edges() -> [usize; MEL_BANDS + 1] {
    let top = (1.0 + BINS as f32 * BIN / 700.0).ln();
    let mut last = 0;
    std::array::from_fn(|edge| {
        let hertz = 700.0 * (top * edge as f32 / MEL_BANDS as f32).exp_m1();
        last = ((hertz / BIN).round() as usize).clamp(last + 1, BINS);
        last
    })
}
