//! The real binary, as people use it.

mod command_line;
mod film;
mod support;
#[cfg(target_os = "linux")]
mod window;
