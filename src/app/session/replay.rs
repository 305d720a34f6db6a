//! Playing a scene in real time on the session's canvas.
//!
//! The scene's settings are in force until the replay is left. They outlast the scene's end, so
//! that its last picture keeps its look until the user plays on.

use std::collections::BTreeSet;
use std::time::Duration;

use super::settings::with_changes;
use super::{ReplayPhase, Session};
use crate::engine::Event;
use crate::player::Tick;
use crate::scene::{Player, Scene};
use crate::settings::{Machine, Quality, Settings};

pub struct Replay {
    /// The scene's settings, with the user's machine settings and any changes that they have made.
    pub settings: Settings,
    /// The settings as the scene last gave them.
    scene_settings: Settings,
    player: Player,
    /// How much of the scene has been played.
    position: Duration,
    /// The scene's pointers that are down.
    pressed: BTreeSet<u64>,
}

impl Replay {
    fn new(scene: Scene, user: &Machine) -> Self {
        Self {
            settings: on_machine(scene.settings.clone(), user),
            scene_settings: scene.settings.clone(),
            player: scene.play(),
            position: Duration::ZERO,
            pressed: BTreeSet::new(),
        }
    }

    pub fn phase(&self) -> ReplayPhase {
        if self.player.is_over() { ReplayPhase::Ended } else { ReplayPhase::Playing }
    }

    /// The scene's events during `tick`.
    fn events(&mut self, tick: Tick) -> Vec<Event> {
        self.position += Duration::from_secs_f32(tick.seconds) * tick.steps;
        let steps = std::iter::from_fn(|| self.player.next_by(self.position));
        let track_pointers = |event: &Event| match event {
            Event::Press { pointer, .. } => _ = self.pressed.insert(*pointer),
            Event::Release { pointer } => _ = self.pressed.remove(pointer),
            _ => {}
        };
        steps.flat_map(|step| step.events).inspect(track_pointers).collect()
    }

    /// Applies only what the scene changed, so that the user's changes to other settings stay.
    fn change_settings(&mut self, scene: Settings, user: &Machine) {
        let changed = with_changes(&self.settings, &scene.changes_from(&self.scene_settings));
        self.settings = on_machine(changed, user);
        self.scene_settings = scene;
    }

    fn release_pointers(&mut self) -> impl Iterator<Item = Event> + use<> {
        std::mem::take(&mut self.pressed).into_iter().map(|pointer| Event::Release { pointer })
    }
}

/// A scene's settings with the user's machine settings. Only its quality may replace theirs.
fn on_machine(scene: Settings, user: &Machine) -> Settings {
    let quality = match scene.machine.quality {
        Quality::Auto => user.quality,
        chosen => chosen,
    };
    Settings { machine: Machine { quality, ..*user }, ..scene }
}

impl Session {
    pub(super) fn start_replay(&mut self, scene: Scene) {
        self.end_take();
        self.leave_replay();
        self.end_strokes();
        self.simulation.restart(scene.seed);
        self.replay = Some(Replay::new(scene, &self.user_settings.machine));
        self.update_engine_settings();
        self.simulation.paused = false;
        self.simulation.wake();
    }

    pub(super) fn is_replaying(&self) -> bool {
        self.replay.as_ref().is_some_and(|replay| replay.phase() == ReplayPhase::Playing)
    }

    pub(super) fn advance_replay(&mut self, tick: Tick) {
        let playing = self.replay.as_mut().filter(|replay| replay.phase() == ReplayPhase::Playing);
        let Some(replay) = playing else { return };
        for event in replay.events(tick) {
            match (event, &mut self.replay) {
                (Event::Settings(settings), Some(replay)) => {
                    replay.change_settings(*settings, &self.user_settings.machine);
                    self.update_engine_settings();
                }
                // A scene does not resize the window.
                (Event::Resize(_), _) => {}
                (undo @ (Event::Undo | Event::Swap), _) => self.simulation.send_replayed_undo(undo),
                (event, _) => self.simulation.send(event),
            }
        }
        if !self.is_replaying() {
            self.hold_last_picture();
        }
    }

    /// Lets the fluid come to rest with the scene's look, if that differs from the user's.
    fn hold_last_picture(&mut self) {
        let Some(replay) = &mut self.replay else { return };
        replay.release_pointers().for_each(|release| self.simulation.send(release));
        replay.settings.ambient = false;
        if self.user_settings.ambient
            || replay.settings.changes_from(&self.user_settings).is_empty()
        {
            self.leave_replay();
        }
        self.update_engine_settings();
    }

    /// Call when the user does something that starts a new picture or changes a setting.
    pub(super) fn leave_ended_replay(&mut self) {
        if !self.is_replaying() {
            self.leave_replay();
        }
    }

    /// Stops the scene, and goes back to the user's settings.
    pub(super) fn leave_replay(&mut self) {
        let Some(mut replay) = self.replay.take() else { return };
        replay.release_pointers().for_each(|release| self.simulation.send(release));
        self.update_engine_settings();
        self.load_backdrop();
    }
}
