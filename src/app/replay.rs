//! A scene, played in real time on the window's canvas.

use std::collections::BTreeSet;
use std::time::Duration;

use super::clock::Tick;
use crate::input::Event;
use crate::scene::{Player, Scene};
use crate::settings::{Machine, Quality, Settings};

pub struct Replay {
    player: Player,
    reached: Duration,
    /// The scene's pointers that are down.
    down: BTreeSet<u64>,
    /// The person's own settings, from before it began.
    own: Settings,
}

impl Replay {
    pub fn new(scene: Scene, own: Settings) -> Self {
        Self { player: scene.play(), reached: Duration::ZERO, down: BTreeSet::new(), own }
    }

    /// A scene chooses the picture. How this machine is used stays the person's choice.
    pub fn adopt(&self, scene: Settings) -> Settings {
        let quality = match scene.machine.quality {
            Quality::Auto => self.own.machine.quality,
            chosen => chosen,
        };
        Settings { machine: Machine { quality, ..self.own.machine }, ..scene }
    }

    /// What happens during `tick`. The window's size is not the scene's to change.
    pub fn events(&mut self, tick: Tick) -> Vec<Event> {
        self.reached += Duration::from_secs_f32(tick.seconds) * tick.steps;
        let steps = std::iter::from_fn(|| self.player.next_by(self.reached));
        let events =
            steps.flat_map(|step| step.events).filter(|event| !matches!(event, Event::Resize(_)));
        let note_pointers = |event: &Event| match event {
            Event::Press { pointer, .. } => _ = self.down.insert(*pointer),
            Event::Release { pointer } => _ = self.down.remove(pointer),
            _ => {}
        };
        events.inspect(note_pointers).collect()
    }

    pub fn is_over(&self) -> bool {
        self.player.is_over()
    }

    /// The releases that it still owes, and the settings to go on with: the picture keeps its look.
    pub fn end(self, current: Settings) -> (impl Iterator<Item = Event>, Settings) {
        let Settings { ambient, machine, .. } = self.own;
        let releases = self.down.into_iter().map(|pointer| Event::Release { pointer });
        (releases, Settings { ambient, machine, ..current })
    }
}
