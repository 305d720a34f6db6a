//! What version 1 of the preset format meant. Presets of that version, and scenes of versions 1
//! and 2, start from these values, and so keep their motion.

use std::sync::LazyLock;

use toml::{Table, Value};

use super::{Origin, Preset, Presets};
use crate::settings::{Physics, Settings};

impl Settings {
    /// The values that a preset of version 1 has for the keys that it leaves out.
    pub(crate) fn version_1_defaults() -> Self {
        let numbers = [
            (0.6, 0.25, 32.0, 1.0, 3.0),
            (0.15, 0.45, 22.0, 0.75, 3.0),
            (0.5, 0.05, 52.0, 1.4, 5.0),
            (1.2, 1.05, 12.0, 0.65, 3.0),
        ];
        let modes =
            numbers.map(|(dye_dissipation, velocity_dissipation, curl, force, idle_after)| {
                Physics {
                    dye_dissipation,
                    velocity_dissipation,
                    viscosity: 1.0,
                    curl,
                    force,
                    spread: 1.0,
                    reach: 1.0,
                    halo: 1.0,
                    idle_after,
                }
            });
        Self { modes, drop_trail: false, ..Self::default() }
    }
}

impl Presets {
    /// The built-in presets of version 1.
    pub(crate) fn version_1() -> &'static Self {
        static VERSION_1: LazyLock<Presets> = LazyLock::new(|| {
            let text = include_str!("../../../assets/presets-v1.toml");
            let file: Table = text.parse().expect("a test reads this file");
            let tables =
                file["preset"].as_array().into_iter().flatten().filter_map(Value::as_table);
            let parse = |mut table: Table| {
                let name = table.remove("name").expect("each preset has a name");
                Preset::from_table(name.as_str().unwrap_or_default(), table, Origin::BuiltIn).0
            };
            Presets(tables.cloned().map(parse).collect())
        });
        &VERSION_1
    }

    /// A copy whose built-in presets have their values of version 1, except the one named `spared`.
    pub(crate) fn with_version_1_values(&self, spared: Option<&str>) -> Self {
        let mut presets = self.clone();
        let spared = spared.and_then(|name| self.position(name));
        for (index, preset) in presets.0.iter_mut().enumerate() {
            if preset.origin == Origin::BuiltIn
                && Some(index) != spared
                && let Ok(old) = Self::version_1().find(preset.name())
            {
                preset.settings = old.settings.clone();
            }
        }
        presets
    }
}
