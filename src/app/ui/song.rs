//! The Music sheet, and the card that plays the song that is open.

use std::time::Duration;

use egui::{Align2, Rangef, ScrollArea, Ui};

use super::slider::time_slider;
use super::style::{GAP, TOUCH_TARGET};
use super::{Frame, Popup, icons, widgets};
use crate::app::session::{Action, Job, SongAction, SongStatus, Status, WindowAction};
use crate::settings::Audio;

const WIDTH: f32 = 300.0;
/// A longer name is cut short, so that it leaves room for the time.
const NAME_CHARACTERS: usize = 20;

pub(crate) fn sources(frame: &mut Frame<'_>, room: Rangef) {
    let listens = frame.status.settings.machine.audio != Audio::Off;
    frame.sheet("Music", WIDTH, room, |ui, actions| {
        let about = "Dance to it, and film it with its sound";
        if widgets::command(ui, icons::MUSIC, "Open a song", about, None) {
            actions.extend([Action::Back, Action::Job(Job::ChooseSong)]);
        }
        let about = "Dance to what the computer plays";
        if widgets::option(ui, icons::AMBIENT, "Listen", about, listens) {
            actions.extend([Action::Back, Action::ToggleMusic]);
        }
    });
}

#[derive(Default)]
pub(crate) struct SongCard {
    /// Where the knob is while it is dragged, in seconds. The song jumps there when it is let go.
    dragged: Option<f32>,
    name: Option<String>,
}

impl SongCard {
    /// Call in every frame. Returns whether another song has been opened since the last.
    pub(crate) fn is_new(&mut self, status: &Status) -> bool {
        let name = status.song.as_ref().map(|song| song.name.clone());
        std::mem::replace(&mut self.name, name) != self.name && self.name.is_some()
    }

    /// Shows the card at the top of `room`, if a song is open. Returns the y below the card.
    pub(crate) fn show(&mut self, frame: &mut Frame<'_>, room: Rangef) -> f32 {
        let status = frame.status;
        let Some(song) = status.song.as_ref().filter(|_| room.span() > TOUCH_TARGET + 2.0 * GAP)
        else {
            return room.min;
        };
        let layer = frame.centred_layer("Song", Align2::CENTER_TOP, room.min);
        frame.sized_card(layer, frame.card_width(WIDTH), room, |ui, actions| {
            let area = ScrollArea::vertical().min_scrolled_height(0.0);
            area.show(ui, |ui| self.controls(ui, status, song, actions));
        });
        frame.covered.last().map_or(room.min, |card| card.bottom() + GAP)
    }

    fn controls(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        song: &SongStatus,
        actions: &mut Vec<Action>,
    ) {
        let name = widgets::shortened(&song.name, NAME_CHARACTERS);
        let shown = self.dragged.unwrap_or(song.position as f32);
        let mut position = shown;
        time_slider(ui, &name, &mut position, 0.0..=song.length);
        if position != shown {
            self.dragged = Some(position);
        }
        let is_held = ui.input(|input| input.pointer.any_down());
        if let Some(seconds) = self.dragged.take_if(|_| !is_held) {
            actions.push(Action::Song(SongAction::Seek(Duration::from_secs_f32(seconds))));
        }
        let buttons = [
            match song.is_playing && !status.paused {
                true => ("Pause", Action::Song(SongAction::Pause)),
                false => ("Play", Action::Song(SongAction::Play)),
            },
            (if status.recorded.is_some() { "Stop" } else { "Record" }, Action::ToggleRecording),
            ("Film", Action::Window(WindowAction::Open(Popup::FilmSong))),
            ("Close", Action::Song(SongAction::Close)),
        ];
        let width = (ui.available_width() / 4.0).floor();
        ui.horizontal(|ui| actions.extend(widgets::action_buttons(ui, width, buttons)));
    }
}
