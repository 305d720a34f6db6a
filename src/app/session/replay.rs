//! Playing a scene in real time on the session's canvas.
//!
//! The scene's settings are in force until the replay is left. They outlast the scene's end, so
//! that its last picture keeps its look until the user plays on.

use std::time::Duration;

use super::settings::with_changes;
use super::{ReplayPhase, Session};
use crate::engine::{Command, Event};
use crate::scene::{Playback, Scene};
use crate::settings::{Machine, Quality, Settings};

/// The most work that one frame does, in the units of [`cost`]. A scene that asks for more runs
/// slow, so that the window still answers.
const FRAME_BUDGET: u32 = 512;

/// Roughly how long `command` takes, where a pointer's move takes 1.
fn cost(command: &Command) -> u32 {
    match command {
        Command::Event(Event::Move { .. } | Event::Sound(_)) => 1,
        // A whole picture may be decoded, uploaded and resampled.
        Command::Load(_)
        | Command::Event(
            Event::Photo(_)
            | Event::Backdrop(_)
            | Event::Stamp { .. }
            | Event::Title { .. }
            | Event::Resize(_),
        ) => 256,
        Command::Event(Event::Press { .. } | Event::Release { .. }) => 8,
        _ => 32,
    }
}

pub struct PlayingScene {
    /// The scene's settings, with the user's machine settings and any changes that they have made.
    pub settings: Settings,
    /// The settings as the scene last gave them.
    scene_settings: Settings,
    playback: Playback,
    /// How much of the scene has been played.
    position: Duration,
}

impl PlayingScene {
    fn new(scene: Scene, user: &Machine) -> Self {
        Self {
            settings: on_machine(scene.settings.clone(), user),
            scene_settings: scene.settings.clone(),
            playback: scene.play(),
            position: Duration::ZERO,
        }
    }

    pub fn phase(&self) -> ReplayPhase {
        if self.playback.is_over() { ReplayPhase::Ended } else { ReplayPhase::Playing }
    }

    /// Applies only what the scene changed, so that the user's changes to other settings stay.
    fn change_settings(&mut self, scene: Settings, user: &Machine) {
        let changed = with_changes(&self.settings, &scene.changes_from(&self.scene_settings));
        self.settings = on_machine(changed, user);
        self.scene_settings = scene;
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
        self.stop_all_play();
        self.player
            .start_scene(&scene, on_machine(scene.settings.clone(), &self.user_settings.machine));
        self.replay = Some(PlayingScene::new(scene, &self.user_settings.machine));
        self.update_engine_settings();
    }

    pub(super) fn is_replaying(&self) -> bool {
        self.replay.as_ref().is_some_and(|replay| replay.phase() == ReplayPhase::Playing)
    }

    /// Takes the scene's own steps, as many as are due by `now`, so that it moves as its film does.
    pub(super) fn advance_replay(&mut self, now: Duration) {
        let Some(replay) = &mut self.replay else { return };
        replay.position += self.player.begin_scene_frame(now);
        let mut spent = 0;
        while let Some(replay) = &mut self.replay {
            if spent >= FRAME_BUDGET {
                // The time that is lost is not made up later.
                replay.position = replay.position.min(replay.playback.now());
                break;
            }
            let Some(command) = replay.playback.next_command_by(replay.position) else { break };
            spent += cost(&command);
            self.play(command);
        }
        match &self.replay {
            Some(replay) if replay.phase() == ReplayPhase::Playing => {
                self.player.draw_ahead(replay.position.saturating_sub(replay.playback.now()));
            }
            _ => self.hold_last_picture(),
        }
    }

    fn play(&mut self, command: Command) {
        match (command, &mut self.replay) {
            (Command::Event(Event::Settings(settings)), Some(replay)) => {
                replay.change_settings(*settings, &self.user_settings.machine);
                self.update_engine_settings();
            }
            (Command::Step(0.0), _) => {}
            (command, _) => self.player.play(command),
        }
    }

    /// Keeps the scene's look and its shape until the user plays on.
    fn hold_last_picture(&mut self) {
        let Some(replay) = &mut self.replay else { return };
        replay.settings.ambient = false;
        self.update_engine_settings();
        self.player.end_scene();
        if self.user_settings.ambient {
            self.leave_replay();
        }
    }

    /// Call when the user does something that starts a new picture or changes a setting.
    pub(super) fn leave_ended_replay(&mut self) {
        if !self.is_replaying() {
            self.leave_replay();
        }
    }

    /// Stops the scene, and goes back to the user's settings.
    pub(super) fn leave_replay(&mut self) {
        let Some(replay) = self.replay.take() else { return };
        if replay.phase() == ReplayPhase::Playing {
            self.player.end_scene();
        }
        self.player.leave_scene();
        self.update_engine_settings();
        self.load_backdrop();
    }
}
