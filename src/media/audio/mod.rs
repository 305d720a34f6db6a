//! From samples to what the fluid dances to. Plain logic, with no device and no wall clock.

mod gate;
mod levels;
mod onsets;
#[cfg(feature = "app")]
mod song;
mod spectrum;
mod tempo;
#[cfg(test)]
pub(crate) mod tests;

#[cfg(feature = "app")]
pub(crate) use song::{Song, SongError, Track};

use bytemuck::Zeroable;

use gate::Gate;
use levels::Levels;
use onsets::{Hits, Onsets};
use spectrum::Spectrum;
use tempo::Tempo;

/// Seconds from one spectrum to the next, to within a few percent. A window is two of these.
const HOP: f32 = 512.0 / 44_100.0;
/// Hops between reports while nothing starts.
const REPORT_EVERY: u32 = 3;
/// While the gate is shut, a hit's strength is multiplied by this at each hop.
const HIT_DECAY: f32 = 0.93;

/// What is heard at one moment. Every number runs from 0 to 1, and none depends on the volume.
/// The default is silence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// The level from 20 to 320 Hz. Each band is 0.5 at its own recent mean.
    pub bass: f32,
    /// The level from 320 to 2800 Hz.
    pub middle: f32,
    /// The level from 2800 to 11,000 Hz.
    pub treble: f32,
    /// The loudness beside that of the last while: low in a break, and high in a build-up.
    pub swell: f32,
    /// The strength of any note or hit that starts now.
    pub onset: f32,
    /// The strength of a kick or a bass note that starts now.
    pub kick: f32,
    /// The strength of a beat that falls now: a hit that a listener would tap to.
    pub beat: f32,
}

impl Sound {
    pub(crate) fn is_silence(&self) -> bool {
        *self == Self::default()
    }

    /// In the order of the fields, as a scene writes them.
    pub(crate) fn to_array(self) -> [f32; 7] {
        [self.bass, self.middle, self.treble, self.swell, self.onset, self.kick, self.beat]
    }

    /// Each number is rounded to a hundredth and kept within bounds.
    pub(crate) fn from_array(numbers: [f32; 7]) -> Self {
        let [bass, middle, treble, swell, onset, kick, beat] =
            numbers.map(
                |number| if number > 0.0 { (100.0 * number.min(1.0)).round() / 100.0 } else { 0.0 },
            );
        Self { bass, middle, treble, swell, onset, kick, beat }
    }
}

/// Listens to samples, and reports what it hears. Send each report to an engine, as
/// [`Event::Sound`](crate::Event::Sound), and the fluid dances.
///
/// ```
/// let mut analyser = liquide::Analyser::new(48_000, 2);
/// let mut events = Vec::new();
/// analyser.feed(&[0.0; 9600], |_seconds, sound| events.push(liquide::Event::Sound(sound)));
/// assert!(events.is_empty(), "silence gives nothing");
/// ```
pub struct Analyser {
    sample_rate: u32,
    channels: usize,
    /// The samples so far of a frame that a feed ended within.
    partial_frame: Vec<f32>,
    frames: u64,
    spectrum: Spectrum,
    gate: Gate,
    onsets: Onsets,
    /// The hits of the last few hops, while the gate is shut.
    unreported: Hits,
    tempo: Tempo,
    levels: Levels,
    /// Hops since the last report. `None` if that was of silence.
    since_report: Option<u32>,
}

impl Analyser {
    /// For interleaved samples, at `sample_rate` frames a second.
    pub fn new(sample_rate: u32, channels: u16) -> Self {
        Self {
            sample_rate: sample_rate.max(1),
            channels: usize::from(channels.max(1)),
            partial_frame: Vec::new(),
            frames: 0,
            spectrum: Spectrum::new(sample_rate),
            gate: Gate::zeroed(),
            onsets: Onsets::zeroed(),
            unreported: Hits::default(),
            tempo: Tempo::zeroed(),
            levels: Levels::default(),
            since_report: None,
        }
    }

    /// Takes any number of samples, from -1 to 1. `report` is called at every hit and about 30
    /// times a second between them, with the seconds since the first sample. It is called once
    /// when silence or steady noise begins, and then not until there is music again.
    pub fn feed(&mut self, samples: &[f32], mut report: impl FnMut(f64, Sound)) {
        for sample in samples {
            self.partial_frame.push(if sample.is_finite() { sample.clamp(-8.0, 8.0) } else { 0.0 });
            if self.partial_frame.len() < self.channels {
                continue;
            }
            let mid = self.partial_frame.iter().sum::<f32>() / self.channels as f32;
            let side = match self.partial_frame[..] {
                [left, right, ..] => (left - right) / self.channels as f32,
                _ => 0.0,
            };
            self.partial_frame.clear();
            self.frames += 1;
            if self.spectrum.push(mid, side)
                && let Some(sound) = self.analyse()
            {
                report(self.frames as f64 / f64::from(self.sample_rate), sound);
            }
        }
    }

    /// Runs once for each hop, and returns a report if one is due.
    fn analyse(&mut self) -> Option<Sound> {
        let mut hits = self.onsets.advance(&self.spectrum);
        let is_music = self.gate.advance(&self.spectrum);
        if self.since_report.is_none() {
            // The gate takes a few hops to know music, and the hit that began it must not be lost.
            let Hits { onset, kick, .. } = self.unreported;
            hits.onset = hits.onset.max(onset);
            hits.kick = hits.kick.max(kick);
            self.unreported =
                Hits { onset: HIT_DECAY * hits.onset, kick: HIT_DECAY * hits.kick, ..hits };
        }
        if !is_music {
            // The next song starts afresh, so that its gain settles at once.
            let was_music = self.since_report.take().is_some();
            return was_music.then(|| {
                self.tempo = Tempo::zeroed();
                self.levels = Levels::default();
                self.unreported = Hits::default();
                Sound::default()
            });
        }
        let beat = self.tempo.advance(&hits);
        let [bass, middle, treble, swell] = self.levels.advance(self.spectrum.bands);
        let hops = self.since_report.map_or(REPORT_EVERY, |hops| hops + 1);
        let is_due = hops >= REPORT_EVERY || hits.onset > 0.0 || hits.kick > 0.0;
        self.since_report = Some(if is_due { 0 } else { hops });
        // In a break the swell stays above 0, which tells it from silence.
        is_due.then(|| {
            Sound::from_array([bass, middle, treble, swell.max(0.01), hits.onset, hits.kick, beat])
        })
    }
}

/// An exponential moving average of one value a hop. It is a plain mean at first, so it needs no
/// time to settle.
#[derive(Clone, Copy, Default, Zeroable)]
struct Mean {
    value: f32,
    count: f32,
}

impl Mean {
    /// `seconds` is the time constant. Returns the new mean.
    fn add(&mut self, value: f32, seconds: f32) -> f32 {
        self.count = (self.count + 1.0).min(seconds / HOP);
        self.value += (value - self.value) / self.count.max(1.0);
        self.value
    }
}

fn decibels(power_ratio: f32) -> f32 {
    10.0 * power_ratio.log10()
}
