//! What a session does for each action, and for each outcome from storage.

use super::{Action, Effect, Film, Notice, Session, WindowAction};
use crate::app::storage::{Outcome, Request};
use crate::input::{Event, Tool, WALL_RADIUS};
use crate::settings::{Background, Settings};

impl Session {
    pub fn perform(&mut self, action: Action) {
        // Strokes that arrived before the action must reach the engine before it.
        self.send_strokes();
        let painting = self.pointers.tool.stirs();
        match action {
            Action::SetMode(mode) => self.edit_settings(|settings| {
                settings.mode = mode;
                mode.to_string()
            }),
            Action::NextFlame => self.edit_settings(|settings| {
                settings.flame = settings.flame.next();
                format!("Flame: {}", settings.flame)
            }),
            Action::NextPalette => self.edit_settings(|settings| {
                settings.palette = settings.palette.next();
                format!("Palette: {}", settings.palette.name().unwrap_or_default())
            }),
            Action::NextSymmetry => self.edit_settings(|settings| {
                settings.symmetry = settings.symmetry.next();
                format!("Symmetry: {}", settings.symmetry)
            }),
            Action::ToggleAmbient => self.edit_settings(|settings| {
                settings.ambient ^= true;
                format!("Ambient: {}", if settings.ambient { "on" } else { "off" })
            }),
            Action::SetSettings(settings) => self.set_settings(*settings),
            Action::Burst => {
                self.set_paused(false);
                self.simulation.send(Event::Burst);
            }
            Action::Clear => {
                self.simulation.send(Event::Clear);
                self.show(Notice::Brief("Cleared".into()));
            }
            Action::Undo => self.undo(),
            Action::TogglePause => self.set_paused(!self.simulation.paused),
            Action::ToggleWalls if painting => {
                self.pointers.tool = Tool::Wall { radius: WALL_RADIUS }
            }
            Action::Back if painting => self.perform(Action::Window(WindowAction::LeaveFullscreen)),
            Action::ToggleWalls | Action::Back => self.pointers.tool = Tool::Paint,
            Action::SetTool(tool) => self.pointers.tool = tool,
            Action::SavePicture => self.save_picture(),
            Action::ToggleRecording if self.simulation.recorded().is_some() => self.end_take(),
            Action::ToggleRecording => self.start_take(),
            Action::StopReplay => self.stop_replay(),
            Action::Film(format) => self.start_film(format),
            Action::CancelFilm => self.cancel_film(),
            Action::ChoosePhoto => self.request(Request::ChoosePhoto),
            Action::ChooseBackground => self.request(Request::ChooseBackground),
            Action::Open(path) => self.request(Request::Open(path)),
            Action::Window(action) => self.effects.push(Effect::Window(action)),
        }
    }

    pub fn handle_outcome(&mut self, outcome: Outcome) {
        self.send_strokes();
        match outcome {
            Outcome::Problem(problem) => self.show(Notice::Problem(problem)),
            Outcome::Photo(picture) => self.simulation.send(Event::Photo(picture)),
            Outcome::Scene(scene) => self.start_replay(*scene),
            Outcome::BackgroundChosen(path) => {
                let background = Background::Image(path);
                self.set_settings(Settings { background, ..self.settings().clone() });
            }
            Outcome::NothingChosen => self.show(Notice::Brief("No picture chosen".into())),
            Outcome::Backdrop(path, picture) => {
                // The user may have chosen another background while this one loaded.
                if self.settings().background == Background::Image(path) {
                    self.simulation.send(Event::Backdrop(picture));
                }
            }
            Outcome::PictureSaved(path) => self.show(Notice::saved(&path)),
            Outcome::TakeSaved(path) => {
                self.show(Notice::saved(&path));
                self.saving.take_saved(path);
            }
            Outcome::FilmProgress { percent } => self.saving.film = Film::Underway { percent },
            Outcome::FilmSaved(path) => self.end_film(Film::None, Notice::saved(&path)),
            Outcome::FilmCancelled => self.end_film(Film::None, Notice::Brief("Cancelled".into())),
            // The offer stays, because the other format may still work.
            Outcome::FilmFailed(problem) => self.end_film(Film::Offered, Notice::Problem(problem)),
            Outcome::StateSaved(state) => {
                self.progress.total_drops = self.progress.total_drops.max(state.drops)
            }
        }
    }

    fn end_film(&mut self, film: Film, notice: Notice) {
        self.saving.film = film;
        self.show(notice);
    }

    fn undo(&mut self) {
        let text =
            if self.simulation.can_undo() { "Brought back" } else { "Nothing to bring back" };
        self.show(Notice::Brief(text.into()));
        // A take cannot hold a picture that was made before it began.
        if self.simulation.undo_crosses_restart() {
            self.end_take();
        }
        self.simulation.send(Event::Undo);
    }

    /// Strokes end at a pause. One that continued afterwards would jump to the pointer's new place.
    pub(super) fn set_paused(&mut self, paused: bool) {
        if paused != self.simulation.paused {
            self.end_strokes();
            self.simulation.paused = paused;
        }
    }
}
