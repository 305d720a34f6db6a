//! Saving pictures and recording takes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Notice, Progress, Session};
use crate::app::jobs::{Export, Request};
use crate::app::storage::StateChange;
use crate::gpu::Readback;
use crate::scene::Music;

#[derive(Default)]
pub struct Saving {
    pub offers_film: bool,
    pub exports: BTreeMap<Export, Progress>,
    /// How many pictures and takes could not be written.
    pub unsaved: usize,
    pub last_take: Option<PathBuf>,
    /// The songs of the take that is being recorded, of the one that is being saved, and of the last.
    /// A take's file never names its song, so they are known only here.
    pub recording_music: Option<Music>,
    unsaved_take_music: Option<Music>,
    pub last_take_music: Option<Music>,
    /// The picture from when the Save button went down, and its size.
    pub held_picture: Option<(Readback, [u32; 2])>,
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

    pub(super) fn start_take(&mut self) {
        self.leave_replay();
        self.player.set_paused(false);
        self.saving.offers_film = false;
        self.player.start_take();
    }

    /// Saves the take, if one is being recorded. Call it before dropping the session.
    pub fn end_take(&mut self) {
        let was_recording = self.player.take_seconds().is_some();
        let music = self.saving.recording_music.take();
        match self.player.end_take() {
            Some(take) => {
                self.saving.unsaved_take_music = music;
                self.request(Request::SaveTake(Box::new(take)));
            }
            None if was_recording => {
                self.show(Notice::Info("Nothing moved, so no take was saved".into()))
            }
            None => {}
        }
    }

    pub(super) fn offer_film_of(&mut self, take: PathBuf) {
        self.saving.last_take = Some(take);
        self.saving.last_take_music = self.saving.unsaved_take_music.take();
        self.saving.offers_film = !self.saving.exports.contains_key(&Export::Film);
    }

    /// Says where the last run put the files that it could not save in the usual folder.
    pub(super) fn report_rescued(&mut self) {
        if !self.state.rescued.is_empty() {
            let paths = self.state.rescued.join(", ");
            self.show(Notice::Problem(format!("What could not be saved last time is in {paths}")));
            self.change_state(StateChange::Rescued(Vec::new()));
        }
    }
}
