//! The loop that simulates and draws each frame of a film. It reports progress and can be cancelled.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use super::frames::FrameFormat;
use super::{Camera, ExportError, FrameRate, Options};
use crate::gpu::{Gpu, Readback};
use crate::scene::{Laps, Scene};

/// Frames on their way from the GPU to the encoder. It bounds the memory of a film of any length.
const IN_FLIGHT: usize = 2;
/// For progress: the cost of only simulating or only encoding a frame, where doing both costs 1.
const PART_OF_FRAME: f32 = 0.4;

pub struct FrameLoop<'a> {
    pub camera: Camera,
    pub frames: u64,
    gpu: &'a Gpu,
    format: FrameFormat,
    /// The times in the scene between which it is filmed.
    start: Duration,
    duration: Duration,
    fps: FrameRate,
    laps: Option<Laps>,
    /// Work is counted in frames that are both simulated and encoded.
    work_done: f32,
    total_work: f32,
    progress: &'a mut dyn FnMut(f32),
    cancel: &'a AtomicBool,
}

impl<'a> FrameLoop<'a> {
    pub fn new(
        gpu: &'a Gpu,
        scene: Scene,
        options: &Options,
        format: FrameFormat,
        progress: &'a mut dyn FnMut(f32),
        cancel: &'a AtomicBool,
    ) -> Result<Self, ExportError> {
        let (start, duration, fps) = (options.start, scene.duration, options.fps);
        let frames = fps.frames_in(duration - start).max(1);
        let scene = if options.looping { scene.into_lap() } else { scene };
        let laps = options.looping.then(|| scene.laps()).transpose()?;
        let other_passes =
            laps.map_or(0, |laps| laps.settling + laps.fading) + u32::from(options.reverse);
        let part_frames = frames * u64::from(other_passes) + fps.frames_in(start);
        let total_work = frames as f32 + PART_OF_FRAME * part_frames as f32;
        let camera = Camera::for_film(gpu, scene, options, format.high_bit_depth)?;
        Ok(Self {
            camera,
            frames,
            gpu,
            format,
            start,
            duration,
            fps,
            laps,
            work_done: 0.0,
            total_work,
            progress,
            cancel,
        })
    }

    /// Plays what is not filmed: the time before the start, or a loop's earlier laps.
    pub fn warm_up(&mut self) -> Result<(), ExportError> {
        for frame in 0..self.fps.frames_in(self.start) {
            self.advance_to_time(self.fps.duration_of(frame), PART_OF_FRAME)?;
            self.gpu.finish()?;
        }
        let Some(Laps { settling, fading }) = self.laps else { return Ok(()) };
        for lap in 1..=settling + fading {
            for frame in 1..=self.frames {
                self.advance_to(frame, PART_OF_FRAME)?;
                self.gpu.finish()?;
            }
            if lap == settling {
                self.camera.engines.save_loop_velocity();
            }
            self.camera.start_next_lap();
        }
        Ok(())
    }

    /// Gives each frame to `add`, on another thread.
    pub fn run(
        &mut self,
        only_last: bool,
        mut add: impl FnMut(Vec<u8>) -> Result<(), ExportError> + Send,
    ) -> Result<(), ExportError> {
        let (format, drawn, cancel) = (self.format, self.camera.size, self.cancel);
        let outcome = std::thread::scope(|scope| {
            let (queue, queued) = mpsc::sync_channel::<Readback>(IN_FLIGHT);
            let encoder = scope.spawn(move || {
                let mut wanted = queued.into_iter().take_while(|_| !cancel.load(Ordering::Relaxed));
                wanted.try_for_each(|readback| add(format.frame(readback.wait()?, drawn)))
            });
            for frame in 1..=self.frames {
                self.advance_to(frame, 1.0)?;
                if only_last && frame < self.frames {
                    // With no readback to wait for, steps would queue up without limit.
                    self.gpu.finish()?;
                } else if queue.send(self.camera.shoot(format.transparent).read()).is_err() {
                    break;
                }
            }
            drop(queue);
            encoder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        self.unless_cancelled(outcome)
    }

    /// Calls `work` once for each frame, as a second pass that only encodes.
    pub fn for_each_frame_again(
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
    pub fn unless_cancelled<T>(&self, outcome: Result<T, ExportError>) -> Result<T, ExportError> {
        if self.cancel.load(Ordering::Relaxed) { Err(ExportError::Cancelled) } else { outcome }
    }

    fn advance_to(&mut self, frame: u64, work: f32) -> Result<(), ExportError> {
        let time = match self.laps {
            _ if frame == self.frames => self.duration,
            // The step over the seam must be as long as the others.
            Some(_) => self.duration * frame as u32 / self.frames as u32,
            None => self.start + self.fps.duration_of(frame),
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
