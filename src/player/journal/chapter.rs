//! A run of commands, and the state that it starts from.

use std::sync::Arc;

use crate::engine::{Checkpoint, Command, Event};
use crate::gpu::{Gpu, SavedTexture};
use crate::media::picture::Picture;
use crate::settings::Settings;

/// What began a stretch that one undo takes back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum UndoPoint {
    Stroke,
    Wall,
    Burst,
    Clear,
    Photo,
    Word,
    Music,
    Preset,
    Setting,
    Scene,
}

/// Which picture the canvas holds, and how it came to be. An undo restores it with the canvas.
#[derive(Clone)]
pub(crate) struct PictureState {
    pub number: u64,
    /// Two states with the same version show the same picture.
    pub version: u64,
    pub author: Author,
    /// The settings that it last changed under. The engine has others while a look is only tried.
    pub look: Settings,
    /// Whether it was lasting when it last moved. This protects its shape while a fading preset is previewed.
    pub was_lasting: bool,
}

impl PictureState {
    pub(crate) fn new(look: &Settings) -> Self {
        Self { number: 0, version: 0, author: Author::Toy, look: look.clone(), was_lasting: false }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Author {
    /// A photo or a scene that was only looked at. Its own file has it.
    File,
    /// Bursts, ambient, music and the like, with no stroke of the owner's since.
    Toy,
    Owner,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum InClips {
    Always,
    /// The chapter is the opening burst.
    IfNothingElse,
    /// The chapter is from an earlier run.
    Never,
}

pub(crate) struct Chapter {
    /// With none, an undo takes it back together with the chapter before.
    pub undo_point: Option<UndoPoint>,
    /// The user's settings, the picture and the engine, as the chapter began.
    pub settings: Settings,
    pub picture: PictureState,
    pub checkpoint: Option<Box<Checkpoint>>,
    /// Whether the commands just before it have been dropped.
    pub follows_gap: bool,
    pub starts_take: bool,
    pub in_clips: InClips,
    pub is_provisional: bool,
    pub commands: Arc<Vec<Command>>,
    pub steps: u32,
    pub seconds: f32,
    /// The RAM that its commands take.
    pub bytes: usize,
}

impl Chapter {
    pub(crate) fn new(
        settings: &Settings,
        picture: &PictureState,
        checkpoint: Option<Checkpoint>,
    ) -> Self {
        Self {
            undo_point: None,
            settings: settings.clone(),
            picture: picture.clone(),
            checkpoint: checkpoint.map(Box::new),
            follows_gap: false,
            starts_take: false,
            in_clips: InClips::Always,
            is_provisional: false,
            commands: Arc::default(),
            steps: 0,
            seconds: 0.0,
            bytes: 2 * size_of::<Self>(),
        }
    }

    pub(crate) fn push(&mut self, mut command: Command) {
        self.bytes += size_of::<Command>();
        match &mut command {
            Command::Step(seconds) => {
                self.steps += 1;
                self.seconds += *seconds;
            }
            Command::Event(Event::Settings(_)) => self.bytes += 2 * size_of::<Settings>(),
            Command::Event(Event::Obstacles(list)) => self.bytes += size_of_val(&list[..]),
            Command::Event(
                Event::Photo(picture)
                | Event::Backdrop(picture)
                | Event::Stamp { picture, .. }
                | Event::Title { picture, .. },
            ) => {
                *picture = compressed(picture);
                self.bytes += picture.file().len();
            }
            Command::Load(saved) => self.bytes += saved.0.fields.byte_count(),
            _ => {}
        }
        Arc::make_mut(&mut self.commands).push(command);
    }

    /// The size of its checkpoint. That of an empty canvas is 0.
    pub(crate) fn checkpoint_bytes(&self) -> usize {
        self.checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.saved.fields.byte_count())
    }

    /// Starts to copy its checkpoint to RAM, where it outlives the device.
    pub(crate) fn download(&mut self, gpu: &Gpu) -> Option<&Checkpoint> {
        for texture in self.textures_mut() {
            texture.download(gpu);
        }
        self.checkpoint.as_deref()
    }

    pub(crate) fn download_has_begun(&self) -> bool {
        let mut textures =
            self.checkpoint.iter().flat_map(|checkpoint| checkpoint.saved.fields.textures());
        textures.any(SavedTexture::download_has_begun)
    }

    pub(crate) fn textures_mut(&mut self) -> impl Iterator<Item = &mut SavedTexture> {
        self.checkpoint.iter_mut().flat_map(|checkpoint| checkpoint.saved.fields.textures_mut())
    }
}

/// Only the app can decode a picture again.
pub(crate) fn compressed(picture: &Arc<Picture>) -> Arc<Picture> {
    if cfg!(feature = "app") { Arc::new(picture.compressed()) } else { picture.clone() }
}
