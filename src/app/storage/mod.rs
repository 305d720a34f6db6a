//! Files: the settings, the state, pictures, takes and films. After the start, all reading and
//! writing is on other threads, so that no frame waits for a disk.

mod batch_writer;
mod files;
mod film;
mod jobs;
mod state;

use std::path::PathBuf;
use std::sync::Arc;

pub use film::FilmFormat;
pub use state::{State, StateChange, StateFile};

use crate::gpu::Readback;
use crate::picture::Picture;
use crate::scene::Scene;
use crate::settings::{Settings, SettingsFile};
use batch_writer::BatchWriter;
use files::{Edit, Files};
use jobs::Jobs;

pub enum Request {
    /// Saves the difference between the settings before and after a change.
    SaveSettings(Box<[Settings; 2]>),
    SaveState(StateChange),
    /// RGBA8 pixels and their size.
    SavePicture(Readback, [u32; 2]),
    /// A scene's text.
    SaveTake(String),
    /// Films the take at this path.
    Film(PathBuf, FilmFormat),
    CancelFilm,
    /// Opens a scene or a photo.
    Open(PathBuf),
    OpenBackdrop(PathBuf),
    ChoosePhoto,
    ChooseBackground,
}

/// The result of a [`Request`].
#[derive(Debug)]
pub enum Outcome {
    Problem(String),
    Photo(Arc<Picture>),
    Scene(Box<Scene>),
    Backdrop(PathBuf, Arc<Picture>),
    BackgroundChosen(PathBuf),
    NothingChosen,
    PictureSaved(PathBuf),
    TakeSaved(PathBuf),
    FilmProgress {
        percent: u8,
    },
    FilmSaved(PathBuf),
    FilmCancelled,
    FilmFailed(String),
    /// The state as it is now on disk, with other windows' changes.
    StateSaved(State),
}

/// Receives outcomes, on any thread.
type Report = Arc<dyn Fn(Outcome) + Send + Sync>;

pub struct Paths {
    pub settings: PathBuf,
    pub state: PathBuf,
    /// The folder for pictures, takes and films.
    pub pictures: PathBuf,
}

impl Paths {
    /// The platform's usual places. With no home folder they are empty, and nothing is remembered.
    pub fn usual() -> Self {
        let pictures = dirs::picture_dir().or_else(|| Some(dirs::home_dir()?.join("Pictures")));
        Self {
            settings: SettingsFile::default_path().unwrap_or_default(),
            state: StateFile::default_path().unwrap_or_default(),
            pictures: pictures.unwrap_or_default(),
        }
    }
}

/// Call [`Storage::finish`] before the program ends.
pub struct Storage {
    jobs: Jobs,
    writer: BatchWriter<Edit>,
}

impl Storage {
    /// Reads the settings, with `flags` applied over them, and the state. `report` receives every
    /// outcome, starting with any problems in those files.
    pub fn open(
        paths: Paths,
        flags: &[(String, String)],
        report: impl Fn(Outcome) + Send + Sync + 'static,
    ) -> (Self, Settings, State) {
        let report: Report = Arc::new(move |outcome| {
            print_to_terminal(&outcome);
            report(outcome);
        });
        let (mut files, settings, state) = Files::open(&paths, flags, report.clone());
        let storage = Self {
            jobs: Jobs::new(paths.pictures, report),
            writer: BatchWriter::spawn(move |edits| files.write(edits)),
        };
        (storage, settings, state)
    }

    /// Returns at once. Call it on the main thread, because macOS opens dialogs only there.
    pub fn request(&mut self, request: Request) {
        match request {
            Request::SaveSettings(change) => self.writer.send(Edit::Settings(change)),
            Request::SaveState(change) => self.writer.send(Edit::State(change)),
            Request::SavePicture(pixels, size) => self.jobs.save_picture(pixels, size),
            Request::SaveTake(scene) => self.jobs.save_take(scene),
            Request::Film(take, format) => self.jobs.film(take, format),
            Request::CancelFilm => self.jobs.cancel_film(),
            Request::Open(path) => self.jobs.open(path),
            Request::OpenBackdrop(path) => self.jobs.open_backdrop(path),
            Request::ChoosePhoto => self.jobs.choose_photo(),
            Request::ChooseBackground => self.jobs.choose_background(),
        }
    }

    /// Cancels a film, and waits until everything else is written. Make no request after this.
    pub fn finish(&mut self) {
        self.jobs.finish();
        self.writer.finish();
    }
}

/// Problems and takes' paths are also printed, because they may come after the window has closed.
fn print_to_terminal(outcome: &Outcome) {
    match outcome {
        Outcome::Problem(problem) | Outcome::FilmFailed(problem) => log::warn!("{problem}"),
        Outcome::TakeSaved(path) => eprintln!("Saved {}", path.display()),
        _ => {}
    }
}
