//! Files: the settings, the state, presets, pictures, takes and films. After the start, all reading and
//! writing is on other threads, so that no frame waits for a disk.

mod batch_writer;
mod files;
mod film;
mod jobs;
mod outbox;
mod own_values;
mod state;
mod thumbnails;
mod wallpaper;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use image::RgbaImage;

pub use film::{FilmChoice, FilmFormat, FilmSize};
pub use own_values::{BACKGROUNDS, OwnValues, SWATCHES, swatch};
pub use state::{State, StateChange, StateFile};
pub use wallpaper::{LockError, StopRequests, WallpaperLock, WallpaperRequest, WallpaperState};

use crate::gpu::Readback;
use crate::media::picture::Picture;
use crate::scene::Scene;
use crate::settings::{Palette, Preset, PresetFolder, Presets, Settings, SettingsFile};
use batch_writer::BatchWriter;
use files::{Edit, Files};
use jobs::Jobs;
use outbox::{NewFile, Outbox};

pub enum Request {
    /// Saves the difference between the settings before and after a change.
    SaveSettings(Box<[Settings; 2]>),
    SaveState(StateChange),
    EditPresets(PresetEdit),
    /// Saves a copy in the folder for pictures.
    SharePreset(Box<Preset>),
    Thumbnails(Vec<Preset>),
    /// RGBA8 pixels and their size.
    SavePicture(Readback, [u32; 2]),
    /// A scene's text.
    SaveTake(String),
    RetrySaving,
    /// Asks for another folder for the files that could not be saved.
    SaveElsewhere,
    DiscardUnsaved,
    /// Films the take at this path.
    Film(PathBuf, FilmChoice),
    CancelFilm,
    /// Opens one of these scenes, presets or photos.
    Open(Vec<PathBuf>),
    OpenBackdrop(PathBuf),
    /// Draws words in a palette's colours, this many pixels high.
    DrawWord(String, Palette, f32),
    ChoosePhoto,
    ChooseBackground,
    Wallpaper(WallpaperRequest),
}

pub enum PresetEdit {
    Add(Box<Preset>),
    Rename { from: String, to: String },
    Delete(String),
}

/// The result of a [`Request`].
#[derive(Debug)]
pub enum Outcome {
    Problem(String),
    /// Several files were offered, and this is the one that opened.
    OpenedOneOf {
        path: PathBuf,
        files: usize,
    },
    Photo(Arc<Picture>),
    Word(Arc<Picture>),
    Scene(Box<Scene>),
    Preset(Box<Preset>),
    PresetRenamed {
        from: String,
        to: String,
    },
    PresetDeleted(String),
    PresetShared(PathBuf),
    /// A preset's name, and its picture unless that could not be made.
    Thumbnail(String, Option<Arc<RgbaImage>>),
    Backdrop(PathBuf, Arc<Picture>),
    BackgroundChosen(PathBuf),
    NothingChosen,
    PictureSaved(PathBuf),
    TakeSaved(PathBuf),
    /// How many pictures and takes are waiting because they could not be written.
    Unsaved {
        files: usize,
    },
    FilmProgress {
        percent: u8,
    },
    FilmSaved(PathBuf),
    FilmCancelled,
    FilmFailed(String),
    /// The state as it is now on disk, with other windows' changes.
    StateSaved(State),
    Wallpaper(WallpaperState),
}

/// Receives outcomes, on any thread.
type Report = Arc<dyn Fn(Outcome) + Send + Sync>;

pub struct Paths {
    pub settings: PathBuf,
    pub state: PathBuf,
    pub presets: PresetFolder,
    /// The folder for pictures, takes and films.
    pub pictures: PathBuf,
    /// Folders to try on quitting, for files that could not be saved in `pictures`.
    pub fallbacks: Vec<PathBuf>,
}

impl Paths {
    /// The platform's usual places. With no home folder they are empty, and nothing is remembered.
    pub fn usual() -> Self {
        let pictures = dirs::picture_dir().or_else(|| Some(dirs::home_dir()?.join("Pictures")));
        Self {
            settings: SettingsFile::default_path().unwrap_or_default(),
            state: StateFile::default_path().unwrap_or_default(),
            presets: PresetFolder::usual(),
            pictures: pictures.unwrap_or_default(),
            fallbacks: [dirs::home_dir(), dirs::data_local_dir(), Some(std::env::temp_dir())]
                .into_iter()
                .flatten()
                .collect(),
        }
    }
}

/// What earlier runs left.
pub struct Stored {
    pub settings: Settings,
    pub presets: Presets,
    pub state: State,
}

impl Default for Stored {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            presets: Presets::built_in().clone(),
            state: State::default(),
        }
    }
}

/// Call [`Storage::finish`] before the program ends.
pub struct Storage {
    jobs: Jobs,
    writer: BatchWriter<Edit>,
    fallbacks: Vec<PathBuf>,
}

impl Storage {
    /// Reads the settings, with `flags` applied over them, the presets and the state. `preset` is
    /// one from outside the user's folder. `report` receives every outcome, starting with any
    /// problems in those files.
    pub fn open(
        paths: Paths,
        flags: &[(String, String)],
        preset: Option<Preset>,
        report: impl Fn(Outcome) + Send + Sync + 'static,
    ) -> (Self, Stored) {
        let report: Report = Arc::new(move |outcome| {
            print_to_terminal(&outcome);
            report(outcome);
        });
        let (mut files, stored) = Files::open(&paths, flags, preset, report.clone());
        let storage = Self {
            jobs: Jobs::new(paths.pictures, paths.presets, report),
            writer: BatchWriter::spawn(move |edits| files.write(edits)),
            fallbacks: paths.fallbacks,
        };
        (storage, stored)
    }

    /// Returns at once. Call it on the main thread, because macOS opens dialogs only there.
    pub fn request(&mut self, request: Request) {
        match request {
            Request::SaveSettings(change) => self.writer.send(Edit::Settings(change)),
            Request::SaveState(change) => self.writer.send(Edit::State(change)),
            Request::EditPresets(edit) => self.writer.send(Edit::Presets(edit)),
            Request::SharePreset(preset) => self.jobs.share_preset(*preset),
            Request::Thumbnails(presets) => self.jobs.make_thumbnails(presets),
            Request::SavePicture(pixels, size) => self.jobs.save_picture(pixels, size),
            Request::SaveTake(scene) => {
                self.jobs.with_outbox(|outbox| outbox.save(NewFile::Take(scene)))
            }
            Request::RetrySaving => self.jobs.with_outbox(Outbox::retry),
            Request::SaveElsewhere => self.jobs.choose_folder(),
            Request::DiscardUnsaved => self.jobs.with_outbox(Outbox::discard),
            Request::Film(take, choice) => self.jobs.film(take, choice),
            Request::CancelFilm => self.jobs.cancel_film(),
            Request::Open(paths) => self.jobs.open(paths),
            Request::OpenBackdrop(path) => self.jobs.open_backdrop(path),
            Request::DrawWord(word, palette, rows) => self.jobs.draw_word(word, palette, rows),
            Request::ChoosePhoto => self.jobs.choose_photo(),
            Request::ChooseBackground => self.jobs.choose_background(),
            Request::Wallpaper(request) => self.jobs.control_wallpaper(request),
        }
    }

    /// Cancels a film, and waits until everything else is written. Make no request after this.
    pub fn finish(&mut self) {
        let rescued = self.jobs.finish(&self.fallbacks);
        if !rescued.is_empty() {
            // A program that was started from the desktop has no terminal, so the next run says where.
            let paths = rescued.iter().map(|path| path.display().to_string()).collect();
            self.writer.send(Edit::State(StateChange::Rescued(paths)));
        }
        self.writer.finish();
    }
}

/// Problems and saved files' paths are also printed, because they may come after the window has closed.
fn print_to_terminal(outcome: &Outcome) {
    match outcome {
        Outcome::Problem(problem) | Outcome::FilmFailed(problem) => log::warn!("{problem}"),
        Outcome::PictureSaved(path) | Outcome::TakeSaved(path) | Outcome::PresetShared(path) => {
            // Unlike `eprintln!`, this does not panic if the terminal has closed.
            _ = writeln!(io::stderr(), "Saved {}", path.display())
        }
        _ => {}
    }
}
