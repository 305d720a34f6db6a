//! The sheet of presets, and the buttons that save, rename, share and delete them.

use egui::{Rangef, Ui, Vec2};

use super::style::GAP;
use super::tiles::{self, Textures};
use super::widgets::ask;
use super::{Frame, widgets};
use crate::app::session::{Action, Job, PresetAction, PresetEntry, Status, Thumbnail};
use crate::app::wallpaper::WallpaperRequest;
use crate::settings::{Origin, Presets, check_name};

/// In logical pixels.
const WIDTH: f32 = 820.0;
const LEAST_TILE_WIDTH: f32 = 130.0;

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
pub(crate) struct PresetSheet {
    question: Option<Question>,
    /// The presets that were in view in the last frame, and whose pictures have yet to be made.
    missing_in_view: Vec<String>,
}

impl PresetSheet {
    /// Drops the question, and gives up the missing pictures.
    pub(crate) fn close(&mut self) {
        *self = Self::default();
    }

    /// Asks for the missing pictures that are in view, and gives up any others. Call it in every
    /// frame, after [`PresetSheet::show`] or [`PresetSheet::close`].
    pub(crate) fn request_thumbnails(&self, frame: &mut Frame<'_>) {
        let requested =
            frame.status.presets.iter().filter(|entry| entry.thumbnail == Thumbnail::Requested);
        if !requested.map(|entry| &entry.name).eq(&self.missing_in_view) {
            let names = self.missing_in_view.clone();
            frame.actions.push(Action::Preset(PresetAction::LoadThumbnails(names)));
        }
    }

    pub(crate) fn show(&mut self, frame: &mut Frame<'_>, room: Rangef, textures: &mut Textures) {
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
                None => return self.pictures(ui, status, textures, actions),
                Some(Question::NewName(text)) => {
                    ask_name(ui, status, text, "").map(|name| name.map(PresetAction::SaveAs))
                }
                Some(Question::Rename(text)) => {
                    ask_name(ui, status, text, name).map(|name| name.map(PresetAction::RenameTo))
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

    fn pictures(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        textures: &mut Textures,
        actions: &mut Vec<Action>,
    ) {
        let (_, width) = tiles::columns(ui, LEAST_TILE_WIDTH);
        let size = tiles::size(width, 16.0 / 9.0);
        for (title, entries) in groups(&status.presets) {
            ui.add_space(GAP);
            widgets::note(ui, title);
            ui.horizontal_wrapped(|ui| {
                for entry in entries {
                    let chosen = entry.name == status.untweaked.preset;
                    if self.tile(ui, entry, size, chosen, textures) {
                        let choose = PresetAction::Choose(entry.name.clone());
                        actions.extend([Action::Preset(choose), Action::Back]);
                    }
                }
            });
        }
        ui.horizontal_wrapped(|ui| self.buttons(ui, status, actions));
    }

    fn tile(
        &mut self,
        ui: &mut Ui,
        entry: &PresetEntry,
        size: Vec2,
        chosen: bool,
        textures: &mut Textures,
    ) -> bool {
        let tile = tiles::show(ui, size, [&entry.name; 2], &entry.thumbnail, chosen, textures);
        let is_missing = matches!(entry.thumbnail, Thumbnail::NotRequested | Thumbnail::Requested);
        if is_missing && ui.is_rect_visible(tile.rect) {
            self.missing_in_view.push(entry.name.clone());
        }
        ui.ctx().accesskit_node_builder(tile.id, |node| node.set_description(entry.about.as_str()));
        if entry.about.is_empty() {
            tile.clicked()
        } else {
            widgets::named(tile, &entry.about).clicked()
        }
    }

    fn buttons(&mut self, ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
        let Status { settings, untweaked, presets, .. } = status;
        let name = &untweaked.preset;
        let is_own = presets.iter().any(|entry| entry.name == *name && entry.origin == Origin::Own);
        let mut restored = settings.clone();
        restored.adopt(untweaked);
        if widgets::button(ui, "Save as new") {
            // The name is filled in, so that a finger with no keyboard can save too.
            let mut names = (1..=presets.len()).map(|number| format!("mine {number}"));
            self.question = names.find(|name| !is_taken(status, name)).map(Question::NewName);
        }
        if widgets::button(ui, "Share") {
            actions.push(Action::Preset(PresetAction::Share));
        }
        if widgets::button(ui, "Use as wallpaper") {
            let start = WallpaperRequest::Start(Box::new(settings.clone()));
            actions.push(Action::Job(Job::Wallpaper(start)));
        }
        if status.wallpaper.running && widgets::button(ui, "Stop the wallpaper") {
            actions.push(Action::Job(Job::Wallpaper(WallpaperRequest::Stop)));
        }
        if is_own && widgets::button(ui, "Rename") {
            self.question = Some(Question::Rename(name.clone()));
        }
        if is_own && widgets::button(ui, "Delete") {
            self.question = Some(Question::Delete);
        }
        if !restored.changes_from(settings).is_empty() {
            if widgets::button(ui, "Restore") {
                actions.push(Action::ResetSettings(Box::new(restored)));
            }
        } else if status.can_undo_reset && widgets::button(ui, "Undo restore") {
            actions.push(Action::UndoReset);
        }
    }
}

/// The built-in presets in their groups, and then any others.
fn groups(presets: &[PresetEntry]) -> impl Iterator<Item = (&'static str, &[PresetEntry])> {
    let title = |entry: &PresetEntry| {
        GROUPS
            .iter()
            .find(|(_, first)| entry.name.eq_ignore_ascii_case(first))
            .map(|&(title, _)| title)
    };
    // One of the user's that is named like a built-in preset is in that one's place.
    let (built_in, own) = presets.split_at(Presets::built_in().all().len().min(presets.len()));
    let groups = built_in.chunk_by(move |_, next| title(next).is_none());
    let titled = groups.map(move |group| (title(&group[0]).unwrap_or_default(), group));
    titled.chain([("Yours", own)]).filter(|(_, entries)| !entries.is_empty())
}

fn is_taken(status: &Status, name: &str) -> bool {
    status.presets.iter().any(|entry| entry.name.to_lowercase() == name.to_lowercase())
}

/// Returns the answer once there is one: a free name, or `None` for Cancel. `own` counts as free.
fn ask_name(ui: &mut Ui, status: &Status, text: &mut String, own: &str) -> Option<Option<String>> {
    let entered = widgets::text_field(ui, "Name", text);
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

#[test]
fn every_built_in_preset_is_in_a_group_and_the_users_come_last() {
    let names = Presets::built_in().all().iter().map(|preset| preset.name()).chain(["mine"]);
    let presets: Vec<_> = names
        .map(|name| PresetEntry {
            name: name.into(),
            about: String::new(),
            origin: Origin::BuiltIn,
            thumbnail: Thumbnail::NotRequested,
        })
        .collect();
    let found = groups(&presets).map(|(title, entries)| (title, entries[0].name.as_str()));
    assert!(found.eq(GROUPS.into_iter().chain([("Yours", "mine")])));
}
