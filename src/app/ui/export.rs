//! The Export sheet, which has every way to save, and the choices for a film of a take or a song.

use std::ops::Range;
use std::time::Duration;

use egui::{Rangef, Ui};

use super::slider::time_slider;
use super::style::GAP;
use super::{Frame, Popup, icons, widgets};
use crate::app::jobs::{Export, FilmChoice, FilmFormat, FilmSize};
use crate::app::session::{Action, SongAction, SongStatus, WindowAction};

const SIZES: [(&str, FilmSize); 2] = [("HD", FilmSize::Hd), ("4K", FilmSize::UltraHd)];

/// The first two need no ffmpeg.
const FORMATS: [(&str, FilmFormat); 4] = [
    ("MP4", FilmFormat::Mp4),
    ("GIF", FilmFormat::Gif),
    ("WebM", FilmFormat::WebM),
    ("ProRes", FilmFormat::ProRes),
];

/// The length in seconds that a film of a song is offered at.
const USUAL_LENGTH: f32 = 20.0;

pub(crate) fn show(frame: &mut Frame<'_>, room: Rangef) {
    let status = frame.status;
    let [no_print, no_clip, no_film] =
        [Export::Print, Export::Clip, Export::Film].map(|kind| status.why_not(kind));
    let (record, about_record) = match status.recorded {
        None => ("Record", "Start a take, to film or replay later"),
        Some(_) => ("Stop recording", "Save the take"),
    };
    let ask_how_to_film = Action::Window(WindowAction::Open(Popup::Film));
    let rows = [
        (icons::SAVE, "Save", "The picture, as it is on screen", None, Action::SavePicture),
        (
            icons::PRINT,
            "Save large",
            "A sharp picture, to print up to A3",
            no_print,
            Action::SaveLarge,
        ),
        (icons::CLIP, "Clip", "The last 15 seconds, as a video", no_clip, Action::SaveClip),
        (icons::RECORD, record, about_record, None, Action::ToggleRecording),
        (icons::FILM, "Film take", "A video of the last take, up to 4K", no_film, ask_how_to_film),
    ];
    let film_song = status.song.as_ref().map(|_| {
        let ask = Action::Window(WindowAction::Open(Popup::FilmSong));
        (icons::MUSIC, "Film song", "A music video, with the song's sound", None, ask)
    });
    frame.sheet("Export", 300.0, room, |ui, actions| {
        for (icon, name, about, why_not, action) in rows.into_iter().chain(film_song) {
            if widgets::command(ui, icon, name, about, why_not) {
                actions.extend([Action::Back, action]);
            }
        }
    });
}

/// The choices for a film. They stay from one film to the next, so that a failure loses none.
#[derive(Default)]
pub(crate) struct FilmSheet {
    choice: FilmChoice,
    /// The part of the song to film, in seconds.
    start: f32,
    length: Option<f32>,
    /// The song's position when the sheet was last shown.
    position: u32,
}

impl FilmSheet {
    /// The film is of `song`, or else of the last take.
    pub(crate) fn show(&mut self, frame: &mut Frame<'_>, room: Rangef, song: Option<&SongStatus>) {
        let status = frame.status;
        let title = if song.is_some() { "Film the song" } else { "Film the take" };
        frame.sheet(title, 390.0, room, |ui, actions| {
            let stretch = song.map(|song| self.stretch(ui, song));
            let choice = &mut self.choice;
            let formats = if status.has_ffmpeg { &FORMATS } else { &FORMATS[..2] };
            row(ui, "Size", &SIZES, &mut choice.size);
            row(ui, "Format", formats, &mut choice.format);
            if song.is_none() {
                widgets::switch(ui, "Loop with no seam", &mut choice.looping);
            }
            let about_sound = match choice.format {
                FilmFormat::Gif => "A GIF is small, and has no sound.",
                _ if song.is_some() || status.take_has_song => "It will have the song's sound.",
                _ => "It will have no sound. For sound, open a song before you record.",
            };
            widgets::note(ui, about_sound);
            if widgets::wide_button(ui, "Film") {
                let film = match stretch {
                    Some(stretch) => Action::Song(SongAction::Film(stretch, *choice)),
                    None => Action::Film(*choice),
                };
                actions.extend([Action::Back, film]);
            }
        });
    }

    fn stretch(&mut self, ui: &mut Ui, song: &SongStatus) -> Range<Duration> {
        // The start follows the song only if that has moved while the sheet was closed.
        if std::mem::replace(&mut self.position, song.position).abs_diff(song.position) > 1 {
            self.start = song.position as f32;
        }
        let least = song.length.min(1.0);
        time_slider(ui, "Start", &mut self.start, 0.0..=song.length);
        self.start = self.start.min(song.length - least);
        // The length that was asked for comes back if the start moves earlier again.
        let fitting = self.length.unwrap_or(USUAL_LENGTH).min(song.length - self.start);
        let mut chosen = fitting;
        time_slider(ui, "Length", &mut chosen, 0.0..=song.length - self.start);
        if chosen != fitting {
            self.length = Some(chosen.max(least));
        }
        Duration::from_secs_f32(self.start)..Duration::from_secs_f32(self.start + fitting)
    }
}

fn row<T: Copy + PartialEq>(ui: &mut Ui, name: &str, options: &[(&str, T)], value: &mut T) {
    widgets::note(ui, name);
    let chosen = options.iter().position(|(_, option)| option == value);
    if let Some(index) = widgets::choose(ui, options.iter().map(|(name, _)| name), chosen) {
        *value = options[index].1;
    }
    ui.add_space(GAP / 2.0);
}
