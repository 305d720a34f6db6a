//! Text over the canvas: banners for lasting states such as recording, toasts, the hint and the readout.

use egui::{Align2, Color32, RichText, Ui, pos2, vec2};

use super::style::{self, ALERT, DIM_TEXT, FADE_SECONDS, GAP, SMALL, TEXT, TOUCH_TARGET};
use super::{Frame, icons, widgets};
use crate::app::session::{Action, Film, Notice, Status};
use crate::app::storage::FilmFormat;
use crate::input::{Tool, WALL_RADIUS};

const MOST_TOASTS: usize = 3;

/// Each notice with the time at which it disappears, which is set when it is first shown.
#[derive(Default)]
pub struct Toasts(Vec<(Notice, Option<f64>)>);

impl Toasts {
    pub fn add(&mut self, notice: Notice) {
        self.0.retain(|(shown, _)| !matches!(shown, Notice::Brief(_)) && *shown != notice);
        self.0.push((notice, None));
        self.0.drain(..self.0.len().saturating_sub(MOST_TOASTS));
    }
}

pub fn show(frame: &mut Frame<'_>, toasts: &mut Toasts, readout: Option<&str>) {
    let Status { recorded, replaying, paused, tool, film, .. } = *frame.status;
    let mut stack = Stack { top: GAP + if readout.is_some() { 20.0 } else { 0.0 }, frame };
    if let Some(seconds) = recorded {
        let text = format!("Recording  {}:{:02}", seconds / 60, seconds % 60);
        stack.banner("Recording", &text, ALERT, [("Stop", None, Action::ToggleRecording)]);
    }
    if replaying {
        stack.banner("Replay", "Replaying", TEXT, [("Stop", None, Action::StopReplay)]);
    }
    if paused {
        stack.banner("Paused", "Paused", TEXT, [("Resume", None, Action::TogglePause)]);
    }
    if !tool.stirs() {
        let draw = (
            "Draw",
            Some(tool != Tool::Erase),
            Action::SetTool(Tool::Wall { radius: WALL_RADIUS }),
        );
        let erase = ("Erase", Some(tool == Tool::Erase), Action::SetTool(Tool::Erase));
        stack.banner("Walls", "Walls", TEXT, [draw, erase, ("Done", None, Action::ToggleWalls)]);
    }
    match film {
        Film::None => {}
        Film::Offered => {
            let (video, gif) = (Action::Film(FilmFormat::Video), Action::Film(FilmFormat::Gif));
            let buttons =
                [("Video", None, video), ("GIF", None, gif), ("Not now", None, Action::CancelFilm)];
            stack.banner("Take", "Film it?", TEXT, buttons);
        }
        Film::Underway { percent } => {
            stack.banner(
                "Film",
                &format!("Filming  {percent}%"),
                TEXT,
                [("Cancel", None, Action::CancelFilm)],
            );
        }
    }
    stack.toasts(toasts);

    if let Some(line) = readout {
        let layer = frame.layer("Readout", Align2::LEFT_TOP, pos2(4.0, 4.0)).interactable(false);
        let plate =
            egui::Frame::new().fill(style::CARD_FILL).corner_radius(6).inner_margin(vec2(6.0, 2.0));
        let label = egui::Label::new(RichText::new(line).font(SMALL).color(DIM_TEXT)).extend();
        layer.show(frame.context, |ui| plate.show(ui, |ui| ui.add(label)));
    }
}

/// The line of instructions that shows until the user's first stroke.
pub fn hint(frame: &mut Frame<'_>) {
    let wanted =
        frame.status.first_run && !frame.status.replaying && !frame.status.settings.ambient;
    let opacity =
        frame.context.animate_bool_with_time(egui::Id::unique("hint"), wanted, 2.0 * FADE_SECONDS);
    if opacity > 0.0 {
        let layer =
            frame.layer("Hint", Align2::CENTER_CENTER, frame.context.content_rect().center());
        text_card(frame, layer, "Drag anywhere to stir. H lists the keys.", TEXT, opacity);
    }
}

/// A card of text that presses pass through. Returns the y of its bottom edge.
fn text_card(
    frame: &Frame<'_>,
    layer: egui::Area,
    text: &str,
    colour: Color32,
    opacity: f32,
) -> f32 {
    let wrap = frame.card_width(640.0) - 3.0 * GAP;
    let shown =
        layer.interactable(false).order(egui::Order::Foreground).show(frame.context, |ui| {
            ui.multiply_opacity(opacity);
            let galley = ui.painter().layout(text.into(), style::BODY, colour, wrap);
            style::card().inner_margin(vec2(2.0 * GAP, GAP)).show(ui, |ui| ui.label(galley));
        });
    shown.response.rect.bottom()
}

/// Lays banners and toasts out from the top down.
struct Stack<'a, 'b> {
    frame: &'a mut Frame<'b>,
    /// Where the next banner goes.
    top: f32,
}

impl Stack<'_, '_> {
    fn layer(&self, name: &'static str) -> egui::Area {
        self.frame.layer(
            name,
            Align2::CENTER_TOP,
            pos2(self.frame.context.content_rect().center().x, self.top),
        )
    }

    fn banner<const N: usize>(
        &mut self,
        name: &'static str,
        text: &str,
        colour: Color32,
        buttons: [(&str, Option<bool>, Action); N],
    ) {
        let row = |ui: &mut Ui, actions: &mut Vec<Action>| {
            ui.allocate_space(vec2(12.0, TOUCH_TARGET));
            if colour == ALERT {
                let (_, spot) = ui.allocate_space(vec2(22.0, TOUCH_TARGET));
                icons::paint(ui.painter(), icons::RECORD, spot.center() - vec2(3.0, 0.0), ALERT);
            }
            ui.label(RichText::new(text).color(colour));
            ui.add_space(GAP);
            for (word, chosen, action) in buttons {
                if widgets::text_button(ui, word, 0.0, chosen).clicked() {
                    actions.push(action);
                }
            }
        };
        let layer = self.layer(name).order(egui::Order::Foreground);
        let card = self.frame.card(layer, |ui, actions| ui.horizontal(|ui| row(ui, actions)));
        self.top = card.response.rect.bottom() + 1.5 * GAP;
    }

    fn toasts(&mut self, Toasts(toasts): &mut Toasts) {
        let now = self.frame.now;
        toasts.retain(|(_, until)| until.is_none_or(|until| until > now));
        for ((notice, until), name) in
            toasts.iter_mut().zip(["Notice", "Second notice", "Third notice"])
        {
            let (text, seconds, colour) = match notice {
                Notice::Brief(text) => (text, 1.2, TEXT),
                Notice::Info(text) => (text, 4.0, TEXT),
                Notice::Problem(text) => (text, 8.0, ALERT.lerp_to_gamma(TEXT, 0.4)),
            };
            let left = (*until.get_or_insert(now + seconds) - now) as f32;
            self.frame.context.request_repaint_after_secs((left - FADE_SECONDS).max(0.0));
            self.top = text_card(
                self.frame,
                self.layer(name),
                text,
                colour,
                (left / FADE_SECONDS).min(1.0),
            ) + GAP / 2.0;
        }
    }
}
