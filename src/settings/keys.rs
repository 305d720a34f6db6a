//! The keys by which flags and files name a setting, such as `glow` and `modes.zen.curl`.

use std::fmt;

use super::{Group, Mode, Patch, Presets, Setting, SettingError, Settings, Slot, TABLE};

/// The table that holds a table for each mode, as in `[modes.zen]`.
pub(super) const MODES: &str = "modes";

/// Keys sort in the order of [`TABLE`], where `mode` comes before the modes' numbers, and a flat
/// key sorts before the same key for one mode.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// An index into [`TABLE`].
    row: usize,
    /// An index into [`Mode::ALL`], if the key names a mode.
    mode: Option<u8>,
}

impl Key {
    pub const PRESET: Self = Self { row: 0, mode: None };

    /// Every key, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len()).flat_map(|row| {
            let key = Self { row, mode: None };
            let modes = if key.is_flat() { &Mode::ALL[..] } else { &[] };
            [key].into_iter().chain(modes.iter().map(move |&mode| key.in_mode(mode)))
        })
    }

    pub fn parse(text: &str) -> Result<Self, SettingError> {
        let text = text.trim();
        let (mode, name) = match Vec::from_iter(text.splitn(3, '.'))[..] {
            [MODES, mode, name] => (Some(mode.to_ascii_lowercase()), name),
            _ => (None, text),
        };
        let is_named =
            |key: &Self| key.setting().key == name && key.mode().map(Mode::name) == mode.as_deref();
        Self::all().find(is_named).ok_or_else(|| {
            SettingError::unknown_key(text, &Vec::from_iter(Self::all().map(|key| key.to_string())))
        })
    }

    pub fn setting(self) -> &'static Setting {
        &TABLE[self.row]
    }

    pub fn mode(self) -> Option<Mode> {
        self.mode.map(|index| Mode::ALL[usize::from(index)])
    }

    pub fn in_mode(self, mode: Mode) -> Self {
        Self { mode: Some(mode as u8), ..self }
    }

    /// Whether it is for a mode's number and names no mode, as `curl` does.
    pub fn is_flat(self) -> bool {
        self.setting().group == Group::EachMode && self.mode.is_none()
    }

    /// Its value in `settings`. A flat key finds the number of their current mode.
    pub fn slot(self, settings: &mut Settings) -> Slot<'_> {
        let mode = self.mode().unwrap_or(settings.mode);
        (self.setting().slot)(settings, mode)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mode() {
            Some(mode) => write!(out, "{MODES}.{mode}.{}", self.setting().key),
            None => out.write_str(self.setting().key),
        }
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Settings {
    /// Changes one setting, from its key and its value as text. A mode's own number is set for the
    /// current mode, unless the key names another, as `modes.zen.curl` does. Setting `preset` to
    /// a built-in name replaces every setting that shapes the picture, so set it first.
    ///
    /// # Errors
    ///
    /// If there is no such key, or it cannot take the value. Nothing changes then.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SettingError> {
        Presets::built_in().apply(self, &Patch::parse(key, value)?, &Patch::default())
    }

    /// One setting's value, as text that [`Settings::set`] reads back exactly.
    ///
    /// ```
    /// let settings = liquide::Settings::default();
    /// assert_eq!(settings.get("mode")?, "flow");
    /// assert_eq!(settings.get("modes.zen.curl")?.parse(), Ok(12.0));
    /// # Ok::<(), liquide::SettingError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such key.
    pub fn get(&self, key: &str) -> Result<String, SettingError> {
        Ok(Key::parse(key)?.slot(&mut self.clone()).text())
    }
}

/// A file's value, spelled as a flag would spell it.
pub(super) fn text_of(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Some shells hand on the quotes of `--set mode="zen"`.
pub(super) fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}
