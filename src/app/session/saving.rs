//! Saving pictures, recording takes and filming them.

use std::path::PathBuf;

use super::{Film, Notice, Session};
use crate::app::storage::{FilmFormat, Request, StateChange};

#[derive(Default)]
pub struct Saving {
    pub film: Film,
    /// How many pictures and takes could not be written.
    pub unsaved: usize,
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
        self.leave_replay();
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

    /// Says where the last run put the files that it could not save in the usual folder.
    pub(super) fn report_rescued(&mut self) {
        if !self.state.rescued.is_empty() {
            let paths = self.state.rescued.join(", ");
            self.show(Notice::Problem(format!("What could not be saved last time is in {paths}")));
            self.change_state(StateChange::Rescued(Vec::new()));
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
