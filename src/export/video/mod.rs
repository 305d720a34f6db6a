//! Video. An MP4 comes from the built-in encoders, unless it is past their limits. ffmpeg makes the rest.

mod aac;
pub(super) mod built_in;
mod external;
mod h264;
#[cfg(test)]
mod tests;
mod yuv420;

use std::fs::File;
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
    match container {
        Container::Mp4 if h264::can_encode(options) => Ok(Box::new(move |frames| {
            built_in::write(File::create(file)?, options, frame_count, sound, None, frames)
        })),
        _ if ffmpeg::is_installed() => Ok(Box::new(move |frames| {
            external::write(&file, container, options, sound, frames, cancel)
        })),
        Container::Mp4 => Err(ExportError::NoFfmpeg(
            "without it an MP4 must be from 16x16 to 3840x2160 or 2160x3840, with no more pixels \
             a second than 4K at 60: install it, or choose another size",
        )),
        _ => Err(ExportError::NoFfmpeg("this format needs it: install it, or choose MP4")),
    }
}
