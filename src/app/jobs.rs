//! Work that is too slow for a frame: opening, saving and filming. Each posts its outcome.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use glam::UVec2;

use super::action::{Notice, Outcome, Post, Reel};
use crate::export::{self, ExportError, Options, Output};
use crate::gpu::{Gpu, Readback};
use crate::picture::Picture;
use crate::scene::Scene;

/// A GIF is for a chat or a page, where more pixels and frames only make it too large to send.
const GIF_SIDE: f32 = 640.0;
const GIF_FPS: u32 = 25;

/// Nobody cancels a file chooser this soon: it never opened.
const TOO_SOON: Duration = Duration::from_millis(400);

type Failure = Box<dyn std::error::Error>;

/// Dropping it cancels a film, and waits for whatever is being saved.
pub struct Jobs {
    post: Post,
    /// Where pictures, takes and films go.
    folder: PathBuf,
    writing: Vec<JoinHandle<()>>,
    cancel: Arc<AtomicBool>,
}

impl Jobs {
    pub fn new(folder: PathBuf, post: Post) -> Self {
        Self { post, folder, writing: Vec::new(), cancel: Arc::default() }
    }

    pub fn default_folder() -> PathBuf {
        dirs::picture_dir().or_else(|| Some(dirs::home_dir()?.join("Pictures"))).unwrap_or_default()
    }

    fn spawn(
        &self,
        job: impl FnOnce() -> Result<Outcome, Failure> + Send + 'static,
    ) -> JoinHandle<()> {
        let post = self.post.clone();
        thread::spawn(move || {
            post(job().unwrap_or_else(|error| Outcome::Notice(Notice::problem(error))))
        })
    }

    fn write(&mut self, job: impl FnOnce(&Path) -> Result<Outcome, Failure> + Send + 'static) {
        let folder = self.folder.clone();
        self.writing.retain(|thread| !thread.is_finished());
        self.writing.push(self.spawn(move || job(&folder)));
    }

    /// Opens a scene, or else a photo.
    pub fn open(&self, path: PathBuf) {
        self.spawn(move || opened(&path));
    }

    pub fn open_backdrop(&self, path: PathBuf) {
        self.spawn(move || Ok(Outcome::Backdrop(path.clone(), Arc::new(Picture::open(path)?))));
    }

    pub fn choose_photo(&self) {
        self.choose("Melt a photo", |path| opened(&path));
    }

    pub fn choose_background(&self) {
        self.choose("Choose a background", |path| Ok(Outcome::BackgroundChosen(path)));
    }

    fn choose(&self, title: &str, then: fn(PathBuf) -> Result<Outcome, Failure>) {
        let endings = ["png", "jpg", "jpeg", "webp", "PNG", "JPG", "JPEG", "WEBP"];
        // macOS wants the dialog made on the window's thread.
        let dialog = rfd::AsyncFileDialog::new()
            .set_title(title)
            .add_filter("Pictures", &endings)
            .pick_file();
        let asked = Instant::now();
        self.spawn(move || match pollster::block_on(dialog) {
            Some(file) => then(file.path().into()),
            None if asked.elapsed() < TOO_SOON => {
                Err("no file chooser was found: install xdg-desktop-portal, or use --image".into())
            }
            None => Ok(Outcome::Notice(Notice::Brief("No picture chosen".into()))),
        });
    }

    pub fn save_picture(&mut self, pixels: Readback, size: [u32; 2]) {
        self.write(move |folder| {
            let path = export::save_new(folder, "png", &export::png(&pixels.wait()?, size)?)?;
            Ok(Outcome::Notice(Notice::saved(&path)))
        });
    }

    pub fn save_take(&mut self, scene: String) {
        self.write(move |folder| {
            Ok(Outcome::TakeSaved(export::save_new(folder, "toml", scene.as_bytes())?))
        });
    }

    pub fn film(&mut self, take: PathBuf, reel: Reel) {
        self.cancel = Arc::default();
        let (post, cancel) = (self.post.clone(), self.cancel.clone());
        self.write(move |_| {
            Ok(Outcome::FilmOver(match film(&take, reel, &post, &cancel) {
                Ok(path) => Notice::saved(&path),
                Err(error) if matches!(error.downcast_ref(), Some(ExportError::Cancelled)) => {
                    Notice::Brief("Cancelled".into())
                }
                Err(error) => Notice::problem(error),
            }))
        });
    }

    pub fn cancel_film(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        self.cancel_film();
        self.writing.drain(..).for_each(|thread| _ = thread.join());
    }
}

fn opened(path: &Path) -> Result<Outcome, Failure> {
    Ok(match path.extension() {
        Some(ending) if ending.eq_ignore_ascii_case("toml") => {
            Outcome::Scene(Box::new(Scene::open(path, &[])?))
        }
        _ => Outcome::Photo(Arc::new(Picture::open(path)?)),
    })
}

/// Films `take` to a new file beside it, on a device of its own so that the window plays on.
fn film(take: &Path, reel: Reel, post: &Post, cancel: &AtomicBool) -> Result<PathBuf, Failure> {
    let scene = Scene::open(take, &[])?;
    let played = UVec2::from(scene.size).as_vec2();
    let (ending, scale, fps) = match reel {
        Reel::Video => ("mp4", 1.0, 60),
        Reel::Gif => ("gif", (GIF_SIDE / played.max_element()).min(1.0), GIF_FPS),
    };
    let again = (2..u32::MAX).map(|number| take.with_extension(format!("{number}.{ending}")));
    let mut names = [take.with_extension(ending)].into_iter().chain(again);
    let output = Output::new(names.find(|name| !name.exists()).unwrap_or_default())?;
    let size = (played * scale).round().as_uvec2().max(UVec2::ONE).into();

    let (duration, mut shown) = (scene.duration, 0);
    let progress = |done: Duration| {
        let percent = (100.0 * done.div_duration_f32(duration)) as u8;
        if std::mem::replace(&mut shown, percent) != percent {
            post(Outcome::Filming(percent));
        }
    };
    let options = Options { size, fps, transparent: false, fields: None };
    export::film(
        &Gpu::headless(scene.settings.machine.gpu)?,
        scene,
        &output,
        &options,
        progress,
        cancel,
    )?;
    Ok(output.path)
}
