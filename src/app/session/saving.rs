//! Saving pictures, recording takes and filming them.

use std::path::PathBuf;

use super::{Film, Notice, Session};
use crate::app::jobs::{FilmChoice, Request};
use crate::app::storage::StateChange;
use crate::gpu::Readback;
use crate::scene::LONGEST_SIDE;

#[derive(Default)]
pub struct Saving {
    pub film: Film,
    /// How many pictures and takes could not be written.
    pub unsaved: usize,
    pub last_take: Option<PathBuf>,
    /// The picture from when the Save button went down, and its size.
    pub held_picture: Option<(Readback, [u32; 2])>,
}

impl Saving {
    pub fn take_saved(&mut self, path: PathBuf) {
        self.last_take = Some(path);
        if self.film == Film::None {
            self.film = Film::Offered;
        }
    }
}

impl Session {
    pub(super) fn hold_picture(&mut self) {
        match self.player.capture() {
            Ok(pixels) => self.saving.held_picture = Some((pixels, self.player.canvas_size())),
            Err(error) => self.show(Notice::Problem(error.to_string())),
        }
    }

    pub(super) fn save_picture(&mut self) {
        if self.saving.held_picture.is_none() {
            self.hold_picture();
        }
        if let Some((pixels, size)) = self.saving.held_picture.take() {
            self.request(Request::SavePicture(pixels, size));
        }
    }

    pub(super) fn save_large(&mut self) {
        match self.player.capture_enlarged(LONGEST_SIDE) {
            Ok((pixels, size)) => {
                self.show(Notice::Brief(format!("Saving {} by {} pixels", size[0], size[1])));
                self.request(Request::SavePicture(pixels, size));
            }
            Err(error) => self.show(Notice::Problem(error.to_string())),
        }
    }

    pub(super) fn start_take(&mut self) {
        self.leave_replay();
        self.player.set_paused(false);
        self.decline_film();
        self.player.start_take();
    }

    /// Saves the take, if one is being recorded. Call it before dropping the session.
    pub fn end_take(&mut self) {
        let was_recording = self.player.take_seconds().is_some();
        match self.player.end_take() {
            Some(take) => self.request(Request::SaveTake(Box::new(take))),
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

    pub(super) fn start_film(&mut self, choice: FilmChoice) {
        if let Film::Underway { .. } = self.saving.film {
            self.show(Notice::Brief("One film at a time".into()));
        } else if let Some(take) = self.saving.last_take.clone() {
            self.saving.film = Film::Underway { percent: 0 };
            self.request(Request::Film(take, choice));
        }
    }

    pub(super) fn decline_film(&mut self) {
        if self.saving.film == Film::Offered {
            self.saving.film = Film::None;
        }
    }

    pub(super) fn cancel_film(&mut self) {
        match self.saving.film {
            Film::Offered => self.saving.film = Film::None,
            _ => self.request(Request::CancelFilm),
        }
    }
}
