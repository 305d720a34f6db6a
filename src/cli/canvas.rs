//! `liquide render --canvas`: a film or a print of a picture from the gallery.

use glam::UVec2;

use super::Outcome;
use super::render::{film, open_gpu};
use crate::app::{Gallery, GalleryError};
use crate::export::{Camera, ExportError, Format, Options, Output, Shrunk, print_size};
use crate::gpu::{Gpu, GpuError};
use crate::scene::Scene;
use crate::settings::fitted;

/// A print keeps the canvas's shape, so it is the largest that fits in `size`.
pub fn render(
    id: Option<u32>,
    out: &Output,
    size: Option<[u32; 2]>,
    mut options: Options,
) -> Outcome {
    let gallery = Gallery::usual();
    let id = id.or_else(|| gallery.newest_lasting()).ok_or(GalleryError::NoneLasting)?;
    let (path, canvas) = (gallery.canvas(id), gallery.open(id)?.picture);
    let scene_of = |recording| {
        let mut scene = Scene::from_recording(recording);
        scene.source_files.push(path.clone());
        scene
    };
    let (still, history) = (scene_of(canvas.still()), canvas.history.map(scene_of));
    let gpu = open_gpu(&still)?;
    (options.size, options.keeps_shape) = (size.unwrap_or(still.size), true);
    if out.format == Format::Still {
        options.size = match size {
            Some(size) => fitted(UVec2::from(still.size).as_vec2(), size.into()).into(),
            None => print_size(still.size, gpu.texture_limit()),
        };
        options.expected = Some(last_picture(&gpu, still.clone(), options.transparent)?);
        options = options.for_print();
    }
    let reason = match history.map(|history| film(&gpu, history, out, &options)) {
        None => "its strokes were not kept".into(),
        Some(Err(error @ ExportError::Differs)) => error.to_string(),
        Some(outcome) => return Ok(outcome?),
    };
    log::warn!(
        "this is only the finished picture, with dye no finer than on screen, because {reason}"
    );
    Ok(film(&gpu, still, out, &Options { expected: None, ..options })?)
}

fn last_picture(gpu: &Gpu, scene: Scene, transparent: bool) -> Result<Shrunk, GpuError> {
    let size = scene.size;
    let mut camera = Camera::new(gpu, scene, size)?;
    while camera.take_step() {}
    let pixels = camera.shoot(transparent).read().wait()?;
    Ok(Shrunk::of(&pixels, Options::new(size).frame_format()))
}
