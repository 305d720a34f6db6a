//! Opening, saving and filming. Each job runs on a thread of its own and reports one outcome.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{FilmFormat, Outcome, Report, film};
use crate::export;
use crate::gpu::Readback;
use crate::picture::Picture;
use crate::scene::Scene;

/// A file chooser that returns nothing sooner than this was not cancelled: it never opened.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub type Failure = Box<dyn std::error::Error>;

pub struct Jobs {
    report: Report,
    /// Where pictures and takes are saved.
    folder: PathBuf,
    writers: Vec<JoinHandle<()>>,
    cancel_film: Arc<AtomicBool>,
}

impl Jobs {
    pub fn new(folder: PathBuf, report: Report) -> Self {
        Self { report, folder, writers: Vec::new(), cancel_film: Arc::default() }
    }

    /// Starts a job that quitting may abandon.
    fn spawn(
        &self,
        job: impl FnOnce() -> Result<Outcome, Failure> + Send + 'static,
    ) -> JoinHandle<()> {
        let report = self.report.clone();
        thread::spawn(move || {
            report(job().unwrap_or_else(|error| Outcome::Problem(error.to_string())))
        })
    }

    /// Starts a job that quitting waits for.
    fn spawn_writer(&mut self, job: impl FnOnce() -> Result<Outcome, Failure> + Send + 'static) {
        self.writers.retain(|thread| !thread.is_finished());
        self.writers.push(self.spawn(job));
    }

    pub fn open(&self, path: PathBuf) {
        self.spawn(move || open_scene_or_photo(&path));
    }

    pub fn open_backdrop(&self, path: PathBuf) {
        self.spawn(move || Ok(Outcome::Backdrop(path.clone(), Arc::new(Picture::open(path)?))));
    }

    pub fn choose_photo(&self) {
        self.choose_picture("Melt a photo", |path| open_scene_or_photo(&path));
    }

    pub fn choose_background(&self) {
        self.choose_picture("Choose a background", |path| Ok(Outcome::BackgroundChosen(path)));
    }

    fn choose_picture(&self, title: &str, then: fn(PathBuf) -> Result<Outcome, Failure>) {
        let extensions = ["png", "jpg", "jpeg", "webp", "PNG", "JPG", "JPEG", "WEBP"];
        let dialog = rfd::AsyncFileDialog::new()
            .set_title(title)
            .add_filter("Pictures", &extensions)
            .pick_file();
        let opened = Instant::now();
        self.spawn(move || match pollster::block_on(dialog) {
            Some(file) => then(file.path().into()),
            None if opened.elapsed() < QUICKEST_CANCEL => {
                Err("no file chooser was found: install xdg-desktop-portal, or use --image".into())
            }
            None => Ok(Outcome::NothingChosen),
        });
    }

    pub fn save_picture(&mut self, pixels: Readback, size: [u32; 2]) {
        let folder = self.folder.clone();
        self.spawn_writer(move || {
            let png = export::png(&pixels.wait()?, size)?;
            Ok(Outcome::PictureSaved(export::save_new(&folder, "png", &png)?))
        });
    }

    pub fn save_take(&mut self, scene: String) {
        let folder = self.folder.clone();
        self.spawn_writer(move || {
            Ok(Outcome::TakeSaved(export::save_new(&folder, "toml", scene.as_bytes())?))
        });
    }

    pub fn film(&mut self, take: PathBuf, format: FilmFormat) {
        self.cancel_film = Arc::default();
        let (report, cancel) = (self.report.clone(), self.cancel_film.clone());
        self.spawn_writer(move || Ok(film::film(&take, format, &report, &cancel)));
    }

    pub fn cancel_film(&self) {
        self.cancel_film.store(true, Ordering::Relaxed);
    }

    /// Cancels a film, and waits for the jobs that write files.
    pub fn finish(&mut self) {
        self.cancel_film();
        self.writers.drain(..).for_each(|thread| _ = thread.join());
    }
}

fn is_scene(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn open_scene_or_photo(path: &Path) -> Result<Outcome, Failure> {
    Ok(match is_scene(path) {
        true => Outcome::Scene(Box::new(Scene::open(path, &[])?)),
        false => Outcome::Photo(Arc::new(Picture::open(path)?)),
    })
}
