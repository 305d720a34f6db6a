//! Background work: saving, opening, filming, thumbnails, words and file choosers. Each job runs
//! on another thread, so that no frame waits for it.

mod chooser;
mod clip;
mod exports;
mod film;
mod gallery;
mod open;
mod outbox;
mod print;
mod request;
mod takes;
mod thumbnails;
mod title;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub use exports::{Export, ExportEvent, ExportRequest};
pub use film::{FilmChoice, FilmFormat, FilmSize, SongFilm};
pub use gallery::GalleryRequest;
pub use request::{Outcome, Request};
pub use takes::TakeRequest;
pub use title::{Draft, PictureFile, TitleSource};

use super::storage::{BatchWriter, Edit, Files, GalleryEntry, Paths, StateChange, Stored};
use super::{Failure, wallpaper};
use crate::export;
use crate::files::{self, Staging};
use crate::gpu::Readback;
use crate::media::audio::Track;
use crate::media::picture::Picture;
use crate::settings::{Patch, Preset, numbered};
use chooser::Chooser;
use exports::ExportJob;
use gallery::GalleryWriter;
use open::open_one;
use outbox::{NewFile, Outbox};
use request::Report;
use takes::TakeWriter;
use thumbnails::Thumbnails;

/// Changes of settings this close together, as from a slider, are written as one.
const BATCH_TIME: Duration = Duration::from_millis(200);

/// Carries out [`Request`]s. Call [`Jobs::finish`] before the program ends.
pub struct Jobs {
    report: Report,
    paths: Paths,
    writer: BatchWriter<Edit, Files>,
    gallery: BatchWriter<GalleryRequest, GalleryWriter>,
    takes: BatchWriter<TakeRequest, TakeWriter>,
    outbox: Outbox,
    preset_thumbnails: Thumbnails<Preset>,
    gallery_thumbnails: Thumbnails<GalleryEntry>,
    /// The latest of each kind, which may have ended.
    exports: BTreeMap<Export, Arc<ExportJob>>,
    /// The threads that quitting waits for.
    awaited: Vec<JoinHandle<()>>,
}

impl Jobs {
    /// Also returns what earlier runs stored: see [`Files::open`]. `report` receives every outcome,
    /// starting with any problems in those files.
    pub fn start(
        paths: Paths,
        flags: &Patch,
        preset: Option<Preset>,
        report: impl Fn(Outcome) + Send + Sync + 'static,
    ) -> (Self, Stored) {
        let report: Report = Arc::new(move |outcome| {
            print_to_terminal(&outcome);
            report(outcome);
        });
        let report_written = report.clone();
        let (files, stored) =
            Files::open(&paths, flags, preset, move |written| report_written(written.into()));
        let (gallery, outbox) =
            (&paths.gallery, Outbox::new(paths.pictures.clone(), report.clone()));
        let gallery_writer = GalleryWriter::new(gallery.clone(), report.clone());
        let take_writer = TakeWriter {
            gallery: gallery.clone(),
            outbox: outbox.clone(),
            report: report.clone(),
            backup: None,
        };
        let jobs = Self {
            writer: BatchWriter::spawn(BATCH_TIME, files, Files::write),
            gallery: BatchWriter::spawn(Duration::ZERO, gallery_writer, GalleryWriter::carry_out),
            takes: BatchWriter::spawn(Duration::ZERO, take_writer, TakeWriter::carry_out),
            outbox,
            preset_thumbnails: Thumbnails::of_presets(paths.thumbnails.clone(), report.clone()),
            gallery_thumbnails: Thumbnails::of_gallery(gallery.clone(), report.clone()),
            exports: BTreeMap::new(),
            awaited: Vec::new(),
            report,
            paths,
        };
        let folders = [std::env::temp_dir(), jobs.paths.pictures.clone()];
        thread::spawn(move || folders.iter().for_each(|folder| Staging::remove_abandoned(folder)));
        (jobs, stored)
    }

    /// Saves the takes that earlier windows were recording when they died.
    pub fn recover_takes(&self) {
        takes::recover(&self.paths.gallery, &self.paths.pictures, &self.report);
    }

    /// Gives `stored` the picture that was last on screen, if that suits `flags`.
    pub fn reopen_picture(&self, stored: &mut Stored, flags: &Patch) {
        if let Err(error) = stored.reopen(&self.paths.gallery, flags) {
            (self.report)(Outcome::Problem(error.to_string()));
        }
    }

    /// Returns at once. Call it on the main thread, because macOS opens dialogs only there.
    pub fn request(&mut self, request: Request) {
        match request {
            Request::SaveSettings(change) => self.writer.send(Edit::Settings(change)),
            Request::SaveState(change) => self.writer.send(Edit::State(change)),
            Request::EditPresets(edit) => self.writer.send(Edit::Presets(edit)),
            Request::Gallery(request) => self.gallery.send(request),
            Request::GalleryThumbnails(entries) => self.gallery_thumbnails.make_only(entries),
            Request::SharePreset(preset) => self.share_preset(*preset),
            Request::Thumbnails(presets) => self.preset_thumbnails.make_only(presets),
            Request::SavePicture(pixels, size) => self.save_picture(pixels, size),
            Request::Take(request) => self.takes.send(request),
            Request::RetrySaving => self.with_outbox(Outbox::retry),
            Request::SaveElsewhere => {
                let outbox = self.outbox.clone();
                self.when_chosen(Chooser::for_folder("Save in"), move |folder, _| {
                    outbox.retry_in(folder);
                    Ok(())
                });
            }
            Request::DiscardUnsaved => self.with_outbox(Outbox::discard),
            Request::Export(request) => self.start_export(*request),
            Request::CancelExport(kind) => self.cancel_export(kind),
            Request::HurryPrint => self.hurry_print(),
            Request::OpenOutside(path) => {
                self.spawn(move |_| {
                    let failed =
                        |cause| format!("no program could open {}: {cause}", path.display());
                    Ok(::open::that_detached(&path).map_err(failed)?)
                });
            }
            Request::Open(paths) => {
                let presets = self.paths.presets.clone();
                self.spawn(move |report| open_one(paths, &presets, report));
            }
            Request::OpenBackdrop(path) => {
                self.spawn(move |report| {
                    report(Outcome::Backdrop(path.clone(), Arc::new(Picture::open(path)?)));
                    Ok(())
                });
            }
            Request::OpenPhoto(path) => _ = self.spawn(move |report| open::photo(path, report)),
            Request::DrawWord(word, palette) => {
                self.spawn(move |report| {
                    report(Outcome::Word(Arc::new(title::draw_word(&word, None, &palette)?)));
                    Ok(())
                });
            }
            Request::DrawTitle(source, colour, palette) => {
                self.spawn(move |report| {
                    report(Outcome::Title(Draft::draw(source, colour, &palette)?));
                    Ok(())
                });
            }
            Request::ChoosePhoto => {
                self.when_chosen(Chooser::for_picture("Melt a photo"), open::photo)
            }
            Request::ChooseLogo => {
                self.when_chosen(Chooser::for_picture("Choose a logo"), |path, report| {
                    report(open::logo(PictureFile::open(path)?)?);
                    Ok(())
                })
            }
            Request::ChooseSong => self.when_chosen(Chooser::for_song(), |path, report| {
                report(open::song(Track::open(&path)?));
                Ok(())
            }),
            Request::ChooseBackground => {
                self.when_chosen(Chooser::for_picture("Choose a background"), |path, report| {
                    report(Outcome::BackgroundChosen(path));
                    Ok(())
                });
            }
            Request::Wallpaper(request) => {
                self.spawn(move |report| {
                    wallpaper::carry_out(request, |state| report(Outcome::Wallpaper(state)))
                });
            }
        }
    }

    /// Cancels a film, a clip and thumbnails, and hurries a print. It waits until
    /// everything else is written. Make no request after this.
    pub fn finish(&mut self) {
        self.cancel_export(Export::Film);
        self.cancel_export(Export::Clip);
        self.hurry_print();
        self.preset_thumbnails.finish();
        self.gallery_thumbnails.finish();
        for thread in self.awaited.drain(..) {
            _ = thread.join();
        }
        self.takes.finish();
        let pictures = self.gallery.finish().map(|mut writer| writer.rescue()).unwrap_or_default();
        let rescued = self.outbox.rescue(pictures, &self.paths.fallbacks);
        if !rescued.is_empty() {
            // A program that was started from the desktop has no terminal, so the next run says where.
            let paths = rescued.iter().map(|path| path.display().to_string()).collect();
            self.writer.send(Edit::State(StateChange::Rescued(paths)));
        }
        self.writer.finish();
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
    fn spawn_awaited(&mut self, job: impl FnOnce(&Report) -> Result<(), Failure> + Send + 'static) {
        self.awaited.retain(|thread| !thread.is_finished());
        self.awaited.push(self.spawn(job));
    }

    fn when_chosen(
        &self,
        chooser: Chooser,
        job: impl FnOnce(PathBuf, &Report) -> Result<(), Failure> + Send + 'static,
    ) {
        self.spawn(move |report| match chooser.wait()? {
            Some(path) => job(path, report),
            None => {
                report(Outcome::NothingChosen);
                Ok(())
            }
        });
    }

    fn save_picture(&mut self, pixels: Readback, size: [u32; 2]) {
        let outbox = self.outbox.clone();
        self.spawn_awaited(move |_| {
            let png = export::png(&pixels.wait()?, size)?;
            outbox.save(NewFile::Picture(png));
            Ok(())
        });
    }

    fn share_preset(&mut self, preset: Preset) {
        let folder = self.paths.pictures.clone();
        self.spawn_awaited(move |report| {
            let name = |number| format!("{}.toml", numbered(preset.name(), number));
            let saved = files::save_new(&folder, name, preset.text().as_bytes());
            report(Outcome::PresetShared(saved.map_err(export::writing(&folder))?));
            Ok(())
        });
    }

    fn with_outbox(&mut self, job: impl FnOnce(&Outbox) + Send + 'static) {
        let outbox = self.outbox.clone();
        self.spawn_awaited(move |_| {
            job(&outbox);
            Ok(())
        });
    }
}

/// Problems and saved files' paths are also printed, because they may come after the window has closed.
fn print_to_terminal(outcome: &Outcome) {
    match outcome {
        Outcome::Problem(problem)
        | Outcome::Export(_, ExportEvent::Failed(problem) | ExportEvent::Remark(problem)) => {
            log::warn!("{problem}")
        }
        Outcome::PictureSaved(path)
        | Outcome::TakeSaved { path, .. }
        | Outcome::TakeRecovered(path)
        | Outcome::PresetShared(path)
        | Outcome::Export(_, ExportEvent::Saved(path)) => {
            // Unlike `eprintln!`, this does not panic if the terminal has closed.
            _ = writeln!(io::stderr(), "Saved {}", path.display())
        }
        _ => {}
    }
}
