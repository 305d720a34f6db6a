//! A fluid toy: stable fluids on the GPU.
//!
//! A [`Player`] is the whole toy but for its window: `examples/minimal.rs` gives it one. The
//! [`Engine`] inside it knows no window and no wall clock, so any wgpu program can hold one: send it
//! [`Event`]s, [`step`](Engine::step) it and [`draw`](Engine::draw) it, as `examples/embed.rs` does.
//! With `default-features = false` the crate is those two alone, and never waits for the GPU.
//!
//! ```no_run
//! # fn frame(device: wgpu::Device, queue: wgpu::Queue, view: &wgpu::TextureView) {
//! use liquide::{Engine, Event, Gpu, Look, STEP_SECONDS, Settings, Target};
//!
//! let gpu = Gpu::new(device, queue);
//! let mut engine = Engine::new(&gpu, [1280, 720], Settings::default(), 1);
//! engine.apply(Event::Burst);
//! engine.step(STEP_SECONDS);
//! engine.draw(Target { view }, Look::default());
//! # }
//! ```

#![deny(unsafe_code)]
#![warn(missing_docs)]
// Takes, clips and prints are in the lower layers, and only the app asks for them.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

// Each module imports only from those below it in this list. tests/layers.rs checks that.
#[cfg(feature = "app")]
mod cli;

#[cfg(feature = "app")]
mod app;

#[cfg(feature = "app")]
mod export;

mod player;

#[cfg(feature = "app")]
mod scene;

mod playback;

mod engine;

mod fluid;

mod media;

mod gpu;

mod settings;

#[cfg(feature = "app")]
mod files;

#[cfg(feature = "app")]
#[doc(hidden)]
pub use cli::main;
pub use engine::{Engine, LONGEST_STEP, Look, STEP_SECONDS};
pub use engine::{Event, Obstacle, Tool, stored::CanvasError};
#[cfg(feature = "app")]
#[doc(hidden)]
pub use export::encode_frames;
pub use gpu::{Gpu, Target};
pub use media::audio::{Analyser, Sound};
pub use media::picture::{Picture, PictureError};
pub use player::{Button, CanvasDownload, GalleryChange, Input, Monitor, Player, TouchPhase};
pub use settings::{Colour, SettingError, Settings};
