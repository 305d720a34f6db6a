//! The real binary, as people use it.

mod command_line;
mod delivery;
mod film;
#[cfg(unix)]
mod film_faults;
mod music;
mod presets;
#[cfg(unix)]
mod process;
mod support;
#[cfg(target_os = "linux")]
mod window;
