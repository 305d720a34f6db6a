//! The loop that simulates and draws each frame of a film. It reports progress and can be cancelled.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::parallel::{join, map_in_order};
use super::{Camera, ExportError, Fingerprint, Frames, Options, Source};
use crate::gpu::{Gpu, Readback};
use crate::scene::{Laps, Scene};

/// The most frames that are on their way to the encoder. More would only make cancelling slower.
const IN_FLIGHT: usize = 4;
/// For progress: the cost of only simulating or only encoding a frame, where doing both costs 1.
const PART_OF_FRAME: f32 = 0.4;

pub(crate) struct FrameLoop<'a> {
    pub camera: Camera,
    pub frames: u64,
    options: &'a Options,
    /// The time at which the source ends.
    duration: Duration,
    /// For a loop, with the scene that every lap but the first plays.
    laps: Option<(Laps, Scene)>,
    /// Takes more work that is done, counted in frames that are both simulated and encoded.
    progress: Box<dyn FnMut(f32) + 'a>,
    cancel: &'a AtomicBool,
}

impl<'a> FrameLoop<'a> {
    pub(crate) fn new(
        gpu: &Gpu,
        mut source: Source,
        options: &'a Options,
        mut progress: impl FnMut(f32) + 'a,
        cancel: &'a AtomicBool,
    ) -> Result<Self, ExportError> {
        let (start, duration, fps) = (options.start, source.duration(), options.fps);
        let frames = fps.frames_in(duration - start).max(1);
        let mut laps = None;
        if let (Source::Scene(scene), true) = (&mut source, options.looping) {
            scene.trim_to_lap();
            laps = Some((scene.laps().map_err(ExportError::Loop)?, scene.later_lap()));
        }
        let other_passes = laps.as_ref().map_or(0, |(laps, _)| laps.settling + laps.fading)
            + u32::from(options.reverse);
        let part_frames = frames * u64::from(other_passes) + fps.frames_in(start);
        let total_work = frames as f32 + PART_OF_FRAME * part_frames as f32;
        let camera = Camera::for_film(gpu, source, options)?;
        let mut work_done = 0.0;
        let progress = Box::new(move |work| {
            work_done += work;
            progress(f32::min(work_done / total_work, 1.0));
        });
        Ok(Self { camera, frames, options, duration, laps, progress, cancel })
    }

    /// Plays what is not filmed: the time before the start, or a loop's earlier laps.
    pub(crate) fn warm_up(&mut self) -> Result<(), ExportError> {
        for frame in 0..self.options.fps.frames_in(self.options.start) {
            self.camera.advance_unless(self.cancel, self.options.fps.duration_of(frame));
            self.report(PART_OF_FRAME)?;
            self.camera.engine.gpu().finish()?;
        }
        let Some((Laps { settling, fading }, scene)) = self.laps.clone() else { return Ok(()) };
        for lap in 1..=settling + fading {
            self.skip(1..=self.frames, PART_OF_FRAME)?;
            if lap == settling {
                self.camera.save_loop_velocity();
            }
            self.camera.start_next_lap(scene.clone());
        }
        Ok(())
    }

    /// Films the frames for `encode`, which runs on another thread, and returns its outcome.
    pub(super) fn run<Outcome: Send>(
        &mut self,
        only_last: bool,
        encode: impl FnOnce(Frames) -> Outcome + Send,
    ) -> Result<Outcome, ExportError> {
        let (options, drawn) = (self.options, self.camera.size);
        let first = if only_last { self.frames } else { 1 };
        self.skip(1..=first - 1, 1.0)?;
        let shoot = |this: &mut Self, frame| {
            this.advance_to(frame, 1.0)?;
            Ok(this.camera.shoot(options.transparent).read())
        };
        let download = |readback: Readback| {
            let frame = options.frame(readback.wait()?, drawn);
            match &options.expected {
                Some(expected) if !expected.resembles(&Fingerprint::of(&frame, options)) => {
                    Err(ExportError::Differs)
                }
                _ => Ok(frame),
            }
        };
        self.pipe(first..=self.frames, shoot, download, encode)
    }

    /// Like [`Self::run`], but last frame first. `load` gets an earlier run's frame by its number.
    pub(super) fn run_backwards<Outcome: Send>(
        &mut self,
        load: impl Fn(u64) -> Result<Vec<u8>, ExportError> + Send + Sync,
        encode: impl FnOnce(Frames) -> Outcome + Send,
    ) -> Result<Outcome, ExportError> {
        let report = |this: &mut Self, frame| this.report(PART_OF_FRAME).map(|()| frame);
        self.pipe((1..=self.frames).rev(), report, load, encode)
    }

    /// Calls `start` for each frame on this thread, `finish` for several at once, and `encode` on
    /// another thread. An error in the first two ends the frames, and replaces `encode`'s outcome.
    fn pipe<Started: Send, Outcome: Send>(
        &mut self,
        frames: impl Iterator<Item = u64>,
        mut start: impl FnMut(&mut Self, u64) -> Result<Started, ExportError>,
        finish: impl Fn(Started) -> Result<Vec<u8>, ExportError> + Send + Sync,
        encode: impl FnOnce(Frames) -> Outcome + Send,
    ) -> Result<Outcome, ExportError> {
        let most_ahead = self.options.frames_in_memory().min(IN_FLIGHT);
        let outcome = thread::scope(|scope| {
            let (queue, started) = mpsc::sync_channel(0);
            let encoder = scope.spawn(move || {
                map_in_order(started.into_iter(), most_ahead, finish, |finished| {
                    let mut failure = Ok(());
                    let until_failure = finished
                        .map_while(|frame| frame.map_err(|error| failure = Err(error)).ok());
                    let outcome = encode(&mut until_failure.fuse());
                    failure.map(|()| outcome)
                })
            });
            for frame in frames {
                if queue.send(start(self, frame)?).is_err() {
                    break;
                }
            }
            drop(queue);
            join(encoder)
        });
        self.unless_cancelled(outcome)
    }

    /// Simulates frames and does not draw them.
    fn skip(&mut self, frames: RangeInclusive<u64>, work: f32) -> Result<(), ExportError> {
        for frame in frames {
            self.advance_to(frame, work)?;
            // With no readback to wait for, steps would queue up without limit.
            self.camera.engine.gpu().finish()?;
        }
        Ok(())
    }

    /// Cancelling makes ffmpeg fail, so it is reported in place of any other error.
    pub(crate) fn unless_cancelled<T>(
        &self,
        outcome: Result<T, ExportError>,
    ) -> Result<T, ExportError> {
        if self.cancel.load(Ordering::Relaxed) { Err(ExportError::Cancelled) } else { outcome }
    }

    fn advance_to(&mut self, frame: u64, work: f32) -> Result<(), ExportError> {
        let time = match self.laps {
            _ if frame == self.frames => self.duration,
            // The step over the seam must be as long as the others.
            Some(_) => self.duration * frame as u32 / self.frames as u32,
            None => self.options.start + self.options.fps.duration_of(frame),
        };
        self.camera.advance_unless(self.cancel, time);
        self.report(work)
    }

    /// Reports progress, and fails if the film is cancelled.
    fn report(&mut self, work: f32) -> Result<(), ExportError> {
        (self.progress)(work);
        self.unless_cancelled(Ok(()))
    }
}
