//! `liquide info`.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use crate::app::{Gallery, StateFile};
use crate::gpu::Gpu;
use crate::settings::{Patch, PresetFolder, Presets, Settings, SettingsFile};

#[derive(Serialize)]
pub(crate) struct Info {
    version: &'static str,
    adapter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    config_file: Option<String>,
    state_file: Option<String>,
    presets_folder: Option<String>,
    canvases_folder: Option<String>,
    drops: u64,
}

pub(crate) fn saved_settings() -> Settings {
    let open = |path| SettingsFile::open(path, Patch::NONE, &mut Presets::built_in().clone()).1;
    SettingsFile::default_path().map_or_else(Settings::default, open)
}

pub(crate) fn gather() -> Info {
    let (config, state) = (SettingsFile::default_path(), StateFile::default_path());
    let gpu = Gpu::headless(saved_settings().machine.gpu);
    let shown = |path: &PathBuf| path.display().to_string();
    Info {
        version: env!("CARGO_PKG_VERSION"),
        adapter: gpu.as_ref().ok().map(Gpu::name),
        reason: gpu.err().map(|error| error.to_string()),
        config_file: config.as_ref().map(shown),
        state_file: state.as_ref().map(shown),
        presets_folder: config.as_ref().map(|_| shown(&PresetFolder::usual().0)),
        canvases_folder: config.as_ref().map(|_| shown(&Gallery::usual().0)),
        drops: state.map_or(0, |path| StateFile(path).read().drops),
    }
}

impl fmt::Display for Info {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let or_none = |value: &Option<String>| value.clone().unwrap_or_else(|| "none".into());
        writeln!(out, "liquide   {}", self.version)?;
        writeln!(out, "adapter   {}", or_none(&self.adapter))?;
        if let Some(reason) = &self.reason {
            writeln!(out, "          {reason}")?;
        }
        writeln!(out, "settings  {}", or_none(&self.config_file))?;
        writeln!(out, "state     {}", or_none(&self.state_file))?;
        writeln!(out, "presets   {}", or_none(&self.presets_folder))?;
        writeln!(out, "canvases  {}", or_none(&self.canvases_folder))?;
        write!(out, "Drops     {}", self.drops)
    }
}
