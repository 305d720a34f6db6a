//! Filming a take in the background.

use std::path::{Path, PathBuf};

use glam::UVec2;

use super::exports::ExportJob;
use crate::app::Failure;
use crate::export::{FrameRate, Options, Output};
use crate::gpu::Gpu;
use crate::scene::{Overrides, Scene};

/// A GIF is for a chat or a web page, where more pixels and frames make it too large to send.
const GIF_SIDE: f32 = 640.0;
const GIF_FPS: FrameRate = FrameRate::whole(25);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FilmChoice {
    pub size: FilmSize,
    pub format: FilmFormat,
    pub looping: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FilmSize {
    #[default]
    AsPlayed,
    FullHd,
    UltraHd,
    Square,
    Vertical,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FilmFormat {
    #[default]
    Mp4,
    WebM,
    ProRes,
    Gif,
}

impl FilmChoice {
    /// For a take of `played` pixels. Returns the file's extension too.
    fn options(self, played: [u32; 2]) -> (Options, &'static str) {
        let size = UVec2::from(match self.size {
            FilmSize::AsPlayed => played,
            FilmSize::FullHd => [1920, 1080],
            FilmSize::UltraHd => [3840, 2160],
            FilmSize::Square => [1080, 1080],
            FilmSize::Vertical => [1080, 1920],
        });
        let options =
            Options { looping: self.looping, keeps_shape: true, ..Options::new(size.into()) };
        match self.format {
            FilmFormat::Mp4 => (options, "mp4"),
            FilmFormat::WebM => (options, "webm"),
            FilmFormat::ProRes => (options, "mov"),
            FilmFormat::Gif => {
                let scale = (GIF_SIDE / size.max_element() as f32).min(1.0);
                let size = (size.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE).into();
                (Options { size, fps: GIF_FPS, ..options }, "gif")
            }
        }
    }
}

/// Films `take` to a new file beside it, and returns its path.
pub fn film(job: &ExportJob, take: &Path, choice: FilmChoice) -> Result<PathBuf, Failure> {
    let scene = Scene::open(take, &Overrides::none())?;
    let (options, extension) = choice.options(scene.size);
    let output = Output::new(unused_name(take, extension))?;
    job.film(&Gpu::headless(scene.settings.machine.gpu)?, scene, &output, &options)?;
    Ok(output.path)
}

/// `take.mp4`, or else `take.2.mp4` and so on.
fn unused_name(take: &Path, extension: &str) -> PathBuf {
    let numbered = (2..u32::MAX).map(|number| take.with_extension(format!("{number}.{extension}")));
    let mut names = [take.with_extension(extension)].into_iter().chain(numbered);
    names.find(|name| !name.exists()).unwrap_or_default()
}
