//! The controls. They read a [`Status`] and answer with actions, and know no window and no GPU.

mod banners;
mod bar;
mod colours;
mod counter;
mod help;
mod icons;
mod panel;
mod slider;
mod style;
#[cfg(test)]
mod tests;
mod widgets;

use egui::{Align2, Context, FocusDirection, Key, Pos2, Rect, Vec2};

pub use style::dress;

use super::action::{Action, Notice};
use crate::input::Tool;
use crate::settings::Settings;
use banners::Toasts;
use counter::Counter;
use panel::Panel;
use style::{FADE_SECONDS, GAP};

/// Seconds for which the bar stays after the mouse, and after a finger, last wanted it.
const LINGER: f64 = 2.0;
const FINGER_LINGER: f64 = 4.0;
/// Seconds after a stroke in which the mouse is taken to be on its way to the next one.
const BETWEEN_STROKES: f64 = 0.6;

/// What the controls show.
#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub settings: Settings,
    pub drops: u64,
    /// Nobody has ever made a stroke.
    pub first_run: bool,
    pub drawing: bool,
    pub paused: bool,
    pub can_undo: bool,
    pub tool: Tool,
    /// Seconds in the take, while there is one.
    pub recorded: Option<u64>,
    pub replaying: bool,
    pub film: Film,
    pub readout: Option<String>,
}

/// What has become of the last take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Film {
    None,
    Offered,
    /// Percent.
    Underway(u8),
}

/// What is open besides the bar. One at a time leaves room for the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sheet {
    More,
    Settings,
    Help,
}

#[derive(Default)]
pub struct Interface {
    sheet: Option<Sheet>,
    panel: Panel,
    toasts: Toasts,
    counter: Counter,
    /// Times on egui's clock. The first is `None` until the bar has first been shown.
    bar_until: Option<f64>,
    deaf_until: f64,
    bar_shown: bool,
    was_drawing: bool,
    summoned: bool,
    /// Where the controls were in the last frame.
    covered: Vec<Rect>,
}

/// One frame of the controls, as each part of them needs it.
struct Frame<'a> {
    context: &'a Context,
    status: &'a Status,
    now: f64,
    actions: Vec<Action>,
    covered: Vec<Rect>,
}

impl Interface {
    /// Whether a press here is for a control, and not for the canvas.
    pub fn covers(&self, position: Pos2) -> bool {
        self.covered.iter().any(|rect| rect.contains(position))
    }

    /// The mouse has moved. It says whether that needs a frame.
    pub fn summon(&mut self) -> bool {
        self.summoned = true;
        !self.bar_shown
    }

    pub fn announce(&mut self, notice: Notice) {
        self.toasts.add(notice);
    }

    pub fn toggle_settings(&mut self) {
        self.toggle(Sheet::Settings);
    }

    pub fn toggle_help(&mut self) {
        self.toggle(Sheet::Help);
    }

    fn toggle(&mut self, sheet: Sheet) {
        self.sheet = Some(sheet).filter(|&sheet| self.sheet != Some(sheet));
    }

    /// Closes what is open, and says whether anything was.
    pub fn leave(&mut self) -> bool {
        self.sheet.take().is_some()
    }

    pub fn show(&mut self, context: &Context, status: &Status) -> Vec<Action> {
        let now = context.input(|input| input.time);
        let mut frame = Frame { context, status, now, actions: Vec::new(), covered: Vec::new() };
        let before = self.sheet;
        self.decide_bar(&frame);

        let presence =
            context.animate_bool_with_time(egui::Id::unique("bar"), self.bar_shown, FADE_SECONDS);
        let mut floor = context.content_rect().bottom() - bar::LIFT;
        self.counter.follow(&frame);
        if presence > 0.0 {
            let (rect, sheet) =
                bar::show(&mut frame, presence, self.bar_shown, self.sheet, &self.counter);
            sheet.into_iter().for_each(|sheet| self.toggle(sheet));
            floor = rect.top() - GAP;
        }
        if presence < 1.0 && bar::handle(&mut frame, 1.0 - presence, &self.counter) {
            self.bar_until = Some(now + FINGER_LINGER);
        }
        let stays_open = match self.sheet {
            Some(Sheet::More) => bar::more(&mut frame, floor),
            Some(Sheet::Settings) => self.panel.show(&mut frame, floor),
            Some(Sheet::Help) => help::show(&mut frame, floor),
            None => {
                banners::hint(&mut frame);
                false
            }
        };
        self.sheet.take_if(|_| !stays_open);
        banners::show(&mut frame, &mut self.toasts);

        if status.settings.ambient && !self.bar_shown {
            context.set_cursor_icon(egui::CursorIcon::None);
        }
        if self.sheet != before || !frame.actions.is_empty() {
            context.request_repaint();
        }
        self.covered = frame.covered;
        frame.actions
    }

    /// The bar comes when it is wanted, and goes with a stroke or when it has been left alone.
    fn decide_bar(&mut self, &Frame { context, status, now, .. }: &Frame<'_>) {
        let arrows = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
        let (arrow, pointer, touched) = context.input(|input| {
            let touched =
                input.events.iter().any(|event| matches!(event, egui::Event::Touch { .. }));
            (arrows.iter().any(|&key| input.key_pressed(key)), input.pointer.latest_pos(), touched)
        });
        let focused = context.memory(|memory| memory.focused());
        if arrow && focused.is_none() {
            context.memory_mut(|memory| memory.move_focus(FocusDirection::Next));
        }
        let until = self.bar_until.get_or_insert(now + FINGER_LINGER);
        let summoned =
            std::mem::take(&mut self.summoned) && now >= self.deaf_until && !self.was_drawing;
        if touched || arrow {
            *until = now + FINGER_LINGER;
        } else if summoned {
            *until = until.max(now + LINGER);
        }
        if status.drawing || self.was_drawing {
            (*until, self.deaf_until) = (now, now + BETWEEN_STROKES);
        }
        let left = *until - now;
        if status.drawing {
            // The settings stay, so that their effect can be tried.
            self.sheet.take_if(|sheet| *sheet != Sheet::Settings);
            focused
                .into_iter()
                .for_each(|id| context.memory_mut(|memory| memory.surrender_focus(id)));
        }
        self.was_drawing = status.drawing;
        let hovered = self.bar_shown && pointer.is_some_and(|position| self.covers(position));
        self.bar_shown = left > 0.0
            || self.sheet.is_some()
            || (!status.drawing && (hovered || focused.is_some()));
        if left > 0.0 {
            context.request_repaint_after_secs(left as f32);
        }
    }
}

impl Frame<'_> {
    /// A layer whose `pivot` lies at `place`.
    fn layer(&self, name: &'static str, pivot: Align2, place: Pos2) -> egui::Area {
        let offset: Vec2 = place - pivot.pos_in_rect(&self.context.content_rect());
        egui::Area::new(egui::Id::unique(name)).anchor(pivot, offset).accessible_name(name)
    }

    /// A dark card on `layer`, which presses do not pass through.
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
    fn room(&self, most: f32) -> f32 {
        (self.context.content_rect().width() - 2.0 * GAP - style::card().total_margin().sum().x)
            .clamp(1.0, most)
    }
}
