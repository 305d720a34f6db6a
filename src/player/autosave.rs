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
use crate::engine::{Command, Engine, Event, dye_stays};
use crate::settings::{Flame, Settings};

/// Seconds of steps after a stroke by which it is written, even with no rest. A slow machine's
/// steps fall behind the clock, so this is well under the 30 s that are promised.
const WRITE_INTERVAL: f32 = 20.0;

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
pub enum Actor {
    Owner,
    /// Anybody who plays under the lock.
    Guest,
    Scene,
}

#[derive(Default)]
pub struct Autosave {
    /// `None` until a shell first asks, so that a program with no gallery pays for no downloads.
    changes: Option<Vec<GalleryChange>>,
    /// For each picture that the gallery has, the revision that it has.
    stored: BTreeMap<u64, u64>,
    reopens: Option<u64>,
    /// The last number that was given to a picture or a revision. None is given twice.
    last_number: u64,
    /// Seconds of steps since the oldest stroke that is not written.
    unsaved_seconds: Option<f32>,
    /// Pictures to write again if an undo comes back to them: they are in the bin, or their write was lost.
    missing: BTreeSet<u64>,
    hears_music: bool,
}

/// Whether `look` would spoil a picture that was drawn in `drawn`.
fn spoils(drawn: &Settings, look: &Settings) -> bool {
    (dye_stays(drawn) && !dye_stays(look))
        || (look.flame != drawn.flame && look.flame != Flame::Off)
        || (look.wind > 0.0 && drawn.wind == 0.0)
        || (look.ambient && !drawn.ambient)
}

impl Autosave {
    /// Returns the changes since the last call. With `may_write`, a write that is due is among them.
    pub fn take_changes(
        &mut self,
        may_write: bool,
        is_resting: bool,
        engine: &mut Engine,
        journal: &mut Journal,
    ) -> Vec<GalleryChange> {
        self.changes.get_or_insert_default();
        if may_write && (is_resting || self.unsaved_seconds > Some(WRITE_INTERVAL)) {
            self.save_if_lasting(engine, journal);
        }
        if self.reopens != self.picture_to_reopen(engine, journal) {
            self.set_reopen(engine, journal);
        }
        self.changes.replace(Vec::new()).unwrap_or_default()
    }

    /// Call before `command` runs.
    pub fn note(
        &mut self,
        command: &Command,
        actor: Actor,
        engine: &mut Engine,
        journal: &mut Journal,
    ) {
        let event = match command {
            Command::Event(event) => event,
            Command::Step(seconds) => {
                self.unsaved_seconds = self.unsaved_seconds.map(|unsaved| unsaved + seconds);
                return self.edit(engine, journal);
            }
            Command::Load(_) => return self.replace(Author::File, engine, journal),
            _ => return,
        };
        match (event, actor) {
            (Event::Photo(_), _) | (Event::Clear | Event::ClearDye | Event::Undo, Actor::Scene) => {
                self.replace(Author::File, engine, journal)
            }
            (Event::Clear | Event::ClearDye, _) => self.replace(Author::Toy, engine, journal),
            (Event::Settings(look), _) if !self.is_protected(engine, journal) => {
                self.set_look(look, &mut journal.picture)
            }
            (_, Actor::Scene) => {}
            (Event::Press { .. } | Event::Move { .. }, Actor::Owner) => {
                self.edit(engine, journal);
                journal.picture.author = Author::Owner;
                self.unsaved_seconds.get_or_insert(0.0);
            }
            (Event::Sound(sound), _) => {
                let heard_music = std::mem::replace(&mut self.hears_music, !sound.is_silence());
                if self.hears_music && !heard_music {
                    self.disturb(engine, journal);
                }
            }
            (
                Event::Press { .. }
                | Event::Burst
                | Event::Splash { .. }
                | Event::Stamp { .. }
                | Event::Title { .. },
                _,
            ) => self.disturb(engine, journal),
            _ => {}
        }
    }

    /// Whether the picture is the owner's work, which nothing but their strokes may change.
    fn is_protected(&self, engine: &Engine, journal: &Journal) -> bool {
        let PictureState { id, author, look, .. } = &journal.picture;
        *author == Author::Owner && (engine.would_last(look) || self.stored.contains_key(id))
    }

    /// A stroke or a step is about to change the picture, in the engine's present look.
    fn edit(&mut self, engine: &mut Engine, journal: &mut Journal) {
        self.copy_unless_look_keeps(engine, journal);
        self.set_look(engine.settings(), &mut journal.picture);
        journal.picture.revision = self.next_number();
    }

    fn copy_unless_look_keeps(&mut self, engine: &mut Engine, journal: &mut Journal) {
        if !self.is_protected(engine, journal) {
            return;
        }
        if spoils(&journal.picture.look, engine.settings()) {
            self.save_if_lasting(engine, journal);
            self.start_picture(Author::Toy, engine, journal);
        } else if !engine.would_last(&journal.picture.look) {
            // The gallery has it, and it would fade from here on.
            self.start_picture(Author::Owner, engine, journal);
        }
    }

    /// Something other than the owner's stroke is about to change the picture.
    fn disturb(&mut self, engine: &mut Engine, journal: &mut Journal) {
        if self.is_protected(engine, journal) {
            self.save_if_lasting(engine, journal);
            self.start_picture(Author::Toy, engine, journal);
        }
        if journal.picture.author == Author::File {
            journal.picture.author = Author::Toy;
        }
        journal.picture.revision = self.next_number();
    }

    /// The canvas is about to be wiped, for a picture by `author`.
    fn replace(&mut self, author: Author, engine: &mut Engine, journal: &mut Journal) {
        self.save_before_leaving(engine, journal);
        self.start_picture(author, engine, journal);
        journal.picture.was_lasting = false;
    }

    /// Call before the owner's clear.
    pub fn move_to_bin(&mut self, engine: &mut Engine, journal: &mut Journal) {
        self.save_if_lasting(engine, journal);
        let PictureState { id: picture, ref look, .. } = journal.picture;
        if self.stored.contains_key(&picture) && !spoils(look, engine.settings()) {
            self.missing.insert(picture);
            self.push(GalleryChange::Bin { picture });
        }
        self.start_picture(Author::File, engine, journal);
    }

    /// Writes the picture if it is lasting and has changed.
    pub fn save_if_lasting(&mut self, engine: &mut Engine, journal: &mut Journal) {
        self.unsaved_seconds = None;
        let PictureState { author, look, .. } = &journal.picture;
        if *author != Author::File && engine.would_last(look) && self.has_changed(journal) {
            self.write(engine, journal);
        }
    }

    /// Writes whatever is on screen that a person would miss.
    pub fn save_before_leaving(&mut self, engine: &mut Engine, journal: &mut Journal) {
        self.save_if_lasting(engine, journal);
        let PictureState { id, author, ref look, .. } = journal.picture;
        if author != Author::Owner || (engine.canvas().is_blank() && !engine.has_photo()) {
            return;
        }
        if self.has_changed(journal) {
            if self.stored.contains_key(&id) {
                self.start_picture(Author::Owner, engine, journal);
            }
            self.write(engine, journal);
        } else if engine.would_last(look)
            && !spoils(look, engine.settings())
            && !look.looks_like(engine.settings())
        {
            self.start_picture(Author::Toy, engine, journal);
            self.write(engine, journal);
        }
    }

    /// Says what the next start opens, even if that has not changed: another window may have changed it.
    pub fn set_reopen(&mut self, engine: &Engine, journal: &Journal) {
        self.reopens = self.picture_to_reopen(engine, journal);
        self.push(GalleryChange::Reopen { picture: self.reopens });
    }

    fn picture_to_reopen(&self, engine: &Engine, journal: &Journal) -> Option<u64> {
        let PictureState { id, look, .. } = &journal.picture;
        let lasts = engine.is_lasting() && engine.would_last(look);
        (self.stored.contains_key(id) && lasts).then_some(*id)
    }

    /// Call with a new journal. With `is_stored`, the gallery has the picture as it is.
    pub fn start_journal(&mut self, is_stored: bool, engine: &Engine, journal: &mut Journal) {
        self.stored.clear();
        self.missing.clear();
        self.hears_music = false;
        self.start_picture(if is_stored { Author::Owner } else { Author::Toy }, engine, journal);
        journal.picture.was_lasting = is_stored;
        if is_stored {
            self.stored.insert(journal.picture.id, journal.picture.revision);
        }
    }

    /// Call once the engine has the picture of the journal's new present.
    pub fn end_undo(&mut self, engine: &mut Engine, journal: &mut Journal) {
        let PictureState { id, author, ref look, .. } = journal.picture;
        self.hears_music = false;
        let is_worth_storing = author != Author::File && engine.would_last(look);
        let first_undone = if is_worth_storing || !self.has_changed(journal) { id + 1 } else { id };
        for picture in self.stored.split_off(&first_undone).into_keys() {
            self.push(GalleryChange::Discard { picture });
        }
        if self.missing.remove(&id) && self.stored.contains_key(&id) {
            self.write(engine, journal);
        }
    }

    /// Drops the downloads, because their device is lost. [`Autosave::end_undo`] writes again.
    pub fn without_gpu(mut self) -> Self {
        self.changes = self.changes.map(|_| Vec::new());
        self.missing.extend(self.stored.keys().next_back());
        self
    }

    fn has_changed(&self, journal: &Journal) -> bool {
        self.stored.get(&journal.picture.id) != Some(&journal.picture.revision)
    }

    fn start_picture(&mut self, author: Author, engine: &Engine, journal: &mut Journal) {
        let id = self.next_number();
        let look = engine.settings().clone();
        journal.picture = PictureState { id, revision: id, author, look, ..journal.picture };
    }

    fn set_look(&mut self, look: &Settings, picture: &mut PictureState) {
        if picture.look != *look {
            if !picture.look.looks_like(look) {
                picture.revision = self.next_number();
            }
            picture.look = look.clone();
        }
    }

    fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    fn write(&mut self, engine: &mut Engine, journal: &mut Journal) {
        let PictureState { id: picture, revision, .. } = journal.picture;
        if self.changes.is_some()
            && let Some(stored) = journal.download_picture(engine)
        {
            self.stored.insert(picture, revision);
            let is_lasting = engine.would_last(&journal.picture.look);
            let canvas = CanvasDownload::new(engine.gpu(), stored);
            self.push(GalleryChange::Write { picture, is_lasting, canvas });
        }
    }

    fn push(&mut self, change: GalleryChange) {
        if let Some(changes) = &mut self.changes {
            changes.push(change);
        }
    }
}
