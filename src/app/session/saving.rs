//! Saving pictures and recording takes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Notice, Progress, Session};
use crate::app::jobs::{Export, Request, TakeRequest};
use crate::app::storage::StateChange;
use crate::gpu::Readback;
use crate::scene::Music;

/// A take that never rests is backed up each time that it has grown by this many seconds, or by this
/// share if that is more, so that a long one is not written over and over.
const BACKUP_INTERVAL: f32 = 5.0;
const BACKUP_GROWTH: f32 = 0.05;

#[derive(Default)]
pub struct Saving {
    pub offers_film: bool,
    pub exports: BTreeMap<Export, Progress>,
    /// The user has asked to quit, and that waits for the exports.
    pub is_quitting: bool,
    /// How many pictures and takes could not be written.
    pub unsaved: usize,
    pub last_take: Option<PathBuf>,
    /// The songs of the take that is being recorded, of the one that is being saved, and of the last.
    /// A take's file never names its song, so they are known only here.
    pub recording_music: Option<Music>,
    unsaved_take_music: Option<Music>,
    pub last_take_music: Option<Music>,
    /// The take's length in seconds, and the player's revision, when the take was last backed up.
    backed_up: Option<(f32, u64)>,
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
        self.back_up_take();
    }

    /// Keeps the take's copy up to date, so that a crash loses little, and leaves nothing that was undone.
    pub(super) fn back_up_take(&mut self) {
        let Some(seconds) = self.player.take_seconds() else { return };
        let now = (seconds, self.player.revision());
        let before = *self.saving.backed_up.get_or_insert(now);
        let has_grown = seconds > before.0 + BACKUP_INTERVAL.max(BACKUP_GROWTH * before.0);
        if has_grown || seconds < before.0 || (!self.player.is_running() && now != before) {
            self.saving.backed_up = Some(now);
            self.request(Request::Take(TakeRequest::BackUp(self.player.take())));
        }
    }

    /// Saves the take, if one is being recorded. Call it before dropping the session.
    pub fn end_take(&mut self) {
        let was_recording = self.player.take_seconds().is_some();
        let music = self.saving.recording_music.take();
        self.saving.backed_up = None;
        match self.player.end_take() {
            Some(take) => {
                self.saving.unsaved_take_music = music;
                self.request(Request::Take(TakeRequest::Save(take)));
            }
            None if was_recording => {
                self.request(Request::Take(TakeRequest::BackUp(None)));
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
