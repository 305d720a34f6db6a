//! What a session's parts may ask of the world outside the player.

use super::action::{Effect, Notice, WindowAction};
use crate::app::jobs::Jobs;

pub(crate) struct Host {
    pub jobs: Jobs,
    /// For the window to carry out, in order.
    pub effects: Vec<Effect>,
}

impl Host {
    pub(crate) fn show(&mut self, notice: Notice) {
        self.effects.push(Effect::Show(notice));
    }

    pub(crate) fn brief(&mut self, text: impl Into<String>) {
        self.show(Notice::Brief(text.into()));
    }

    pub(crate) fn info(&mut self, text: impl Into<String>) {
        self.show(Notice::Info(text.into()));
    }

    pub(crate) fn problem(&mut self, problem: impl ToString) {
        self.show(Notice::Problem(problem.to_string()));
    }

    pub(crate) fn window(&mut self, action: WindowAction) {
        self.effects.push(Effect::Window(action));
    }
}
