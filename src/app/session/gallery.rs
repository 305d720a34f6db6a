//! The gallery as the controls show it, and what the user does with its pictures.

use super::action::Notice;
use super::host::Host;
use super::status::GalleryStatus;
use crate::app::jobs::{GalleryAction, GalleryListing, GalleryRequest, Subject, thumbnails};
use crate::app::storage::GalleryEntry;
use crate::player::{GalleryChange, Player};

#[derive(Default)]
pub(crate) struct GalleryView {
    pub listing: Option<GalleryListing>,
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
    pub(crate) fn status(&self, player: &Player, host: &Host) -> GalleryStatus {
        GalleryStatus {
            entries: self.listing.as_ref().map(|listing| listing.entries.clone()),
            thumbnails: host.jobs.thumbnails.of_gallery(),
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
            return self.load_thumbnails(&ids, host);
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

    /// Asks for the thumbnails of `ids`, and forgets those of all other pictures.
    fn load_thumbnails(&self, ids: &[u32], Host { jobs, .. }: &mut Host) {
        let listed = self.listing.iter().flat_map(|listing| listing.entries.iter());
        let entries = listed.filter(|entry| ids.contains(&entry.id));
        let subject = |entry: &GalleryEntry| Subject::Picture(entry.id, entry.written);
        let wanted: Vec<_> = entries.clone().map(subject).collect();
        jobs.thumbnails
            .give_up(|known, _| matches!(known, Subject::Picture(..)) && !wanted.contains(known));
        for entry in entries {
            let (entry, gallery) = (entry.clone(), jobs.paths.gallery.clone());
            jobs.thumbnails.request(subject(&entry), move |gpu, _| {
                thumbnails::of_entry(&entry, &gallery, gpu)
            });
        }
    }
}
