//! Asks for a word or a logo to lay on the canvas.

use egui::Rangef;

use super::{Frame, text_field, widgets};
use crate::app::session::{Action, Job, TitleAction};

/// It starts with a word, so that a finger with no keyboard can play too.
pub struct Word(String);

impl Default for Word {
    fn default() -> Self {
        Self("hello".into())
    }
}

impl Word {
    /// The sheet sits at the bottom of `room`, a range of y.
    pub fn show(&mut self, frame: &mut Frame<'_>, room: Rangef) {
        frame.sheet("Type a word", 300.0, room, |ui, actions| {
            let entered = text_field::show(ui, "Word", &mut self.0);
            let pressed =
                widgets::text_button(ui, "Lay it down", ui.available_width(), None).clicked();
            if (entered || pressed) && !self.0.trim().is_empty() {
                actions.extend([Action::Back, Action::LayWord(self.0.clone())]);
            }
            let place = widgets::text_button(ui, "Place and pin it", ui.available_width(), None);
            if place.clicked() && !self.0.trim().is_empty() {
                actions
                    .extend([Action::Back, Action::Title(TitleAction::PlaceWord(self.0.clone()))]);
            }
            if widgets::text_button(ui, "Add a logo", ui.available_width(), None).clicked() {
                actions.extend([Action::Back, Action::Job(Job::ChooseLogo)]);
            }
        });
    }
}
