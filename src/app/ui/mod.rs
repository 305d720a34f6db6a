//! The controls. They show a [`Status`] and return [`Action`]s, and know no window and no GPU.
//!
//! Each part is given a `room`: the range of y, in logical pixels, that it may take.

mod banners;
mod bar;
mod choosers;
mod colours;
mod counter;
mod export;
mod gallery;
mod help;
mod icons;
pub(crate) mod keys;
mod messages;
mod more;
mod padlock;
mod panel;
mod presets;
mod slider;
mod song;
mod style;
#[cfg(test)]
mod tests;
mod tiles;
mod timeout;
mod title;
mod visibility;
mod widgets;

use egui::scroll_area::ScrollSource;
use egui::{Align2, Context, Pos2, Rangef, Rect, ScrollArea, Vec2, pos2};

pub(crate) use style::{set_style, system_fonts};

use super::session::{Action, Notice, Popup, Status, WindowAction};
use banners::Offers;
use bar::Bar;
use export::FilmSheet;
use gallery::Gallery;
use messages::{Hint, Toasts};
use padlock::Padlock;
use panel::Panel;
use presets::PresetSheet;
use song::SongCard;
use style::{FADE_SECONDS, GAP};
use tiles::Textures;
use title::Placer;
use visibility::BarVisibility;

/// The smallest window that the controls are laid out for, in logical pixels.
const SMALLEST_WINDOW: Vec2 = Vec2::new(320.0, 240.0);

/// The height, in logical pixels, below which the bar leaves too little for a popup.
const ROOM_FOR_BAR_AND_POPUP: f32 = 380.0;

/// The most that the controls can be zoomed and still fit a window of this logical size.
pub(crate) fn largest_zoom(window: Vec2) -> f32 {
    (window / SMALLEST_WINDOW).min_elem()
}

#[derive(Default)]
pub(crate) struct Controls {
    bar: Bar,
    visibility: BarVisibility,
    popup: Option<Popup>,
    panel: Panel,
    presets: PresetSheet,
    gallery: Gallery,
    textures: Textures,
    film: FilmSheet,
    song: SongCard,
    placer: Option<Placer>,
    offers: Offers,
    hint: Hint,
    toasts: Toasts,
    padlock: Padlock,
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
    pub(crate) fn covers(&self, position: Pos2) -> bool {
        self.covered.iter().any(|rect| rect.contains(position))
    }

    /// Returns whether the move needs a frame, to reveal the bar or change the hint.
    pub(crate) fn note_mouse_move(&mut self) -> bool {
        self.visibility.note_mouse_move() | self.hint.note_mouse_move()
    }

    pub(crate) fn hold_unlock_key(&mut self, held: bool) {
        self.padlock.key_held = held;
    }

    /// Call on a new device, which has none of the controls' pictures.
    pub(crate) fn forget_textures(&mut self) {
        self.textures = Textures::default();
    }

    pub(crate) fn show_notice(&mut self, notice: Notice) {
        match notice {
            Notice::Brief(text) => self.toasts.add_brief(text),
            Notice::Info(text) => self.toasts.add_info(text),
            Notice::Problem(text) => self.toasts.add_problem(text),
            Notice::Exported(kind, path) => self.offers.offer_file(kind, path),
            // A banner would move the gallery under the finger, and the gallery has its own button.
            Notice::Binned if self.popup == Some(Popup::Gallery) => {
                self.toasts.add_brief("Moved to the bin".into())
            }
            Notice::Binned => self.offers.bin = timeout::Timeout::Starting,
        }
    }

    /// Performs an action that opens or closes a popup. Returns false for any other.
    pub(crate) fn perform(&mut self, action: &Action) -> bool {
        match action {
            Action::Window(WindowAction::Toggle(popup)) => self.toggle(*popup),
            Action::Window(WindowAction::Open(popup)) => self.popup = Some(*popup),
            Action::Back if self.popup.is_some() => self.popup = None,
            _ => return false,
        }
        true
    }

    fn toggle(&mut self, popup: Popup) {
        self.popup = (self.popup != Some(popup)).then_some(popup);
    }

    /// Lays out one frame. Returns the actions that the user triggered.
    pub(crate) fn show(
        &mut self,
        context: &Context,
        status: &Status,
        readout: Option<&str>,
    ) -> Vec<Action> {
        let now = context.input(|input| input.time);
        let mut frame = Frame { context, status, now, actions: Vec::new(), covered: Vec::new() };
        let popup_before = self.popup;
        self.placer.take_if(|_| status.draft.is_none());
        if status.locked {
            self.popup = None;
            self.padlock.show(&mut frame);
            self.toasts.show(&frame, frame.covered[0].bottom() + GAP);
        } else {
            self.show_unlocked(&mut frame, readout);
        }
        if self.popup != Some(Popup::Presets) {
            self.presets.close();
        }
        self.presets.request_thumbnails(&mut frame);
        if !matches!(self.popup, Some(Popup::Gallery | Popup::Bin)) {
            self.gallery.close(&mut frame);
        }
        self.textures.end_frame();
        // egui places a layer by its size in the frame before, so a new size needs another frame.
        if self.popup != popup_before || self.covered != frame.covered || !frame.actions.is_empty()
        {
            context.request_repaint();
        }
        self.covered = frame.covered;
        frame.actions
    }

    fn show_unlocked(&mut self, frame: &mut Frame<'_>, readout: Option<&str>) {
        let &mut Frame { context, status, .. } = frame;
        if status.drawing {
            // The settings stay open, so that their effect can be tried.
            self.popup.take_if(|popup| *popup != Popup::Settings);
        }
        if let Some(draft) = &status.draft {
            self.popup = None;
            let room = context.content_rect().y_range().shrink(GAP);
            let placer = self.placer.get_or_insert_with(|| Placer::new(draft, status));
            placer.show(frame, draft, room, &mut self.textures);
            return self.toasts.show(frame, GAP);
        }
        if self.song.is_new(status) {
            self.visibility.call_up(frame.now);
        }
        let hovered = context.pointer_latest_pos().is_some_and(|position| self.covers(position));
        let bar_wanted = self.visibility.update(frame, hovered, self.popup.is_some());
        self.offers.update(frame, self.popup);

        // In a small window a popup takes all the room, and the bar and the banners make way.
        let window = context.content_rect();
        let popup_alone = self.popup.is_some() && window.height() < ROOM_FOR_BAR_AND_POPUP;
        let bottom = match popup_alone {
            true => window.bottom() - GAP,
            false => self.show_bar(frame, bar_wanted),
        };
        let mut top = readout.map_or(GAP, |line| messages::readout(frame, line));
        if !popup_alone {
            let limit = if self.popup.is_some() { top + (bottom - top) / 3.0 } else { bottom };
            top = banners::show(frame, Rangef::new(top, limit), &self.offers, bar_wanted);
        }
        // A song plays for minutes, so its card comes and goes with the bar.
        if bar_wanted && self.popup.is_none() {
            top = self.song.show(frame, Rangef::new(top, bottom));
        }
        let room = Rangef::new(top, bottom);
        match self.popup {
            Some(Popup::Presets) => self.presets.show(frame, room, &mut self.textures),
            Some(Popup::Gallery) => self.gallery.show(frame, room, false, &mut self.textures),
            Some(Popup::Bin) => self.gallery.show(frame, room, true, &mut self.textures),
            Some(Popup::Material) => choosers::material(frame, room),
            Some(Popup::Mode) => choosers::mode(frame, room),
            Some(Popup::Brush) => choosers::brush(frame, room),
            Some(Popup::Colour) => choosers::colour(frame, room),
            Some(Popup::More) => {
                let counter = (!self.bar.shows_counter(frame)).then_some(&self.bar.counter);
                self.popup = more::show(frame, room, popup_alone, counter);
            }
            Some(Popup::Settings) => self.panel.show(frame, room),
            Some(Popup::Help) => help::show(frame, room),
            Some(Popup::Shape) => choosers::shape(frame, room),
            Some(Popup::Export) => export::show(frame, room),
            Some(Popup::Film) => self.film.show(frame, room, None),
            Some(Popup::Music) => song::sources(frame, room),
            Some(Popup::FilmSong) => self.film.show(frame, room, status.song.as_ref()),
            Some(Popup::Quit) => more::confirm_quit(frame, room),
            None => self.hint.show(frame, room),
        }
        self.toasts.show(frame, top);
        if status.settings.ambient && !bar_wanted {
            context.set_cursor_icon(egui::CursorIcon::None);
        }
    }

    /// Cross-fades between the bar and its handle. Returns the lowest y that a popup may reach.
    fn show_bar(&mut self, frame: &mut Frame<'_>, wanted: bool) -> f32 {
        let id = egui::Id::unique("bar");
        let opacity = frame.context.animate_bool_with_time(id, wanted, FADE_SECONDS);
        let mut bottom = frame.context.content_rect().bottom() - style::TOUCH_TARGET - GAP;
        self.bar.counter.update(frame);
        if opacity > 0.0 {
            let (top, pressed) = self.bar.show(frame, opacity, wanted, self.popup);
            if let Some(popup) = pressed {
                self.toggle(popup);
            }
            bottom = top - GAP;
        }
        if opacity < 1.0 && self.bar.handle(frame, 1.0 - opacity) {
            self.visibility.call_up(frame.now);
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

    /// A layer in the middle of the window's width, whose `pivot` lies at `y`.
    fn centred_layer(&self, name: &'static str, pivot: Align2, y: f32) -> egui::Area {
        self.layer(name, pivot, pos2(self.context.content_rect().center().x, y))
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

    /// A [`card`](Self::card) whose contents are `width` wide, and which is no taller than `room`.
    fn sized_card<T>(
        &mut self,
        layer: egui::Area,
        width: f32,
        room: Rangef,
        add: impl FnOnce(&mut egui::Ui, &mut Vec<Action>) -> T,
    ) -> T {
        self.card(layer, |ui, actions| {
            ui.set_width(width);
            ui.set_max_height(style::height_inside_card(room));
            add(ui, actions)
        })
    }

    /// A titled card of up to `width` at the bottom of `room`, whose contents scroll.
    fn sheet(
        &mut self,
        title: &'static str,
        width: f32,
        room: Rangef,
        add: impl FnOnce(&mut egui::Ui, &mut Vec<Action>),
    ) {
        self.sheet_with_buttons(title, Vec::new(), width, room, add);
    }

    /// A [`sheet`](Self::sheet) with `buttons` beside its title, where they do not scroll.
    fn sheet_with_buttons(
        &mut self,
        title: &'static str,
        buttons: Vec<widgets::HeadingButton<'_>>,
        width: f32,
        room: Rangef,
        add: impl FnOnce(&mut egui::Ui, &mut Vec<Action>),
    ) {
        let layer = self.centred_layer(title, Align2::CENTER_BOTTOM, room.max);
        self.sized_card(layer, self.card_width(width), room, |ui, actions| {
            widgets::heading(ui, title, buttons, actions);
            // By default egui ignores a drag until it has seen a touch, and so loses the first.
            let area = ScrollArea::vertical().scroll_source(ScrollSource::ALL);
            area.auto_shrink([false, true]).show(ui, |ui| add(ui, actions));
        });
    }

    /// Whether more than one pointer is down, as under a palm. No setting is changed then.
    fn is_crowded(&self) -> bool {
        self.status.drawing || self.context.input(|input| input.multi_touch().is_some())
    }

    /// The width that a card's contents may have, up to `most`.
    fn card_width(&self, most: f32) -> f32 {
        (self.context.content_rect().width() - 2.0 * GAP - style::card().total_margin().sum().x)
            .clamp(1.0, most)
    }
}
