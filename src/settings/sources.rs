//! Settings from flags and TOML tables, and back to a table.

use toml::{Table, Value};

use super::{Group, Mode, Presets, Setting, SettingError, Settings, TABLE};

/// The table that holds a table for each mode, as in `[modes.zen]`.
pub(super) const MODES: &str = "modes";

impl Settings {
    /// Changes one setting, as `--set KEY=VALUE` does. A mode's own number is set for the
    /// current mode, unless the key names another, as `modes.zen.curl` does. Setting `preset` to
    /// a built-in name replaces every setting that shapes the picture, so set it first.
    ///
    /// # Errors
    ///
    /// If there is no such key, or it cannot take the value. Nothing changes then.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SettingError> {
        let (key, value) = (key.trim(), unquoted(value.trim()));
        if key == "preset" {
            return Presets::built_in().find(value).map(|preset| self.adopt(&preset.settings));
        }
        let (setting, mode) = self.locate(key)?;
        let mut slot = (setting.slot)(self, mode);
        slot.read(value).ok_or_else(|| SettingError::bad_value(key, value, &slot))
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
        let (setting, mode) = self.locate(key.trim())?;
        Ok((setting.slot)(&mut self.clone(), mode).text())
    }

    fn locate(&self, key: &str) -> Result<(&'static Setting, Mode), SettingError> {
        find(key, self.mode).ok_or_else(|| SettingError::unknown_key(key, &every_key()))
    }

    /// Applies a file's table and then the flags, and reports the keys that it passed over. The
    /// preset goes first and then the mode, so that flat keys such as `curl` go to the starting mode.
    pub(crate) fn apply_layers(
        &mut self,
        table: &Table,
        flags: &[(String, String)],
    ) -> Vec<SettingError> {
        let mut entries = Vec::new();
        flatten(table, "", &mut entries);
        // `[modes.zen]` is the more specific, so it goes after the flat keys and wins.
        entries.sort_by_key(|(key, _)| key.contains('.'));
        entries.extend_from_slice(flags);
        entries.sort_by_key(|(key, _)| (key.trim() != "preset", key.trim() != "mode"));
        entries.iter().filter_map(|(key, value)| self.set(key, value).err()).collect()
    }

    /// The table that turns `before` into exactly these settings, but for the preset's name.
    pub(crate) fn changes_from(&self, before: &Self) -> Table {
        let mut before = before.clone();
        self.table_of(|setting, mode, value| {
            setting.group != Group::Preset && *value != (setting.slot)(&mut before, mode).written()
        })
    }

    /// Every value that a preset holds.
    pub(crate) fn picture_table(&self) -> Table {
        self.table_of(|setting, _, _| setting.is_in_presets())
    }

    fn table_of(&self, mut wanted: impl FnMut(&Setting, Mode, &Value) -> bool) -> Table {
        let mut settings = self.clone();
        let mut changes_among = |per_mode: bool, mode: Mode| -> Table {
            TABLE
                .iter()
                .filter(|setting| (setting.group == Group::EachMode) == per_mode)
                .filter_map(|setting| {
                    let value = (setting.slot)(&mut settings, mode).written();
                    wanted(setting, mode, &value).then(|| (setting.key.into(), value))
                })
                .collect()
        };
        let mut changes = changes_among(false, self.mode);
        let modes: Table = Mode::ALL
            .into_iter()
            .map(|mode| (mode, changes_among(true, mode)))
            .filter(|(_, numbers)| !numbers.is_empty())
            .map(|(mode, numbers)| (mode.to_string(), numbers.into()))
            .collect();
        if !modes.is_empty() {
            changes.insert(MODES.into(), modes.into());
        }
        changes
    }
}

/// Whether a key at the top of a file is one that a preset holds.
pub fn is_preset_key(key: &str) -> bool {
    key == MODES || TABLE.iter().any(|setting| setting.key == key && setting.is_in_presets())
}

/// The row that a key names, and the mode that it is meant for.
fn find(key: &str, current: Mode) -> Option<(&'static Setting, Mode)> {
    match Vec::from_iter(key.splitn(3, '.'))[..] {
        [MODES, mode, key] => Some((
            Group::EachMode.settings().find(|setting| setting.key == key)?,
            Mode::ALL.into_iter().find(|each| each.name().eq_ignore_ascii_case(mode))?,
        )),
        _ => Some((TABLE.iter().find(|setting| setting.key == key)?, current)),
    }
}

fn every_key() -> Vec<String> {
    let of_mode = |mode| {
        Group::EachMode.settings().map(move |setting| format!("{MODES}.{mode}.{}", setting.key))
    };
    let flat = TABLE.iter().map(|setting| setting.key.into());
    flat.chain(Mode::ALL.into_iter().flat_map(of_mode)).collect()
}

/// Spells a table as flags would: dotted keys, and values as text.
fn flatten(table: &Table, prefix: &str, entries: &mut Vec<(String, String)>) {
    for (key, value) in table {
        let key = format!("{prefix}{key}");
        match value {
            Value::Table(inner) => flatten(inner, &format!("{key}."), entries),
            Value::String(text) => entries.push((key, text.clone())),
            other => entries.push((key, other.to_string())),
        }
    }
}

/// Some shells hand on the quotes of `--set mode="zen"`.
pub(super) fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::{Background, Colour, Symmetry};
    use super::*;

    fn with(key: &str, value: &str) -> Settings {
        let mut settings = Settings::default();
        settings.set(key, value).unwrap();
        settings
    }

    fn refusal(key: &str, value: &str) -> String {
        let mut settings = Settings::default();
        let error = settings.set(key, value).unwrap_err();
        assert_eq!(settings, Settings::default());
        error.to_string()
    }

    #[test]
    fn values_are_read_as_people_write_them() {
        assert_eq!(with("mode", "Zen").mode, Mode::Zen);
        assert_eq!(with("mode", "\"zen\"").mode, Mode::Zen);
        assert_eq!(with("glow", "2").glow, 2.0);
        assert_eq!(with("max_fps", "30.0").machine.max_fps, 30);
        assert!(with("hover", "True").machine.hover);
        assert!(!with("opening_burst", "off").machine.opening_burst);
        assert_eq!(with("symmetry", "7").symmetry, Symmetry::Radial(7));
        assert_eq!(with("background", "#fff").background, Background::Colour(Colour([255; 3])));
        assert_eq!(with("background", "a b.png").background, Background::Image("a b.png".into()));
        for list in ["#f00,#00f", "[\"#ff0000\", \"#0000ff\"]", "[red, blue]"] {
            let expected = [Colour([255, 0, 0]), Colour([0, 0, 255])];
            assert_eq!(with("palette", list).palette.colours(), expected);
        }
    }

    #[test]
    fn a_refusal_names_the_key_and_what_would_do() {
        assert_eq!(refusal("glow", "9"), "glow cannot be \"9\": it takes a number from 0 to 5");
        assert!(refusal("mode", "swril").contains("did you mean \"swirl\"?"));
        assert!(refusal("palette", "Aurorra").contains("did you mean \"aurora\"?"));
        assert!(refusal("brush-sise", "1").contains("did you mean \"brush_size\"?"));
        assert!(refusal("modes.zne.curl", "1").contains("did you mean \"modes.zen.curl\"?"));
        assert!(refusal("xyzzy", "1").contains("the settings are preset, mode, palette"));
        assert!(refusal("mode", &"é".repeat(100_000)).len() < 300);
    }

    #[test]
    fn values_out_of_bounds_are_refused() {
        for (key, value) in [
            ("curl", "nan"),
            ("force", "inf"),
            ("max_fps", "-1"),
            ("max_fps", "29.5"),
            ("symmetry", "2"),
            ("symmetry", "13"),
            ("palette", "[]"),
            ("background", "#12"),
            ("modes.zen.glow", "1"),
        ] {
            assert!(refusal(key, value).contains(key), "{key} = {value}");
        }
    }

    #[test]
    fn flat_numbers_go_to_the_starting_mode_and_flags_win() {
        let table = toml::toml! {
            curl = 7
            force = 2
            glow = 3
            mode = "bloom"
            [modes.zen]
            force = 4
        };
        let flags = [("glow", "0"), ("mode", "zen")].map(|(key, value)| (key.into(), value.into()));
        let mut settings = Settings::default();
        assert_eq!(settings.apply_layers(&table, &flags), []);
        assert_eq!((settings.mode, settings.glow), (Mode::Zen, 0.0));
        assert_eq!((settings.physics().curl, settings.physics().force), (7.0, 4.0));
        assert_eq!(settings.modes[..3], Settings::default().modes[..3]);
    }

    /// Settings after many attempts to set any key to any sort of value.
    fn any_settings() -> impl Strategy<Value = Settings> {
        let words = TABLE.iter().flat_map(|setting: &Setting| {
            let mut defaults = Settings::default();
            (setting.slot)(&mut defaults, Mode::Flow).words()
        });
        let value = prop_oneof![
            (-1.0_f32..5.0).prop_map(|number| number.to_string()),
            (0..13_u32).prop_map(|whole| whole.to_string()),
            prop::sample::select(Vec::from_iter(words.map(String::from))),
            prop::sample::select(["#123456", "red,#0af", "sea.png"].map(String::from).to_vec()),
        ];
        prop::collection::vec((prop::sample::select(every_key()), value), 0..120).prop_map(
            |attempts: Vec<(String, String)>| {
                let mut settings = Settings::default();
                settings.apply_layers(&Table::new(), &attempts);
                settings
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..<_>::default() })]

        #[test]
        fn every_value_that_is_read_can_be_set_again(settings in any_settings()) {
            let mut copy = Settings::default();
            for key in every_key() {
                copy.set(&key, &settings.get(&key).unwrap()).unwrap();
            }
            prop_assert_eq!(copy, settings);
        }

        #[test]
        fn changes_survive_being_written_out(mut before in any_settings(), after in any_settings()) {
            before.preset.clone_from(&after.preset);
            let text = after.changes_from(&before).to_string();
            prop_assert_eq!(before.apply_layers(&text.parse().unwrap(), &[]), []);
            prop_assert_eq!(&before, &after);
            prop_assert!(after.changes_from(&before).is_empty());
        }
    }
}
