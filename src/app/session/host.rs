//! What a session's parts may ask of the world outside the player.

use super::action::{Effect, Notice, WindowAction};
use crate::app::jobs::{Edit, Jobs};
use crate::app::storage::State;

pub(crate) struct Host {
    pub jobs: Jobs,
    /// This session's copy of the state file.
    pub state: State,
    /// For the window to carry out, in order.
    pub effects: Vec<Effect>,
}

impl Host {
    /// Changes both the copy and the file.
    pub(crate) fn change_state(&mut self, change: impl Fn(&mut State) + Send + 'static) {
        change(&mut self.state);
        self.jobs.files.send(Edit::State(Box::new(change)));
    }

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
