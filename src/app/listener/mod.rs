//! Listens to the system's sound or a microphone, on a thread that exists only while it does.

#[cfg_attr(target_os = "linux", path = "pulse_capture.rs")]
#[cfg_attr(not(target_os = "linux"), path = "cpal_capture.rs")]
mod capture;
mod queue;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::media::audio::Sound;
use crate::settings::{Audio, Machine};
use capture::Capture;
use queue::SoundQueue;

/// How often the listener checks for a new default device, or tries again to open one.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// After this long with no music, the device is opened again with a longer buffer. Only Linux lets
/// liquide choose that.
const IDLE_AFTER: Duration = Duration::from_secs(5);
/// Tries in which a sound server may restart before the user is told.
const QUIET_RETRIES: u32 = 4;

/// Each is one line for the user, with its remedy.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
enum ListenError {
    #[cfg(target_os = "linux")]
    #[error("No sound server answers: start PulseAudio, or PipeWire with pipewire-pulse")]
    NoServer,
    #[error("There is no sound output to listen to: connect speakers or headphones")]
    NoOutput,
    #[cfg(target_os = "macos")]
    #[error("Hearing what this Mac plays needs macOS 14.2: listen to the microphone instead")]
    NoTaps,
    #[cfg(target_os = "macos")]
    #[error("This output can only be heard through its own microphone: choose another output")]
    OutputHasInput,
    #[error("There is no microphone: connect one, or listen to the system's sound")]
    NoMicrophone,
    #[error("liquide may not listen: allow it to record sound in the system's privacy settings")]
    NotAllowed,
    #[error("Cannot listen ({0}): choose another default device in the system's sound settings")]
    Other(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Heard {
    /// The name of the device that is now open.
    Device(String),
    Sound(Sound),
    /// A line for the user. The listener keeps trying.
    Failed(String),
}

enum WorkerInput {
    Sound(Sound),
    SetDelay(Duration),
    Stop,
}

/// Ignores a saved choice of the microphone. The wallpaper, the screensaver and a window that starts
/// locked call this, because nobody there can see the setting or change it. They then apply their
/// flags again, so that a flag can still ask for the microphone.
pub(crate) fn ignore_saved_microphone(settings: &mut Machine) {
    if settings.audio == Audio::Microphone {
        settings.audio = Audio::Off;
    }
}

/// Dropping it closes the device.
pub(crate) struct Listener {
    source: Audio,
    delay: f32,
    sender: Sender<WorkerInput>,
}

impl Listener {
    /// Starts, changes or stops `listener` to suit `settings`. `report` is made only for a new one.
    pub(crate) fn update<R: Fn(Heard) + Send + 'static>(
        listener: &mut Option<Self>,
        settings: &Machine,
        report: impl FnOnce() -> R,
    ) {
        listener.take_if(|listener| listener.source != settings.audio);
        if settings.audio == Audio::Off {
            return;
        }
        let listener = listener.get_or_insert_with(|| Self::spawn(settings.audio, report()));
        if std::mem::replace(&mut listener.delay, settings.audio_delay) != settings.audio_delay {
            let delay = Duration::from_secs_f32(settings.audio_delay);
            _ = listener.sender.send(WorkerInput::SetDelay(delay));
        }
    }

    fn spawn(source: Audio, report: impl Fn(Heard) + Send + 'static) -> Self {
        let (sender, messages) = mpsc::channel();
        let worker = Worker {
            source,
            report,
            sender: sender.clone(),
            capture: None,
            failures: QUIET_RETRIES,
            last_music: Instant::now(),
        };
        thread::spawn(move || worker.run(&messages));
        Self { source, delay: 0.0, sender }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // The thread is not joined, because a sound server that hangs must not hang the window.
        _ = self.sender.send(WorkerInput::Stop);
    }
}

struct Worker<R> {
    source: Audio,
    report: R,
    sender: Sender<WorkerInput>,
    capture: Option<Capture>,
    /// Counts failures in a row. It starts at the limit, so that the first failure is reported at once.
    failures: u32,
    last_music: Instant,
}

impl<R: Fn(Heard)> Worker<R> {
    fn run(mut self, messages: &Receiver<WorkerInput>) {
        let mut next_check = Instant::now();
        let mut queue = SoundQueue::default();
        loop {
            let now = Instant::now();
            while let Some(sound) = queue.pop_due(now) {
                (self.report)(Heard::Sound(sound));
            }
            if next_check <= now {
                self.check();
                next_check = Instant::now() + CHECK_INTERVAL;
            }
            let deadline = queue.deadline().map_or(next_check, |due| next_check.min(due));
            match messages.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(WorkerInput::Sound(sound)) => {
                    self.last_music = Instant::now();
                    queue.push(sound, self.last_music);
                    if self.capture.as_ref().is_some_and(|capture| capture.idle) {
                        next_check = self.last_music;
                    }
                }
                Ok(WorkerInput::SetDelay(new)) => queue.delay = new,
                Err(RecvTimeoutError::Timeout) => {}
                Ok(WorkerInput::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn close(&mut self) {
        if self.capture.take().is_some() {
            (self.report)(Heard::Sound(Sound::default()));
        }
    }

    /// Opens the default device, unless it is open.
    fn check(&mut self) {
        let idle = cfg!(target_os = "linux") && self.last_music.elapsed() > IDLE_AFTER;
        if self.capture.as_ref().is_some_and(|capture| capture.idle == idle && capture.is_current())
        {
            return;
        }
        self.close();
        let sender = self.sender.clone();
        match Capture::open(self.source, idle, move |sound| {
            _ = sender.send(WorkerInput::Sound(sound))
        }) {
            Ok(capture) => {
                (self.report)(Heard::Device(capture.name.clone()));
                self.capture = Some(capture);
                self.failures = 0;
            }
            Err(error) => self.fail(&error),
        }
    }

    fn fail(&mut self, error: &ListenError) {
        if self.failures == QUIET_RETRIES {
            log::warn!("{error}");
            (self.report)(Heard::Failed(error.to_string()));
        }
        self.failures = self.failures.saturating_add(1);
    }
}
