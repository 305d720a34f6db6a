//! What each action does.

use std::time::Instant;

use super::Host;
use crate::app::action::{Action, Notice, Outcome};
use crate::app::ui::Film;
use crate::gpu::{GpuError, Offscreen};
use crate::input::{Event, Tool, WALL_RADIUS};
use crate::settings::{Background, Settings};

impl Host {
    pub fn perform(&mut self, action: Action) {
        match action {
            Action::Mode(mode) => self.name_change(|settings| {
                settings.mode = mode;
                mode.to_string()
            }),
            Action::NextFlame => self.name_change(|settings| {
                settings.flame = settings.flame.next();
                format!("Flame: {}", settings.flame)
            }),
            Action::NextPalette => self.name_change(|settings| {
                settings.palette = settings.palette.next();
                format!("Palette: {}", settings.palette.name().unwrap_or_default())
            }),
            Action::NextSymmetry => self.name_change(|settings| {
                settings.symmetry = settings.symmetry.next();
                format!("Symmetry: {}", settings.symmetry)
            }),
            Action::Ambient => self.name_change(|settings| {
                settings.ambient ^= true;
                format!("Ambient: {}", if settings.ambient { "on" } else { "off" })
            }),
            Action::Change(settings) => self.change(*settings),
            Action::Burst => {
                self.pause(false);
                self.toy.send(Event::Burst);
            }
            Action::Clear => {
                self.toy.send(Event::Clear);
                self.say("Cleared");
            }
            Action::Undo => self.undo(),
            Action::Pause => self.pause(!self.toy.paused),
            Action::Walls if self.pointers.tool.stirs() => {
                self.pointers.tool = Tool::Wall { radius: WALL_RADIUS }
            }
            Action::Walls => self.pointers.tool = Tool::Paint,
            Action::Tool(tool) => self.pointers.tool = tool,
            Action::SavePicture => {
                if let Err(error) = self.save_picture() {
                    self.notices.push(Notice::problem(error));
                }
            }
            Action::Record if self.toy.recorded().is_some() => self.end_take(),
            Action::Record => self.start_take(),
            Action::StopReplay => self.stop_replay(),
            Action::Film(reel) => {
                self.film = Film::Underway(0);
                self.jobs.film(self.last_take.clone(), reel);
            }
            Action::Dismiss if self.film == Film::Offered => self.film = Film::None,
            Action::Dismiss => self.jobs.cancel_film(),
            Action::ChoosePhoto => self.jobs.choose_photo(),
            Action::ChooseBackground => self.jobs.choose_background(),
            Action::Open(path) => self.jobs.open(path),
            Action::Done(outcome) => self.conclude(outcome),
            Action::Window(_) => {}
        }
    }

    fn conclude(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Notice(notice) => self.notices.push(notice),
            Outcome::Photo(picture) => self.toy.send(Event::Photo(picture)),
            Outcome::BackgroundChosen(path) => {
                self.change(Settings {
                    background: Background::Image(path),
                    ..self.settings.clone()
                });
            }
            Outcome::Backdrop(path, picture) => {
                // Another may have been chosen while this one loaded.
                if self.settings.background == Background::Image(path) {
                    self.toy.send(Event::Backdrop(picture));
                }
            }
            Outcome::Scene(scene) => self.start_replay(*scene),
            Outcome::TakeSaved(path) => {
                self.notices.push(Notice::saved(&path));
                self.last_take = path;
                if self.film == Film::None {
                    self.film = Film::Offered;
                }
            }
            Outcome::Filming(percent) => self.film = Film::Underway(percent),
            Outcome::FilmOver(notice) => {
                // After a failure, the other kind of film may still work.
                self.film =
                    if matches!(notice, Notice::Problem(_)) { Film::Offered } else { Film::None };
                self.notices.push(notice);
            }
            Outcome::Drops(total) => self.state.drops = self.state.drops.max(total),
        }
    }

    fn say(&mut self, text: impl Into<String>) {
        self.notices.push(Notice::Brief(text.into()));
    }

    /// Makes a change that names itself.
    fn name_change(&mut self, edit: impl FnOnce(&mut Settings) -> String) {
        let mut settings = self.settings.clone();
        self.say(edit(&mut settings));
        self.change(settings);
    }

    fn change(&mut self, settings: Settings) {
        let before = std::mem::replace(&mut self.settings, settings);
        match &self.settings.background {
            new @ Background::Image(path) if *new != before.background => {
                self.jobs.open_backdrop(path.clone())
            }
            _ => {}
        }
        self.pointers.set_hover(self.settings.machine.hover);
        self.store.change_settings(before, self.settings.clone());
        self.tell_engine();
    }

    fn undo(&mut self) {
        self.say(if self.toy.engine.can_undo() { "Brought back" } else { "Nothing to bring back" });
        // A take cannot hold a picture that was made before it began.
        if self.toy.engine.undo_crosses_restart() {
            self.end_take();
        }
        self.toy.send(Event::Undo);
    }

    /// No stroke spans a pause, or it would end in a jump.
    fn pause(&mut self, paused: bool) {
        if paused != self.toy.paused {
            self.pointers.restart_strokes();
            self.gather_strokes(Instant::now());
            self.toy.paused = paused;
        }
    }

    fn start_take(&mut self) {
        self.stop_replay();
        self.pause(false);
        self.pointers.restart_strokes();
        self.gather_strokes(Instant::now());
        if self.film == Film::Offered {
            self.film = Film::None;
        }
        self.seed = self.seed.wrapping_add(1);
        self.toy.start_take(self.seed as u32);
    }

    fn save_picture(&mut self) -> Result<(), GpuError> {
        let (size, look) = (self.toy.engine.size(), self.toy.look());
        let picture = Offscreen::new(&self.gpu, size)?;
        self.toy.engine.draw(picture.target(), look);
        self.jobs.save_picture(picture.read(), size);
        Ok(())
    }
}
