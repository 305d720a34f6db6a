//! The controls. They show a [`Status`] and return [`Action`]s, and know no window and no GPU.

mod banners;
mod bar;
mod colours;
mod counter;
mod fonts;
mod help;
mod icons;
pub mod keys;
mod messages;
mod panel;
mod slider;
mod style;
#[cfg(test)]
mod tests;
mod visibility;
mod widgets;

use egui::{Align2, Context, Pos2, Rangef, Rect, Vec2};

pub use fonts::system_fonts;
pub use style::set_style;

use super::session::{Action, Notice, Status, WindowAction};
use counter::Counter;
use messages::Toasts;
use panel::Panel;
use style::{FADE_SECONDS, GAP};
use visibility::BarVisibility;

/// The smallest window that the controls are laid out for, in logical pixels.
const SMALLEST_WINDOW: Vec2 = Vec2::new(320.0, 240.0);

/// The height, in logical pixels, below which the bar leaves too little for a popup.
const ROOM_FOR_BAR_AND_POPUP: f32 = 380.0;

/// The most that the controls can be zoomed and still fit a window of this logical size.
pub fn largest_zoom(window: Vec2) -> f32 {
    (window / SMALLEST_WINDOW).min_elem()
}

/// What can be open besides the bar. Only one is, to leave room for the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Popup {
    More,
    Settings,
    Help,
}

#[derive(Default)]
pub struct Controls {
    bar: BarVisibility,
    popup: Option<Popup>,
    panel: Panel,
    toasts: Toasts,
    counter: Counter,
    /// Where the controls were in the last frame.
    covered: Vec<Rect>,
}

/// What each part of the controls reads and adds to during one frame.
struct Frame<'a> {
    context: &'a Context,
    status: &'a Status,
    /// Seconds, on egui's clock.
    now: f64,
    actions: Vec<Action>,
    covered: Vec<Rect>,
}

impl Controls {
    /// Whether a press here is for a control, and not for the canvas.
    pub fn covers(&self, position: Pos2) -> bool {
        self.covered.iter().any(|rect| rect.contains(position))
    }

    /// Returns whether the move needs a frame, to reveal the bar.
    pub fn note_mouse_move(&mut self) -> bool {
        self.bar.note_mouse_move()
    }

    pub fn show_notice(&mut self, notice: Notice) {
        self.toasts.add(notice);
    }

    /// Performs an action that opens or closes a popup. Returns false for any other.
    pub fn perform(&mut self, action: &Action) -> bool {
        match action {
            Action::Window(WindowAction::ToggleSettings) => self.toggle(Popup::Settings),
            Action::Window(WindowAction::ToggleHelp) => self.toggle(Popup::Help),
            Action::Back if self.popup.is_some() => self.popup = None,
            _ => return false,
        }
        true
    }

    fn toggle(&mut self, popup: Popup) {
        self.popup = (self.popup != Some(popup)).then_some(popup);
    }

    /// Lays out one frame. Returns the actions that the user triggered.
    pub fn show(
        &mut self,
        context: &Context,
        status: &Status,
        readout: Option<&str>,
    ) -> Vec<Action> {
        let now = context.input(|input| input.time);
        let mut frame = Frame { context, status, now, actions: Vec::new(), covered: Vec::new() };
        let popup_before = self.popup;
        if status.drawing {
            // The settings stay open, so that their effect can be tried.
            self.popup.take_if(|popup| *popup != Popup::Settings);
        }
        let hovered = context.pointer_latest_pos().is_some_and(|position| self.covers(position));
        let bar_wanted = self.bar.update(&frame, hovered, self.popup.is_some());

        // In a small window a popup takes all the room, and the bar and the banners make way.
        let window = context.content_rect();
        let popup_alone = self.popup.is_some() && window.height() < ROOM_FOR_BAR_AND_POPUP;
        let bottom = match popup_alone {
            true => window.bottom() - GAP,
            false => self.show_bar(&mut frame, bar_wanted),
        };
        let mut top = readout.map_or(GAP, |line| messages::readout(&frame, line));
        if !popup_alone {
            let limit = if self.popup.is_some() { top + (bottom - top) / 3.0 } else { bottom };
            top = banners::show(&mut frame, Rangef::new(top, limit));
        }
        let room = Rangef::new(top, bottom);
        match self.popup {
            Some(Popup::More) => {
                self.popup.take_if(|_| !bar::more(&mut frame, room, popup_alone));
            }
            Some(Popup::Settings) => self.panel.show(&mut frame, room),
            Some(Popup::Help) => help::show(&mut frame, room),
            None => messages::hint(&frame, room),
        }
        self.toasts.show(&frame, top);

        if status.settings.ambient && !bar_wanted {
            context.set_cursor_icon(egui::CursorIcon::None);
        }
        // egui places a layer by its size in the frame before, so a new size needs another frame.
        if self.popup != popup_before || self.covered != frame.covered || !frame.actions.is_empty()
        {
            context.request_repaint();
        }
        self.covered = frame.covered;
        frame.actions
    }

    /// Cross-fades between the bar and its handle. Returns the lowest y that a popup may reach.
    fn show_bar(&mut self, frame: &mut Frame<'_>, wanted: bool) -> f32 {
        let id = egui::Id::unique("bar");
        let opacity = frame.context.animate_bool_with_time(id, wanted, FADE_SECONDS);
        let mut bottom = frame.context.content_rect().bottom() - bar::MARGIN;
        self.counter.update(frame);
        if opacity > 0.0 {
            let (rect, more_pressed) = bar::show(frame, opacity, wanted, self.popup, &self.counter);
            if more_pressed {
                self.toggle(Popup::More);
            }
            bottom = rect.top() - GAP;
        }
        if opacity < 1.0 && bar::handle(frame, 1.0 - opacity, &self.counter) {
            self.bar.reveal(frame.now);
        }
        bottom
    }
}

impl Frame<'_> {
    /// A layer whose `pivot` lies at `place`.
    fn layer(&self, name: &'static str, pivot: Align2, place: Pos2) -> egui::Area {
        let offset: Vec2 = place - pivot.pos_in_rect(&self.context.content_rect());
        egui::Area::new(egui::Id::unique(name)).anchor(pivot, offset).accessible_name(name)
    }

    /// A dark card on `layer`. Presses on it do not reach the canvas.
    fn card<T>(
        &mut self,
        layer: egui::Area,
        add: impl FnOnce(&mut egui::Ui, &mut Vec<Action>) -> T,
    ) -> T {
        let shown = layer
            .show(self.context, |ui| style::card().show(ui, |ui| add(ui, &mut self.actions)).inner);
        self.covered.push(shown.response.rect);
        shown.inner
    }

    /// The width that a card's contents may have, up to `most`.
    fn card_width(&self, most: f32) -> f32 {
        (self.context.content_rect().width() - 2.0 * GAP - style::card().total_margin().sum().x)
            .clamp(1.0, most)
    }
}
