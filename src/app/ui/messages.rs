//! Text that presses pass through: toasts, the first run's hint and the readout.

use egui::{Align2, Color32, Rangef, RichText, pos2, vec2};

use super::Frame;
use super::style::{self, ALERT, DIM_TEXT, FADE_SECONDS, GAP, SMALL, TEXT, TOUCH_TARGET};
use crate::app::session::Notice;

/// The toasts' names for screen readers. No more than these are shown at once.
const TOAST_NAMES: [&str; 3] = ["Notice", "Second notice", "Third notice"];

/// Each notice with the time at which it disappears, which is set when it is first shown.
#[derive(Default)]
pub struct Toasts(Vec<(Notice, Option<f64>)>);

impl Toasts {
    pub fn add(&mut self, notice: Notice) {
        self.0.retain(|(shown, _)| !matches!(shown, Notice::Brief(_)) && *shown != notice);
        self.0.push((notice, None));
        self.0.drain(..self.0.len().saturating_sub(TOAST_NAMES.len()));
    }

    /// Lays them out downwards from y = `top`.
    pub fn show(&mut self, frame: &Frame<'_>, mut top: f32) {
        let (now, centre) = (frame.now, frame.context.content_rect().center().x);
        self.0.retain(|(_, until)| until.is_none_or(|until| until > now));
        for ((notice, until), name) in self.0.iter_mut().zip(TOAST_NAMES) {
            let (text, seconds, colour) = match notice {
                Notice::Brief(text) => (text, 1.2, TEXT),
                Notice::Info(text) => (text, 4.0, TEXT),
                Notice::Problem(text) => (text, 8.0, ALERT.lerp_to_gamma(TEXT, 0.4)),
            };
            let left = (*until.get_or_insert(now + seconds) - now) as f32;
            frame.context.request_repaint_after_secs((left - FADE_SECONDS).max(0.0));
            let layer = frame.layer(name, Align2::CENTER_TOP, pos2(centre, top));
            top = text_card(frame, layer, text, colour, (left / FADE_SECONDS).min(1.0)) + GAP / 2.0;
        }
    }
}

/// The line of instructions that shows until the user's first stroke, if it fits in `room`.
pub fn hint(frame: &Frame<'_>, room: Rangef) {
    let (status, centre) = (frame.status, frame.context.content_rect().center());
    let place = pos2(centre.x, centre.y.min(room.max - TOUCH_TARGET));
    let fits = place.y - TOUCH_TARGET / 2.0 > room.min;
    let wanted = status.first_run && status.replay.is_none() && !status.settings.ambient && fits;
    let id = egui::Id::unique("hint");
    let opacity = frame.context.animate_bool_with_time(id, wanted, 2.0 * FADE_SECONDS);
    if opacity > 0.0 {
        let layer = frame.layer("Hint", Align2::CENTER_CENTER, place);
        text_card(frame, layer, "Drag anywhere to stir. H lists the keys.", TEXT, opacity);
    }
}

/// Returns the y below it.
pub fn readout(frame: &Frame<'_>, line: &str) -> f32 {
    let layer = frame.layer("Readout", Align2::LEFT_TOP, pos2(4.0, 4.0)).interactable(false);
    let plate =
        egui::Frame::new().fill(style::CARD_FILL).corner_radius(6).inner_margin(vec2(6.0, 2.0));
    let label = egui::Label::new(RichText::new(line).font(SMALL).color(DIM_TEXT)).truncate();
    let shown = layer.show(frame.context, |ui| {
        ui.set_max_width(frame.card_width(f32::INFINITY));
        plate.show(ui, |ui| ui.add(label))
    });
    shown.response.rect.bottom() + GAP / 2.0
}

/// Returns the y of the card's bottom edge.
fn text_card(
    frame: &Frame<'_>,
    layer: egui::Area,
    text: &str,
    colour: Color32,
    opacity: f32,
) -> f32 {
    let wrap = frame.card_width(640.0) - 3.0 * GAP;
    let size_before =
        frame.context.memory(|memory| memory.area_rect(layer.layer().id)).map(|it| it.size());
    let shown =
        layer.interactable(false).order(egui::Order::Foreground).show(frame.context, |ui| {
            ui.multiply_opacity(opacity);
            let galley = ui.painter().layout(text.into(), style::BODY, colour, wrap);
            style::card().inner_margin(vec2(2.0 * GAP, GAP)).show(ui, |ui| ui.label(galley));
        });
    // egui centres a layer by its size in the frame before.
    if size_before.is_none_or(|size| (size - shown.response.rect.size()).length() > 1.0) {
        frame.context.request_repaint();
    }
    shown.response.rect.bottom()
}
