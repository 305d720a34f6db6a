//! Takes a camera through a film's frames, with progress and cancelling.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use super::frames::FrameFormat;
use super::{Camera, ExportError, Options};
use crate::gpu::{Gpu, Readback};
use crate::scene::{Laps, Scene};

/// Frames on their way from the GPU to the encoder. It bounds the memory of a film of any length.
const IN_FLIGHT: usize = 2;
/// About how long a frame takes that is only simulated or only encoded, beside a whole one.
const PART_OF_FRAME: f32 = 0.4;

pub struct Shoot<'a> {
    pub camera: Camera,
    pub frames: u64,
    gpu: &'a Gpu,
    format: FrameFormat,
    duration: Duration,
    fps: u32,
    laps: Option<Laps>,
    /// In whole frames.
    work_done: f32,
    work: f32,
    progress: &'a mut dyn FnMut(f32),
    cancel: &'a AtomicBool,
}

impl<'a> Shoot<'a> {
    pub fn new(
        gpu: &'a Gpu,
        scene: Scene,
        options: &Options,
        format: FrameFormat,
        progress: &'a mut dyn FnMut(f32),
        cancel: &'a AtomicBool,
    ) -> Result<Self, ExportError> {
        let (duration, fps) = (scene.duration, options.fps);
        let frames = ((duration.as_secs_f64() * f64::from(fps)).round() as u64).max(1);
        let scene = if options.looping { scene.into_lap() } else { scene };
        let laps = options.looping.then(|| scene.laps()).transpose()?;
        let other_passes =
            laps.map_or(0, |laps| laps.settling + laps.fading) + u32::from(options.reverse);
        let work = frames as f32 * (1.0 + PART_OF_FRAME * other_passes as f32);
        let camera = Camera::for_film(gpu, scene, options, format.deep)?;
        Ok(Self {
            camera,
            frames,
            gpu,
            format,
            duration,
            fps,
            laps,
            work_done: 0.0,
            work,
            progress,
            cancel,
        })
    }

    /// Plays a loop's laps before the filmed one.
    pub fn warm_up(&mut self) -> Result<(), ExportError> {
        let Some(Laps { settling, fading }) = self.laps else { return Ok(()) };
        for lap in 1..=settling + fading {
            for frame in 1..=self.frames {
                self.advance_to(frame, PART_OF_FRAME)?;
                self.gpu.finish()?;
            }
            if lap == settling {
                self.camera.rig.drop_anchor();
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

    pub fn for_each_frame_again(
        &mut self,
        mut work: impl FnMut() -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        (0..self.frames).try_for_each(|_| {
            self.report(PART_OF_FRAME);
            self.unless_cancelled(work())
        })
    }

    /// Cancelling makes ffmpeg fail, so it comes before any other error.
    pub fn unless_cancelled(&self, outcome: Result<(), ExportError>) -> Result<(), ExportError> {
        if self.cancel.load(Ordering::Relaxed) { Err(ExportError::Cancelled) } else { outcome }
    }

    fn advance_to(&mut self, frame: u64, work: f32) -> Result<(), ExportError> {
        let time = match self.laps {
            _ if frame == self.frames => self.duration,
            // The step over the seam must be as long as the others.
            Some(_) => self.duration * frame as u32 / self.frames as u32,
            None => Duration::from_secs(frame) / self.fps,
        };
        self.camera.advance_unless(self.cancel, time);
        self.report(work);
        self.unless_cancelled(Ok(()))
    }

    fn report(&mut self, work: f32) {
        self.work_done += work;
        (self.progress)((self.work_done / self.work).min(1.0));
    }
}
