//! The gallery: passing on what the player wants stored, and what the user does with its pictures.

use std::collections::BTreeMap;
use std::sync::Arc;

use image::RgbaImage;

use super::{GalleryAction, GalleryStatus, Notice, Session, Thumbnail};
use crate::app::jobs::{GalleryRequest, Request};
use crate::app::storage::{GalleryEntry, Mark, OpenedPicture};
use crate::player::GalleryChange;
use crate::settings::{Audio, Settings};

/// The gallery as it was last listed.
#[derive(Default)]
pub struct Listing {
    entries: Option<Arc<[GalleryEntry]>>,
    /// The id of each of the player's pictures that has one.
    ids: BTreeMap<u64, u32>,
    problem: Option<String>,
    /// Those that are in view, each with the entry that it shows.
    thumbnails: BTreeMap<u32, (GalleryEntry, Thumbnail)>,
}

impl Listing {
    pub fn update(
        &mut self,
        entries: Arc<[GalleryEntry]>,
        ids: BTreeMap<u64, u32>,
        problem: Option<String>,
    ) {
        self.entries = Some(entries);
        self.ids = ids;
        self.problem = problem;
    }

    /// `picture` is the player's number for the one on screen.
    pub fn status(&self, picture: u64) -> GalleryStatus {
        let thumbnails =
            self.thumbnails.iter().map(|(&id, (_, thumbnail))| (id, thumbnail.clone()));
        GalleryStatus {
            entries: self.entries.clone(),
            thumbnails: thumbnails.collect(),
            on_screen: self.ids.get(&picture).copied(),
            problem: self.problem.clone(),
        }
    }

    pub fn set_thumbnail(&mut self, entry: &GalleryEntry, picture: Option<Arc<RgbaImage>>) {
        if let Some((wanted, thumbnail)) = self.thumbnails.get_mut(&entry.id)
            && wanted.written == entry.written
        {
            *thumbnail = picture.map_or(Thumbnail::Failed, Thumbnail::Ready);
        }
    }

    /// Whether a thumbnail is being made, which shares the GPU.
    pub fn is_busy(&self) -> bool {
        self.thumbnails.values().any(|(_, thumbnail)| *thumbnail == Thumbnail::Requested)
    }

    /// Forgets all thumbnails but those of `ids`. Returns the entries that have none yet.
    fn request_thumbnails(&mut self, ids: &[u32]) -> Vec<GalleryEntry> {
        let (mut before, mut missing) = (std::mem::take(&mut self.thumbnails), Vec::new());
        let entries = self.entries.iter().flat_map(|entries| entries.iter());
        for entry in entries.filter(|entry| ids.contains(&entry.id)) {
            let current =
                before.remove(&entry.id).filter(|(shown, _)| shown.written == entry.written);
            let (entry, thumbnail) = current.unwrap_or((entry.clone(), Thumbnail::Requested));
            if thumbnail == Thumbnail::Requested {
                missing.push(entry.clone());
            }
            self.thumbnails.insert(entry.id, (entry, thumbnail));
        }
        missing
    }
}

impl Session {
    /// Call after each batch of events.
    pub fn autosave(&mut self) {
        for change in self.player.autosave() {
            if let GalleryChange::Bin { .. } = change {
                self.show(Notice::Binned);
            }
            self.request(Request::Gallery(GalleryRequest::Change(change)));
        }
        self.back_up_take();
    }

    /// Stores a lasting picture even if it is moving. Call when frames stop, as in a hidden window.
    pub fn save_if_lasting(&mut self) {
        self.player.save_if_lasting();
        self.autosave();
    }

    /// Call before the session ends.
    pub fn leave_picture(&mut self) {
        self.player.leave_picture();
        self.autosave();
    }

    pub(super) fn perform_on_gallery(&mut self, action: GalleryAction) {
        self.save_if_lasting();
        let request = match action {
            GalleryAction::List => GalleryRequest::List,
            GalleryAction::New => {
                self.new_picture();
                GalleryRequest::List
            }
            GalleryAction::Open(id) => GalleryRequest::Open(id),
            GalleryAction::Duplicate(id) => GalleryRequest::Duplicate(id),
            GalleryAction::Star(id, is_set) => GalleryRequest::Mark(id, Mark::Starred, is_set),
            GalleryAction::Delete(id) => {
                if self.gallery.ids.get(&self.player.picture()) == Some(&id) {
                    self.new_picture();
                }
                self.show(Notice::Binned);
                GalleryRequest::Mark(id, Mark::Removed, true)
            }
            GalleryAction::Restore(id) => GalleryRequest::Restore(id),
            GalleryAction::DeleteForGood(id) => GalleryRequest::Remove(id),
            GalleryAction::EmptyBin => GalleryRequest::EmptyBin,
            GalleryAction::LoadThumbnails(ids) => {
                let missing = self.gallery.request_thumbnails(&ids);
                return self.request(Request::GalleryThumbnails(missing));
            }
        };
        self.request(Request::Gallery(request));
    }

    fn new_picture(&mut self) {
        self.stop_all_play();
        self.player.new_picture();
        self.autosave();
    }

    /// Shows a picture that the user chose. Its look is not written to the settings file.
    pub(super) fn open_chosen_picture(&mut self, opened: OpenedPicture) {
        self.stop_all_play();
        self.remember_tweaks();
        let settings = opened.settings(&self.user_settings, &self.library.presets);
        self.open_picture(opened, settings);
    }

    /// Shows a stored picture, at rest. `settings` must have its look.
    pub(super) fn open_picture(&mut self, opened: OpenedPicture, mut settings: Settings) {
        if std::mem::replace(&mut settings.machine.audio, Audio::Off) != Audio::Off {
            self.hearing = super::Hearing::default();
            self.show(Notice::Info("Music is off, so that it leaves your picture alone".into()));
        }
        let OpenedPicture { id, written, picture } = opened;
        let stored = &picture.checkpoint;
        let has_backdrop =
            stored.backdrop.is_some() && stored.settings.background == settings.background;
        self.player.open(picture, &settings);
        self.user_settings = settings;
        if !has_backdrop {
            self.load_backdrop();
        }
        let picture = self.player.picture();
        self.request(Request::Gallery(GalleryRequest::Adopt { picture, id, written }));
        self.autosave();
    }

    /// Ends whatever belongs to the picture that is being left.
    pub(super) fn stop_all_play(&mut self) {
        self.stop_song();
        self.placing = super::Placing::default();
        self.end_take();
        self.player.leave_picture();
        self.autosave();
        self.leave_replay();
    }
}
