//! An MP4's sound, as AAC-LC in stereo.

use std::io;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters};
use rusty_aac::{AacEncoder, AacEncoderConfig};
use shiguredo_mp4::bitstream::aac::{self, Mp4aSampleEntryConfig};
use shiguredo_mp4::boxes::SampleEntry;

use crate::export::soundtrack::Soundtrack;

/// The frames of sound in a packet. The encoder also delays the sound by this many.
pub(super) const PACKET_FRAMES: u32 = 1024;
const BIT_RATE: u32 = 256_000;
/// In Hz: the rates that every player takes. Any other is converted to the first.
const SAMPLE_RATES: [u32; 2] = [48_000, 44_100];
/// The decoder's buffer for two channels, in bytes.
const BUFFER_BYTES: u32 = 1536;

pub(super) struct Aac {
    pub packets: Vec<Vec<u8>>,
    pub sample_rate: u32,
    pub entry: SampleEntry,
}

pub(super) fn encode(Soundtrack { frames, mut sample_rate }: Soundtrack) -> io::Result<Aac> {
    let mut samples = frames.into_flattened();
    if !SAMPLE_RATES.contains(&sample_rate) {
        samples = resampled(&samples, f64::from(SAMPLE_RATES[0]) / f64::from(sample_rate));
        sample_rate = SAMPLE_RATES[0];
    }
    let mut encoder =
        AacEncoder::new(AacEncoderConfig { bitrate_bps: BIT_RATE, ..AacEncoderConfig::default() });
    encoder.push_pcm(&samples, 2, sample_rate).map_err(io::Error::other)?;
    encoder.finish();
    let packets = std::iter::from_fn(|| Some(encoder.next_packet().ok()?.data)).collect();

    let config = Mp4aSampleEntryConfig {
        es_id: 1,
        buffer_size_db: BUFFER_BYTES,
        max_bitrate: BIT_RATE,
        avg_bitrate: BIT_RATE,
    };
    let format = rusty_aac::audio_specific_config_bytes(sample_rate, 2);
    let entry = aac::parse_audio_specific_config(&format)
        .and_then(|format| aac::build_mp4a_box(&format, &config))
        .map_err(io::Error::other)?;
    Ok(Aac { packets, sample_rate, entry: SampleEntry::Mp4a(entry) })
}

/// Stereo `samples` at `ratio` times their rate, with no delay.
fn resampled(samples: &[f32], ratio: f64) -> Vec<f32> {
    let (frames, filter) = (samples.len() / 2, SincInterpolationParameters::default());
    let input = InterleavedSlice::new(samples, 2, frames).expect("the frames were counted from it");
    let mut resampler = Async::new_sinc(ratio, 1.0, &filter, 1024, 2, FixedAsync::Input)
        .expect("the ratio is positive");
    resampler.process_all(&input, frames, None).expect("both have two channels").take_data()
}
