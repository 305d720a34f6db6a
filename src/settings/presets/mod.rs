//! Presets: named looks. Each is a TOML file of the settings that shape the picture.

#[cfg(feature = "app")]
mod folder;
#[cfg(all(test, feature = "app"))]
mod tests;

use std::sync::LazyLock;

use toml::{Table, Value};

#[cfg(feature = "app")]
pub use folder::{PresetError, PresetFolder, check_name};

use super::sources::unquoted;
use super::{Background, Colour, Setting, SettingError, Settings, TABLE};

pub const DEFAULT_PRESET: &str = "default";
/// The format that this release writes. A file that gives none is taken to be in the first.
const VERSION: i64 = 1;
/// What a scene keeps under `--preset`, unless the preset changes them: they are part of what
/// happens in it, more than of its look.
const KEPT_BY_SCENES: [&str; 5] = ["mode", "flame", "flame_view", "symmetry", "wind"];

/// Calls a macro with the built-in presets' names, in the order of the gallery.
macro_rules! with_built_in_names {
    ($macro:ident) => {
        $macro!(
            "default",
            "storm",
            "stardust",
            "smoke",
            "ink",
            "marble",
            "draw",
            "mandala",
            "calm",
            "jellyfish",
            "lava",
            "plume",
            "butterfly",
            "sunburst",
            "classic"
        )
    };
}
pub(crate) use with_built_in_names;

macro_rules! texts {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../../assets/presets/", $name, ".toml")))),+]
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    BuiltIn,
    /// The user's folder of presets.
    Own,
    /// A file that was named for this run only.
    Flag,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    /// As its file has them. Their `preset` is its name.
    pub settings: Settings,
    /// As the user left them on changing to another preset.
    pub tweaked: Option<Settings>,
    pub about: String,
    pub origin: Origin,
}

impl Preset {
    /// Also returns a report on each key that was passed over.
    fn from_table(name: &str, mut table: Table, origin: Origin) -> (Self, Vec<String>) {
        let mut problems = Vec::new();
        if table.remove("version").and_then(|version| version.as_integer()) > Some(VERSION) {
            problems.push("this is from a newer liquide, so some of it may not apply".into());
        }
        let about = table.remove("about");
        let about = about.as_ref().and_then(Value::as_str).unwrap_or_default();
        let about = about.chars().filter(|it| !it.is_control()).take(200).collect();

        let mut errors = Vec::new();
        for Setting { key, of_machine, .. } in TABLE.iter().filter(|it| !it.is_in_presets()) {
            let reason =
                if *of_machine { "it belongs to the machine" } else { "it is not part of a look" };
            errors.extend(table.remove(*key).map(|_| SettingError::not_for_presets(key, reason)));
        }
        let mut settings = Settings::default();
        errors.extend(settings.apply_layers(&table, &[]));
        if let Background::Image(_) = settings.background {
            errors.push(SettingError::not_for_presets("background to a file", "give a colour"));
        }
        problems.extend(errors.iter().map(ToString::to_string));
        (Self { about, origin, ..Self::of(name, &settings) }, problems)
    }

    /// One of the user's own, with the look of `settings`. It has no background image.
    pub fn of(name: &str, settings: &Settings) -> Self {
        let mut own = Settings::default();
        own.adopt(settings);
        own.preset = name.into();
        if let Background::Image(_) = own.background {
            own.background = Background::Colour(Colour::BLACK);
        }
        Self { settings: own, tweaked: None, about: String::new(), origin: Origin::Own }
    }

    pub fn name(&self) -> &str {
        &self.settings.preset
    }

    /// Whether all its values are the defaults.
    pub fn is_plain(&self) -> bool {
        self.settings.changes_from(&Settings::default()).is_empty()
    }

    pub fn rename(&mut self, name: &str) {
        for settings in self.tweaked.iter_mut().chain([&mut self.settings]) {
            settings.preset = name.into();
        }
    }

    /// Its file. It has every value, so that a later change of a default leaves it as it is.
    pub fn text(&self) -> String {
        format!(
            "# A preset for liquide. Drop it on the window to use it.\nversion = {VERSION}\nabout = {}\n\n{}",
            Value::from(self.about.as_str()),
            self.settings.picture_table()
        )
    }
}

/// The built-in presets, and then any others. Names are compared without their case.
#[derive(Clone, Debug, PartialEq)]
pub struct Presets(Vec<Preset>);

impl Presets {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Presets> = LazyLock::new(|| {
            let parse = |(name, text): (&str, &str)| {
                let table = text.parse().expect("a test reads every built-in preset");
                Preset::from_table(name, table, Origin::BuiltIn).0
            };
            Presets(with_built_in_names!(texts).map(parse).into())
        });
        &BUILT_IN
    }

    pub fn all(&self) -> &[Preset] {
        &self.0
    }

    fn position(&self, name: &str) -> Option<usize> {
        let position = |name: &str| {
            self.0.iter().position(|preset| preset.name().to_lowercase() == name.to_lowercase())
        };
        position(name).or_else(|| position(unquoted(name.trim())))
    }

    pub fn find(&self, name: &str) -> Result<&Preset, SettingError> {
        let unknown =
            || SettingError::unknown_preset(name, &Vec::from_iter(self.0.iter().map(Preset::name)));
        self.position(name).map(|index| &self.0[index]).ok_or_else(unknown)
    }

    pub fn find_mut(&mut self, name: &str) -> Option<&mut Preset> {
        self.position(name).map(|index| &mut self.0[index])
    }

    /// It replaces one of the same name, so a new built-in preset never hides one of the user's.
    pub fn insert(&mut self, preset: Preset) {
        match self.position(preset.name()) {
            Some(index) => self.0[index] = preset,
            None => self.0.push(preset),
        }
    }

    /// A built-in preset that it had replaced comes back.
    pub fn remove(&mut self, name: &str) {
        match (self.position(name), Self::built_in().find(name)) {
            (_, Ok(built_in)) => self.insert(built_in.clone()),
            (Some(index), _) => drop(self.0.remove(index)),
            _ => {}
        }
    }

    /// `wanted`, or if that is taken `wanted 2`, and so on.
    pub fn free_name(&self, wanted: &str) -> String {
        let numbered = (2..=self.0.len() + 1).map(|number| format!("{wanted} {number}"));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        names.find(|name| self.position(name).is_none()).expect("there are more names than presets")
    }

    /// Like [`Settings::apply_layers`], with these presets. One that a flag names replaces the look
    /// that the table gives.
    pub fn apply_layers(
        &self,
        settings: &mut Settings,
        table: &Table,
        flags: &[(String, String)],
    ) -> Vec<SettingError> {
        let (mut table, mut errors) = (table.clone(), Vec::new());
        let mut find = |name: &str| self.find(name).map_err(|error| errors.push(error)).ok();
        let named = table.remove("preset").and_then(|name| find(&name_in(&name)));
        let (flagged, flags) = split_preset_flag(flags);
        let flagged = flagged.and_then(find);
        named.into_iter().for_each(|preset| settings.adopt(&preset.settings));
        let Some(flagged) = flagged else {
            errors.extend(settings.apply_layers(&table, &flags));
            return errors;
        };
        errors.extend(settings.apply_layers(&table, &[]));
        let changed_by_preset = flagged.settings.changes_from(&Settings::default());
        let mut kept = settings.picture_table();
        kept.retain(|key, _| KEPT_BY_SCENES.contains(&key) && !changed_by_preset.contains_key(key));
        settings.adopt(&flagged.settings);
        errors.extend(settings.apply_layers(&kept, &flags));
        errors
    }

    /// Whether `--preset` overrides a scene's changes to this key.
    pub fn overrides(key: &str) -> bool {
        key == "preset" || super::is_preset_key(key) && !KEPT_BY_SCENES.contains(&key)
    }
}

/// The value of a `preset` key. A name such as 2026 may have been written with no quotes.
pub(super) fn name_in(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// The last preset that the flags name, and the other flags.
pub(super) fn split_preset_flag(
    flags: &[(String, String)],
) -> (Option<&str>, Vec<(String, String)>) {
    let is_preset = |(key, _): &&(String, String)| key.trim() == "preset";
    let name = flags.iter().rfind(is_preset).map(|(_, name)| name.as_str());
    (name, flags.iter().filter(|flag| !is_preset(flag)).cloned().collect())
}
