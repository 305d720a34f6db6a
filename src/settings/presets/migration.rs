//! What the older versions of the preset format meant. Older presets, scenes and canvases start from
//! these values, and so keep their motion and their look.

use std::sync::LazyLock;

use toml::{Table, Value};

use super::{Origin, Preset, Presets, VERSION};
use crate::settings::{Mode, Palette, Physics, Settings};

impl Settings {
    /// The values that a preset of this version has for the keys that it leaves out.
    pub(crate) fn defaults_of_version(version: i64) -> Self {
        let mut settings = Self::default();
        if version < 3 {
            settings.palette = Palette::parse("rainbow").expect("rainbow is built in");
            settings.detail = 0.0;
            settings.veil = 0.0;
            settings.modes = settings.modes.map(|mode| Physics { turbulence: 0.0, ..mode });
            settings.modes[Mode::Flow as usize].dye_dissipation = 0.6;
            settings.modes[Mode::Swirl as usize].dye_dissipation = 0.27;
        }
        if version < 2 {
            let numbers = [
                (0.6, 0.25, 32.0, 1.0),
                (0.15, 0.45, 22.0, 0.75),
                (0.5, 0.05, 52.0, 1.4),
                (1.2, 1.05, 12.0, 0.65),
            ];
            for (mode, numbers) in settings.modes.iter_mut().zip(numbers) {
                (mode.dye_dissipation, mode.velocity_dissipation, mode.curl, mode.force) = numbers;
                *mode = Physics { viscosity: 1.0, spread: 1.0, reach: 1.0, halo: 1.0, ..*mode };
            }
            settings.drop_trail = false;
        }
        settings
    }
}

impl Presets {
    /// The built-in presets as they were in this version.
    pub(crate) fn of_version(version: i64) -> &'static Self {
        static OLDER: LazyLock<[Presets; VERSION as usize - 1]> = LazyLock::new(|| {
            [
                Presets::frozen(include_str!("../../../assets/presets-v1.toml"), 1),
                Presets::frozen(include_str!("../../../assets/presets-v2.toml"), 2),
            ]
        });
        if version < VERSION { &OLDER[version as usize - 1] } else { Self::built_in() }
    }

    fn frozen(text: &str, version: i64) -> Self {
        let file: Table = text.parse().expect("a test reads this file");
        let tables = file["preset"].as_array().into_iter().flatten().filter_map(Value::as_table);
        let parse = |mut table: Table| {
            let name = table.remove("name").expect("each preset has a name");
            table.insert("version".into(), version.into());
            Preset::from_table(name.as_str().unwrap_or_default(), table, Origin::BuiltIn).0
        };
        Self(tables.cloned().map(parse).collect())
    }

    /// A copy whose built-in presets have their values of `version`, except the one named `spared`.
    /// A preset that came later has its first values.
    pub(crate) fn as_in_version(&self, version: i64, spared: Option<&str>) -> Self {
        let mut presets = self.clone();
        let spared = spared.and_then(|name| self.position(name));
        for (index, preset) in presets.0.iter_mut().enumerate() {
            let mut older = (version..VERSION).map(Self::of_version);
            if preset.origin == Origin::BuiltIn
                && Some(index) != spared
                && let Some(old) = older.find_map(|presets| presets.find(preset.name()).ok())
            {
                preset.settings = old.settings.clone();
            }
        }
        presets
    }
}
