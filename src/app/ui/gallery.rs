//! The gallery of the user's pictures, and its bin.

use std::time::SystemTime;

use egui::style::ScrollAnimation;
use egui::{Align, Color32, Id, Rangef, Rect, RichText, Role, Ui, UiBuilder, vec2};

use super::icons::{self, Icon};
use super::style::{ALERT, DIM_TEXT, GAP, TOUCH_TARGET};
use super::tiles::{self, Textures};
use super::{Frame, Popup, widgets};
use crate::app::session::{
    Action, GalleryAction, GalleryEntry, GalleryStatus, Thumbnail, WindowAction,
};

/// In logical pixels.
const WIDTH: f32 = 900.0;
const LEAST_TILE_WIDTH: f32 = 200.0;

const GOLD: Color32 = Color32::from_rgb(255, 205, 90);
/// Seconds for which a new question takes no answer, so that a double tap cannot confirm it.
const DOUBLE_TAP_SECONDS: f64 = 0.4;

const ABOUT_GALLERY: &str = "There is no need to save. A picture that fades comes here when you \
                             leave it, and the last twelve of those stay, with any that you star.";
const ABOUT_BIN: &str = "The bin keeps what you clear or delete for 30 days.";

/// The state of the sheet. It lives only while the gallery or the bin is open.
#[derive(Default)]
pub(crate) struct Gallery {
    /// Whether the last frame showed the bin. `None` before the first frame.
    showed_bin: Option<bool>,
    /// The pictures whose thumbnails were last requested, each with the time it was written.
    requested: Vec<(u32, SystemTime)>,
    /// A deletion that waits for the user's answer, and the time at which it was asked.
    question: Option<(Action, f64)>,
}

impl Gallery {
    /// Gives up the thumbnails, and drops the question.
    pub(crate) fn close(&mut self, frame: &mut Frame<'_>) {
        self.request_thumbnails(Vec::new(), &mut frame.actions);
        *self = Self::default();
    }

    fn request_thumbnails(&mut self, in_view: Vec<(u32, SystemTime)>, actions: &mut Vec<Action>) {
        if in_view != self.requested {
            let ids = in_view.iter().map(|&(id, _)| id).collect();
            actions.push(Action::Gallery(GalleryAction::LoadThumbnails(ids)));
            self.requested = in_view;
        }
    }

    pub(crate) fn show(
        &mut self,
        frame: &mut Frame<'_>,
        room: Rangef,
        is_bin: bool,
        textures: &mut Textures,
    ) {
        let showed_bin = self.showed_bin.replace(is_bin);
        let is_new_page = showed_bin != Some(is_bin);
        if showed_bin.is_none() {
            frame.actions.push(Action::Gallery(GalleryAction::List));
        }
        self.question.take_if(|_| is_new_page);
        if self.question.is_some() {
            return self.ask(frame, room);
        }

        let status = &frame.status.gallery;
        let all = status.entries.as_deref().unwrap_or_default();
        let entries: Vec<_> =
            all.iter().filter(|entry| entry.removed.is_some() == is_bin).collect();
        let bin = match all.len() - entries.len() {
            0 => "Bin".into(),
            count => format!("Bin ({count})"),
        };
        let (title, buttons) = if is_bin {
            let empty = ("Empty the bin", vec![Action::Gallery(GalleryAction::EmptyBin)]);
            let back = ("Gallery", vec![Action::Window(WindowAction::Toggle(Popup::Gallery))]);
            ("Bin", if entries.is_empty() { vec![back] } else { vec![empty, back] })
        } else {
            let new = vec![Action::Back, Action::Gallery(GalleryAction::New)];
            (
                "Gallery",
                vec![("New", new), (&bin, vec![Action::Window(WindowAction::Open(Popup::Bin))])],
            )
        };
        frame.sheet_with_buttons(title, buttons, WIDTH, room, |ui, actions| {
            if is_new_page {
                ui.scroll_to_cursor_animation(Some(Align::TOP), ScrollAnimation::none());
            }
            if let Some(problem) = &status.problem {
                widgets::inset(ui, |ui| ui.label(RichText::new(problem).color(ALERT)));
                ui.add_space(GAP);
            }
            if entries.is_empty() && status.entries.is_some() {
                let text =
                    if is_bin { "The bin is empty." } else { "No pictures yet. Draw something." };
                widgets::inset(ui, |ui| ui.label(text));
            }
            self.grid(ui, &entries, status, textures, actions);
            ui.add_space(GAP / 2.0);
            if !is_bin {
                widgets::note(ui, ABOUT_GALLERY);
            }
            widgets::note(ui, ABOUT_BIN);
            ui.add_space(GAP);
        });
        let cannot_be_undone = |action: &mut Action| {
            matches!(
                action,
                Action::Gallery(GalleryAction::DeleteForGood(_) | GalleryAction::EmptyBin)
            )
        };
        let deletion = frame.actions.extract_if(.., cannot_be_undone).last();
        self.question = deletion.map(|deletion| (deletion, frame.now));
        if self.question.is_some() {
            frame.context.request_repaint();
        }
    }

    fn ask(&mut self, frame: &mut Frame<'_>, room: Rangef) {
        let Some((deletion, asked_at)) = self.question.clone() else { return };
        let (title, text) = match deletion {
            Action::Gallery(GalleryAction::EmptyBin) => {
                ("Empty the bin?", "No picture in it can be brought back.")
            }
            _ => ("Delete the picture?", "It cannot be brought back."),
        };
        frame.sheet(title, 340.0, room, |ui, actions| {
            widgets::inset(ui, |ui| ui.label(text));
            let answer = widgets::ask(ui, "Delete for good", true);
            if let Some(yes) = answer.filter(|_| ui.time() > asked_at + DOUBLE_TAP_SECONDS) {
                self.question = None;
                actions.extend(yes.then_some(deletion));
                ui.ctx().request_repaint();
            }
        });
    }

    /// Takes the room for every row, but lays out only those in view and one more on each side,
    /// to which the keyboard's focus can move.
    fn grid(
        &mut self,
        ui: &mut Ui,
        entries: &[&GalleryEntry],
        status: &GalleryStatus,
        textures: &mut Textures,
        actions: &mut Vec<Action>,
    ) {
        let (columns, width) = tiles::columns(ui, LEAST_TILE_WIDTH);
        // Most pictures have the window's shape.
        let size =
            tiles::size(width, ui.ctx().content_rect().aspect_ratio().clamp(0.8, 16.0 / 9.0));
        let cell = size + vec2(0.0, TOUCH_TARGET);
        let rows = entries.len().div_ceil(columns);
        let (_, grid) = ui.allocate_space(cell * vec2(columns as f32, rows as f32));
        let row_at = |y: f32| ((y - grid.top()) / cell.y) as usize;
        let first = row_at(ui.clip_rect().top()).saturating_sub(1) * columns;
        let end = (row_at(ui.clip_rect().bottom()) + 2) * columns;

        let mut in_view = Vec::new();
        for (index, entry) in entries.iter().enumerate().take(end).skip(first) {
            let corner = grid.min + cell * vec2((index % columns) as f32, (index / columns) as f32);
            let place = UiBuilder::new().max_rect(Rect::from_min_size(corner, cell));
            // The group tells a screen reader which picture its buttons are for.
            let name = format!("Picture {}", entry.id);
            let group = place.accessibility_role(Role::Group).accessibility_label(&name);
            let ui = &mut ui.new_child(group.scope_id(Id::unique(&name)));
            let is_on_screen = status.on_screen == Some(entry.id);
            let thumbnail = status.thumbnails.get(&entry.id).unwrap_or(&Thumbnail::NotRequested);
            let caption = caption(entry, is_on_screen);
            let tile = tiles::show(ui, size, [&name, &caption], thumbnail, is_on_screen, textures);
            ui.ctx().accesskit_node_builder(tile.id, |node| node.set_description(caption));
            if ui.is_rect_visible(tile.rect) {
                in_view.push((entry.id, entry.written));
            }
            if tile.clicked() {
                let restore = entry.removed.map(|_| GalleryAction::Restore(entry.id));
                actions.extend(restore.map(Action::Gallery));
                actions.extend([Action::Back, Action::Gallery(GalleryAction::Open(entry.id))]);
            }
            actions.extend(ui.horizontal(|ui| buttons(ui, entry)).inner.map(Action::Gallery));
        }
        self.request_thumbnails(in_view, actions);
    }
}

/// The row under a picture. Returns the action of the button that was pressed.
fn buttons(ui: &mut Ui, entry: &GalleryEntry) -> Option<GalleryAction> {
    let &GalleryEntry { id, is_starred, .. } = entry;
    let mut pressed = None;
    let mut button = |ui: &mut Ui, icon: Icon, name: &str, colour, action| {
        if widgets::icon_button(ui, icon, name, None, colour).clicked() {
            pressed = Some(action);
        }
    };
    ui.add_space((ui.available_width() - 3.0 * TOUCH_TARGET) / 2.0);
    if entry.removed.is_some() {
        let restore = widgets::text_button(ui, "Restore", 2.0 * TOUCH_TARGET, None);
        button(ui, icons::CLEAR, "Delete for good", ALERT, GalleryAction::DeleteForGood(id));
        return pressed.or(restore.clicked().then_some(GalleryAction::Restore(id)));
    }
    match is_starred {
        true => button(ui, icons::STARRED, "Remove the star", GOLD, GalleryAction::Star(id, false)),
        false => button(ui, icons::STAR, "Star", DIM_TEXT, GalleryAction::Star(id, true)),
    }
    button(ui, icons::DUPLICATE, "Duplicate", DIM_TEXT, GalleryAction::Duplicate(id));
    button(ui, icons::CLEAR, "Delete", DIM_TEXT, GalleryAction::Delete(id));
    pressed
}

fn caption(entry: &GalleryEntry, is_on_screen: bool) -> String {
    let minutes =
        entry.removed.unwrap_or(entry.written).elapsed().unwrap_or_default().as_secs() / 60;
    let when = match minutes {
        _ if is_on_screen => "On screen".into(),
        0 => "Just now".into(),
        1..120 => format!("{minutes} min ago"),
        120..2880 => format!("{} hours ago", minutes / 60),
        _ => format!("{} days ago", minutes / 1440),
    };
    if entry.is_lasting { when } else { format!("{when} · fades") }
}
