//! The More tray, and the question before quitting.

use egui::{Align2, Rangef, ScrollArea, Ui, Vec2, pos2, vec2};

use super::counter::Counter;
use super::{Frame, Popup, icons, style, widgets};
use crate::app::session::{Action, Status, WindowAction};
use crate::settings::{Audio, Symmetry};

const TILE: Vec2 = vec2(80.0, 64.0);
const COLUMNS: f32 = 6.0;

/// The tray sits at the bottom of `room`. Returns the popup that is open after it. While it is
/// `alone`, with no bar to close it from, it has a Close tile.
pub fn show(
    frame: &mut Frame<'_>,
    room: Rangef,
    alone: bool,
    counter: Option<&Counter>,
) -> Option<Popup> {
    let Status { settings, tool, recorded, paused, can_undo, has_take, .. } = frame.status;
    let close = alone.then_some((icons::CLOSE, "Close", None, Action::Back));
    let tiles = [
        (icons::BURST, "Burst", None, Action::Burst),
        (
            icons::SYMMETRY,
            "Symmetry",
            Some(settings.symmetry != Symmetry::Off),
            Action::NextSymmetry,
        ),
        (icons::AMBIENT, "Ambient", Some(settings.ambient), Action::ToggleAmbient),
        (icons::MUSIC, "Music", Some(settings.machine.audio != Audio::Off), Action::ToggleMusic),
        (icons::WALLS, "Walls", Some(!tool.stirs()), Action::ToggleWalls),
        (icons::PHOTO, "Melt a photo", None, Action::ChoosePhoto),
        (icons::WORD, "Word", None, Action::Window(WindowAction::AskForWord)),
        (icons::UNDO, "Undo clear", None, Action::Undo),
        (icons::PAUSE, "Pause", Some(*paused), Action::TogglePause),
        (icons::RECORD, "Record", Some(recorded.is_some()), Action::ToggleRecording),
        (icons::FILM, "Film take", None, Action::Window(WindowAction::AskHowToFilm)),
        (icons::SAVE, "Save large", None, Action::SaveLarge),
        (icons::LOCK, "Lock", None, Action::Lock),
        (icons::SETTINGS, "Settings", None, Action::Window(WindowAction::ToggleSettings)),
        (icons::FULLSCREEN, "Fullscreen", None, Action::Window(WindowAction::ToggleFullscreen)),
        (icons::KEYS, "Keys", None, Action::Window(WindowAction::ToggleHelp)),
        (icons::QUIT, "Quit", None, Action::Window(WindowAction::Quit)),
    ];
    let columns = (frame.card_width(COLUMNS * TILE.x) / TILE.x).floor().max(1.0);
    let layer = frame.layer(
        "More",
        Align2::CENTER_BOTTOM,
        pos2(frame.context.content_rect().center().x, room.max),
    );
    frame.card(layer, |ui, actions| {
        ui.set_width(columns * TILE.x + 0.5);
        ui.set_max_height(style::height_inside_card(room));
        let mut next = Some(Popup::More);
        let show_tiles = |ui: &mut Ui| {
            for (icon, name, chosen, action) in close.into_iter().chain(tiles) {
                let enabled = match action {
                    Action::Undo => *can_undo,
                    Action::Window(WindowAction::AskHowToFilm) => *has_take,
                    _ => true,
                };
                if !widgets::tile(ui, TILE, icon, name, chosen, enabled).clicked() {
                    continue;
                }
                match action {
                    Action::Window(WindowAction::Quit) => next = Some(Popup::Quit),
                    // People press the first three several times in a row. `Back` closes it itself.
                    Action::Burst | Action::NextSymmetry | Action::Undo | Action::Back => {
                        actions.push(action)
                    }
                    _ => {
                        next = None;
                        actions.push(action);
                    }
                }
            }
            counter.into_iter().for_each(|counter| counter.show(ui));
        };
        ScrollArea::vertical().show(ui, |ui| ui.horizontal_wrapped(show_tiles));
        next
    })
}

/// The question is at the top of the room, away from the tile that was just pressed.
pub fn confirm_quit(frame: &mut Frame<'_>, room: Rangef) {
    let layer = frame.layer(
        "Quit?",
        Align2::CENTER_TOP,
        pos2(frame.context.content_rect().center().x, room.min),
    );
    frame.card(layer, |ui, actions| {
        let answers =
            [("Quit", Action::Window(WindowAction::Quit)), ("Keep playing", Action::Back)];
        ui.horizontal(|ui| {
            ui.set_height(style::TOUCH_TARGET);
            widgets::inset(ui, |ui| ui.label("Quit liquide?"));
            for (text, action) in answers {
                actions
                    .extend(widgets::text_button(ui, text, 0.0, None).clicked().then_some(action));
            }
        });
    });
}
