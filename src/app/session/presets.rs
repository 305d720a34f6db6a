//! Choosing, saving and sharing presets. Each keeps the user's changes to it, so that trying
//! another loses nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use image::RgbaImage;

use super::{Notice, PresetAction, PresetEntry, Session, Thumbnail};
use crate::app::jobs::Request;
use crate::app::storage::PresetEdit;
use crate::settings::{Background, DEFAULT_PRESET, Origin, Preset, Presets, Settings, check_name};

/// The presets and their pictures.
pub struct Library {
    pub presets: Presets,
    thumbnails: BTreeMap<String, Thumbnail>,
    /// The presets with their thumbnails, in the form that the controls take.
    pub entries: Arc<[PresetEntry]>,
}

impl Library {
    pub fn new(presets: Presets) -> Self {
        let mut library = Self { presets, thumbnails: BTreeMap::new(), entries: Arc::default() };
        library.update_entries();
        library
    }

    fn update_entries(&mut self) {
        let entry = |preset: &Preset| PresetEntry {
            name: preset.name().into(),
            about: preset.about.clone(),
            origin: preset.origin,
            thumbnail: self
                .thumbnails
                .get(preset.name())
                .cloned()
                .unwrap_or(Thumbnail::NotRequested),
        };
        self.entries = self.presets.all().iter().map(entry).collect();
    }

    pub fn set_thumbnail(&mut self, name: String, picture: Option<Arc<RgbaImage>>) {
        self.thumbnails.insert(name, picture.map_or(Thumbnail::Failed, Thumbnail::Ready));
        self.update_entries();
    }

    /// Whether a thumbnail is being made, which shares the GPU.
    pub fn is_busy(&self) -> bool {
        self.entries.iter().any(|entry| entry.thumbnail == Thumbnail::Requested)
    }

    /// Marks as requested the pictures of `names` that are missing, and no others. Returns their presets.
    fn request_thumbnails(&mut self, names: &[String]) -> Vec<Preset> {
        self.thumbnails.retain(|_, thumbnail| *thumbnail != Thumbnail::Requested);
        let missing = names.iter().filter(|name| !self.thumbnails.contains_key(*name));
        let presets = Vec::from_iter(missing.flat_map(|name| self.presets.find(name).cloned()));
        self.thumbnails.extend(presets.iter().map(|it| (it.name().into(), Thumbnail::Requested)));
        self.update_entries();
        presets
    }

    fn insert(&mut self, preset: Preset) {
        self.thumbnails.remove(preset.name());
        self.presets.insert(preset);
        self.update_entries();
    }

    fn remove(&mut self, name: &str) {
        self.thumbnails.remove(name);
        self.presets.remove(name);
        self.update_entries();
    }
}

impl Session {
    /// The preset that the user's settings started from.
    pub(super) fn preset(&self) -> &Preset {
        let presets = &self.library.presets;
        presets.find(&self.user_settings.preset).unwrap_or(&presets.all()[0])
    }

    pub(super) fn untweaked(&self) -> Settings {
        self.preset().settings.clone()
    }

    pub(super) fn perform_on_presets(&mut self, action: PresetAction) {
        let name = self.user_settings.preset.clone();
        match action {
            PresetAction::Next => self.step_preset(1),
            PresetAction::Previous => self.step_preset(self.library.entries.len() - 1),
            PresetAction::Choose(name) => self.choose_preset(&name),
            PresetAction::SaveAs(name) => {
                let lost_image = matches!(self.settings().background, Background::Image(_));
                self.add_preset(Preset::of(&name, self.settings()));
                if lost_image {
                    self.show(Notice::Info(
                        "A preset cannot hold a picture, so its background is black".into(),
                    ));
                }
            }
            PresetAction::RenameTo(to) => {
                self.request(Request::EditPresets(PresetEdit::Rename { from: name, to }))
            }
            PresetAction::Delete => self.request(Request::EditPresets(PresetEdit::Delete(name))),
            PresetAction::Share => {
                let mut about = self.preset().about.clone();
                // Earlier releases put there the name of another file of the user's.
                if about.starts_with("Made from ") {
                    about.clear();
                }
                let shared = Preset { about, ..Preset::of(&name, &self.user_settings) };
                self.request(Request::SharePreset(Box::new(shared)));
            }
            PresetAction::LoadThumbnails(names) => self.load_thumbnails(&names),
        }
    }

    pub(super) fn load_thumbnails(&mut self, names: &[String]) {
        let presets = self.library.request_thumbnails(names);
        self.request(Request::Thumbnails(presets));
    }

    fn step_preset(&mut self, places: usize) {
        let entries = self.library.entries.clone();
        let index = entries.iter().position(|entry| entry.name == self.user_settings.preset);
        self.choose_preset(&entries[(index.unwrap_or(0) + places) % entries.len()].name);
    }

    /// Call before leaving the preset in use.
    pub(super) fn remember_tweaks(&mut self) {
        if let Some(left) = self.library.presets.find_mut(&self.user_settings.preset) {
            left.tweaked = Some(self.user_settings.clone());
        }
    }

    fn choose_preset(&mut self, name: &str) {
        self.remember_tweaks();
        let Ok(Preset { settings, tweaked, about, .. }) = self.library.presets.find(name) else {
            return;
        };
        let (mut user, mut in_force) = (self.user_settings.clone(), self.settings().clone());
        for settings_to_change in [&mut user, &mut in_force] {
            settings_to_change.adopt(tweaked.as_ref().unwrap_or(settings));
        }
        let text = if about.is_empty() {
            user.preset.clone()
        } else {
            format!("{}: {about}", user.preset)
        };
        self.show(Notice::Brief(text));
        self.replace_settings(user, in_force);
    }

    /// Asks for a new or dropped preset to be saved under a free name. It joins the list only
    /// once its file exists. One that is already there is only chosen.
    pub(super) fn add_preset(&mut self, mut preset: Preset) {
        let is_same = |known: &Preset| {
            known.origin != Origin::Flag && known.settings.changes_from(&preset.settings).is_empty()
        };
        if self.library.presets.find(preset.name()).is_ok_and(is_same) {
            return self.choose_preset(preset.name());
        }
        let wanted = Some(preset.name().trim()).filter(|name| check_name(name).is_ok());
        preset.rename(&self.library.presets.free_name(wanted.unwrap_or("shared")));
        self.request(Request::EditPresets(PresetEdit::Add(Box::new(preset))));
    }

    pub(super) fn note_preset_added(&mut self, preset: Preset) {
        let name = preset.name().to_owned();
        self.library.insert(preset);
        self.choose_preset(&name);
    }

    pub(super) fn note_preset_renamed(&mut self, from: &str, to: &str) {
        let Ok(mut preset) = self.library.presets.find(from).cloned() else { return };
        preset.rename(to);
        let before_reset = self.state.before_reset.get(from).cloned().unwrap_or_default();
        self.set_before_reset(from, toml::Table::new());
        self.set_before_reset(to, before_reset);
        self.library.remove(from);
        self.library.insert(preset);
        if self.user_settings.preset == from {
            self.user_settings.preset = to.into();
            self.update_engine_settings();
        }
        self.show(Notice::Brief(format!("Renamed to {to}")));
    }

    pub(super) fn note_preset_deleted(&mut self, name: &str) {
        if self.user_settings.preset == name {
            self.choose_preset(DEFAULT_PRESET);
        }
        self.library.remove(name);
        self.set_before_reset(name, toml::Table::new());
        self.show(Notice::Brief(format!("Deleted {name}")));
    }
}
