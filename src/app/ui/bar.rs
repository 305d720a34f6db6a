//! The bar along the bottom, the handle that replaces it when it hides, and its More tray.

use egui::{
    Align2, Color32, Rangef, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};

use super::counter::Counter;
use super::style::{self, GAP, TEXT, TOUCH_TARGET, white};
use super::{Frame, Popup, Status, icons, widgets};
use crate::app::session::{Action, WindowAction};
use crate::settings::{Flame, Mode, Symmetry};

/// Logical pixels between the bar and the window's edge.
pub const MARGIN: f32 = 12.0;
const MODE_WIDTH: f32 = 64.0;
const DIVIDER: f32 = 13.0;
const BUTTONS: f32 = 6.0;

/// The bar takes presses only while `wanted`. Returns its rectangle, and whether More was pressed.
pub fn show(
    frame: &mut Frame<'_>,
    opacity: f32,
    wanted: bool,
    open: Option<Popup>,
    counter: &Counter,
) -> (Rect, bool) {
    let (status, room) = (frame.status, frame.card_width(f32::INFINITY));
    let one_row =
        room >= 4.0 * MODE_WIDTH + BUTTONS * TOUCH_TARGET + 2.0 * DIVIDER + counter.width();
    let place = frame.context.content_rect().center_bottom() - vec2(0.0, MARGIN);
    let layer =
        frame.layer("Bar", Align2::CENTER_BOTTOM, place).fade_in(false).interactable(wanted);
    let shown = layer.show(frame.context, |ui| {
        ui.multiply_opacity(opacity);
        let actions = &mut frame.actions;
        let rows = |ui: &mut Ui| {
            let first = ui.horizontal(|ui| {
                let width = ((room - counter.width()) / 4.0).min(MODE_WIDTH);
                for mode in Mode::ALL {
                    if widgets::text_button(
                        ui,
                        mode.name(),
                        width,
                        Some(status.settings.mode == mode),
                    )
                    .clicked()
                    {
                        actions.push(Action::SetMode(mode));
                    }
                }
                let more_pressed = one_row.then(|| {
                    divider(ui);
                    let more_pressed = buttons(ui, status, open, actions);
                    divider(ui);
                    more_pressed
                });
                counter.show(ui);
                more_pressed
            });
            let spread =
                (first.response.rect.width() - BUTTONS * TOUCH_TARGET).max(0.0) / (BUTTONS - 1.0);
            ui.spacing_mut().item_spacing.x = spread.floor();
            first
                .inner
                .unwrap_or_else(|| ui.horizontal(|ui| buttons(ui, status, open, actions)).inner)
        };
        style::card().show(ui, rows).inner
    });
    frame.covered.extend(wanted.then_some(shown.response.rect));
    (shown.response.rect, shown.inner)
}

fn divider(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(vec2(DIVIDER, TOUCH_TARGET));
    ui.painter().vline(rect.center().x, rect.y_range().shrink(12.0), Stroke::new(1.0, white(0.14)));
}

/// Returns whether More was pressed.
fn buttons(ui: &mut Ui, status: &Status, open: Option<Popup>, actions: &mut Vec<Action>) -> bool {
    let fire = match status.settings.flame {
        Flame::Off => TEXT,
        Flame::Blue => Color32::from_rgb(110, 160, 255),
        Flame::Orange => Color32::from_rgb(255, 140, 60),
    };
    let flame = widgets::icon_button(
        ui,
        icons::FLAME,
        "Flame",
        Some(status.settings.flame != Flame::Off),
        fire,
    );
    let palette =
        widgets::pressable(ui, Vec2::ZERO, "Next palette", None).on_hover_text("Next palette");
    widgets::paint_wheel(ui.painter(), &status.settings.palette, palette.rect.center(), 10.0);
    let clear = widgets::icon_button(ui, icons::CLEAR, "Clear", None, TEXT);
    let undo = ui.add_enabled_ui(status.can_undo, |ui| {
        widgets::icon_button(ui, icons::UNDO, "Undo the clear", None, TEXT)
    });
    let [more, settings] =
        [(icons::MORE, "More", Popup::More), (icons::SETTINGS, "Settings", Popup::Settings)].map(
            |(icon, name, popup)| {
                widgets::icon_button(ui, icon, name, Some(open == Some(popup)), TEXT)
            },
        );
    let pressed = [
        (flame, Action::NextFlame),
        (palette, Action::NextPalette),
        (clear, Action::Clear),
        (undo.inner, Action::Undo),
        (settings, Action::Window(WindowAction::ToggleSettings)),
    ];
    actions.extend(
        pressed.into_iter().filter_map(|(button, action)| button.clicked().then_some(action)),
    );
    more.clicked()
}

/// Returns whether the handle was tapped. A new Drop shows above it for a moment.
pub fn handle(frame: &mut Frame<'_>, opacity: f32, counter: &Counter) -> bool {
    let layer =
        frame.layer("Handle", Align2::CENTER_BOTTOM, frame.context.content_rect().center_bottom());
    let shown = layer.fade_in(false).show(frame.context, |ui| {
        let response = ui.allocate_response(vec2(2.0 * TOUCH_TARGET, TOUCH_TARGET), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Show the controls"));
        ui.multiply_opacity(opacity);
        // In ambient, a fixed mark would cause burn-in on a television.
        if !frame.status.settings.ambient {
            let pill = Rect::from_center_size(
                response.rect.center_bottom() - vec2(0.0, MARGIN),
                vec2(36.0, 4.0),
            );
            ui.painter().rect(
                pill,
                2.0,
                white(0.35),
                Stroke::new(1.0, Color32::from_black_alpha(70)),
                StrokeKind::Outside,
            );
        }
        if let Some(spread) = counter.ripple {
            let centre = response.rect.center_top() + vec2(0.0, GAP);
            ui.multiply_opacity((8.0 * spread).min(3.0 * (1.0 - spread)).min(1.0));
            let rect = Rect::from_center_size(centre, vec2(counter.width(), 26.0));
            ui.painter().rect_filled(rect, 13.0, style::CARD_FILL.gamma_multiply(0.7));
            counter.paint(ui.painter(), rect);
        }
        response.clicked()
    });
    frame.covered.push(shown.response.rect);
    shown.inner
}

/// The More tray, at the bottom of `room`. Returns whether it stays open. While it is `alone`,
/// with no bar to close it from, it has a Close tile.
pub fn more(frame: &mut Frame<'_>, room: Rangef, alone: bool) -> bool {
    let Status { settings, tool, recorded, paused, .. } = frame.status;
    let tiles = [
        (icons::BURST, "Burst", None, Action::Burst),
        (icons::AMBIENT, "Ambient", Some(settings.ambient), Action::ToggleAmbient),
        (
            icons::SYMMETRY,
            "Symmetry",
            Some(settings.symmetry != Symmetry::Off),
            Action::NextSymmetry,
        ),
        (icons::WALLS, "Walls", Some(!tool.stirs()), Action::ToggleWalls),
        (icons::PHOTO, "Melt a photo", None, Action::ChoosePhoto),
        (icons::SAVE, "Save", None, Action::SavePicture),
        (icons::RECORD, "Record", Some(recorded.is_some()), Action::ToggleRecording),
        (icons::PAUSE, "Pause", Some(*paused), Action::TogglePause),
        (icons::FULLSCREEN, "Fullscreen", None, Action::Window(WindowAction::ToggleFullscreen)),
        (icons::KEYS, "Keys", None, Action::Window(WindowAction::ToggleHelp)),
        (icons::QUIT, "Quit", None, Action::Window(WindowAction::Quit)),
    ];
    let close = alone.then_some((icons::CLOSE, "Close", None, Action::Back));
    let columns = (frame.card_width(6.0 * widgets::TILE.x) / widgets::TILE.x).floor().max(1.0);
    let layer = frame.layer(
        "More",
        Align2::CENTER_BOTTOM,
        pos2(frame.context.content_rect().center().x, room.max),
    );
    frame.card(layer, |ui, actions| {
        ui.set_width(columns * widgets::TILE.x + 0.5);
        ui.set_max_height(style::height_inside_card(room));
        let mut stays_open = true;
        let show_tiles = |ui: &mut Ui| {
            for (icon, name, chosen, action) in close.into_iter().chain(tiles) {
                if widgets::tile(ui, icon, name, chosen).clicked() {
                    // People press the first two several times in a row. `Back` closes it itself.
                    stays_open =
                        matches!(action, Action::Burst | Action::NextSymmetry | Action::Back);
                    actions.push(action);
                }
            }
        };
        ScrollArea::vertical().show(ui, |ui| ui.horizontal_wrapped(show_tiles));
        stays_open
    })
}
