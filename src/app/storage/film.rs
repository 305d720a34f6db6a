//! Filming a take in the background.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use glam::UVec2;

use super::jobs::Failure;
use super::{Outcome, Report};
use crate::export::{self, ExportError, Options, Output};
use crate::gpu::Gpu;
use crate::scene::{Overrides, Scene};

/// A GIF is for a chat or a web page, where more pixels and frames make it too large to send.
const GIF_SIDE: f32 = 640.0;
const GIF_FPS: u32 = 25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FilmFormat {
    Video,
    Gif,
}

/// Films `take` to a new file beside it. It uses a device of its own, so the window keeps playing.
pub fn film(take: &Path, format: FilmFormat, report: &Report, cancel: &AtomicBool) -> Outcome {
    match try_film(take, format, report, cancel) {
        Ok(path) => Outcome::FilmSaved(path),
        Err(error) if matches!(error.downcast_ref(), Some(ExportError::Cancelled)) => {
            Outcome::FilmCancelled
        }
        Err(error) => Outcome::FilmFailed(error.to_string()),
    }
}

fn try_film(
    take: &Path,
    format: FilmFormat,
    report: &Report,
    cancel: &AtomicBool,
) -> Result<PathBuf, Failure> {
    let scene = Scene::open(take, &Overrides::none())?;
    let recorded_size = UVec2::from(scene.size).as_vec2();
    let (extension, scale, fps) = match format {
        FilmFormat::Video => ("mp4", 1.0, 60),
        FilmFormat::Gif => ("gif", (GIF_SIDE / recorded_size.max_element()).min(1.0), GIF_FPS),
    };
    let output = Output::new(unused_name(take, extension))?;
    let size = (recorded_size * scale).round().as_uvec2().max(UVec2::ONE).into();

    let (duration, mut reported) = (scene.duration, 0);
    let progress = |done: Duration| {
        let percent = (100.0 * done.div_duration_f32(duration)) as u8;
        if std::mem::replace(&mut reported, percent) != percent {
            report(Outcome::FilmProgress { percent });
        }
    };
    let options = Options { size, fps, transparent: false, fields: None };
    let gpu = Gpu::headless(scene.settings.machine.gpu)?;
    export::film(&gpu, scene, &output, &options, progress, cancel)?;
    Ok(output.path)
}

/// `take.mp4`, or else `take.2.mp4` and so on.
fn unused_name(take: &Path, extension: &str) -> PathBuf {
    let numbered = (2..u32::MAX).map(|number| take.with_extension(format!("{number}.{extension}")));
    let mut names = [take.with_extension(extension)].into_iter().chain(numbered);
    names.find(|name| !name.exists()).unwrap_or_default()
}
