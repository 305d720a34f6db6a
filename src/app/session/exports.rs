//! Saving pictures, and starting films, clips and prints and following them to their end.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::action::{Notice, WindowAction};
use super::host::Host;
use super::status::{Progress, STILL_SAVING};
use crate::app::jobs::{self, Export, ExportEvent, FilmChoice, SongFilm};
use crate::engine::{Checkpoint, SavedCanvas};
use crate::gpu::Readback;
use crate::media::audio::Track;
use crate::player::Player;
use crate::scene::Music;

#[derive(Default)]
pub(crate) struct Exports {
    pub under_way: BTreeMap<Export, Progress>,
    /// The user has asked to quit, and that waits for the exports.
    pub is_quitting: bool,
    /// How many pictures and takes could not be written.
    pub unsaved: usize,
    /// As it was when there was last something new to film.
    pub has_ffmpeg: bool,
    /// The picture from when the Save button went down, and its size.
    pub held_picture: Option<(Readback, [u32; 2])>,
}

impl Exports {
    pub(crate) fn hold_picture(&mut self, player: &mut Player, host: &mut Host) {
        match player.capture() {
            Ok(pixels) => self.held_picture = Some((pixels, player.sheet().size.into())),
            Err(error) => host.problem(error),
        }
    }

    pub(crate) fn save_picture(&mut self, player: &mut Player, host: &mut Host) {
        if self.held_picture.is_none() {
            self.hold_picture(player, host);
        }
        if let Some((pixels, size)) = self.held_picture.take() {
            host.jobs.save_picture(pixels, size);
        }
    }

    pub(crate) fn film_take(
        &mut self,
        (take, music): (PathBuf, Option<Music>),
        choice: FilmChoice,
        host: &mut Host,
    ) {
        self.under_way.insert(Export::Film, Progress::default());
        host.jobs.export(Export::Film, move |job| jobs::film(job, &take, music, choice));
    }

    /// The film has the canvas's look, its walls and its held titles, with no dye.
    pub(crate) fn film_song(
        &mut self,
        song: PathBuf,
        stretch: Range<Duration>,
        choice: FilmChoice,
        player: &mut Player,
        host: &mut Host,
    ) {
        if self.under_way.contains_key(&Export::Film) {
            return host.brief(STILL_SAVING);
        }
        player.catch_up();
        let (shown, mut canvas) = (player.engine().canvas(), SavedCanvas::default());
        canvas.canvas.walls = shown.walls.clone();
        canvas.canvas.stamps.0.extend(shown.stamps.0.iter().filter(|laid| laid.is_held()).cloned());
        let mut stage =
            Checkpoint::of(player.sheet().size.into(), player.settings().clone(), canvas);
        stage.backdrop = player.engine().backdrop();
        let film = SongFilm { song, stretch, stage, choice };
        let folder = host.jobs.paths.pictures.clone();
        self.under_way.insert(Export::Film, Progress::default());
        host.jobs.export(Export::Film, move |job| jobs::film_song(job, film, &folder));
    }

    pub(crate) fn clip(&mut self, song: Option<Arc<Track>>, player: &mut Player, host: &mut Host) {
        player.catch_up();
        let (recording, lead_in) = player.journal().clip();
        self.under_way.insert(Export::Clip, Progress::default());
        host.jobs.export(Export::Clip, move |job| {
            jobs::clip(job, recording, lead_in, song.as_deref()).map(|file| job.save(file))
        });
    }

    pub(crate) fn print(&mut self, size: [u32; 2], player: &mut Player, host: &mut Host) {
        let enlargement = match player.capture_enlarged(size) {
            Ok(enlargement) => enlargement,
            Err(error) => return host.problem(error),
        };
        let recording = player.for_print();
        self.under_way.insert(Export::Print, Progress::default());
        host.jobs.export(Export::Print, move |job| {
            jobs::print(job, recording, enlargement, size).map(|file| job.save(file))
        });
    }

    /// Quits once the exports that are under way have ended. Asked again, it quits at once.
    pub(crate) fn quit(&mut self, host: &mut Host) {
        if self.under_way.is_empty() || std::mem::replace(&mut self.is_quitting, true) {
            host.window(WindowAction::Quit);
        }
    }

    pub(crate) fn follow(&mut self, kind: Export, event: ExportEvent, host: &mut Host) {
        match event {
            ExportEvent::Progress { percent } => {
                self.under_way.entry(kind).or_default().percent = percent
            }
            ExportEvent::Slow { minutes_left } if kind == Export::Print => {
                self.under_way.entry(kind).or_default().offers_quick_version = true;
                host.info(format!(
                    "A sharp print will take about {minutes_left} min. The quick version is softer"
                ));
            }
            ExportEvent::Slow { .. } => {}
            ExportEvent::Remark(remark) => host.problem(remark),
            ExportEvent::Saved(path) => host.show(Notice::Exported(kind, path)),
            ExportEvent::Finished => _ = self.under_way.remove(&kind),
            ExportEvent::Cancelled => {
                self.under_way.remove(&kind);
                host.brief("Cancelled");
            }
            ExportEvent::Failed(problem) => {
                self.under_way.remove(&kind);
                // The window stays, so that the problem is seen.
                self.is_quitting = false;
                host.problem(problem);
            }
        }
        if self.is_quitting && self.under_way.is_empty() {
            self.quit(host);
        }
    }
}
