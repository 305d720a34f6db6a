//! Plays a song aloud, on a thread that exists only while it does. The sound device is the clock:
//! each of the song's sounds is reported as the device plays it.

#[cfg_attr(target_os = "linux", path = "pulse_output.rs")]
#[cfg_attr(not(target_os = "linux"), path = "cpal_output.rs")]
mod output;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::Failure;
use crate::media::audio::{Sound, Track};
use output::Output;

/// The device is asked for its time at least this often, and at most this often.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
const SHORTEST_WAIT: Duration = Duration::from_millis(4);
/// A frame is two samples of 16 bits.
const FRAME_BYTES: u64 = 4;

/// One stretch of playing, from a press of Play or a jump.
#[derive(Clone)]
pub(crate) struct Run {
    /// Tells its reports from those that an earlier run still had on their way.
    pub id: u64,
    pub track: Arc<Track>,
    pub from: Duration,
    /// How much later than the device says the sound is heard.
    pub delay: Duration,
}

#[derive(Debug)]
pub(crate) enum Played {
    /// The time that the song has reached, and its sounds since the last report.
    Until(Duration, Vec<Sound>),
    Ended,
    /// A line for the user.
    Failed(String),
}

/// Dropping it closes the device.
pub(crate) struct Speaker {
    run: u64,
    /// The thread ends when this is dropped. It is not waited for, because a sound server that
    /// hangs must not hang the window.
    _alive: Sender<()>,
}

impl Speaker {
    /// Starts, replaces or stops `speaker` to suit `wanted`. `report` is made only for a new one,
    /// and is given the run's id.
    pub(crate) fn update<R: Fn(u64, Played) + Send + 'static>(
        speaker: &mut Option<Self>,
        wanted: Option<Run>,
        report: impl FnOnce() -> R,
    ) {
        speaker.take_if(|speaker| Some(speaker.run) != wanted.as_ref().map(|run| run.id));
        if speaker.is_none()
            && let Some(run) = wanted
        {
            let report = report();
            let (alive, stop) = mpsc::channel();
            *speaker = Some(Self { run: run.id, _alive: alive });
            thread::spawn(move || {
                if let Err(error) = play(&run, &stop, |played| report(run.id, played)) {
                    let problem = format!("Cannot play the song: {error}");
                    log::warn!("{problem}");
                    report(run.id, Played::Failed(problem));
                }
            });
        }
    }
}

fn play(run: &Run, stop: &Receiver<()>, report: impl Fn(Played)) -> Result<(), Failure> {
    let track = run.track.clone();
    let rate = run.track.sample_rate;
    let mut offset = (run.from.as_secs_f64() * f64::from(rate)) as u64 * FRAME_BYTES;
    let output = Output::open(rate, move |bytes| {
        // What cannot be read back from the temporary file stays silence.
        _ = track.read(offset, bytes);
        offset += bytes.len() as u64;
    })?;
    let sounds = &run.track.sounds;
    let mut upcoming = &sounds[sounds.partition_point(|&(time, _)| time < run.from)..];
    let mut position = run.from;
    loop {
        position = position.max(run.from + output.played()?.saturating_sub(run.delay));
        if position >= run.track.length {
            report(Played::Ended);
            return Ok(());
        }
        let count = upcoming.partition_point(|&(time, _)| time <= position);
        let (due, later) = upcoming.split_at(count);
        upcoming = later;
        report(Played::Until(position, due.iter().map(|&(_, sound)| sound).collect()));
        let wait = upcoming.first().map_or(LONGEST_WAIT, |&(time, _)| time - position);
        if stop.recv_timeout(wait.clamp(SHORTEST_WAIT, LONGEST_WAIT))
            != Err(RecvTimeoutError::Timeout)
        {
            return Ok(());
        }
    }
}
