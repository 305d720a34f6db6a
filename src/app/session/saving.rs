//! Saving pictures, recording takes and filming them.

use std::path::PathBuf;

use super::{Film, Notice, Session};
use crate::app::storage::{FilmFormat, Request};

#[derive(Default)]
pub struct Saving {
    pub film: Film,
    last_take: PathBuf,
}

impl Saving {
    pub fn take_saved(&mut self, path: PathBuf) {
        self.last_take = path;
        if self.film == Film::None {
            self.film = Film::Offered;
        }
    }
}

impl Session {
    pub(super) fn save_picture(&mut self) {
        match self.simulation.capture() {
            Ok(pixels) => self.request(Request::SavePicture(pixels, self.simulation.size())),
            Err(error) => self.show(Notice::Problem(error.to_string())),
        }
    }

    pub(super) fn start_take(&mut self) {
        self.stop_replay();
        self.set_paused(false);
        self.end_strokes();
        if self.saving.film == Film::Offered {
            self.saving.film = Film::None;
        }
        self.simulation.start_take();
    }

    /// Saves the take, if one is being recorded. Call it before dropping the session.
    pub fn end_take(&mut self) {
        let was_recording = self.simulation.recorded().is_some();
        match self.simulation.end_take() {
            Some(scene) => self.request(Request::SaveTake(scene)),
            None if was_recording => {
                self.show(Notice::Info("Nothing moved, so no take was saved".into()))
            }
            None => {}
        }
    }

    pub(super) fn start_film(&mut self, format: FilmFormat) {
        self.saving.film = Film::Underway { percent: 0 };
        self.request(Request::Film(self.saving.last_take.clone(), format));
    }

    pub(super) fn cancel_film(&mut self) {
        match self.saving.film {
            Film::Offered => self.saving.film = Film::None,
            _ => self.request(Request::CancelFilm),
        }
    }
}
