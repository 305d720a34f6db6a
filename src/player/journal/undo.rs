//! Moving the present back and forth, and rebuilding the engine there from the nearest checkpoint.

use super::{Chapter, Journal, UndoPoint};
use crate::engine::{Command, Engine, Event};
use crate::settings::Settings;

/// An engine on its way to the present, a few steps at a time.
pub(crate) struct Rebuild {
    engine: Engine,
    /// The indices of the next command to run.
    chapter: usize,
    command: usize,
    /// Whether it has taken a step since the last checkpoint.
    has_stepped: bool,
}

impl Journal {
    /// Whatever was undone can no longer be redone.
    pub(crate) fn add_undo_point(&mut self, undo_point: UndoPoint) {
        self.forget_undone();
        self.begin_chapter(Some(undo_point), !self.rebuild_is_free());
    }

    pub(super) fn forget_undone(&mut self) {
        self.chapters.truncate(self.present + 1);
        for chapter in &mut self.chapters {
            chapter.is_provisional = false;
        }
    }

    /// Whether the last checkpoint serves as well as a new one, since nothing slow came after it.
    fn rebuild_is_free(&self) -> bool {
        let since = &self.chapters[self.checkpoint_before(self.present)..=self.present];
        let is_slow = |command: &Command| {
            matches!(command, Command::Step(_) | Command::Event(Event::Photo(_)))
        };
        !since.iter().flat_map(|chapter| chapter.commands.iter()).any(is_slow)
    }

    /// The user's settings as they were at the moment that the last undo or redo went to.
    pub(crate) fn earlier_settings(&self) -> &Settings {
        &self.chapters[self.present].settings
    }

    /// What an undo would take back.
    pub(crate) fn next_undo(&self) -> Option<UndoPoint> {
        self.chapters[self.undo_target()?].undo_point
    }

    fn undo_target(&self) -> Option<usize> {
        let past = &self.chapters[..=self.present];
        past.iter().rposition(|chapter| chapter.undo_point.is_some() || chapter.starts_take)
    }

    /// What a redo would bring back, and the number of the picture that it ends on.
    pub(crate) fn next_redo(&self) -> Option<(UndoPoint, u64)> {
        let undo_point = self.chapters.get(self.present + 1)?.undo_point?;
        Some((undo_point, self.chapters[self.redo_target(self.present + 1)].picture.number))
    }

    /// The index of the next undo point after `start`, or else of the last chapter.
    fn redo_target(&self, start: usize) -> usize {
        let last = self.chapters.len() - 1;
        (start + 1..last).find(|&index| self.chapters[index].undo_point.is_some()).unwrap_or(last)
    }

    /// Moves the present to the last undo point, and starts a rebuild.
    pub(crate) fn undo(&mut self) -> Option<UndoPoint> {
        self.next_undo()?;
        if !self.chapters[self.present].is_provisional {
            // The last redo comes back to this chapter.
            self.begin_chapter(None, !self.rebuild_is_free());
        }
        let (undo_point, target) = (self.next_undo()?, self.undo_target()?);
        self.drop_provisional();
        self.go_to(target);
        Some(undo_point)
    }

    /// Call only if there is a [`Journal::next_redo`]. It starts a rebuild.
    pub(crate) fn redo(&mut self) {
        if let Some(redone) = self.drop_provisional() {
            self.go_to(self.redo_target(redone));
        }
    }

    /// Puts a provisional chapter before the one at `index`, and lends it that one's checkpoint.
    fn go_to(&mut self, index: usize) {
        let next = &mut self.chapters[index];
        let chapter = Chapter {
            checkpoint: next.checkpoint.take(),
            follows_gap: std::mem::take(&mut next.follows_gap),
            is_provisional: true,
            ..Chapter::new(&next.settings, &next.picture, None)
        };
        self.picture = chapter.picture.clone();
        self.chapters.insert(index, chapter);
        self.present = index;
        self.revision += 1;
        self.start_rebuild();
    }

    /// Reverses [`Journal::go_to`], and returns its `index`.
    fn drop_provisional(&mut self) -> Option<usize> {
        let index = self.chapters.iter().position(|chapter| chapter.is_provisional)?;
        let first = self.chapters.drain(index..=self.present).next()?;
        self.chapters[index].checkpoint = first.checkpoint;
        self.chapters[index].follows_gap = first.follows_gap;
        Some(index)
    }

    pub(crate) fn is_rebuilding(&self) -> bool {
        self.rebuild.is_some()
    }

    pub(super) fn start_rebuild(&mut self) {
        self.check();
        let chapter = self.checkpoint_before(self.present);
        let checkpoint = self.chapters[chapter].checkpoint.as_ref().expect("it was just found");
        let engine = Engine::from_checkpoint(self.engine.gpu(), checkpoint);
        self.rebuild = Some(Rebuild { engine, chapter, command: 0, has_stepped: false });
    }

    /// Takes at most `steps` more steps of the rebuild. Returns whether that ended it.
    pub(crate) fn continue_rebuild(&mut self, mut steps: u32) -> bool {
        let Some(mut rebuild) = self.rebuild.take() else { return false };
        loop {
            while let Some(command) = self.chapters[rebuild.chapter].commands.get(rebuild.command) {
                if let Command::Step(_) = command {
                    if steps == 0 {
                        self.rebuild = Some(rebuild);
                        return false;
                    }
                    steps -= 1;
                    rebuild.has_stepped = true;
                }
                rebuild.engine.run(command.clone());
                rebuild.command += 1;
            }
            if rebuild.chapter == self.present {
                self.engine = rebuild.engine;
                return true;
            }
            rebuild.chapter += 1;
            rebuild.command = 0;
            // The next undos will want the points that it passes, and then need no steps.
            let is_wanted = self.chapters[rebuild.chapter].undo_point.is_some()
                || rebuild.chapter == self.present;
            if is_wanted && std::mem::take(&mut rebuild.has_stepped) {
                self.free_downloaded_textures();
                self.chapters[rebuild.chapter].checkpoint =
                    Some(Box::new(rebuild.engine.checkpoint()));
                self.fit_checkpoints();
            }
        }
    }
}
