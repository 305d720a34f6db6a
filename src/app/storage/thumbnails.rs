//! The gallery's pictures. The built-in presets' are in the program, from scripts/render-pictures.
//! Any other preset is given a built-in scene to play, on a device of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use image::RgbaImage;

use super::jobs::Failure;
use super::{Outcome, Report};
use crate::export::Camera;
use crate::gpu::Gpu;
use crate::scene::{Overrides, Scene};
use crate::settings::{Brush, GpuPreference, Origin, Preset, with_built_in_names};

const SIZE: [u32; 2] = [320, 180];

macro_rules! pictures {
    ($($name:literal),+) => {
        &[$(($name, include_bytes!(concat!("../../../assets/thumbnails/", $name, ".jpg")))),+]
    };
}
const BUILT_IN: &[(&str, &[u8])] = with_built_in_names!(pictures);

/// Reports each preset's picture as it is ready.
pub fn make(presets: Vec<Preset>, report: &Report, cancel: &AtomicBool) {
    let mut gpu = None;
    for preset in presets.iter().take_while(|_| !cancel.load(Ordering::Relaxed)) {
        let picture = match BUILT_IN.iter().find(|(name, _)| *name == preset.name()) {
            Some((_, jpeg)) if preset.origin == Origin::BuiltIn => {
                image::load_from_memory(jpeg).map(|it| it.into_rgba8()).map_err(Failure::from)
            }
            _ => render(&mut gpu, preset, cancel),
        };
        let picture =
            picture.inspect_err(|error| log::warn!("no picture of {}: {error}", preset.name()));
        report(Outcome::Thumbnail(preset.name().into(), picture.ok().map(Arc::new)));
    }
}

fn render(
    gpu: &mut Option<Gpu>,
    preset: &Preset,
    cancel: &AtomicBool,
) -> Result<RgbaImage, Failure> {
    let gpu = match gpu {
        Some(gpu) => gpu,
        None => gpu.insert(Gpu::headless(GpuPreference::Auto)?),
    };
    let text = match preset.settings.brush {
        Brush::Silk | Brush::Soft => include_str!("../../../assets/scenes/default.toml"),
        Brush::Pen => include_str!("../../../assets/scenes/draw.toml"),
        Brush::Drop | Brush::Comb => include_str!("../../../assets/scenes/marble.toml"),
    };
    let mut scene =
        Scene::embedded(text, &Overrides::flags(&[("quality".into(), "light".into())]))?;
    scene.settings.adopt(&preset.settings);
    if scene.settings.brush == Brush::Comb {
        scene.settings.brush = Brush::Drop;
    }
    let duration = scene.duration;
    let mut camera = Camera::new(gpu, scene, SIZE)?;
    camera.advance_unless(cancel, duration);
    let pixels = camera.shoot(false).read().wait()?;
    Ok(RgbaImage::from_raw(SIZE[0], SIZE[1], pixels).expect("it was drawn at this size"))
}
