//! Text that presses pass through: toasts, the first run's hint and the readout.

use egui::{Align2, Color32, Rangef, RichText, pos2, vec2};

use super::Frame;
use super::style::{self, ALERT, DIM_TEXT, FADE_SECONDS, GAP, SMALL, TEXT, TOUCH_TARGET};
use super::timeout::Timeout;

/// The toasts' names for screen readers. No more than these are shown at once.
const TOAST_NAMES: [&str; 3] = ["Notice", "Second notice", "Third notice"];

const FOR_ANYONE: &str = "Drag anywhere to stir.";
const FOR_MOUSE: &str = "Drag anywhere to stir. H lists the keys.";
const FOR_FINGER: &str = "Use all your fingers, and try the Presets below.";
/// A window that opens under a resting cursor gets a move or two.
const MOVES_OF_A_MOUSE: u32 = 4;
const FINGER_HINT_SECONDS: f64 = 4.5;

struct Toast {
    text: String,
    colour: Color32,
    /// The next toast replaces a brief one.
    is_brief: bool,
    seconds: f64,
    /// The time at which it disappears, which is set when it is first shown.
    until: Option<f64>,
}

#[derive(Default)]
pub(crate) struct Toasts(Vec<Toast>);

impl Toasts {
    pub(crate) fn add_brief(&mut self, text: String) {
        let seconds = 1.0 + text.len() as f64 / 30.0;
        self.add(Toast { text, colour: TEXT, is_brief: true, seconds, until: None });
    }

    pub(crate) fn add_info(&mut self, text: String) {
        self.add(Toast { text, colour: TEXT, is_brief: false, seconds: 4.0, until: None });
    }

    pub(crate) fn add_problem(&mut self, text: String) {
        let colour = ALERT.lerp_to_gamma(TEXT, 0.4);
        self.add(Toast { text, colour, is_brief: false, seconds: 8.0, until: None });
    }

    fn add(&mut self, toast: Toast) {
        self.0.retain(|shown| !shown.is_brief && shown.text != toast.text);
        self.0.push(toast);
        self.0.drain(..self.0.len().saturating_sub(TOAST_NAMES.len()));
    }

    /// Lays the toasts out downwards from y = `top`.
    pub(crate) fn show(&mut self, frame: &Frame<'_>, mut top: f32) {
        let now = frame.now;
        self.0.retain(|toast| toast.until.is_none_or(|until| until > now));
        for (Toast { text, colour, seconds, until, .. }, name) in self.0.iter_mut().zip(TOAST_NAMES)
        {
            let left = (*until.get_or_insert(now + *seconds) - now) as f32;
            frame.context.request_repaint_after_secs((left - FADE_SECONDS).max(0.0));
            let layer = frame.centred_layer(name, Align2::CENTER_TOP, top);
            top =
                text_card(frame, layer, text, *colour, (left / FADE_SECONDS).min(1.0)) + GAP / 2.0;
        }
    }
}

/// The line of instructions for a new user: one until the first stroke, and then, for a finger,
/// another for a moment.
#[derive(Default)]
pub(crate) struct Hint {
    mouse_moves: u32,
    for_finger: Timeout,
    /// The last text shown, which stays while it fades.
    text: &'static str,
}

impl Hint {
    /// Returns whether the hint changes.
    pub(crate) fn note_mouse_move(&mut self) -> bool {
        self.mouse_moves = self.mouse_moves.saturating_add(1);
        self.mouse_moves == MOVES_OF_A_MOUSE
    }

    /// Shows the hint only if it fits in `room`.
    pub(crate) fn show(&mut self, frame: &Frame<'_>, room: Rangef) {
        let status = frame.status;
        let mut y = frame.context.content_rect().center().y.min(room.max - TOUCH_TARGET);
        let fits = y - TOUCH_TARGET / 2.0 > room.min;
        let text = if status.first_run {
            self.for_finger = Timeout::Starting;
            Some(if self.mouse_moves >= MOVES_OF_A_MOUSE { FOR_MOUSE } else { FOR_ANYONE })
        } else {
            let is_due = status.by_finger && !status.has_used_controls && !status.drawing;
            (is_due && self.for_finger.runs(frame, FINGER_HINT_SECONDS)).then_some(FOR_FINGER)
        };
        self.text = text.unwrap_or(self.text);
        if self.text == FOR_FINGER {
            y = room.max - 0.7 * TOUCH_TARGET;
        }
        let wanted = text.is_some() && !status.plays_by_itself() && fits;
        let id = egui::Id::unique("hint");
        let opacity = frame.context.animate_bool_with_time(id, wanted, 2.0 * FADE_SECONDS);
        if opacity > 0.0 {
            let layer = frame.centred_layer("Hint", Align2::CENTER_CENTER, y);
            text_card(frame, layer, self.text, TEXT, opacity);
        }
    }
}

/// Shows `line` in the top left corner. Returns the y below it.
pub(crate) fn readout(frame: &Frame<'_>, line: &str) -> f32 {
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
        frame.context.memory(|memory| memory.area_rect(layer.layer().id)).map(|rect| rect.size());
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
