//! Finding and opening the device to listen to, through cpal.

use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Device, DeviceId, ErrorKind, FromSample, Host, SampleFormat, SizedSample, Stream,
    StreamConfig,
};

use crate::media::audio::{Analyser, Sound};
use crate::settings::Audio;

/// Seconds of sound in each delivery from PulseAudio, which otherwise gathers two whole seconds.
/// Shorter would answer sooner, and wake the processor more often.
const FRAGMENT: f32 = 0.02;
/// The same in a long silence.
const IDLE_FRAGMENT: f32 = 0.25;
const TIMEOUT: Duration = Duration::from_secs(3);

/// Each is one line for the user, with its remedy.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ListenError {
    #[error("No sound server answers: start PulseAudio, or PipeWire with pipewire-pulse")]
    NoServer,
    #[error("There is no sound output to listen to: connect speakers or headphones")]
    NoOutput,
    #[error("There is no microphone: connect one, or listen to the system's sound")]
    NoMicrophone,
    #[error("liquide may not listen: allow it to record sound in the system's privacy settings")]
    NotAllowed,
    #[error("Cannot listen ({0}): choose another default device in the system's sound settings")]
    Other(String),
}

impl From<cpal::Error> for ListenError {
    fn from(error: cpal::Error) -> Self {
        match error.kind() {
            ErrorKind::HostUnavailable | ErrorKind::StreamInvalidated
                if cfg!(target_os = "linux") =>
            {
                Self::NoServer
            }
            ErrorKind::PermissionDenied => Self::NotAllowed,
            _ => Self::Other(error.to_string()),
        }
    }
}

/// What a stream sends, from the audio thread.
pub enum Delivery {
    Sound(Sound),
    Broken,
}

/// An open device. Dropping it closes the device.
pub struct Capture {
    pub name: String,
    /// Whether it delivers seldom, to save power.
    pub idle: bool,
    _stream: Stream,
    source: Audio,
    /// Of the default device that it was opened for.
    id: Option<DeviceId>,
    host: Host,
}

impl Capture {
    pub fn open(
        source: Audio,
        idle: bool,
        deliver: impl Fn(Delivery) + Clone + Send + 'static,
    ) -> Result<Self, ListenError> {
        // PipeWire serves this protocol too. ALSA alone has no way to hear what is playing.
        #[cfg(target_os = "linux")]
        let host = cpal::host_from_id(cpal::HostId::PulseAudio)?;
        #[cfg(not(target_os = "linux"))]
        let host = cpal::default_host();

        let default = default_device(&host, source)?;
        let (name, id) = (default.description()?.name().into(), default.id().ok());
        let (device, supported) = match source {
            Audio::System if cfg!(target_os = "linux") => {
                let monitor = DeviceId::new(host.id(), format!("{}.monitor", default.id()?.id()));
                let monitor = host.device_by_id(&monitor).ok_or(ListenError::NoOutput)?;
                (monitor.clone(), monitor.default_input_config()?)
            }
            // On Windows and macOS, recording from an output gives what it plays.
            Audio::System => (default.clone(), default.default_output_config()?),
            _ => (default.clone(), default.default_input_config()?),
        };
        let (mut config, mut format) = (supported.config(), supported.sample_format());
        if cfg!(target_os = "linux") {
            let fragment = if idle { IDLE_FRAGMENT } else { FRAGMENT };
            config.buffer_size = BufferSize::Fixed((fragment * config.sample_rate as f32) as u32);
            format = SampleFormat::F32;
        }
        let stream = match format {
            SampleFormat::I16 => record::<i16>(&device, config, deliver),
            SampleFormat::I32 => record::<i32>(&device, config, deliver),
            _ => record::<f32>(&device, config, deliver),
        }?;
        stream.play()?;
        Ok(Self { name, idle, _stream: stream, source, id, host })
    }

    /// False once another device has become the default, as when headphones are plugged in.
    pub fn is_default(&self) -> bool {
        default_device(&self.host, self.source).is_ok_and(|device| device.id().ok() == self.id)
    }
}

fn default_device(host: &Host, source: Audio) -> Result<Device, ListenError> {
    match source {
        Audio::System => host.default_output_device().ok_or(ListenError::NoOutput),
        _ => host.default_input_device().ok_or(ListenError::NoMicrophone),
    }
}

/// The samples are analysed on the audio thread and go no further.
fn record<T: SizedSample>(
    device: &Device,
    config: StreamConfig,
    deliver: impl Fn(Delivery) + Clone + Send + 'static,
) -> Result<Stream, cpal::Error>
where
    f32: FromSample<T>,
{
    let (mut analyser, mut floats) =
        (Analyser::new(config.sample_rate, config.channels), Vec::new());
    let report = deliver.clone();
    let on_samples = move |samples: &[T], _: &cpal::InputCallbackInfo| {
        floats.clear();
        floats.extend(samples.iter().map(|sample| sample.to_sample::<f32>()));
        analyser.feed(&floats, |_, sound| report(Delivery::Sound(sound)));
    };
    let on_error = move |error: cpal::Error| {
        if error.kind() != ErrorKind::Xrun {
            deliver(Delivery::Broken);
        }
    };
    device.build_input_stream(config, on_samples, on_error, Some(TIMEOUT))
}
