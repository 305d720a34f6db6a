//! Everything that can change an engine. A journal and a scene are both lists of these.

use super::sources::Sources;
use super::{Engine, Event};
use super::{SavedCanvas, shared::Shared};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Event(Event),
    /// A step of this many seconds.
    Step(f32),
    /// Forgets the strokes under way, the sparks and the obstacles, and starts the random numbers from
    /// this seed. From here on the engine depends only on its canvas, its size and its settings.
    Restart(u64),
    /// Sets how many cleared canvases are kept for [`Event::Undo`].
    KeepCleared(usize),
    /// Sets the presets that the tour visits, until the next restart.
    Tour(&'static crate::settings::Presets),
    /// Replaces the canvas with one of any size.
    Load(Shared<SavedCanvas>),
    /// Takes over the strokes under way and the random numbers of another engine.
    Resume(Shared<Sources>),
}

impl From<Event> for Command {
    fn from(event: Event) -> Self {
        Self::Event(event)
    }
}

impl Command {
    pub fn load(canvas: SavedCanvas) -> Self {
        Self::Load(Shared(canvas.into()))
    }
}

impl Engine {
    pub(crate) fn run(&mut self, command: Command) {
        match command {
            Command::Event(event) => self.apply(event),
            Command::Step(seconds) => self.step(seconds),
            Command::Restart(seed) => {
                self.replace_sources(Sources::new(seed));
                self.fluid.sparks = Default::default();
            }
            Command::KeepCleared(limit) => self.cleared.set_limit(limit),
            Command::Tour(presets) => self.sources.tour.presets = presets,
            Command::Load(saved) => {
                self.replace_canvas();
                self.load(&saved.0);
            }
            Command::Resume(sources) => self.replace_sources(Sources::clone(&sources.0)),
        }
    }

    fn replace_sources(&mut self, sources: Sources) {
        self.walls_changed |= sources.obstacles != self.sources.obstacles;
        self.sources = sources;
    }
}
