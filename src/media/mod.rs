//! What people bring: pictures, words and sound.

pub mod audio;
pub mod ffmpeg;
pub mod picture;
#[cfg(feature = "app")]
pub mod text;
