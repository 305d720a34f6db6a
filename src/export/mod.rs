//! Playing a scene with no window, into pictures and films.

mod camera;
mod fields;
mod gif;
mod output;
mod sequence;
mod soundtrack;
mod staging;
mod video;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, io};

pub use camera::Camera;
pub use output::{Format, Output, png};
pub use staging::save_new;

use crate::gpu::{Gpu, GpuError, Readback};
use crate::scene::Scene;
use soundtrack::Soundtrack;
use staging::Staging;

/// Frames on their way from the GPU to the encoder. It bounds the memory of a film of any length.
const IN_FLIGHT: usize = 2;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("ffmpeg was not found on the PATH: install it, or write a .gif or .png instead")]
    NoFfmpeg,
    #[error("cancelled: nothing was written")]
    Cancelled,
}

fn writing(path: &Path) -> impl Fn(io::Error) -> ExportError {
    move |cause| ExportError::Write { path: path.into(), cause }
}

#[derive(Clone, Debug)]
pub struct Options {
    /// In pixels.
    pub size: [u32; 2],
    pub fps: u32,
    pub transparent: bool,
    /// A folder for the last step's velocity and dye.
    pub fields: Option<PathBuf>,
}

/// Takes RGBA8 frames and writes them to the staging folder.
trait Sink: Send {
    fn add(&mut self, frame: Vec<u8>) -> io::Result<()>;

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}

/// Plays `scene` into `output`, which appears whole or not at all. `progress` is called with
/// the scene time that has been reached.
pub fn film(
    gpu: &Gpu,
    scene: Scene,
    output: &Output,
    options: &Options,
    mut progress: impl FnMut(Duration),
    cancel: &AtomicBool,
) -> Result<(), ExportError> {
    let failed = writing(&output.path);
    let fps =
        if output.format == Format::Gif { options.fps.min(gif::FASTEST) } else { options.fps };
    let (duration, music) = (scene.duration, scene.music.clone());
    let frames = ((duration.as_secs_f64() * f64::from(fps)).round() as u64).max(1);
    let mut camera = Camera::new(gpu, scene, options.size)?;
    let staging = Staging::beside(&output.path).map_err(&failed)?;
    let fields = match &options.fields {
        Some(folder) => Some((folder, Staging::within(folder).map_err(writing(folder))?)),
        None => None,
    };
    let stale_frames = match &output.format {
        Format::Frames(pattern) => {
            pattern.stale_frames(&staging.destination(), frames).map_err(&failed)?
        }
        _ => Vec::new(),
    };
    let music = music.filter(|_| matches!(output.format, Format::Video(_)));
    let decode = |music: PathBuf| {
        Soundtrack::decode(&music, Duration::from_secs(frames) / fps, &staging.file(""))
    };
    let sound = music.map(decode).transpose().map_err(&failed)?;
    let mut sink = output.sink(&staging, options.size, fps, sound, cancel)?;
    let check_cancel =
        || if cancel.load(Ordering::Relaxed) { Err(ExportError::Cancelled) } else { Ok(()) };

    let outcome = std::thread::scope(|scope| {
        let (queue, queued) = mpsc::sync_channel::<Readback>(IN_FLIGHT);
        let encoder = scope.spawn(|| {
            for readback in queued {
                check_cancel()?;
                sink.add(readback.wait()?).map_err(writing(&output.path))?;
            }
            Ok::<_, ExportError>(sink)
        });
        for frame in 1..=frames {
            let time = if frame == frames { duration } else { Duration::from_secs(frame) / fps };
            if !camera.advance_unless(cancel, time) {
                break;
            }
            if output.format == Format::Still && frame < frames {
                // With no readback to wait for, steps would queue up without limit.
                gpu.finish()?;
            } else if queue.send(camera.shoot(options.transparent).read()).is_err() {
                break;
            }
            progress(time);
        }
        drop(queue);
        encoder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    // Cancelling makes ffmpeg fail, so it is checked first.
    check_cancel()?;
    let finished = outcome?.finish();
    check_cancel()?;
    finished.map_err(&failed)?;

    if let Some((folder, staging)) = fields {
        let (velocity, dye) = (camera.engine.read_velocity()?, camera.engine.read_dye()?);
        fields::save(&staging.file("velocity.npy"), &velocity)
            .and_then(|()| fields::save(&staging.file("dye.npy"), &dye))
            .and_then(|()| staging.publish())
            .map_err(writing(folder))?;
    }
    staging.publish().map_err(&failed)?;
    stale_frames.iter().rev().try_for_each(fs::remove_file).map_err(failed)
}
