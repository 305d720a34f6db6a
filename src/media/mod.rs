//! What people bring: pictures, words and sound.

pub(crate) mod audio;
pub(crate) mod ffmpeg;
pub(crate) mod picture;
#[cfg(feature = "app")]
pub(crate) mod text;
