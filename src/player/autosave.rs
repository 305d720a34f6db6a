//! Decides what the gallery stores, for every shell.
//!
//! 1. A stored picture changes only by its owner's strokes, and their undo, in a look that keeps it.
//! 2. Anything else that would change it leaves it as it is, and goes on with a copy. The copy is
//!    made at the last moment, so a look that is only tried at rest makes none.
//! 3. Only a clear removes a picture, to the bin. A picture that is undone altogether is discarded.
//!
//! A lasting picture is written at each rest, and during long drawing. A passing one is written
//! only when its owner leaves it. Undo needs no rules of its own: the journal restores the
//! [`PictureState`], and the gallery is then brought into line with it.

use std::collections::{BTreeMap, BTreeSet};

use super::download::CanvasDownload;
use super::journal::{Author, Journal, PictureState};
use crate::engine::{Command, Event, dye_stays};
use crate::settings::{Flame, Settings};

/// Seconds of steps after a stroke by which it is written, even with no rest. A slow machine's
/// steps fall behind the clock, so this is well under the 30 s that are promised.
const WRITE_INTERVAL: f32 = 20.0;
/// Likewise after the last stroke. A web page cannot save as it closes, so it does not wait for rest.
const WRITE_DELAY: f32 = if cfg!(target_family = "wasm") { 0.8 } else { f32::INFINITY };

/// What a program must do to its stored pictures. Each `picture` is a [`picture`](super::Player::picture).
pub enum GalleryChange {
    /// Store the canvas in place of what the picture had, and take it out of the bin.
    Write {
        /// The picture's number.
        picture: u64,
        /// Whether it would not fade by itself.
        is_lasting: bool,
        /// What to store.
        canvas: CanvasDownload,
    },
    /// Move the picture to the bin, because it was cleared.
    Bin {
        /// The picture's number.
        picture: u64,
    },
    /// Remove the picture for good, because all of it was undone.
    Discard {
        /// The picture's number.
        picture: u64,
    },
    /// Open this picture at the next start.
    Reopen {
        /// `None` while the screen shows no stored, lasting picture.
        picture: Option<u64>,
    },
}

/// Who a command comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Actor {
    Owner,
    /// Anybody who plays under the lock.
    Guest,
    Scene,
}

/// The ages of the strokes that are not written yet, in seconds of steps.
#[derive(Clone, Copy, Default)]
struct UnsavedStrokes {
    oldest: f32,
    latest: f32,
}

#[derive(Default)]
pub(crate) struct Autosave {
    /// `None` until a shell first asks, so that a program with no gallery pays for no downloads.
    changes: Option<Vec<GalleryChange>>,
    /// For each picture that the gallery has, the version that it has.
    stored: BTreeMap<u64, u64>,
    reopens: Option<u64>,
    /// The last number that was given to a picture or a version. None is given twice.
    last_number: u64,
    unsaved: Option<UnsavedStrokes>,
    /// Pictures to write again if an undo comes back to them: they are in the bin, or their write was lost.
    missing: BTreeSet<u64>,
}

/// Whether `look` would spoil a picture that was drawn in `drawn`.
fn spoils(drawn: &Settings, look: &Settings) -> bool {
    (dye_stays(drawn) && !dye_stays(look))
        || (look.flame != drawn.flame && look.flame != Flame::Off)
        || (look.wind > 0.0 && drawn.wind == 0.0)
        || (look.ambient && !drawn.ambient)
        || (look.disc, look.smoke_lines) != (drawn.disc, drawn.smoke_lines)
}

impl Autosave {
    /// Returns the changes since the last call. With `may_write`, a write that is due is among them.
    pub(crate) fn take_changes(
        &mut self,
        may_write: bool,
        is_resting: bool,
        journal: &mut Journal,
    ) -> Vec<GalleryChange> {
        self.changes.get_or_insert_default();
        let is_overdue =
            |ages: UnsavedStrokes| ages.oldest > WRITE_INTERVAL || ages.latest > WRITE_DELAY;
        if may_write && (is_resting || self.unsaved.is_some_and(is_overdue)) {
            self.save_if_lasting(journal);
        }
        if self.reopens != self.picture_to_reopen(journal) {
            self.set_reopen(journal);
        }
        self.changes.replace(Vec::new()).unwrap_or_default()
    }

    /// Call before `command` runs.
    pub(crate) fn note(&mut self, command: &Command, actor: Actor, journal: &mut Journal) {
        let event = match command {
            Command::Event(event) => event,
            Command::Step(seconds) => {
                if let Some(ages) = &mut self.unsaved {
                    ages.oldest += seconds;
                    ages.latest += seconds;
                }
                return self.edit(journal);
            }
            Command::Load(_) => return self.replace(Author::File, journal),
            _ => return,
        };
        match (event, actor) {
            (Event::Photo(_), _) | (Event::Clear | Event::ClearDye, Actor::Scene) => {
                self.replace(Author::File, journal)
            }
            (Event::Clear | Event::ClearDye, _) => self.replace(Author::Toy, journal),
            (Event::Settings(look), _) if !self.is_protected(journal) => {
                if !journal.picture.look.looks_like(look) {
                    journal.picture.version = self.next_number();
                }
                journal.picture.look = Settings::clone(look);
            }
            // Otherwise ambient could be switched on again unnoticed.
            (Event::Settings(look), _) => journal.picture.look.ambient &= look.ambient,
            (_, Actor::Scene) => {}
            (Event::Press { .. } | Event::Move { .. }, Actor::Owner) => {
                self.edit(journal);
                journal.picture.author = Author::Owner;
                self.unsaved.get_or_insert_default().latest = 0.0;
            }
            (
                Event::Press { .. }
                | Event::Burst
                | Event::Splash { .. }
                | Event::Stamp { .. }
                | Event::Title { .. },
                _,
            ) => self.disturb(journal),
            _ => {}
        }
    }

    /// Whether the picture is the owner's work, which nothing but their strokes may change.
    fn is_protected(&self, journal: &Journal) -> bool {
        let PictureState { number, author, look, .. } = &journal.picture;
        *author == Author::Owner
            && (journal.engine().would_last(look) || self.stored.contains_key(number))
    }

    /// A stroke or a step is about to change the picture, in the engine's present look.
    fn edit(&mut self, journal: &mut Journal) {
        self.copy_unless_look_keeps(journal);
        if journal.picture.look != *journal.engine().settings() {
            journal.picture.look = journal.engine().settings().clone();
        }
        journal.picture.version = self.next_number();
    }

    fn copy_unless_look_keeps(&mut self, journal: &mut Journal) {
        if !self.is_protected(journal) {
            return;
        }
        if spoils(&journal.picture.look, journal.engine().settings()) {
            self.save_if_lasting(journal);
            self.start_picture(Author::Toy, journal);
        } else if !journal.engine().would_last(&journal.picture.look) {
            // The gallery has it, and it would fade from here on.
            self.start_picture(Author::Owner, journal);
        }
    }

    /// Something other than the owner's stroke is about to change the picture.
    pub(crate) fn disturb(&mut self, journal: &mut Journal) {
        if self.is_protected(journal) {
            self.save_if_lasting(journal);
            self.start_picture(Author::Toy, journal);
        }
        if journal.picture.author == Author::File {
            journal.picture.author = Author::Toy;
        }
        journal.picture.version = self.next_number();
    }

    /// The canvas is about to be wiped, for a picture by `author`.
    fn replace(&mut self, author: Author, journal: &mut Journal) {
        self.save_before_leaving(journal);
        self.start_picture(author, journal);
        journal.picture.was_lasting = false;
    }

    /// Call before the owner's clear.
    pub(crate) fn move_to_bin(&mut self, journal: &mut Journal) {
        self.save_if_lasting(journal);
        let PictureState { number: picture, ref look, .. } = journal.picture;
        if self.stored.contains_key(&picture) && !spoils(look, journal.engine().settings()) {
            self.missing.insert(picture);
            self.push(GalleryChange::Bin { picture });
        }
        // With this author, the clear that follows stores nothing more.
        self.start_picture(Author::File, journal);
    }

    /// Writes the picture if it is lasting and has changed.
    pub(crate) fn save_if_lasting(&mut self, journal: &mut Journal) {
        self.unsaved = None;
        let PictureState { author, look, .. } = &journal.picture;
        if *author != Author::File && journal.engine().would_last(look) && self.has_changed(journal)
        {
            self.write(journal);
        }
    }

    /// Writes whatever is on screen that a person would miss.
    pub(crate) fn save_before_leaving(&mut self, journal: &mut Journal) {
        self.save_if_lasting(journal);
        let PictureState { number, author, ref look, .. } = journal.picture;
        if author != Author::Owner
            || (journal.engine().canvas().is_blank() && !journal.engine().has_photo())
        {
            return;
        }
        if self.has_changed(journal) {
            if self.stored.contains_key(&number) {
                self.start_picture(Author::Owner, journal);
            }
            self.write(journal);
        } else if journal.engine().would_last(look)
            && !spoils(look, journal.engine().settings())
            && !look.looks_like(journal.engine().settings())
        {
            self.start_picture(Author::Toy, journal);
            self.write(journal);
        }
    }

    /// Says what the next start opens, even if that has not changed: another window may have changed it.
    pub(crate) fn set_reopen(&mut self, journal: &Journal) {
        self.reopens = self.picture_to_reopen(journal);
        self.push(GalleryChange::Reopen { picture: self.reopens });
    }

    fn picture_to_reopen(&self, journal: &Journal) -> Option<u64> {
        let PictureState { number, look, .. } = &journal.picture;
        let lasts = journal.engine().is_lasting() && journal.engine().would_last(look);
        (self.stored.contains_key(number) && lasts).then_some(*number)
    }

    /// Call when the journal has forgotten its chapters. With `is_stored`, the gallery has the picture as it is.
    pub(crate) fn start_journal(&mut self, is_stored: bool, journal: &mut Journal) {
        self.stored.clear();
        self.missing.clear();
        self.start_picture(if is_stored { Author::Owner } else { Author::Toy }, journal);
        journal.picture.was_lasting = is_stored;
        if is_stored {
            self.stored.insert(journal.picture.number, journal.picture.version);
        }
    }

    /// Call once the engine has the picture of the journal's new present.
    pub(crate) fn end_undo(&mut self, journal: &mut Journal) {
        let PictureState { number, version, author, ref look, .. } = journal.picture;
        let is_worth_storing = author != Author::File && journal.engine().would_last(look);
        let holds_undone = self.stored.get(&number).is_some_and(|&stored| stored > version);
        let first_undone = if holds_undone && !is_worth_storing { number } else { number + 1 };
        for picture in self.stored.split_off(&first_undone).into_keys() {
            self.push(GalleryChange::Discard { picture });
        }
        if self.missing.remove(&number) && self.stored.contains_key(&number) {
            self.write(journal);
        }
    }

    /// Call when the user deletes a picture that an undo may come back to.
    pub(crate) fn note_deleted(&mut self, picture: u64) {
        self.missing.insert(picture);
    }

    /// Drops the downloads, because their device is lost. [`Autosave::end_undo`] writes again.
    pub(crate) fn drop_downloads(&mut self) {
        self.changes.iter_mut().for_each(Vec::clear);
        self.missing.extend(self.stored.keys().next_back());
    }

    fn has_changed(&self, journal: &Journal) -> bool {
        self.stored.get(&journal.picture.number) != Some(&journal.picture.version)
    }

    fn start_picture(&mut self, author: Author, journal: &mut Journal) {
        let number = self.next_number();
        let look = journal.engine().settings().clone();
        journal.picture = PictureState { number, version: number, author, look, ..journal.picture };
    }

    fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    fn write(&mut self, journal: &mut Journal) {
        let PictureState { number: picture, version, .. } = journal.picture;
        if self.changes.is_some()
            && let Some(canvas) = journal.download_picture()
        {
            self.stored.insert(picture, version);
            let is_lasting = journal.engine().would_last(&journal.picture.look);
            self.push(GalleryChange::Write { picture, is_lasting, canvas });
        }
    }

    fn push(&mut self, change: GalleryChange) {
        if let Some(changes) = &mut self.changes {
            changes.push(change);
        }
    }
}
