//! The bar along the bottom, and the handle that replaces it when it hides.

use egui::{Align2, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, vec2};

use super::counter::Counter;
use super::style::{self, GAP, TEXT, TOUCH_TARGET, white};
use super::{Frame, Popup, icons, widgets};
use crate::app::session::{Action, Status};
use crate::settings::Audio;

/// Logical pixels between the bar and the window's edge.
pub const MARGIN: f32 = 12.0;
const BUTTONS: f32 = 7.0;
const BUTTON_WIDTH: f32 = 56.0;
const BUTTON_HEIGHT: f32 = 50.0;
const DIVIDER: f32 = 9.0;

#[derive(Default)]
pub struct Bar {
    pub counter: Counter,
    /// Whether the Save button was down in the last frame.
    saving: bool,
}

impl Bar {
    /// Whether it has room for the Drops. If not, they are under More.
    pub fn shows_counter(&self, frame: &Frame<'_>) -> bool {
        frame.card_width(f32::INFINITY) >= BUTTONS * BUTTON_WIDTH + DIVIDER + self.counter.width()
    }

    /// It takes presses only while `wanted`. Returns its rectangle, and the popup whose button was
    /// pressed.
    pub fn show(
        &mut self,
        frame: &mut Frame<'_>,
        opacity: f32,
        wanted: bool,
        open: Option<Popup>,
    ) -> (Rect, Option<Popup>) {
        let width =
            (frame.card_width(f32::INFINITY) / BUTTONS).floor().clamp(TOUCH_TARGET, BUTTON_WIDTH);
        let (status, shows_counter) = (frame.status, self.shows_counter(frame));
        let place = frame.context.content_rect().center_bottom() - vec2(0.0, MARGIN);
        let layer =
            frame.layer("Bar", Align2::CENTER_BOTTOM, place).fade_in(false).interactable(wanted);
        let row = |ui: &mut Ui| {
            let pressed = self.buttons(ui, status, width, open, &mut frame.actions);
            if shows_counter {
                let (_, rect) = ui.allocate_space(vec2(DIVIDER, BUTTON_HEIGHT));
                ui.painter().vline(
                    rect.center().x,
                    rect.y_range().shrink(13.0),
                    Stroke::new(1.0, white(0.14)),
                );
                self.counter.show(ui);
            }
            pressed
        };
        let shown = layer.show(frame.context, |ui| {
            ui.multiply_opacity(opacity);
            style::card().show(ui, |ui| ui.horizontal(row).inner).inner
        });
        frame.covered.extend(wanted.then_some(shown.response.rect));
        (shown.response.rect, shown.inner)
    }

    fn buttons(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        width: f32,
        open: Option<Popup>,
        actions: &mut Vec<Action>,
    ) -> Option<Popup> {
        let settings = &status.settings;
        let mut button = |icon, name, popup: Option<Popup>| {
            let chosen = popup.map(|popup| open == Some(popup));
            (widgets::tile(ui, vec2(width, BUTTON_HEIGHT), icon, name, chosen, true), popup)
        };
        let buttons: [(Response, Option<Popup>); BUTTONS as usize] = [
            button(icons::PRESETS, "Presets", Some(Popup::Presets)),
            button(icons::of_mode(settings.mode), "Mode", Some(Popup::Mode)),
            button(icons::of_brush(settings.brush), "Brush", Some(Popup::Brush)),
            button(&[], "Colour", Some(Popup::Colour)),
            button(icons::CLEAR, "Clear", None),
            button(icons::SAVE, "Save", None),
            button(icons::MORE, "More", Some(Popup::More)),
        ];
        let [.., (colour, _), (clear, _), (save, _), _] = &buttons;
        widgets::paint_wheel(
            ui.painter(),
            &settings.palette,
            widgets::icon_centre(colour.rect),
            9.5,
        );
        actions.extend(clear.clicked().then_some(Action::Clear));

        // The fluid moves on while a finger is down, so the picture is taken as it lands.
        let was_saving = std::mem::replace(&mut self.saving, save.is_pointer_button_down_on());
        actions.extend((self.saving && !was_saving).then_some(Action::HoldPicture));
        actions.extend(save.clicked().then_some(Action::SavePicture));
        actions.extend((was_saving && !self.saving).then_some(Action::ReleasePicture));

        let (_, pressed) = buttons.iter().find(|(button, _)| button.clicked())?;
        actions.extend((!status.has_used_controls).then_some(Action::NoteControlsUsed));
        *pressed
    }

    /// Returns whether the handle was tapped. A new Drop shows above it for a moment.
    pub fn handle(&self, frame: &mut Frame<'_>, opacity: f32) -> bool {
        let layer = frame.layer(
            "Handle",
            Align2::CENTER_BOTTOM,
            frame.context.content_rect().center_bottom(),
        );
        let shown = layer.fade_in(false).show(frame.context, |ui| {
            let response =
                ui.allocate_response(vec2(2.0 * TOUCH_TARGET, TOUCH_TARGET), Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Show the controls"));
            ui.multiply_opacity(opacity);
            // In ambient, a fixed mark would cause burn-in on a television.
            if !frame.status.settings.ambient {
                let tab = Rect::from_center_size(
                    response.rect.center_bottom() - vec2(0.0, 15.0),
                    vec2(44.0, 18.0),
                );
                ui.painter().rect_filled(tab, 9.0, style::CARD_FILL.gamma_multiply(0.6));
                match frame.status.settings.machine.audio {
                    Audio::Off => icons::paint(
                        ui.painter(),
                        icons::UP,
                        tab.center(),
                        TEXT.gamma_multiply(0.7),
                    ),
                    _ => widgets::paint_meter(
                        ui.painter(),
                        frame.status.hearing.meter.unwrap_or_default(),
                        tab.center(),
                    ),
                }
            }
            if let Some(spread) = self.counter.ripple {
                let centre = response.rect.center_top() + vec2(0.0, GAP / 2.0);
                ui.multiply_opacity((8.0 * spread).min(3.0 * (1.0 - spread)).min(1.0));
                let rect = Rect::from_center_size(centre, vec2(self.counter.width(), 26.0));
                ui.painter().rect_filled(rect, 13.0, style::CARD_FILL.gamma_multiply(0.7));
                self.counter.paint(ui.painter(), rect);
            }
            response.clicked()
        });
        frame.covered.push(shown.response.rect);
        shown.inner
    }
}
