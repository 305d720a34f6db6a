//! Playing a scene or a recording with no window, into pictures and films.

pub(crate) mod bench;
mod camera;
pub(crate) mod check;
mod frame_loop;
mod frame_rate;
mod frames;
mod gif;
mod opening;
mod output;
mod parallel;
mod print;
mod soundtrack;
#[cfg(test)]
mod tests;
mod video;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{env, fs, io};

pub(crate) use camera::{Camera, Source};
pub(crate) use frame_rate::FrameRate;
pub(crate) use opening::end_of_blank_opening;
pub(crate) use output::{Format, Output};
pub(crate) use print::{Fingerprint, print_size};

use crate::engine::Recording;
use crate::files::{self, Staging};
use crate::gpu::{Gpu, GpuError};
use crate::media::audio::SongError;
use crate::scene::Music;
use frame_loop::FrameLoop;
use soundtrack::Soundtrack;

/// The most that some chat programs take.
const CLIP_BYTES: u32 = 10_000_000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ExportError {
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error("cannot write {}: {}", path.display(), files::cause(cause))]
    Write { path: PathBuf, cause: io::Error },
    #[error(
        "{} would be lost, and it is an input of this render ({}): choose another name",
        output.display(),
        input.display()
    )]
    IsInput { output: PathBuf, input: PathBuf },
    #[error(
        "{} exists already: choose another name, or give --overwrite to replace or delete every such frame ({count} in all)",
        first.display()
    )]
    FramesExist { first: PathBuf, count: usize },
    #[error(
        "{} matches the pattern but is outside the sequence: move it, or choose another name",
        .0.display()
    )]
    OutsideSequence(PathBuf),
    #[error("ffmpeg was not found on the PATH, and {0}")]
    NoFfmpeg(&'static str),
    #[error(transparent)]
    Song(#[from] SongError),
    #[error("this scene cannot loop, because {0}")]
    Loop(String),
    #[error("the replay ended on a different picture")]
    Differs,
    #[error("cancelled: nothing was written")]
    Cancelled,
}

pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> ExportError {
    move |cause| ExportError::Write { path: path.into(), cause }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// In pixels.
    pub size: [u32; 2],
    pub fps: FrameRate,
    /// The scene is played up to this time, and filmed only from there. A loop is filmed whole.
    pub start: Duration,
    pub transparent: bool,
    /// Whether a channel is a little-endian `u16`, and not a `u8`.
    pub high_bit_depth: bool,
    pub looping: bool,
    pub reverse: bool,
    /// Crops a scene of nearly the film's shape, because on a canvas of another shape it moves otherwise.
    pub keeps_shape: bool,
    /// A folder for the last step's velocity and dye.
    pub fields: Option<PathBuf>,
    /// Lets numbered frames replace or delete existing ones.
    pub overwrite: bool,
    /// The density that a PNG states.
    pub pixels_per_inch: Option<u32>,
    /// What a still must show. A replay is exact only on the adapter and the release that recorded it.
    pub expected: Option<Fingerprint>,
}

impl Options {
    pub(crate) fn new(size: [u32; 2]) -> Self {
        Self { size, ..Self::default() }
    }
}

/// A film's frames, in order. They end early if the film fails or is cancelled.
type Frames<'a> = &'a mut (dyn Iterator<Item = Vec<u8>> + Send);

/// Writes a film's frames to its file or files.
type Encoder<'a> = Box<dyn FnOnce(Frames) -> io::Result<()> + Send + 'a>;

/// Plays `source` into `output`, which appears whole or not at all, and never in place of a file
/// that the source was made from. `progress` is called with the share of the work that is done.
pub(crate) fn film(
    gpu: &Gpu,
    source: impl Into<Source>,
    output: &Output,
    options: &Options,
    progress: impl FnMut(f32),
    cancel: &AtomicBool,
) -> Result<(), ExportError> {
    let source = source.into();
    let failed = writing(&output.path);
    let is_too_fast =
        output.format == Format::Gif && options.fps.per_second() > gif::FASTEST.per_second();
    let fps = if is_too_fast { gif::FASTEST } else { options.fps };
    let start = if options.looping { Duration::ZERO } else { options.start.min(source.duration()) };
    let high_bit_depth = options.high_bit_depth || output.format.needs_high_bit_depth();
    let options = &Options { fps, start, high_bit_depth, ..options.clone() };
    let (music, inputs) = match &source {
        Source::Scene(scene) => (scene.music.clone(), scene.source_files.clone()),
        Source::Recording(_, file) => (None, file.as_slice().to_vec()),
    };
    let music = music.filter(|_| matches!(output.format, Format::Video(_)));
    let mut frame_loop = FrameLoop::new(gpu, source, options, progress, cancel)?;
    let count = frame_loop.frames;

    let staging = Staging::beside(&output.path).map_err(&failed)?;
    let fields = match &options.fields {
        Some(folder) => Some((folder, Staging::within(folder).map_err(writing(folder))?)),
        None => None,
    };
    output.check_overwrite(options, count, &inputs)?;
    let decode =
        |music| Soundtrack::decode(&music, start, fps.duration_of(count), &staging.file(""));
    let mut sound = frame_loop.unless_cancelled(music.map(decode).transpose())?;
    if let Some(sound) = &mut sound {
        sound.is_reversed = options.reverse;
    }
    let file = staging.file(output.path.file_name().unwrap_or_default());
    let encoder = output.encoder(file, options, count, sound, cancel)?;

    frame_loop.warm_up()?;
    let encoded = if options.reverse {
        // The frames wait on disk, so that memory does not grow with the film's length.
        let folder = tempfile::tempdir_in(staging.file("")).map_err(&failed)?;
        let path = |number: u64| folder.path().join(number.to_string());
        frame_loop.run(false, |frames| options.write_pngs(frames, path))?.map_err(&failed)?;
        let load = |number| frames::take_png(&path(number)).map_err(writing(&output.path));
        frame_loop.run_backwards(load, encoder)?
    } else {
        frame_loop.run(output.format == Format::Still, encoder)?
    };
    encoded.map_err(&failed)?;

    // A render can take hours, and files may have appeared since the first check.
    let stale_frames = output.check_overwrite(options, count, &inputs)?;
    if let Some((folder, staging)) = fields {
        let engine = &frame_loop.camera.engine;
        let (velocity, dye) = (engine.read_velocity()?, engine.read_dye()?);
        let [velocity_file, dye_file] = output::FIELD_FILES.map(|name| staging.file(name));
        output::save_field(&velocity_file, &velocity)
            .and_then(|()| output::save_field(&dye_file, &dye))
            .and_then(|()| staging.publish())
            .map_err(writing(folder))?;
    }
    staging.publish().map_err(&failed)?;
    stale_frames.iter().rev().try_for_each(fs::remove_file).map_err(failed)
}

/// Returns the last frame of `source`. `progress` is as for [`film`].
pub(crate) fn last_frame(
    gpu: &Gpu,
    source: impl Into<Source>,
    options: &Options,
    progress: impl FnMut(f32),
    cancel: &AtomicBool,
) -> Result<Vec<u8>, ExportError> {
    let mut frame_loop = FrameLoop::new(gpu, source.into(), options, progress, cancel)?;
    frame_loop.run(true, |frames| frames.last())?.ok_or(ExportError::Cancelled)
}

/// Returns an MP4 file of `recording` that is small enough to send. `progress` is as for [`film`].
pub(crate) fn clip(
    gpu: &Gpu,
    recording: Recording,
    music: Option<Music>,
    options: &Options,
    progress: impl FnMut(f32),
    cancel: &AtomicBool,
) -> Result<Vec<u8>, ExportError> {
    let mut frame_loop = FrameLoop::new(gpu, recording.into(), options, progress, cancel)?;
    let (count, mut file) = (frame_loop.frames, io::Cursor::new(Vec::new()));
    let length = options.fps.duration_of(count);
    let decode = |music| Soundtrack::decode(&music, options.start, length, &env::temp_dir());
    let sound = music.map(decode).transpose()?;
    frame_loop.warm_up()?;
    let encoded = frame_loop.run(false, |frames| {
        video::built_in::write(&mut file, options, count, sound, Some(CLIP_BYTES), frames)
    })?;
    encoded.map_err(writing(Path::new("the video")))?;
    Ok(file.into_inner())
}

/// Encodes RGBA8 `frames` in the format that `path` names. It is public for `benches/films.rs`.
pub fn encode_frames(path: PathBuf, size: [u32; 2], frames: Vec<Vec<u8>>) -> Result<(), String> {
    let (output, options) = (Output::new(path.clone())?, Options::new(size));
    let cancel = AtomicBool::new(false);
    let encoder = output.encoder(path, &options, frames.len() as u64, None, &cancel);
    let encoder = encoder.map_err(|error| error.to_string())?;
    encoder(&mut frames.into_iter()).map_err(|error| error.to_string())
}
