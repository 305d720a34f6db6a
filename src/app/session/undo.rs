//! Undo and redo. The player does them, and the session follows its settings.

use super::{Notice, Session};
use crate::player::Cause;
use crate::settings::Settings;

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
            self.go_back_to(self.player.settings().clone());
        }
    }

    /// Makes `settings`, which are from an earlier time, the user's.
    pub(super) fn go_back_to(&mut self, settings: Settings) {
        self.remember_tweaks();
        // Its preset may have been renamed or deleted since.
        let is_known = self.library.entries.iter().any(|entry| entry.name == settings.preset);
        let preset =
            if is_known { settings.preset.clone() } else { self.user_settings.preset.clone() };
        let settings = Settings { preset, ..settings };
        self.replace_settings(settings.clone(), settings);
    }
}
