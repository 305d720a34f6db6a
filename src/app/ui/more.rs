//! The More tray, and the question before quitting.

use egui::{Align2, Rangef, ScrollArea, Ui, Vec2, vec2};

use super::counter::Counter;
use super::{Frame, Popup, bar, icons, style, widgets};
use crate::app::session::{Action, Job, Status, TitleAction, WindowAction};
use crate::settings::Audio;

const TILE: Vec2 = vec2(80.0, 64.0);

/// What a tile does.
enum Effect {
    /// Closes the tray, and performs the action.
    Once(Action),
    /// Leaves the tray open, because people press it several times in a row.
    Repeatable(Action),
    Opens(Popup),
}

/// The tray sits at the bottom of `room`. Returns the popup that is open after it. While it is
/// `alone`, with no bar to close it from, it has a heading with a Close button.
pub(crate) fn show(
    frame: &mut Frame<'_>,
    room: Rangef,
    alone: bool,
    counter: Option<&Counter>,
) -> Option<Popup> {
    use Effect::{Once, Opens, Repeatable};
    use WindowAction::{Toggle, ToggleFullscreen};
    let Status { settings, paused, .. } = frame.status;
    let has_music = settings.machine.audio != Audio::Off || frame.status.song.is_some();
    let tiles: [_; 12] = [
        (icons::BURST, "Burst", None, Repeatable(Action::Burst)),
        (icons::AMBIENT, "Ambient", Some(settings.ambient), Once(Action::ToggleAmbient)),
        (icons::MUSIC, "Music", Some(has_music), Opens(Popup::Music)),
        (icons::PAUSE, "Pause", Some(*paused), Once(Action::TogglePause)),
        (icons::PHOTO, "Melt a photo", None, Once(Action::Job(Job::ChoosePhoto))),
        (icons::WORD, "Word", None, Once(Action::Title(TitleAction::NewWord))),
        (icons::SHAPE, "Shape", None, Opens(Popup::Shape)),
        (icons::EXPORT, "Export", None, Opens(Popup::Export)),
        (icons::LOCK, "Lock", None, Once(Action::Lock)),
        (icons::FULLSCREEN, "Fullscreen", None, Once(Action::Window(ToggleFullscreen))),
        (icons::SETTINGS, "Settings", None, Once(Action::Window(Toggle(Popup::Settings)))),
        (icons::QUIT, "Quit", None, Opens(Popup::Quit)),
    ];
    let from_bar = bar::left_out(frame)
        .into_iter()
        .map(|(icon, name, popup)| (icon, name, None, Opens(popup)));
    // With either number of columns, the tray's own tiles fill their rows.
    let width = frame.card_width(f32::INFINITY);
    let columns = if width >= 6.0 * TILE.x { 6.0 } else { 4.0 };
    let size = vec2((width / columns).floor().min(TILE.x), TILE.y);
    let layer = frame.centred_layer("More", Align2::CENTER_BOTTOM, room.max);
    frame.sized_card(layer, columns * size.x + 0.5, room, |ui, actions| {
        if alone {
            widgets::heading(ui, "More", Vec::new(), actions);
        }
        let mut next = Some(Popup::More);
        let show_tiles = |ui: &mut Ui| {
            for (icon, name, chosen, effect) in tiles.into_iter().chain(from_bar) {
                if !widgets::tile(ui, size, icon, name, chosen).clicked() {
                    continue;
                }
                match effect {
                    Once(action) => {
                        next = None;
                        actions.push(action);
                    }
                    Repeatable(action) => actions.push(action),
                    Opens(popup) => next = Some(popup),
                }
            }
        };
        ScrollArea::vertical().show(ui, |ui| {
            ui.horizontal_wrapped(show_tiles);
            if let Some(counter) = counter {
                ui.vertical_centered(|ui| counter.show(ui));
            }
        });
        next
    })
}

/// The question is at the top of the room, away from the tile that was just pressed.
pub(crate) fn confirm_quit(frame: &mut Frame<'_>, room: Rangef) {
    let layer = frame.centred_layer("Quit?", Align2::CENTER_TOP, room.min);
    frame.card(layer, |ui, actions| {
        let answers =
            [("Quit", Action::Window(WindowAction::Quit)), ("Keep playing", Action::Back)];
        ui.horizontal(|ui| {
            ui.set_height(style::TOUCH_TARGET);
            widgets::inset(ui, |ui| ui.label("Quit liquide?"));
            actions.extend(widgets::action_buttons(ui, 0.0, answers));
        });
    });
}
