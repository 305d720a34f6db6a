//! Undo and redo. The player does them, and the session follows its settings.

use super::{Notice, Session};
use crate::player::Cause;
use crate::settings::Audio;

fn name(cause: Cause) -> &'static str {
    match cause {
        Cause::Stroke => "stroke",
        Cause::Wall => "wall",
        Cause::Burst => "burst",
        Cause::Clear => "clear",
        Cause::Photo => "photo",
        Cause::Word => "word",
        Cause::Music => "music",
        Cause::Preset => "preset",
        Cause::Settings => "setting",
        Cause::Scene => "scene",
    }
}

impl Session {
    pub(super) fn undo(&mut self) {
        self.leave_replay();
        let text = match self.player.undo_step() {
            Some(cause) => format!("Undid the {}", name(cause)),
            None if self.player.take_seconds().is_some() => "Stop recording to undo further".into(),
            None => "Nothing to undo".into(),
        };
        self.silence_song();
        self.follow_player(text);
    }

    pub(super) fn redo(&mut self) {
        let redone = self.player.redo_step();
        self.follow_player(
            redone.map_or("Nothing to redo".into(), |it| format!("Redid the {}", name(it))),
        );
    }

    fn follow_player(&mut self, text: String) {
        self.show(Notice::Brief(text));
        if *self.player.settings() != self.user_settings {
            self.adopt_players_settings();
        }
    }

    fn adopt_players_settings(&mut self) {
        self.remember_tweaks();
        let mut settings = self.player.settings().clone();
        // Its preset may have been renamed or deleted since.
        if self.library.presets.find(&settings.preset).is_err() {
            settings.preset.clone_from(&self.user_settings.preset);
        }
        // Ambient and music stop so that the picture stays. That is saved only if switching them on was undone.
        let earlier = self.player.earlier_settings();
        if earlier.ambient {
            self.user_settings.ambient = false;
        }
        if earlier.machine.audio != Audio::Off && settings.machine.audio == Audio::Off {
            self.user_settings.machine.audio = Audio::Off;
            self.hearing = super::Hearing::default();
        }
        self.replace_settings(settings.clone(), settings);
    }
}
