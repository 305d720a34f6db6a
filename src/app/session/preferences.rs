//! Changing the settings. Each change goes to the player and to the settings file, and whatever
//! it replaces of the user's own making goes to the state file.

use std::sync::Arc;

use super::host::Host;
use crate::app::jobs::Outcome;
use crate::app::storage::{Edit, State, StateChange};
use crate::media::picture::Picture;
use crate::player::Player;
use crate::settings::{Background, Patch, Quality, Settings};

pub(crate) struct Preferences {
    /// This session's copy of the state file.
    pub state: State,
    /// The user's background whose picture the engine has, or has been sent for. A scene replaces it.
    loaded_background: Option<Background>,
}

impl Preferences {
    pub(crate) fn new(state: State) -> Self {
        Self { state, loaded_background: None }
    }

    pub(crate) fn change_state(&mut self, change: StateChange, host: &Host) {
        self.state.apply(&change);
        host.jobs.files.send(Edit::State(change));
    }

    /// Applies `edit` to the user's settings, and to those of a scene that is playing.
    pub(crate) fn edit(
        &mut self,
        player: &mut Player,
        host: &mut Host,
        edit: impl Fn(&mut Settings),
    ) {
        let (shown, before) = (player.settings_in_force().clone(), player.settings().clone());
        player.edit_settings(edit);
        self.save(&shown, [before, player.settings().clone()], host);
        explain_waiting_change(&shown, player, host);
    }

    /// Takes an edited copy of the settings in force. Only the edits reach the user's settings.
    pub(crate) fn set(&mut self, edited: &Settings, player: &mut Player, host: &mut Host) {
        let changes = edited.changes_from(player.settings_in_force());
        self.edit(player, host, |settings| settings.apply(&changes));
    }

    /// `change` is the user's settings before and after. `shown` is what the controls showed before.
    pub(crate) fn save(&mut self, shown: &Settings, change: [Settings; 2], host: &Host) {
        for own in self.state.own.changes(shown, &change[0], &change[1]) {
            self.change_state(StateChange::OwnValue(own), host);
        }
        host.jobs.files.send(Edit::Settings(Box::new(change)));
    }

    /// Like [`Preferences::set`], but remembers the old values, with those of earlier resets.
    pub(crate) fn reset(&mut self, reset: &Settings, player: &mut Player, host: &mut Host) {
        let before = player.settings().clone();
        self.set(reset, player, host);
        let (after, mut undone) = (player.settings(), player.settings().clone());
        undone.apply(&self.before_reset(&after.preset));
        undone.apply(&before.changes_from(after));
        self.set_before_reset(&before.preset, undone.changes_from(after).to_table(), host);
    }

    pub(crate) fn undo_reset(&mut self, player: &mut Player, host: &mut Host) {
        let before = self.before_reset(&player.settings().preset);
        self.edit(player, host, |settings| settings.apply(&before));
        self.set_before_reset(&player.settings().preset, toml::Table::new(), host);
    }

    fn before_reset(&self, preset: &str) -> Patch {
        let stored = self.state.before_reset.get(preset);
        stored.map(|table| Patch::from_table(table).0).unwrap_or_default()
    }

    pub(crate) fn set_before_reset(&mut self, preset: &str, settings: toml::Table, host: &Host) {
        self.change_state(StateChange::BeforeReset { preset: preset.into(), settings }, host);
    }

    /// Call when the engine got the background's picture from elsewhere.
    pub(crate) fn note_background_loaded(&mut self, background: &Background) {
        self.loaded_background = Some(background.clone());
    }

    /// Sends for the background's picture, if the user has chosen one that the engine lacks.
    pub(crate) fn load_background(&mut self, player: &Player, host: &Host) {
        let background = &player.settings().background;
        if player.settings_in_force().background != *background {
            self.loaded_background = None;
        } else if self.loaded_background.replace(background.clone()).as_ref() != Some(background)
            && let Background::Image(path) = background.clone()
        {
            host.jobs
                .make(move || Ok(Outcome::Backdrop(path.clone(), Arc::new(Picture::open(path)?))));
        }
    }
}

/// A lasting picture keeps its shape and its quality, so a change to those seems to do nothing.
fn explain_waiting_change(before: &Settings, player: &Player, host: &mut Host) {
    let Settings { shape, machine, .. } = player.settings_in_force();
    let in_use = player.engine().settings().machine.quality;
    let kept = if *shape != before.shape {
        "shape"
    } else if ![before.machine.quality, in_use, Quality::Auto].contains(&machine.quality) {
        "quality"
    } else {
        return;
    };
    if player.engine().is_lasting() {
        host.info(format!("This picture keeps its {kept} until you clear it or start a new one"));
    }
}
