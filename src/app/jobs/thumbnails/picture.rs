//! One preset's thumbnail. Those of the built-in presets are in the program, from
//! scripts/render-pictures. Any other preset plays a built-in scene once, and the result is cached.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use atomic_write_file::AtomicWriteFile;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, RgbaImage};

use crate::app::Failure;
use crate::export::Camera;
use crate::gpu::Gpu;
use crate::scene::{Overrides, Scene};
use crate::settings::{Brush, GpuPreference, Origin, Preset, Quality, with_built_in_names};

const SIZE: [u32; 2] = [320, 180];
const JPEG_QUALITY: u8 = 90;
/// Past this many files in the cache, the oldest are deleted. Each takes about 15 kB.
const MOST_CACHED: usize = 1000;

macro_rules! pictures {
    ($($name:literal),+) => {
        &[$(($name, include_bytes!(concat!("../../../../assets/thumbnails/", $name, ".jpg")))),+]
    };
}
const BUILT_IN: &[(&str, &[u8])] = with_built_in_names!(pictures);

/// Returns `None` if it was cancelled. `gpu` is opened only when a scene must be played.
pub fn make(
    preset: &Preset,
    cache: Option<&Path>,
    gpu: &mut Option<Gpu>,
    cancel: &AtomicBool,
) -> Result<Option<RgbaImage>, Failure> {
    let built_in = BUILT_IN.iter().find(|(name, _)| *name == preset.name());
    if let (Some((_, jpeg)), Origin::BuiltIn) = (built_in, preset.origin) {
        return Ok(Some(image::load_from_memory(jpeg)?.into_rgba8()));
    }
    let path = cache.map(|folder| folder.join(file_name(preset)));
    if let Some(Ok(cached)) = path.as_ref().map(image::open) {
        return Ok(Some(cached.into_rgba8()));
    }
    let Some(picture) = render(gpu, preset, cancel)? else { return Ok(None) };
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY)
        .encode_image(&DynamicImage::from(picture).into_rgb8())?;
    if let Some(Err(error)) = path.map(|path| store(&path, &jpeg)) {
        log::warn!("the picture of {} cannot be cached: {error}", preset.name());
    }
    Ok(Some(image::load_from_memory(&jpeg)?.into_rgba8()))
}

/// The name depends on all that shapes the picture, so an edited preset gets a new file and a
/// renamed one keeps its own.
fn file_name(preset: &Preset) -> String {
    let mut hasher = DefaultHasher::new();
    let look = preset.settings.picture_table().to_string();
    (env!("CARGO_PKG_VERSION"), scene_text(preset), look).hash(&mut hasher);
    format!("{:016x}.jpg", hasher.finish())
}

fn store(path: &Path, jpeg: &[u8]) -> io::Result<()> {
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut cached = Vec::from_iter(folder.read_dir()?.flatten());
    cached.sort_by_cached_key(|entry| entry.metadata().and_then(|file| file.modified()).ok());
    for old in cached.iter().rev().skip(MOST_CACHED - 1) {
        _ = fs::remove_file(old.path());
    }
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(jpeg)?;
    file.commit()
}

fn scene_text(preset: &Preset) -> &'static str {
    match preset.settings.brush {
        Brush::Silk | Brush::Soft | Brush::Eraser => {
            include_str!("../../../../assets/scenes/default.toml")
        }
        Brush::Pen => include_str!("../../../../assets/scenes/draw.toml"),
        Brush::Drop | Brush::Comb => include_str!("../../../../assets/scenes/marble.toml"),
    }
}

fn render(
    gpu: &mut Option<Gpu>,
    preset: &Preset,
    cancel: &AtomicBool,
) -> Result<Option<RgbaImage>, Failure> {
    let gpu = match gpu {
        Some(gpu) => gpu,
        None => gpu.insert(Gpu::headless(GpuPreference::Auto)?),
    };
    let mut scene = Scene::embedded(scene_text(preset), &Overrides::none())?;
    scene.settings.machine.quality = Quality::Light;
    scene.settings.adopt(&preset.settings);
    if scene.settings.brush == Brush::Comb {
        scene.settings.brush = Brush::Drop;
    }
    scene.settings.brush = scene.settings.brush.or_painting();
    let duration = scene.duration;
    let mut camera = Camera::new(gpu, scene, SIZE)?;
    if !camera.advance_unless(cancel, duration) {
        return Ok(None);
    }
    let pixels = camera.shoot(false).read().wait()?;
    Ok(Some(RgbaImage::from_raw(SIZE[0], SIZE[1], pixels).expect("it was drawn at this size")))
}
