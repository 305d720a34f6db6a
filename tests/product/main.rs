//! The real binary, as people use it.

mod command_line;
mod film;
#[cfg(unix)]
mod film_faults;
#[cfg(unix)]
mod process;
mod support;
#[cfg(target_os = "linux")]
mod window;
