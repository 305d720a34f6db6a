//! The choices for a film of the last take.

use egui::{Rangef, Ui};

use super::style::GAP;
use super::{Frame, widgets};
use crate::app::jobs::{FilmChoice, FilmFormat, FilmSize};
use crate::app::session::Action;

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
pub fn show(frame: &mut Frame<'_>, room: Rangef, choice: &mut FilmChoice) {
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
