//! The Export sheet, which has every way to save, and the choices for a film of the last take.

use egui::{Rangef, Ui};

use super::style::GAP;
use super::{Frame, icons, widgets};
use crate::app::jobs::{Export, FilmChoice, FilmFormat, FilmSize};
use crate::app::session::{Action, WindowAction};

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

/// The sheet sits at the bottom of `room`, a range of y.
pub fn show(frame: &mut Frame<'_>, room: Rangef) {
    let status = frame.status;
    let [no_print, no_clip, no_film] =
        [Export::Print, Export::Clip, Export::Film].map(|kind| status.why_not(kind));
    let (record, about_record) = match status.recorded {
        None => ("Record", "Start a take, to film or replay later"),
        Some(_) => ("Stop recording", "Save the take"),
    };
    let ask_how_to_film = Action::Window(WindowAction::AskHowToFilm);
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
    frame.sheet("Export", 300.0, room, |ui, actions| {
        for (icon, name, about, why_not, action) in rows {
            if widgets::command(ui, icon, name, about, why_not) {
                actions.extend([Action::Back, action]);
            }
        }
    });
}

pub fn film_choices(frame: &mut Frame<'_>, room: Rangef, choice: &mut FilmChoice) {
    frame.sheet("Film the take", 390.0, room, |ui, actions| {
        row(ui, "Size", &SIZES, &mut choice.size);
        row(ui, "Format", &FORMATS, &mut choice.format);
        widgets::switch(ui, "Loop with no seam", &mut choice.looping);
        if widgets::text_button(ui, "Film", ui.available_width(), None).clicked() {
            actions.extend([Action::Back, Action::Film(*choice)]);
        }
    });
}

fn row<T: Copy + PartialEq>(ui: &mut Ui, name: &str, options: &[(&str, T)], value: &mut T) {
    widgets::note(ui, name);
    let chosen = options.iter().position(|(_, option)| option == value);
    if let Some(index) = widgets::choose(ui, options.iter().map(|(name, _)| name), chosen) {
        *value = options[index].1;
    }
    ui.add_space(GAP / 2.0);
}
