//! The bar along the bottom, the handle that it fades to, and the tray of everything else.

use egui::{
    Align2, Color32, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::counter::Counter;
use super::style::{self, GAP, TARGET, TEXT, veil};
use super::{Frame, Sheet, Status, icons, widgets};
use crate::app::action::{Action, WindowAction};
use crate::settings::{Flame, Mode, Symmetry};

/// Logical pixels between the bar and the window's edge.
pub const LIFT: f32 = 12.0;
const MODE_WIDTH: f32 = 64.0;
const DIVIDER: f32 = 13.0;
const BUTTONS: f32 = 6.0;

/// It is `presence` of the way faded in, and takes presses only while `wanted`. It gives its
/// place, and any sheet whose button was pressed.
pub fn show(
    frame: &mut Frame<'_>,
    presence: f32,
    wanted: bool,
    open: Option<Sheet>,
    counter: &Counter,
) -> (Rect, Option<Sheet>) {
    let (status, room) = (frame.status, frame.room(f32::INFINITY));
    let one_row = room >= 4.0 * MODE_WIDTH + BUTTONS * TARGET + 2.0 * DIVIDER + counter.width();
    let place = frame.context.content_rect().center_bottom() - vec2(0.0, LIFT);
    let layer =
        frame.layer("Bar", Align2::CENTER_BOTTOM, place).fade_in(false).interactable(wanted);
    let shown = layer.show(frame.context, |ui| {
        ui.multiply_opacity(presence);
        let actions = &mut frame.actions;
        let rows = |ui: &mut Ui| {
            let first = ui.horizontal(|ui| {
                let width = ((room - counter.width()) / 4.0).min(MODE_WIDTH);
                for mode in Mode::ALL {
                    if widgets::word(ui, mode.name(), width, Some(status.settings.mode == mode))
                        .clicked()
                    {
                        actions.push(Action::Mode(mode));
                    }
                }
                let sheet = one_row.then(|| {
                    divider(ui);
                    let sheet = buttons(ui, status, open, actions);
                    divider(ui);
                    sheet
                });
                counter.show(ui);
                sheet
            });
            let spread =
                (first.response.rect.width() - BUTTONS * TARGET).max(0.0) / (BUTTONS - 1.0);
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
    let (_, rect) = ui.allocate_space(vec2(DIVIDER, TARGET));
    ui.painter().vline(rect.center().x, rect.y_range().shrink(12.0), Stroke::new(1.0, veil(0.14)));
}

fn buttons(
    ui: &mut Ui,
    status: &Status,
    open: Option<Sheet>,
    actions: &mut Vec<Action>,
) -> Option<Sheet> {
    let fire = match status.settings.flame {
        Flame::Off => TEXT,
        Flame::Blue => Color32::from_rgb(110, 160, 255),
        Flame::Orange => Color32::from_rgb(255, 140, 60),
    };
    let flame =
        widgets::icon(ui, icons::FLAME, "Flame", Some(status.settings.flame != Flame::Off), fire);
    let palette =
        widgets::pressable(ui, Vec2::ZERO, "Next palette", None).on_hover_text("Next palette");
    widgets::paint_wheel(ui.painter(), &status.settings.palette, palette.rect.center(), 10.0);
    let clear = widgets::icon(ui, icons::CLEAR, "Clear", None, TEXT);
    let undo = ui.add_enabled_ui(status.can_undo, |ui| {
        widgets::icon(ui, icons::UNDO, "Undo the clear", None, TEXT)
    });
    let pressed = [
        (flame, Action::NextFlame),
        (palette, Action::NextPalette),
        (clear, Action::Clear),
        (undo.inner, Action::Undo),
    ];
    actions.extend(
        pressed.into_iter().filter_map(|(button, action)| button.clicked().then_some(action)),
    );

    let sheets =
        [(icons::MORE, "More", Sheet::More), (icons::SETTINGS, "Settings", Sheet::Settings)];
    let sheets = sheets.map(|(icon, name, sheet)| {
        widgets::icon(ui, icon, name, Some(open == Some(sheet)), TEXT).clicked().then_some(sheet)
    });
    sheets.into_iter().flatten().next()
}

/// It says whether it was tapped. A new Drop shows above it for a moment.
pub fn handle(frame: &mut Frame<'_>, presence: f32, counter: &Counter) -> bool {
    let layer =
        frame.layer("Handle", Align2::CENTER_BOTTOM, frame.context.content_rect().center_bottom());
    let shown = layer.fade_in(false).show(frame.context, |ui| {
        let response = ui.allocate_response(vec2(2.0 * TARGET, TARGET), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Show the controls"));
        ui.multiply_opacity(presence);
        // A mark that never moves would burn into a television.
        if !frame.status.settings.ambient {
            let pill = Rect::from_center_size(
                response.rect.center_bottom() - vec2(0.0, LIFT),
                vec2(36.0, 4.0),
            );
            ui.painter().rect(
                pill,
                2.0,
                veil(0.35),
                Stroke::new(1.0, Color32::from_black_alpha(70)),
                StrokeKind::Outside,
            );
        }
        if let Some(spread) = counter.ripple {
            let centre = response.rect.center_top() + vec2(0.0, GAP);
            ui.multiply_opacity((8.0 * spread).min(3.0 * (1.0 - spread)).min(1.0));
            let rect = Rect::from_center_size(centre, vec2(counter.width(), 26.0));
            ui.painter().rect_filled(rect, 13.0, style::GLASS.gamma_multiply(0.7));
            counter.paint(ui.painter(), rect);
        }
        response.clicked()
    });
    frame.covered.push(shown.response.rect);
    shown.inner
}

/// The tray, with its foot at `floor`. It says whether it stays open.
pub fn more(frame: &mut Frame<'_>, floor: f32) -> bool {
    let Status { settings, tool, recorded, paused, .. } = frame.status;
    let tiles = [
        (icons::BURST, "Burst", None, Action::Burst),
        (icons::AMBIENT, "Ambient", Some(settings.ambient), Action::Ambient),
        (
            icons::SYMMETRY,
            "Symmetry",
            Some(settings.symmetry != Symmetry::Off),
            Action::NextSymmetry,
        ),
        (icons::WALLS, "Walls", Some(!tool.stirs()), Action::Walls),
        (icons::PHOTO, "Melt a photo", None, Action::ChoosePhoto),
        (icons::SAVE, "Save", None, Action::SavePicture),
        (icons::RECORD, "Record", Some(recorded.is_some()), Action::Record),
        (icons::PAUSE, "Pause", Some(*paused), Action::Pause),
        (icons::FULLSCREEN, "Fullscreen", None, Action::Window(WindowAction::Fullscreen)),
        (icons::KEYS, "Keys", None, Action::Window(WindowAction::Help)),
        (icons::QUIT, "Quit", None, Action::Window(WindowAction::Quit)),
    ];
    let columns = (frame.room(6.0 * widgets::TILE.x) / widgets::TILE.x).floor().max(1.0);
    let layer = frame.layer(
        "More",
        Align2::CENTER_BOTTOM,
        pos2(frame.context.content_rect().center().x, floor),
    );
    frame.card(layer, |ui, actions| {
        ui.set_width(columns * widgets::TILE.x + 0.5);
        let mut stays_open = true;
        ui.horizontal_wrapped(|ui| {
            for (icon, name, chosen, action) in tiles {
                if widgets::tile(ui, icon, name, chosen).clicked() {
                    // These two are pressed several times running.
                    stays_open = matches!(action, Action::Burst | Action::NextSymmetry);
                    actions.push(action);
                }
            }
        });
        stays_open
    })
}
