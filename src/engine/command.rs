//! Everything that can change an engine. A journal and a scene are both lists of these.

use std::fmt;
use std::sync::Arc;

use super::sources::Sources;
use super::{Engine, Event, SavedCanvas};
use crate::fluid::Sparks;
use crate::settings::Presets;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Event(Event),
    /// A step of this many seconds.
    Step(f32),
    /// Forgets the strokes under way, the sparks and the obstacles, and starts the random numbers from
    /// this seed. From here on the engine depends only on its canvas, its size and its settings.
    Restart(u64),
    /// Sets the presets that the tour visits, until the next restart.
    Tour(&'static Presets),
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
    pub(crate) fn load(canvas: SavedCanvas) -> Self {
        Self::Load(Shared(canvas.into()))
    }
}

/// A value that is too large to copy, print or compare. Only its clones are equal to it.
#[derive(Clone)]
pub(crate) struct Shared<T>(pub Arc<T>);

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> fmt::Debug for Shared<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(std::any::type_name::<T>())
    }
}

impl Engine {
    pub(crate) fn run(&mut self, command: Command) {
        match command {
            Command::Event(event) => self.apply(event),
            Command::Step(seconds) => self.step(seconds),
            Command::Restart(seed) => {
                self.replace_sources(Sources::new(seed));
                self.fluid.sparks = Sparks::default();
            }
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
