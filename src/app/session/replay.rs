//! Playing a scene in real time on the session's canvas.

use std::collections::BTreeSet;
use std::time::Duration;

use super::Session;
use super::clock::Tick;
use crate::input::Event;
use crate::scene::{Player, Scene};
use crate::settings::{Machine, Quality, Settings};

pub struct Replay {
    player: Player,
    /// How much of the scene has been played.
    position: Duration,
    /// The scene's pointers that are down.
    pressed: BTreeSet<u64>,
    /// The user's settings from before the replay.
    own: Settings,
}

impl Replay {
    pub fn is_over(&self) -> bool {
        self.player.is_over()
    }

    /// The scene's events during `tick`, except resizes: a scene does not resize the window.
    fn events(&mut self, tick: Tick) -> Vec<Event> {
        self.position += Duration::from_secs_f32(tick.seconds) * tick.steps;
        let steps = std::iter::from_fn(|| self.player.next_by(self.position));
        let events =
            steps.flat_map(|step| step.events).filter(|event| !matches!(event, Event::Resize(_)));
        let track_pointers = |event: &Event| match event {
            Event::Press { pointer, .. } => _ = self.pressed.insert(*pointer),
            Event::Release { pointer } => _ = self.pressed.remove(pointer),
            _ => {}
        };
        events.inspect(track_pointers).collect()
    }

    /// A scene's settings with the user's machine settings. Only its quality may replace theirs.
    fn on_this_machine(&self, scene: Settings) -> Settings {
        let quality = match scene.machine.quality {
            Quality::Auto => self.own.machine.quality,
            chosen => chosen,
        };
        Settings { machine: Machine { quality, ..self.own.machine }, ..scene }
    }
}

impl Session {
    pub fn start_replay(&mut self, scene: Scene) {
        self.end_take();
        self.stop_replay();
        self.end_strokes();
        self.simulation.restart(scene.seed);
        let (settings, own) = (Box::new(scene.settings.clone()), self.settings.clone());
        let (position, pressed) = Default::default();
        self.replay = Some(Replay { player: scene.play(), position, pressed, own });
        self.replay_event(Event::Settings(settings));
        self.simulation.paused = false;
        self.simulation.wake();
    }

    pub(super) fn advance_replay(&mut self, tick: Tick) {
        let events = self.replay.as_mut().map(|replay| replay.events(tick));
        events.into_iter().flatten().for_each(|event| self.replay_event(event));
    }

    fn replay_event(&mut self, event: Event) {
        match (event, &self.replay) {
            (Event::Settings(settings), Some(replay)) => {
                self.settings = replay.on_this_machine(*settings);
                self.update_engine_settings();
            }
            (event, _) => self.simulation.send(event),
        }
    }

    pub(super) fn stop_replay(&mut self) {
        let Some(Replay { pressed, own, .. }) = self.replay.take() else { return };
        pressed.into_iter().for_each(|pointer| self.simulation.send(Event::Release { pointer }));
        (self.settings.ambient, self.settings.machine) = (own.ambient, own.machine);
        self.update_engine_settings();
    }
}
