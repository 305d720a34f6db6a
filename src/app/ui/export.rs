//! The Export sheet, which has every way to save, and the choices for a film of a take or a song.

use std::time::Duration;

use egui::{Rangef, Ui};

use super::slider::time_slider;
use super::style::GAP;
use super::{Frame, Popup, icons, widgets};
use crate::app::jobs::{Export, FilmChoice, FilmFormat, FilmSize};
use crate::app::session::{Action, SongAction, Status, WindowAction};

const SIZES: [(&str, FilmSize); 5] = [
    ("As played", FilmSize::AsPlayed),
    ("1080p", FilmSize::FullHd),
    ("4K", FilmSize::UltraHd),
    ("Square", FilmSize::Square),
    ("Vertical", FilmSize::Vertical),
];

const FORMATS: [(&str, FilmFormat); 4] = [
    ("MP4", FilmFormat::Mp4),
    ("WebM", FilmFormat::WebM),
    ("ProRes", FilmFormat::ProRes),
    ("GIF", FilmFormat::Gif),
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
        (icons::CLIP, "Clip", "The last 15 seconds, as a silent video", no_clip, Action::SaveClip),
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

pub(crate) fn film_choices(frame: &mut Frame<'_>, room: Rangef, choice: &mut FilmChoice) {
    let status = frame.status;
    frame.sheet("Film the take", 390.0, room, |ui, actions| {
        row(ui, "Size", &SIZES, &mut choice.size);
        row(ui, "Format", &FORMATS, &mut choice.format);
        widgets::switch(ui, "Loop with no seam", &mut choice.looping);
        widgets::note(ui, about_sound(status, status.take_has_song, choice.format));
        if widgets::wide_button(ui, "Film") {
            actions.extend([Action::Back, Action::Film(*choice)]);
        }
    });
}

/// The part of a song to film, in seconds.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    start: f32,
    length: f32,
}

/// `stretch` starts at the song's position, unless it has been chosen already.
pub(crate) fn song_choices(
    frame: &mut Frame<'_>,
    room: Rangef,
    choice: &mut FilmChoice,
    stretch: &mut Option<Stretch>,
) {
    let status = frame.status;
    let Some(song) = &status.song else { return };
    let Stretch { start, length } =
        stretch.get_or_insert(Stretch { start: song.position as f32, length: USUAL_LENGTH });
    frame.sheet("Film the song", 390.0, room, |ui, actions| {
        let least = song.length.min(1.0);
        time_slider(ui, "Start", start, 0.0..=song.length);
        *start = start.min(song.length - least);
        // The length that was asked for comes back if the start moves earlier again.
        let fitting = length.min(song.length - *start);
        let mut chosen = fitting;
        time_slider(ui, "Length", &mut chosen, 0.0..=song.length - *start);
        if chosen != fitting {
            *length = chosen.max(least);
        }
        row(ui, "Size", &SIZES, &mut choice.size);
        row(ui, "Format", &FORMATS, &mut choice.format);
        widgets::note(ui, about_sound(status, true, choice.format));
        if widgets::wide_button(ui, "Film") {
            let [start, end] = [*start, *start + fitting].map(Duration::from_secs_f32);
            actions.extend([Action::Back, Action::Song(SongAction::Film(start..end, *choice))]);
        }
    });
}

fn about_sound(status: &Status, has_song: bool, format: FilmFormat) -> &'static str {
    match format {
        FilmFormat::Gif => "A GIF has no sound.",
        _ if !has_song => "It will have no sound. For sound, open a song before you record.",
        _ if !status.has_ffmpeg => "It will have no sound, because ffmpeg is not installed.",
        _ => "It will have the song's sound.",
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
