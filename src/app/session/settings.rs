//! Changing the settings: each change goes to the engine and to the settings file.

use super::{Notice, Session};
use crate::app::storage::Request;
use crate::input::Event;
use crate::settings::{Background, Settings};

impl Session {
    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Applies `edit`, and shows the text that it returns.
    pub(super) fn edit_settings(&mut self, edit: impl FnOnce(&mut Settings) -> String) {
        let mut settings = self.settings.clone();
        self.show(Notice::Brief(edit(&mut settings)));
        self.set_settings(settings);
    }

    pub(super) fn set_settings(&mut self, after: Settings) {
        let before = std::mem::replace(&mut self.settings, after.clone());
        if after.background != before.background {
            self.load_backdrop();
        }
        self.pointers.set_hover(after.machine.hover);
        self.request(Request::SaveSettings(Box::new([before, after])));
        self.update_engine_settings();
    }

    /// Asks for the background's picture, if it has one.
    pub(super) fn load_backdrop(&mut self) {
        if let Background::Image(path) = &self.settings.background {
            self.request(Request::OpenBackdrop(path.clone()));
        }
    }

    pub(super) fn update_engine_settings(&mut self) {
        let resolved = self.auto_quality.resolved(self.settings());
        if resolved != *self.simulation.settings() {
            self.simulation.send(Event::Settings(Box::new(resolved)));
        }
    }
}
