//! Playing on Linux, through PulseAudio's protocol. The server converts the sample rate, and moves
//! the stream when headphones are plugged in.

use std::time::Duration;

use pollster::block_on;
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{
    ChannelMap, PlaybackStreamParams, Prop, Props, SampleFormat, SampleSpec,
};
use pulseaudio::{AsPlaybackSource, Client, ClientError, PlaybackStream};

use super::FRAME_BYTES;
use crate::app::Failure;
use crate::app::pulse::{NAME, connect};

/// Seconds of sound that the server holds. It is enough to play on while a busy processor draws.
const BUFFER: f32 = 0.4;

/// An open device. Dropping it closes the device.
pub(crate) struct Output {
    stream: PlaybackStream,
    sample_rate: u32,
    _client: Client,
}

impl Output {
    /// `fill` is called on another thread, for stereo frames of 16 bits.
    pub(crate) fn open(
        sample_rate: u32,
        mut fill: impl FnMut(&mut [u8]) + Send + 'static,
    ) -> Result<Self, Failure> {
        let client = connect().map_err(explained)?;
        let mut props = Props::new();
        props.set(Prop::MediaName, NAME);
        let target_length = (BUFFER * sample_rate as f32) as u32 * FRAME_BYTES as u32;
        let parameters = PlaybackStreamParams {
            sample_spec: SampleSpec { format: SampleFormat::S16Le, sample_rate, channels: 2 },
            channel_map: ChannelMap::stereo(),
            buffer_attr: BufferAttr { target_length, ..BufferAttr::default() },
            flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
            props,
            ..PlaybackStreamParams::default()
        };
        let source = move |bytes: &mut [u8]| {
            fill(bytes);
            bytes.len()
        };
        let stream = client.create_playback_stream(parameters, source.as_playback_source());
        Ok(Self { stream: block_on(stream).map_err(explained)?, sample_rate, _client: client })
    }

    /// How much has come out of the device.
    pub(crate) fn played(&self) -> Result<Duration, Failure> {
        let timing = block_on(self.stream.timing_info()).map_err(explained)?;
        let taken =
            Duration::from_secs(timing.read_offset.max(0) as u64 / FRAME_BYTES) / self.sample_rate;
        Ok(taken.saturating_sub(Duration::from_micros(timing.sink_usec)))
    }
}

fn explained(error: ClientError) -> String {
    match error {
        ClientError::ServerError(cause) => {
            format!("the sound server refused it ({cause}). Check the system's sound settings")
        }
        _ => "no sound server answers. Start PulseAudio, or PipeWire with pipewire-pulse".into(),
    }
}
