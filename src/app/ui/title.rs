//! Titles: asking for a word or a logo, and placing it. A drag anywhere moves its preview, and a
//! pinch or a slider sizes it.

use egui::{
    Align2, Color32, Order, Rangef, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, pos2,
    vec2,
};

use super::slider::share_slider;
use super::style::ACCENT;
use super::tiles::Textures;
use super::{Frame, colours, widgets};
use crate::app::jobs::{Draft, TitleSource};
use crate::app::session::{Action, Job, PictureUse, Placement, TitleAction};
use crate::app::storage::SWATCHES;
use crate::settings::Colour;

const WIDTH: f32 = 380.0;
/// A title's size is the share that it takes of the canvas's width or height, whichever it takes more of.
const SMALLEST: f32 = 0.1;
const WORD_SIZE: f32 = 0.6;
const LOGO_SIZE: f32 = 0.3;

/// The text in the Word sheet. It is filled in, so that a finger with no keyboard can play too.
pub(crate) struct Word(String);

impl Default for Word {
    fn default() -> Self {
        Self("hello".into())
    }
}

impl Word {
    pub(crate) fn show(&mut self, frame: &mut Frame<'_>, room: Rangef) {
        frame.sheet("Type a word", 300.0, room, |ui, actions| {
            let entered = widgets::text_field(ui, "Word", &mut self.0);
            let has_word = !self.0.trim().is_empty();
            if (widgets::wide_button(ui, "Lay it down") || entered) && has_word {
                actions.extend([Action::Back, Action::LayWord(self.0.clone())]);
            }
            if widgets::wide_button(ui, "Place and pin it") && has_word {
                let place = TitleAction::PlaceWord(self.0.clone());
                actions.extend([Action::Back, Action::Title(place)]);
            }
            if widgets::wide_button(ui, "Add a logo") {
                actions.extend([Action::Back, Action::Job(Job::ChooseLogo)]);
            }
        });
    }
}

/// The state of one title while it is being placed.
pub(crate) struct Placer {
    /// From 0 to 1 over the canvas.
    centre: Vec2,
    size: f32,
    pinned: bool,
    /// The card is on the half of the canvas that the title was not dropped on.
    card_is_on_top: bool,
}

impl Placer {
    pub(crate) fn new(draft: &Draft) -> Self {
        let size = if matches!(draft.source, TitleSource::Word(_)) { WORD_SIZE } else { LOGO_SIZE };
        Self { centre: vec2(0.5, 0.25), size, pinned: true, card_is_on_top: false }
    }

    /// The card sits at one end of `room`, a range of y.
    pub(crate) fn show(
        &mut self,
        frame: &mut Frame<'_>,
        draft: &Draft,
        room: Rangef,
        textures: &mut Textures,
    ) {
        let window = frame.context.content_rect();
        let canvas = window.scale_from_center2(frame.status.canvas_share.into());
        let layer = frame.layer("Title", Align2::LEFT_TOP, window.min).order(Order::Background);
        let height =
            layer.show(frame.context, |ui| self.preview(ui, draft, canvas, textures)).inner;
        frame.covered.push(window);

        let (pivot, y) = match self.card_is_on_top {
            true => (Align2::CENTER_TOP, room.min),
            false => (Align2::CENTER_BOTTOM, room.max),
        };
        let layer = frame.centred_layer("Place it", pivot, y);
        frame.sized_card(layer, frame.card_width(WIDTH), room, |ui, actions| {
            ScrollArea::vertical().show(ui, |ui| self.choices(ui, draft, height, actions));
        });
    }

    /// Returns the title's height, as a share of the canvas's.
    fn preview(
        &mut self,
        ui: &mut Ui,
        draft: &Draft,
        canvas: Rect,
        textures: &mut Textures,
    ) -> f32 {
        let surface = ui.allocate_response(ui.ctx().content_rect().size(), Sense::DRAG);
        match ui.input(|input| input.multi_touch()) {
            Some(pinch) => self.size = (self.size * pinch.zoom_delta).clamp(SMALLEST, 1.0),
            None => self.centre += surface.drag_delta() / canvas.size(),
        }
        let pixels = [draft.preview.width(), draft.preview.height()];
        let shares = Vec2::from(pixels.map(|side| side as f32)) / canvas.size();
        let shares = shares * self.size / shares.max_elem();
        self.centre = self.centre.max(shares / 2.0).min(Vec2::splat(1.0) - shares / 2.0);
        if surface.drag_stopped() {
            self.card_is_on_top = self.centre.y > 0.5;
        }

        let texture = textures.get(ui, &draft.preview);
        let rect = Rect::from_center_size(canvas.lerp_inside(self.centre), shares * canvas.size());
        let backing = Color32::from_gray(70).gamma_multiply(0.6);
        let line = Stroke::new(1.5, ACCENT);
        ui.painter().rect(rect.expand(6.0), 6.0, backing, line, StrokeKind::Outside);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(texture.id(), rect, whole, Color32::WHITE);
        shares.y
    }

    fn choices(&mut self, ui: &mut Ui, draft: &Draft, height: f32, actions: &mut Vec<Action>) {
        let is_logo = matches!(draft.source, TitleSource::Logo(_));
        share_slider(ui, "Size", &mut self.size, 100.0 * SMALLEST..=100.0);
        let mut choose = |colour| actions.push(Action::Title(TitleAction::SetColour(colour)));
        ui.horizontal_wrapped(|ui| {
            let own = if is_logo { "Its own" } else { "Palette" };
            if widgets::text_button(ui, own, 0.0, Some(draft.colour.is_none())).clicked() {
                choose(None);
            }
            for (name, hex) in SWATCHES {
                let colour = Colour::hex(hex);
                if colours::swatch(ui, Vec2::ZERO, name, colour, draft.colour == Some(colour)) {
                    choose(Some(colour));
                }
            }
        });
        widgets::switch(ui, "Pin, so that strokes leave it", &mut self.pinned);
        let placement = Placement { position: self.centre.into(), height, pinned: self.pinned };
        let mut buttons =
            vec![("Done", Action::Title(TitleAction::Lay(placement))), ("Cancel", Action::Back)];
        if is_logo {
            buttons.push(("Melt it", Action::UsePictureAs(PictureUse::Photo)));
            buttons.push(("Background", Action::UsePictureAs(PictureUse::Background)));
        }
        ui.horizontal_wrapped(|ui| actions.extend(widgets::action_buttons(ui, 0.0, buttons)));
    }
}
