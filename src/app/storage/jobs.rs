//! Opening, saving and filming. Each job runs on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};

use super::outbox::{NewFile, Outbox};
use super::{FilmChoice, Outcome, Report, WallpaperRequest, film, thumbnails, wallpaper};
use crate::export;
use crate::gpu::Readback;
use crate::media::picture::Picture;
use crate::media::text::Font;
use crate::scene::{Overrides, Scene};
use crate::settings::{Origin, Palette, Preset, PresetError, PresetFolder};

/// A file chooser that returns nothing sooner than this was not cancelled: it never opened.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

const PICTURE_EXTENSIONS: [&str; 13] = [
    "png", "jpg", "jpeg", "webp", "gif", "bmp", "tif", "tiff", "heic", "heif", "avif", "svg",
    "svgz",
];

pub type Failure = Box<dyn std::error::Error>;

pub struct Jobs {
    report: Report,
    outbox: Arc<Mutex<Outbox>>,
    pictures: PathBuf,
    presets: PresetFolder,
    writers: Vec<JoinHandle<()>>,
    cancel_film: Arc<AtomicBool>,
    quitting: Arc<AtomicBool>,
}

impl Jobs {
    /// Pictures and takes are saved in `pictures`.
    pub fn new(pictures: PathBuf, presets: PresetFolder, report: Report) -> Self {
        let outbox = Arc::new(Mutex::new(Outbox::new(pictures.clone(), report.clone())));
        Self {
            report,
            outbox,
            pictures,
            presets,
            writers: Vec::new(),
            cancel_film: Arc::default(),
            quitting: Arc::default(),
        }
    }

    /// Starts a job that quitting may abandon. Its error, if it has one, is reported.
    fn spawn(
        &self,
        job: impl FnOnce(&Report) -> Result<(), Failure> + Send + 'static,
    ) -> JoinHandle<()> {
        let report = self.report.clone();
        thread::spawn(move || {
            job(&report).unwrap_or_else(|error| report(Outcome::Problem(error.to_string())))
        })
    }

    /// Starts a job that quitting waits for.
    fn spawn_writer(&mut self, job: impl FnOnce(&Report) -> Result<(), Failure> + Send + 'static) {
        self.writers.retain(|thread| !thread.is_finished());
        self.writers.push(self.spawn(job));
    }

    pub fn open(&self, paths: Vec<PathBuf>) {
        let presets = self.presets.clone();
        self.spawn(move |report| open_one(paths, &presets, report));
    }

    pub fn open_backdrop(&self, path: PathBuf) {
        self.spawn(move |report| {
            report(Outcome::Backdrop(path.clone(), Arc::new(Picture::open(path)?)));
            Ok(())
        });
    }

    pub fn draw_word(&self, word: String, palette: Palette, rows: f32) {
        self.spawn(move |report| {
            report(Outcome::Word(Arc::new(
                Font::built_in().lay_out(&word)?.picture(rows, None, &palette),
            )));
            Ok(())
        });
    }

    pub fn control_wallpaper(&self, request: WallpaperRequest) {
        self.spawn(move |report| wallpaper::carry_out(request, report));
    }

    pub fn choose_photo(&self) {
        let presets = self.presets.clone();
        self.choose(picture_dialog("Melt a photo").pick_file(), move |path, report| {
            open_one(vec![path], &presets, report)
        });
    }

    pub fn choose_background(&self) {
        self.choose(picture_dialog("Choose a background").pick_file(), |path, report| {
            report(Outcome::BackgroundChosen(path));
            Ok(())
        });
    }

    pub fn choose_folder(&self) {
        let outbox = self.outbox.clone();
        self.choose(AsyncFileDialog::new().set_title("Save in").pick_folder(), move |folder, _| {
            lock(&outbox).retry_in(folder);
            Ok(())
        });
    }

    fn choose(
        &self,
        dialog: impl Future<Output = Option<FileHandle>> + Send + 'static,
        then: impl FnOnce(PathBuf, &Report) -> Result<(), Failure> + Send + 'static,
    ) {
        let opened = Instant::now();
        self.spawn(move |report| match pollster::block_on(dialog) {
            Some(chosen) => then(chosen.path().into(), report),
            None if opened.elapsed() < QUICKEST_CANCEL => {
                Err("no file chooser was found: install xdg-desktop-portal or zenity".into())
            }
            None => {
                report(Outcome::NothingChosen);
                Ok(())
            }
        });
    }

    pub fn save_picture(&mut self, pixels: Readback, size: [u32; 2]) {
        let outbox = self.outbox.clone();
        self.spawn_writer(move |_| {
            let png = export::png(&pixels.wait()?, size)?;
            lock(&outbox).save(NewFile::Picture(png));
            Ok(())
        });
    }

    pub fn share_preset(&mut self, preset: Preset) {
        let folder = self.pictures.clone();
        self.spawn_writer(move |report| {
            let name = |number| match number {
                1 => format!("{}.toml", preset.name()),
                _ => format!("{} {number}.toml", preset.name()),
            };
            report(Outcome::PresetShared(export::save_new(
                &folder,
                name,
                preset.text().as_bytes(),
            )?));
            Ok(())
        });
    }

    /// Quitting waits for it, because a driver may crash if its process ends in mid-call.
    pub fn make_thumbnails(&mut self, presets: Vec<Preset>) {
        let quitting = self.quitting.clone();
        self.spawn_writer(move |report| {
            thumbnails::make(presets, report, &quitting);
            Ok(())
        });
    }

    pub fn with_outbox(&mut self, job: impl FnOnce(&mut Outbox) + Send + 'static) {
        let outbox = self.outbox.clone();
        self.spawn_writer(move |_| {
            job(&mut lock(&outbox));
            Ok(())
        });
    }

    pub fn film(&mut self, take: PathBuf, choice: FilmChoice) {
        self.cancel_film = Arc::default();
        let cancel = self.cancel_film.clone();
        self.spawn_writer(move |report| {
            report(film::film(&take, choice, report, &cancel));
            Ok(())
        });
    }

    pub fn cancel_film(&self) {
        self.cancel_film.store(true, Ordering::Relaxed);
    }

    /// Cancels a film, waits for the jobs that write files, and then calls [`Outbox::rescue`].
    pub fn finish(&mut self, fallbacks: &[PathBuf]) -> Vec<PathBuf> {
        self.cancel_film();
        self.quitting.store(true, Ordering::Relaxed);
        self.writers.drain(..).for_each(|thread| _ = thread.join());
        lock(&self.outbox).rescue(fallbacks)
    }
}

fn lock(outbox: &Mutex<Outbox>) -> MutexGuard<'_, Outbox> {
    outbox.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The filter lists capitals too, because it is case-sensitive on Linux.
fn picture_dialog(title: &str) -> AsyncFileDialog {
    let extensions =
        [PICTURE_EXTENSIONS.map(String::from), PICTURE_EXTENSIONS.map(str::to_uppercase)];
    AsyncFileDialog::new().set_title(title).add_filter("Pictures", extensions.as_flattened())
}

/// Opens the first of `paths` that can be opened. Scenes and presets go first, because the pictures that come
/// with a scene are usually the ones that it uses. If none opens, the error is the first one's.
fn open_one(
    mut paths: Vec<PathBuf>,
    presets: &PresetFolder,
    report: &Report,
) -> Result<(), Failure> {
    paths.sort_by_key(|path| !is_toml(path));
    let (files, mut first_error) = (paths.len(), None);
    for path in paths {
        match open(&path, presets, report) {
            Ok(opened) => {
                report(opened);
                if files > 1 {
                    report(Outcome::OpenedOneOf { path, files });
                }
                return Ok(());
            }
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    first_error.map_or(Ok(()), Err)
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn open(path: &Path, presets: &PresetFolder, report: &Report) -> Result<Outcome, Failure> {
    if !is_toml(path) {
        return Ok(Outcome::Photo(Arc::new(Picture::open(path)?)));
    }
    match Preset::open(path, Origin::Own) {
        Err(PresetError::IsScene(_) | PresetError::TooLarge(_)) => {
            let overrides = Overrides { presets: &presets.read().0, ..Overrides::none() };
            Ok(Outcome::Scene(Box::new(Scene::open(path, &overrides)?)))
        }
        opened => {
            let (preset, mut problems) = opened?;
            // Some other program's TOML file must not become a preset that changes nothing.
            if preset.is_plain() && !problems.is_empty() {
                return Err(problems.swap_remove(0).into());
            }
            problems.into_iter().for_each(|problem| report(Outcome::Problem(problem)));
            Ok(Outcome::Preset(Box::new(preset)))
        }
    }
}
