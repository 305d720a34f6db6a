//! The journal: every command that the engine has run, with checkpoints of its state.
//!
//! The engine is deterministic, so any earlier state is a checkpoint and a replay of the commands
//! after it. The commands are divided into chapters. One begins at each step of undo, and wherever
//! else a checkpoint is wanted.

mod budget;
mod clip;
mod replay;
mod stretches;

use std::sync::Arc;

use clip::InClips;
pub use replay::Replay;

use crate::engine::{Checkpoint, Command, Engine, Event};
use crate::media::picture::Picture;
use crate::settings::Settings;

/// Seconds of steps after which a new chapter begins, so that a clip has a checkpoint near its start.
const LONGEST_CHAPTER: f32 = 10.0;

/// What began a step of undo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Stroke,
    Wall,
    Burst,
    Clear,
    Photo,
    Word,
    Music,
    Preset,
    Settings,
    Scene,
}

/// Which picture the canvas holds, and how it came to be. An undo restores it with the canvas.
#[derive(Clone)]
pub struct PictureState {
    pub id: u64,
    /// Two states with the same revision show the same picture.
    pub revision: u64,
    pub author: Author,
    /// The settings that it last changed under. The engine has others while a look is only tried.
    pub look: Settings,
    /// Whether it was lasting when it last moved. This protects its shape while a fading preset is previewed.
    pub was_lasting: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    /// It is a photo or a scene that was only looked at, and its file has it.
    File,
    /// Bursts, ambient, music and the like made it, with no stroke of the owner's since.
    Toy,
    Owner,
}

struct Chapter {
    /// With none, it continues the step of undo that came before.
    cause: Option<Cause>,
    /// The user's settings, as the chapter began.
    settings: Settings,
    /// The picture, as the chapter began.
    picture: PictureState,
    /// The engine as the chapter began. The first chapter has one, and so has any after a gap.
    checkpoint: Option<Box<Checkpoint>>,
    /// Whether the commands just before it have been dropped.
    follows_gap: bool,
    starts_take: bool,
    in_clips: InClips,
    /// It holds what has happened since an undo, such as a resize. The next undo or redo drops it.
    is_provisional: bool,
    commands: Vec<Command>,
    steps: u32,
    seconds: f32,
    /// The RAM that its commands take.
    bytes: usize,
}

impl Chapter {
    fn new(settings: &Settings, picture: &PictureState, checkpoint: Option<Checkpoint>) -> Self {
        Self {
            cause: None,
            settings: settings.clone(),
            picture: picture.clone(),
            checkpoint: checkpoint.map(Box::new),
            follows_gap: false,
            starts_take: false,
            in_clips: InClips::Always,
            is_provisional: false,
            commands: Vec::new(),
            steps: 0,
            seconds: 0.0,
            bytes: 2 * size_of::<Self>(),
        }
    }
}

pub struct Journal {
    chapters: Vec<Chapter>,
    /// The index of the chapter that is being written. Those after it have been undone.
    present: usize,
    /// It goes up whenever the picture may have changed.
    pub revision: u64,
    /// The user's settings.
    pub settings: Settings,
    pub picture: PictureState,
    is_on: bool,
}

impl Journal {
    /// A journal that starts at `engine`'s picture. Its revisions come after `last_revision`.
    pub fn new(engine: &mut Engine, settings: &Settings, last_revision: u64) -> Self {
        let look = engine.settings().clone();
        let picture =
            PictureState { id: 0, revision: 0, author: Author::Toy, look, was_lasting: false };
        Self {
            chapters: vec![Chapter::new(settings, &picture, engine.checkpoint())],
            present: 0,
            revision: last_revision + 1,
            settings: settings.clone(),
            picture,
            is_on: true,
        }
    }

    pub fn record(&mut self, command: &Command) {
        if !self.is_on {
            return;
        }
        let mut command = command.clone();
        let chapter = &mut self.chapters[self.present];
        chapter.bytes += size_of::<Command>();
        match &mut command {
            Command::Step(seconds) => {
                chapter.steps += 1;
                chapter.seconds += *seconds;
            }
            Command::Event(Event::Settings(_)) => chapter.bytes += 2 * size_of::<Settings>(),
            Command::Event(Event::Obstacles(list)) => chapter.bytes += size_of_val(&list[..]),
            Command::Event(
                Event::Photo(picture)
                | Event::Backdrop(picture)
                | Event::Stamp { picture, .. }
                | Event::Title { picture, .. },
            ) => {
                *picture = compressed(picture);
                chapter.bytes += picture.file().len();
            }
            Command::Load(saved) => chapter.bytes += saved.0.fields.byte_count(),
            _ => {}
        }
        if matches!(command, Command::Event(Event::Backdrop(_))) {
            self.compress_backdrops();
        }
        let is_unseen = matches!(
            command,
            Command::Event(Event::Sound(_) | Event::Obstacles(_)) | Command::Restart(_)
        );
        self.revision += u64::from(!is_unseen);
        self.chapters[self.present].commands.push(command);
    }

    /// Checkpoints share the backdrop in force. Once it is replaced, its pixels need not stay.
    fn compress_backdrops(&mut self) {
        let checkpoints = self.chapters.iter_mut().filter_map(|it| it.checkpoint.as_mut());
        let mut last: Option<[Arc<Picture>; 2]> = None;
        for backdrop in checkpoints.filter_map(|checkpoint| checkpoint.backdrop.as_mut()) {
            last.take_if(|[original, _]| !Arc::ptr_eq(original, backdrop));
            *backdrop =
                last.get_or_insert_with(|| [backdrop.clone(), compressed(backdrop)])[1].clone();
        }
    }

    pub fn needs_checkpoint(&self) -> bool {
        self.chapters[self.present].seconds > LONGEST_CHAPTER
    }

    /// Begins a step of undo. Whatever was undone can no longer be redone.
    pub fn begin_undo_step(&mut self, cause: Cause, engine: &mut Engine) {
        self.forget_undone();
        self.begin_chapter(Some(cause), engine, !self.replay_is_free());
    }

    /// Begins a chapter that has a checkpoint, and continues the present step of undo.
    pub fn add_checkpoint(&mut self, engine: &mut Engine) {
        self.begin_chapter(None, engine, true);
    }

    fn begin_chapter(&mut self, cause: Option<Cause>, engine: &mut Engine, wants_checkpoint: bool) {
        if !self.is_on {
            return;
        }
        self.free_downloaded_textures();
        let checkpoint = if wants_checkpoint { engine.checkpoint() } else { None };
        let finished = &mut self.chapters[self.present];
        finished.commands.shrink_to_fit();
        let is_provisional = finished.is_provisional;
        self.present += 1;
        let chapter = Chapter {
            cause,
            is_provisional,
            ..Chapter::new(&self.settings, &self.picture, checkpoint)
        };
        self.chapters.insert(self.present, chapter);
        self.keep_to_budget(engine.gpu());
    }

    fn forget_undone(&mut self) {
        self.chapters.truncate(self.present + 1);
        for chapter in &mut self.chapters {
            chapter.is_provisional = false;
        }
    }

    /// The index of the last chapter up to `index` that has a checkpoint.
    fn checkpoint_before(&self, index: usize) -> usize {
        let found = self.chapters[..=index].iter().rposition(|it| it.checkpoint.is_some());
        found.expect("the first chapter has a checkpoint")
    }

    /// Whether the last checkpoint serves as well as a new one, since nothing slow came after it.
    fn replay_is_free(&self) -> bool {
        let since = &self.chapters[self.checkpoint_before(self.present)..=self.present];
        let is_slow =
            |it: &Command| matches!(it, Command::Step(_) | Command::Event(Event::Photo(_)));
        !since.iter().flat_map(|chapter| &chapter.commands).any(is_slow)
    }

    /// The user's settings as the present chapter began.
    pub fn earlier_settings(&self) -> &Settings {
        &self.chapters[self.present].settings
    }

    /// The index of the chapter that an undo would take back. It stops at the start of a take.
    pub fn undoable(&self) -> Option<usize> {
        let history = &self.chapters[..=self.present];
        let index = history.iter().rposition(|it| it.cause.is_some() || it.starts_take)?;
        history[index].cause.map(|_| index)
    }

    /// What began the step that a redo would bring back, and the id of the picture that it ends on.
    pub fn redoable(&self) -> Option<(Cause, u64)> {
        let cause = self.chapters.get(self.present + 1)?.cause?;
        Some((cause, self.chapters[self.end_of_step(self.present + 1)].picture.id))
    }

    /// The index of the chapter that follows the step which begins at `start`.
    fn end_of_step(&self, start: usize) -> usize {
        let last = self.chapters.len() - 1;
        (start + 1..last).find(|&index| self.chapters[index].cause.is_some()).unwrap_or(last)
    }

    /// Moves the present to the start of the last step. The engine must then be replayed.
    pub fn undo(&mut self, engine: &mut Engine) -> Option<Cause> {
        self.undoable()?;
        if !self.chapters[self.present].is_provisional {
            // The last redo comes back to this chapter.
            self.begin_chapter(None, engine, !self.replay_is_free());
        }
        let target = self.undoable()?;
        let cause = self.chapters[target].cause;
        self.drop_provisional();
        self.go_to(target);
        cause
    }

    /// Moves the present to the end of the next step. The engine must then be replayed.
    pub fn redo(&mut self) {
        if let Some(redone) = self.drop_provisional() {
            self.go_to(self.end_of_step(redone));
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
    }

    /// Reverses [`Journal::go_to`], and returns its `index`.
    fn drop_provisional(&mut self) -> Option<usize> {
        let index = self.chapters.iter().position(|chapter| chapter.is_provisional)?;
        let first = self.chapters.drain(index..=self.present).next()?;
        let next = &mut self.chapters[index];
        (next.checkpoint, next.follows_gap) = (first.checkpoint, first.follows_gap);
        Some(index)
    }
}

/// Only the app can decode a picture again.
fn compressed(picture: &Arc<Picture>) -> Arc<Picture> {
    if cfg!(feature = "app") {
        Arc::new(Picture::clone(picture).compressed())
    } else {
        picture.clone()
    }
}
