//! Playing a scene with no window, into pictures and films.

pub mod bench;
mod camera;
mod fields;
mod frames;
mod gif;
mod output;
mod reverse;
mod rig;
mod sequence;
mod shoot;
mod soundtrack;
mod staging;
#[cfg(test)]
mod tests;
mod video;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{fs, io};

pub use camera::Camera;
pub use frames::png;
pub use output::{Format, Output};
pub use staging::save_new;

use crate::gpu::{Gpu, GpuError};
use crate::scene::{LoopError, Scene};
use frames::FrameFormat;
use reverse::Spool;
use shoot::Shoot;
use soundtrack::Soundtrack;
use staging::Staging;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("ffmpeg was not found on the PATH: install it, or write a .gif or .png instead")]
    NoFfmpeg,
    #[error("this scene cannot loop, because {0}")]
    Loop(#[from] LoopError),
    #[error("cancelled: nothing was written")]
    Cancelled,
}

fn writing(path: &Path) -> impl Fn(io::Error) -> ExportError {
    move |cause| ExportError::Write { path: path.into(), cause }
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// In pixels.
    pub size: [u32; 2],
    pub fps: u32,
    pub transparent: bool,
    /// Sixteen bits a channel.
    pub deep: bool,
    pub looping: bool,
    pub reverse: bool,
    /// Crops a scene of nearly the film's shape, because on a canvas of another shape it moves otherwise.
    pub keeps_shape: bool,
    /// A folder for the last step's velocity and dye.
    pub fields: Option<PathBuf>,
}

impl Options {
    pub fn new(size: [u32; 2]) -> Self {
        Self { size, fps: 60, ..Self::default() }
    }
}

/// Takes frames and writes them to the staging folder.
trait Sink: Send {
    fn add(&mut self, frame: Vec<u8>) -> io::Result<()>;

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}

/// Plays `scene` into `output`, which appears whole or not at all. `progress` is called with the
/// share of the work that is done.
pub fn film(
    gpu: &Gpu,
    scene: Scene,
    output: &Output,
    options: &Options,
    mut progress: impl FnMut(f32),
    cancel: &AtomicBool,
) -> Result<(), ExportError> {
    let failed = writing(&output.path);
    let fps =
        if output.format == Format::Gif { options.fps.min(gif::FASTEST) } else { options.fps };
    let deep = options.deep || output.format.is_always_deep();
    let format = FrameFormat { size: options.size, deep, transparent: options.transparent };
    let music = scene.music.clone().filter(|_| matches!(output.format, Format::Video(_)));
    let mut shoot =
        Shoot::new(gpu, scene, &Options { fps, ..options.clone() }, format, &mut progress, cancel)?;

    let staging = Staging::beside(&output.path).map_err(&failed)?;
    let fields = match &options.fields {
        Some(folder) => Some((folder, Staging::within(folder).map_err(writing(folder))?)),
        None => None,
    };
    let stale_frames = match &output.format {
        Format::Frames(pattern) => {
            pattern.stale_frames(&staging.destination(), shoot.frames).map_err(&failed)?
        }
        _ => Vec::new(),
    };
    let decode = |music: PathBuf| {
        let sound =
            Soundtrack::decode(&music, Duration::from_secs(shoot.frames) / fps, &staging.file(""))?;
        if options.reverse { sound.reversed() } else { Ok(sound) }
    };
    let sound = music.map(decode).transpose().map_err(&failed)?;
    let mut sink = output.sink(&staging, format, fps, sound, cancel)?;

    shoot.warm_up()?;
    let mut add = |frame| sink.add(frame).map_err(writing(&output.path));
    if options.reverse {
        let mut spool = Spool::new(&staging.file(""), format).map_err(&failed)?;
        shoot.run(false, |frame| spool.push(&frame).map_err(writing(&output.path)))?;
        shoot.for_each_frame_again(|| add(spool.pop().map_err(&failed)?))?;
    } else {
        shoot.run(output.format == Format::Still, add)?;
    }
    shoot.unless_cancelled(sink.finish().map_err(&failed))?;

    if let Some((folder, staging)) = fields {
        let engine = &shoot.camera.rig.engine;
        let (velocity, dye) = (engine.read_velocity()?, engine.read_dye()?);
        fields::save(&staging.file("velocity.npy"), &velocity)
            .and_then(|()| fields::save(&staging.file("dye.npy"), &dye))
            .and_then(|()| staging.publish())
            .map_err(writing(folder))?;
    }
    staging.publish().map_err(&failed)?;
    stale_frames.iter().rev().try_for_each(fs::remove_file).map_err(failed)
}
