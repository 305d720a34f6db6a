//! Changing the settings. Each change goes to the engine and to the settings file, and whatever
//! it replaces of the user's own making goes to the state file.

use super::{Notice, Session, lock};
use crate::app::jobs::Request;
use crate::app::storage::{OwnValues, StateChange};
use crate::engine::Event;
use crate::settings::{Background, Patch, Quality, Settings};

impl Session {
    /// The settings in force: the scene's during a replay, and otherwise the user's.
    pub fn settings(&self) -> &Settings {
        self.replay.as_ref().map_or(&self.user_settings, |replay| &replay.settings)
    }

    /// Lets `edit` change `key` in the user's settings, and shows the text that it returns. It
    /// starts from the user's value even during a replay, which then uses the new value too.
    pub(super) fn edit_setting(
        &mut self,
        key: &str,
        edit: impl FnOnce(&mut Settings, &OwnValues) -> String,
    ) {
        let (mut user, mut in_force) = (self.user_settings.clone(), self.settings().clone());
        self.show(Notice::Brief(edit(&mut user, &self.state.own)));
        let copied = user.get(key).and_then(|value| in_force.set(key, &value));
        copied.expect("the key is in the settings table");
        self.replace_settings(user, in_force);
    }

    /// Takes an edited copy of the settings in force. Only the edits reach the user's settings.
    pub(super) fn set_settings(&mut self, edited: Settings) {
        let user = with_changes(&self.user_settings, &edited.changes_from(self.settings()));
        self.replace_settings(user, edited);
    }

    /// Like [`Session::set_settings`], but remembers the old values, with those of earlier resets.
    pub(super) fn reset_settings(&mut self, reset: Settings) {
        let before = self.user_settings.clone();
        self.set_settings(reset);
        let after = &self.user_settings;
        let undone = with_changes(after, &self.before_reset());
        let undone = with_changes(&undone, &before.changes_from(after));
        self.set_before_reset(&before.preset, undone.changes_from(after).to_table());
    }

    pub(super) fn undo_reset(&mut self) {
        let undo = |settings| with_changes(settings, &self.before_reset());
        self.replace_settings(undo(&self.user_settings), undo(self.settings()));
        self.set_before_reset(&self.user_settings.preset.clone(), toml::Table::new());
    }

    fn before_reset(&self) -> Patch {
        let stored = self.state.before_reset.get(&self.user_settings.preset);
        stored.map(|table| Patch::from_table(table).0).unwrap_or_default()
    }

    pub(super) fn set_before_reset(&mut self, preset: &str, settings: toml::Table) {
        self.change_state(StateChange::BeforeReset { preset: preset.into(), settings });
    }

    /// `in_force` matters only during a replay.
    pub(super) fn replace_settings(&mut self, user: Settings, in_force: Settings) {
        let shown = self.settings().clone();
        let before = std::mem::replace(&mut self.user_settings, user.clone());
        for change in self.state.own.changes(&shown, &before, &user) {
            self.change_state(StateChange::OwnValue(change));
        }
        if before.machine.audio != user.machine.audio {
            self.hearing = <_>::default();
        }
        self.request(Request::SaveSettings(Box::new([before, user])));
        if let Some(replay) = &mut self.replay {
            replay.settings = in_force;
        }
        if self.settings().background != shown.background {
            self.load_backdrop();
        }
        self.leave_ended_replay();
        self.update_engine_settings();
        self.explain_waiting_change(&shown);
    }

    /// A lasting picture keeps its shape and its quality, so a change to those seems to do nothing.
    fn explain_waiting_change(&mut self, before: &Settings) {
        let (shape, quality) = (self.settings().shape, self.settings().machine.quality);
        let in_use = self.player.engine_settings().machine.quality;
        let kept = if shape != before.shape {
            "shape"
        } else if ![before.machine.quality, in_use, Quality::Auto].contains(&quality) {
            "quality"
        } else {
            return;
        };
        if self.player.is_lasting() {
            self.show(Notice::Info(format!(
                "This picture keeps its {kept} until you clear it or start a new one"
            )));
        }
    }

    /// Asks for the background's picture, if it has one.
    pub(super) fn load_backdrop(&mut self) {
        if let Background::Image(path) = &self.settings().background {
            self.request(Request::OpenBackdrop(path.clone()));
        }
    }

    pub(super) fn update_engine_settings(&mut self) {
        let mut imposed = self.replay.as_ref().map(|replay| replay.settings.clone());
        if self.locked {
            lock::make_touches_paint(imposed.get_or_insert_with(|| self.user_settings.clone()));
        }
        if *self.player.settings() != self.user_settings {
            self.player.send(Event::Settings(Box::new(self.user_settings.clone())));
        }
        self.player.impose(imposed);
    }
}

pub(super) fn with_changes(settings: &Settings, changes: &Patch) -> Settings {
    let mut changed = settings.clone();
    changed.apply(changes);
    changed
}

/// The choice after `current`, or the first if there is none after it.
pub(super) fn next_in<T: Clone + PartialEq>(choices: &[T], current: &T) -> T {
    choices.iter().skip_while(|choice| *choice != current).nth(1).unwrap_or(&choices[0]).clone()
}
