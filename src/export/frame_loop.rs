//! The loop that simulates and draws each frame of a film. It reports progress and can be cancelled.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use super::{Camera, ExportError, Options, Source};
use crate::gpu::{Gpu, Readback};
use crate::scene::{Laps, Scene};

/// Frames on their way from the GPU to the encoder. It bounds the memory of a film of any length.
const IN_FLIGHT: usize = 2;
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
    /// Work is counted in frames that are both simulated and encoded.
    work_done: f32,
    total_work: f32,
    progress: &'a mut dyn FnMut(f32),
    cancel: &'a AtomicBool,
}

impl<'a> FrameLoop<'a> {
    pub(crate) fn new(
        gpu: &Gpu,
        mut source: Source,
        options: &'a Options,
        progress: &'a mut dyn FnMut(f32),
        cancel: &'a AtomicBool,
    ) -> Result<Self, ExportError> {
        let (start, duration, fps) = (options.start, source.duration(), options.fps);
        let frames = fps.frames_in(duration - start).max(1);
        let mut laps = None;
        if let (Source::Scene(scene), true) = (&mut source, options.looping) {
            scene.trim_to_lap();
            laps = Some((scene.laps()?, scene.later_lap()));
        }
        let other_passes = laps.as_ref().map_or(0, |(laps, _)| laps.settling + laps.fading)
            + u32::from(options.reverse);
        let part_frames = frames * u64::from(other_passes) + fps.frames_in(start);
        let total_work = frames as f32 + PART_OF_FRAME * part_frames as f32;
        let camera = Camera::for_film(gpu, source, options)?;
        Ok(Self {
            camera,
            frames,
            options,
            duration,
            laps,
            work_done: 0.0,
            total_work,
            progress,
            cancel,
        })
    }

    /// Plays what is not filmed: the time before the start, or a loop's earlier laps.
    pub(crate) fn warm_up(&mut self) -> Result<(), ExportError> {
        for frame in 0..self.options.fps.frames_in(self.options.start) {
            self.advance_to_time(self.options.fps.duration_of(frame), PART_OF_FRAME)?;
            self.camera.engine.gpu().finish()?;
        }
        let Some((Laps { settling, fading }, scene)) = self.laps.clone() else { return Ok(()) };
        for lap in 1..=settling + fading {
            for frame in 1..=self.frames {
                self.advance_to(frame, PART_OF_FRAME)?;
                self.camera.engine.gpu().finish()?;
            }
            if lap == settling {
                self.camera.save_loop_velocity();
            }
            self.camera.start_next_lap(scene.clone());
        }
        Ok(())
    }

    /// Gives each frame to `add`, on another thread.
    pub(crate) fn run(
        &mut self,
        only_last: bool,
        mut add: impl FnMut(Vec<u8>) -> Result<(), ExportError> + Send,
    ) -> Result<(), ExportError> {
        let (options, drawn, cancel) = (self.options, self.camera.size, self.cancel);
        let outcome = std::thread::scope(|scope| {
            let (queue, queued) = mpsc::sync_channel::<Readback>(IN_FLIGHT);
            let encoder = scope.spawn(move || {
                let mut wanted = queued.into_iter().take_while(|_| !cancel.load(Ordering::Relaxed));
                wanted.try_for_each(|readback| add(options.frame(readback.wait()?, drawn)))
            });
            for frame in 1..=self.frames {
                self.advance_to(frame, 1.0)?;
                if only_last && frame < self.frames {
                    // With no readback to wait for, steps would queue up without limit.
                    self.camera.engine.gpu().finish()?;
                } else if queue.send(self.camera.shoot(options.transparent).read()).is_err() {
                    break;
                }
            }
            drop(queue);
            encoder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        self.unless_cancelled(outcome)
    }

    /// Calls `work` once for each frame, as a second pass that only encodes.
    pub(crate) fn for_each_frame_again(
        &mut self,
        mut work: impl FnMut() -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        for _ in 0..self.frames {
            self.report(PART_OF_FRAME);
            self.unless_cancelled(work())?;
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
        self.advance_to_time(time, work)
    }

    fn advance_to_time(&mut self, time: Duration, work: f32) -> Result<(), ExportError> {
        self.camera.advance_unless(self.cancel, time);
        self.report(work);
        self.unless_cancelled(Ok(()))
    }

    fn report(&mut self, work: f32) {
        self.work_done += work;
        (self.progress)((self.work_done / self.total_work).min(1.0));
    }
}
