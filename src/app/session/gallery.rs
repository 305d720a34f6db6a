//! The gallery as the controls show it, and what the user does with its pictures.

use std::collections::BTreeMap;
use std::sync::Arc;

use image::RgbaImage;

use super::action::Notice;
use super::host::Host;
use super::status::{GalleryStatus, Thumbnail};
use crate::app::jobs::{GalleryAction, GalleryListing, GalleryRequest};
use crate::app::storage::GalleryEntry;
use crate::player::{GalleryChange, Player};

#[derive(Default)]
pub(crate) struct GalleryView {
    pub listing: Option<GalleryListing>,
    /// Those that are in view, each with the entry that it shows.
    thumbnails: BTreeMap<u32, (GalleryEntry, Thumbnail)>,
}

/// Passes on what the player wants stored. Returns whether a picture went to the bin.
pub(crate) fn autosave(player: &mut Player, host: &mut Host) -> bool {
    let changes = player.autosave();
    let has_binned = changes.iter().any(|change| matches!(change, GalleryChange::Bin { .. }));
    if has_binned {
        host.show(Notice::Binned);
    }
    for change in changes {
        host.jobs.gallery.send(GalleryRequest::Change(change));
    }
    has_binned
}

impl GalleryView {
    pub(crate) fn status(&self, player: &Player) -> GalleryStatus {
        let thumbnails =
            self.thumbnails.iter().map(|(&id, (_, thumbnail))| (id, thumbnail.clone()));
        GalleryStatus {
            entries: self.listing.as_ref().map(|listing| listing.entries.clone()),
            thumbnails: thumbnails.collect(),
            on_screen: self.on_screen(player),
            problem: self.listing.as_ref().and_then(|listing| listing.problem.clone()),
        }
    }

    fn on_screen(&self, player: &Player) -> Option<u32> {
        self.listing.as_ref()?.ids.get(&player.picture()).copied()
    }

    /// Whether `action` leaves a blank canvas.
    pub(crate) fn starts_new_picture(&self, action: &GalleryAction, player: &Player) -> bool {
        *action == GalleryAction::New
            || self.on_screen(player).map(GalleryAction::Delete).as_ref() == Some(action)
    }

    pub(crate) fn perform(&mut self, action: GalleryAction, player: &mut Player, host: &mut Host) {
        if let GalleryAction::LoadThumbnails(ids) = action {
            return host.jobs.gallery_thumbnails.make_only(self.request_thumbnails(&ids));
        }
        player.save_if_lasting();
        autosave(player, host);
        if let (GalleryAction::Delete(id), Some(listing)) = (&action, &self.listing) {
            for (&picture, _) in listing.ids.iter().filter(|(_, listed)| *listed == id) {
                player.note_deleted(picture);
            }
            host.show(Notice::Binned);
        }
        host.jobs.gallery.send(GalleryRequest::Action(action));
    }

    pub(crate) fn set_thumbnail(&mut self, entry: &GalleryEntry, picture: Option<Arc<RgbaImage>>) {
        if let Some((wanted, thumbnail)) = self.thumbnails.get_mut(&entry.id)
            && wanted.written == entry.written
        {
            *thumbnail = picture.map_or(Thumbnail::Failed, Thumbnail::Ready);
        }
    }

    /// Whether a thumbnail is being made, which shares the GPU.
    pub(crate) fn is_busy(&self) -> bool {
        self.thumbnails.values().any(|(_, thumbnail)| *thumbnail == Thumbnail::Requested)
    }

    /// Forgets all thumbnails but those of `ids`. Returns the entries that have none yet.
    fn request_thumbnails(&mut self, ids: &[u32]) -> Vec<GalleryEntry> {
        let (mut before, mut missing) = (std::mem::take(&mut self.thumbnails), Vec::new());
        let entries = self.listing.iter().flat_map(|listing| listing.entries.iter());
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
