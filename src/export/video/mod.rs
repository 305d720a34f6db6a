//! Video. ffmpeg is the first choice. Without it, MP4 has a built-in encoder.

mod built_in;
mod external;
mod yuv420;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use super::soundtrack::Soundtrack;
use super::{Encoder, ExportError, Options};
use crate::media::ffmpeg;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Container {
    Mp4,
    WebM,
    /// QuickTime, with ProRes 4444.
    ProRes,
}

/// Chooses the encoder for a video of `frame_count` frames.
pub(super) fn encoder<'a>(
    file: PathBuf,
    container: Container,
    options: &'a Options,
    frame_count: u64,
    sound: Option<Soundtrack>,
    cancel: &'a AtomicBool,
) -> Result<Encoder<'a>, ExportError> {
    if ffmpeg::is_installed() {
        return Ok(Box::new(move |frames| {
            external::write(&file, container, options, sound, frames, cancel)
        }));
    }
    let problem = if sound.is_some() {
        "a video with music needs it: install it".into()
    } else if container != Container::Mp4 {
        "this format needs it: install it, or choose MP4".into()
    } else if let Err(limits) = built_in::check_size(options.size) {
        format!("without it {limits}: install it, or choose another size")
    } else {
        return Ok(Box::new(move |frames| built_in::write(&file, options, frame_count, frames)));
    };
    Err(ExportError::NoFfmpeg(problem))
}
