//! The gallery of presets, and the buttons that save, rename, share and delete them.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{
    Align2, ColorImage, Rangef, Rect, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, pos2,
    vec2,
};
use image::RgbaImage;

use super::style::{ACCENT, DIM_TEXT, GAP, SMALL, TEXT, white};
use super::{Frame, text_field, widgets};
use crate::app::session::{Action, PresetAction, PresetEntry, Status, Thumbnail};
use crate::app::wallpaper::WallpaperRequest;
use crate::settings::{Origin, Presets, check_name};

/// In logical pixels.
const WIDTH: f32 = 820.0;
const LEAST_TILE_WIDTH: f32 = 130.0;
const CAPTION: f32 = 22.0;
const INSET: f32 = 5.0;

/// Each group's title, and its first preset. A group runs on to the next one's first.
const GROUPS: [(&str, &str); 4] = [
    ("Start here", "default"),
    ("Glowing", "storm"),
    ("Ink and drawing", "ink"),
    ("Smoke and air", "smoke"),
];

/// What is being asked, in place of the pictures.
enum Question {
    NewName(String),
    Rename(String),
    Delete,
}

#[derive(Default)]
pub struct Gallery {
    question: Option<Question>,
    /// Each preset's texture, by name, with the picture that it was made from.
    textures: BTreeMap<String, (Arc<RgbaImage>, TextureHandle)>,
    /// The presets that were in view in the last frame, and whose pictures have yet to be made.
    missing_in_view: Vec<String>,
}

impl Gallery {
    /// Frees its textures, and drops its question.
    pub fn close(&mut self) {
        *self = Self::default();
    }

    /// Asks for the missing pictures that are in view, and gives up any others. Call it in every
    /// frame, after [`Gallery::show`] or [`Gallery::close`].
    pub fn request_thumbnails(&self, frame: &mut Frame<'_>) {
        let requested =
            frame.status.presets.iter().filter(|it| it.thumbnail == Thumbnail::Requested);
        if !requested.map(|entry| &entry.name).eq(&self.missing_in_view) {
            let names = self.missing_in_view.clone();
            frame.actions.push(Action::Preset(PresetAction::LoadThumbnails(names)));
        }
    }

    pub fn show(&mut self, frame: &mut Frame<'_>, room: Rangef) {
        let status = frame.status;
        self.missing_in_view.clear();
        let name = &status.untweaked.preset;
        let (title, width) = match self.question {
            None => ("Presets", WIDTH),
            Some(Question::NewName(_)) => ("Save as a preset", 340.0),
            Some(Question::Rename(_)) => ("Rename the preset", 340.0),
            Some(Question::Delete) => ("Delete the preset", 340.0),
        };
        frame.sheet(title, width, room, |ui, actions| {
            let answer = match &mut self.question {
                None => return self.pictures(ui, status, actions),
                Some(Question::NewName(text)) => {
                    ask_name(ui, status, text, "").map(|it| it.map(PresetAction::SaveAs))
                }
                Some(Question::Rename(text)) => {
                    ask_name(ui, status, text, name).map(|it| it.map(PresetAction::RenameTo))
                }
                Some(Question::Delete) => {
                    widgets::inset(ui, |ui| ui.label(format!("Delete {name} for good?")));
                    ask(ui, "Delete", true).map(|yes| yes.then_some(PresetAction::Delete))
                }
            };
            if let Some(answer) = answer {
                self.question = None;
                actions.extend(answer.map(Action::Preset));
                ui.ctx().request_repaint();
            }
        });
    }

    fn pictures(&mut self, ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
        let columns = (ui.available_width() / LEAST_TILE_WIDTH).floor().max(2.0);
        let width = (ui.available_width() / columns).floor();
        for (title, entries) in groups(&status.presets) {
            ui.add_space(GAP);
            widgets::note(ui, title);
            ui.horizontal_wrapped(|ui| {
                for entry in entries {
                    if self.tile(ui, entry, width, entry.name == status.untweaked.preset) {
                        actions.extend([
                            Action::Preset(PresetAction::Choose(entry.name.clone())),
                            Action::Back,
                        ]);
                    }
                }
            });
        }
        ui.horizontal_wrapped(|ui| self.buttons(ui, status, actions));
    }

    fn tile(&mut self, ui: &mut Ui, entry: &PresetEntry, width: f32, chosen: bool) -> bool {
        let size = vec2(width - 2.0 * INSET, ((width - 2.0 * INSET) * 9.0 / 16.0).round());
        let tile = widgets::pressable(
            ui,
            vec2(width, size.y + INSET + CAPTION),
            &entry.name,
            Some(chosen),
        );
        let picture = Rect::from_min_size(tile.rect.min + vec2(INSET, INSET), size);
        ui.painter().rect_filled(picture, 10.0, white(0.05));
        if ui.is_rect_visible(picture) {
            match &entry.thumbnail {
                Thumbnail::Ready(pixels) => egui::Image::new(self.texture(ui, &entry.name, pixels))
                    .corner_radius(10)
                    .paint_at(ui, picture),
                Thumbnail::NotRequested | Thumbnail::Requested => {
                    self.missing_in_view.push(entry.name.clone());
                }
                Thumbnail::Failed => {}
            }
        }
        let edge = if chosen { Stroke::new(2.0, ACCENT) } else { Stroke::new(1.0, white(0.1)) };
        ui.painter().rect_stroke(picture, 10.0, edge, StrokeKind::Inside);
        ui.painter().with_clip_rect(tile.rect.shrink2(vec2(INSET, 0.0))).text(
            pos2(picture.center().x, picture.bottom() + CAPTION / 2.0),
            Align2::CENTER_CENTER,
            &entry.name,
            SMALL,
            if chosen { TEXT } else { DIM_TEXT },
        );
        ui.ctx().accesskit_node_builder(tile.id, |node| node.set_description(entry.about.as_str()));
        if entry.about.is_empty() {
            tile.clicked()
        } else {
            widgets::named(tile, &entry.about).clicked()
        }
    }

    fn texture(&mut self, ui: &Ui, name: &str, pixels: &Arc<RgbaImage>) -> &TextureHandle {
        if !self.textures.get(name).is_some_and(|(known, _)| Arc::ptr_eq(known, pixels)) {
            let size = [pixels.width(), pixels.height()].map(|side| side as usize);
            let image = ColorImage::from_rgba_unmultiplied(size, pixels);
            let texture = ui.ctx().load_texture(name, image, TextureOptions::LINEAR);
            self.textures.insert(name.into(), (pixels.clone(), texture));
        }
        &self.textures[name].1
    }

    fn buttons(&mut self, ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
        let Status { settings, untweaked, presets: gallery, .. } = status;
        let name = &untweaked.preset;
        let is_own = gallery.iter().any(|entry| entry.name == *name && entry.origin == Origin::Own);
        let mut restored = settings.clone();
        restored.adopt(untweaked);
        let mut pressed = |text: &str| widgets::text_button(ui, text, 0.0, None).clicked();
        if pressed("Save as new") {
            // The name is filled in, so that a finger with no keyboard can save too.
            let mut names = (1..=gallery.len()).map(|number| format!("mine {number}"));
            self.question = names.find(|it| !is_taken(status, it)).map(Question::NewName);
        }
        if pressed("Share") {
            actions.push(Action::Preset(PresetAction::Share));
        }
        if pressed("Use as wallpaper") {
            actions.push(Action::Wallpaper(WallpaperRequest::Start(Box::new(settings.clone()))));
        }
        if status.wallpaper.running && pressed("Stop the wallpaper") {
            actions.push(Action::Wallpaper(WallpaperRequest::Stop));
        }
        if is_own && pressed("Rename") {
            self.question = Some(Question::Rename(name.clone()));
        }
        if is_own && pressed("Delete") {
            self.question = Some(Question::Delete);
        }
        if !restored.changes_from(settings).is_empty() {
            if pressed("Restore") {
                actions.push(Action::ResetSettings(Box::new(restored)));
            }
        } else if status.can_undo_reset && pressed("Undo restore") {
            actions.push(Action::UndoReset);
        }
    }
}

/// The built-in presets in their groups, and then any others.
fn groups(gallery: &[PresetEntry]) -> impl Iterator<Item = (&'static str, &[PresetEntry])> {
    let title = |entry: &PresetEntry| {
        GROUPS
            .iter()
            .find(|(_, first)| entry.name.eq_ignore_ascii_case(first))
            .map(|&(title, _)| title)
    };
    // One of the user's that is named like a built-in preset is in that one's place.
    let (built_in, own) = gallery.split_at(Presets::built_in().all().len().min(gallery.len()));
    let groups = built_in.chunk_by(move |_, next| title(next).is_none());
    let titled = groups.map(move |group| (title(&group[0]).unwrap_or_default(), group));
    titled.chain([("Yours", own)]).filter(|(_, entries)| !entries.is_empty())
}

fn is_taken(status: &Status, name: &str) -> bool {
    status.presets.iter().any(|entry| entry.name.to_lowercase() == name.to_lowercase())
}

/// Returns the answer once there is one: a free name, or `None` for Cancel. `own` counts as free.
fn ask_name(ui: &mut Ui, status: &Status, text: &mut String, own: &str) -> Option<Option<String>> {
    let entered = text_field::show(ui, "Name", text);
    let name = text.trim();
    let problem = match check_name(name) {
        Err(error) => Some(error.to_string()),
        Ok(()) if is_taken(status, name) && name.to_lowercase() != own.to_lowercase() => {
            Some("That name is taken".into())
        }
        Ok(()) => None,
    };
    widgets::note(ui, problem.as_deref().unwrap_or(" "));
    let answer =
        ask(ui, "Save", problem.is_none()).or((entered && problem.is_none()).then_some(true));
    answer.map(|yes| yes.then(|| name.into()))
}

/// A row of two buttons. Returns whether the one that was pressed is the first.
fn ask(ui: &mut Ui, yes: &str, possible: bool) -> Option<bool> {
    let row = ui.horizontal(|ui| {
        let yes = ui.add_enabled_ui(possible, |ui| widgets::text_button(ui, yes, 0.0, None)).inner;
        let no = widgets::text_button(ui, "Cancel", 0.0, None);
        (yes.clicked() || no.clicked()).then_some(yes.clicked())
    });
    row.inner
}

#[test]
fn every_built_in_preset_is_in_a_group_and_the_users_come_last() {
    let names = Presets::built_in().all().iter().map(|preset| preset.name()).chain(["mine"]);
    let gallery = Vec::from_iter(names.map(|name| PresetEntry {
        name: name.into(),
        about: String::new(),
        origin: Origin::BuiltIn,
        thumbnail: Thumbnail::NotRequested,
    }));
    let found = groups(&gallery).map(|(title, entries)| (title, entries[0].name.as_str()));
    assert!(found.eq(GROUPS.into_iter().chain([("Yours", "mine")])));
}
