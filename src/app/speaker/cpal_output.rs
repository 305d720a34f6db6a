//! Playing on Windows and macOS, through cpal.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, OutputCallbackInfo, Stream, StreamConfig};

use crate::app::{Failure, SOUND_TIMEOUT};

/// What the audio thread last said.
#[derive(Default)]
struct Progress {
    /// How much had been given before the latest buffer, and when that buffer will be heard.
    buffer: Option<(Duration, Instant)>,
    failure: Option<String>,
}

/// An open device. Dropping it closes the device.
pub(crate) struct Output {
    _stream: Stream,
    progress: Arc<Mutex<Progress>>,
}

impl Output {
    /// `fill` is called on another thread, for stereo frames of 16 bits.
    pub(crate) fn open(
        sample_rate: u32,
        mut fill: impl FnMut(&mut [u8]) + Send + 'static,
    ) -> Result<Self, Failure> {
        let device = cpal::default_host()
            .default_output_device()
            .ok_or("there is no sound output. Connect speakers or headphones")?;
        let config = StreamConfig { channels: 2, sample_rate, buffer_size: BufferSize::Default };
        let progress = Arc::new(Mutex::new(Progress::default()));
        let (timed, failed, mut frames) = (progress.clone(), progress.clone(), 0);
        let on_buffer = move |samples: &mut [i16], info: &OutputCallbackInfo| {
            let latency = info.timestamp().playback.duration_since(info.timestamp().callback);
            timed.lock().unwrap_or_else(PoisonError::into_inner).buffer =
                Some((Duration::from_secs(frames) / sample_rate, Instant::now() + latency));
            frames += samples.len() as u64 / 2;
            fill(bytemuck::cast_slice_mut(samples));
        };
        let on_error = move |error: cpal::Error| {
            if error.kind() != ErrorKind::Xrun {
                failed.lock().unwrap_or_else(PoisonError::into_inner).failure =
                    Some(error.to_string());
            }
        };
        let stream =
            device.build_output_stream(config, on_buffer, on_error, Some(SOUND_TIMEOUT))?;
        stream.play()?;
        Ok(Self { _stream: stream, progress })
    }

    /// How much has come out of the device.
    pub(crate) fn played(&self) -> Result<Duration, Failure> {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(failure) = progress.failure.take() {
            return Err(failure.into());
        }
        let now = Instant::now();
        Ok(progress.buffer.map_or(Duration::ZERO, |(given, heard)| {
            (given + now.duration_since(heard)).saturating_sub(heard.duration_since(now))
        }))
    }
}
