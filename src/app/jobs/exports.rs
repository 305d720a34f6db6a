//! The jobs that replay the fluid: films, clips and prints. Each has a device of its own, so that
//! the window keeps playing.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs};

use super::outbox::NewFile;
use super::request::{Outcome, Report};
use super::{FilmChoice, Jobs, SongFilm, clip, film, print};
use crate::app::Failure;
use crate::engine::Recording;
use crate::export::{self, ExportError, Options, Output};
use crate::files::Staging;
use crate::gpu::{Gpu, Readback};
use crate::player::Download;
use crate::scene::{Music, Scene};

/// The time that is left is first estimated after this long.
const FIRST_ESTIMATE: Duration = Duration::from_secs(3);
/// A replay is slow if it will take more than this many seconds in all.
const SLOW_SECONDS: f32 = 20.0;

/// One of each kind may be under way at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Export {
    Film,
    Clip,
    Print,
}

pub enum ExportRequest {
    /// Films the take at this path, with the song that it was recorded to.
    Film(PathBuf, Option<Music>, FilmChoice),
    Song(Box<SongFilm>),
    /// Films the recording, but for its first `lead_in`.
    Clip {
        recording: Download<Recording>,
        lead_in: Duration,
    },
    /// Replays the recording at the `size` of the `enlargement`, which is the picture on screen.
    Print {
        recording: Download<Recording>,
        enlargement: Readback,
        size: [u32; 2],
    },
}

impl ExportRequest {
    pub fn kind(&self) -> Export {
        match self {
            Self::Film(..) | Self::Song(_) => Export::Film,
            Self::Clip { .. } => Export::Clip,
            Self::Print { .. } => Export::Print,
        }
    }
}

/// What an export reports. Its job ends with one of the last three.
#[derive(Debug)]
pub enum ExportEvent {
    Progress {
        percent: u8,
    },
    Slow {
        minutes_left: u32,
    },
    /// It says how the file differs from what was asked for.
    Remark(String),
    /// After a failed write, this comes only once a retry has succeeded.
    Saved(PathBuf),
    Finished,
    Cancelled,
    Failed(String),
}

/// One export's link with the window.
pub struct ExportJob {
    kind: Export,
    report: Report,
    pub stops_replay: AtomicBool,
    is_cancelled: AtomicBool,
}

impl ExportJob {
    pub fn report(&self, event: ExportEvent) {
        (self.report)(Outcome::Export(self.kind, event));
    }

    /// Films into a hidden folder within `folder`. Returns that, and the file in it.
    pub fn film(
        &self,
        gpu: &Gpu,
        scene: Scene,
        options: &Options,
        folder: &Path,
        extension: &str,
    ) -> Result<(Staging, PathBuf), Failure> {
        let staging = Staging::within(folder).map_err(export::writing(folder))?;
        let output = Output::new(staging.file("liquide").with_extension(extension))?;
        let (began, mut reported, mut is_slow) = (Instant::now(), 0, false);
        let progress = |done: f32| {
            // The last frame is still to be encoded.
            let percent = (99.0 * done) as u8;
            if std::mem::replace(&mut reported, percent) != percent {
                self.report(ExportEvent::Progress { percent });
            }
            let seconds = began.elapsed().as_secs_f32() / done;
            if !is_slow && began.elapsed() > FIRST_ESTIMATE && seconds > SLOW_SECONDS {
                is_slow = true;
                let minutes_left = (seconds * (1.0 - done) / 60.0).ceil().max(1.0) as u32;
                self.report(ExportEvent::Slow { minutes_left });
            }
        };
        match export::film(gpu, scene, &output, options, progress, &self.stops_replay) {
            Ok(()) => Ok((staging, output.path)),
            // The hidden folder's name would mean nothing to the user.
            Err(ExportError::Write { cause, .. }) => Err(export::writing(folder)(cause).into()),
            Err(error) => Err(error.into()),
        }
    }

    /// Returns the file's contents, for the outbox.
    pub fn film_to_memory(
        &self,
        gpu: &Gpu,
        scene: Scene,
        options: &Options,
    ) -> Result<Vec<u8>, Failure> {
        let (_staging, file) =
            self.film(gpu, scene, options, &env::temp_dir(), self.kind.extension())?;
        Ok(fs::read(file)?)
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

impl Export {
    pub(super) fn extension(self) -> &'static str {
        if self == Self::Print { "png" } else { "mp4" }
    }
}

impl Jobs {
    pub(super) fn start_export(&mut self, request: ExportRequest) {
        let (kind, report, outbox) = (request.kind(), self.report.clone(), self.outbox.clone());
        let job = Arc::new(ExportJob {
            kind,
            report,
            stops_replay: AtomicBool::new(false),
            is_cancelled: AtomicBool::new(false),
        });
        self.exports.insert(kind, job.clone());
        let folder = self.paths.pictures.clone();
        self.spawn_awaited(move |_| {
            let save = |file| outbox.save(NewFile::Export(kind, file));
            let announce = |path| job.report(ExportEvent::Saved(path));
            let outcome = match request {
                ExportRequest::Film(take, music, choice) => {
                    film::film(&job, &take, music, choice).map(announce)
                }
                ExportRequest::Song(song) => film::film_song(&job, *song, &folder).map(announce),
                ExportRequest::Clip { recording, lead_in } => {
                    clip::clip(&job, recording, lead_in).map(save)
                }
                ExportRequest::Print { recording, enlargement, size } => {
                    print::print(&job, recording, enlargement, size).map(save)
                }
            };
            job.report(match outcome {
                Ok(()) => ExportEvent::Finished,
                Err(_) if job.is_cancelled() => ExportEvent::Cancelled,
                Err(error) => ExportEvent::Failed(error.to_string()),
            });
            Ok(())
        });
    }

    pub(super) fn cancel_export(&self, kind: Export) {
        if let Some(job) = self.exports.get(&kind) {
            job.is_cancelled.store(true, Ordering::Relaxed);
            job.stops_replay.store(true, Ordering::Relaxed);
        }
    }

    /// Makes a print give up its replay, and save the enlargement.
    pub(super) fn hurry_print(&self) {
        if let Some(job) = self.exports.get(&Export::Print) {
            job.stops_replay.store(true, Ordering::Relaxed);
        }
    }
}
