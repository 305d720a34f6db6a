//! Video. ffmpeg is the first choice. Without it, MP4 has a built-in encoder.

mod built_in;
mod external;

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::soundtrack::Soundtrack;
use super::{ExportError, Options, Sink, writing};
use built_in::BuiltInVideo;
use external::FfmpegVideo;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Container {
    Mp4,
    WebM,
    /// QuickTime, with ProRes 4444.
    ProRes,
}

/// Starts a video in the staged `file`. Errors name `destination`, which is the path that users know.
pub(crate) fn start<'a>(
    file: &Path,
    destination: &Path,
    container: Container,
    options: &Options,
    frames: u64,
    sound: Option<Soundtrack>,
    cancel: &'a AtomicBool,
) -> Result<Box<dyn Sink + 'a>, ExportError> {
    let has_sound = sound.is_some();
    match FfmpegVideo::start(file, container, options, sound, cancel) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        video => return Ok(Box::new(video.map_err(writing(destination))?)),
    }
    let problem = if has_sound {
        "a video with music needs it: install it".into()
    } else if container != Container::Mp4 {
        "this format needs it: install it, or choose MP4".into()
    } else if let Err(limits) = built_in::check_size(options.size) {
        format!("without it {limits}: install it, or choose another size")
    } else {
        return Ok(Box::new(
            BuiltInVideo::create(file, options, frames).map_err(writing(destination))?,
        ));
    };
    Err(ExportError::NoFfmpeg(problem))
}
