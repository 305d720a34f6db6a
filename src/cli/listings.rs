//! `liquide gallery`, `presets` and `info`. Each returns its text and its JSON.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use indicatif::HumanDuration;
use serde_json::{Value, json};

use crate::app::{Gallery, Paths, StateFile};
use crate::gpu::Gpu;
use crate::settings::{GpuPreference, Origin, Patch, Preset, Presets, SettingsFile};

/// Times in the JSON are in seconds since 1970.
pub(crate) fn gallery() -> (String, Value) {
    let seconds = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let (mut lines, mut entries) = (Vec::new(), Vec::new());
    for entry in Gallery::usual().entries() {
        let age = HumanDuration(entry.written.elapsed().unwrap_or_default());
        let starred = if entry.is_starred { ", starred" } else { "" };
        let passing = if entry.is_lasting { "" } else { ", passing" };
        let binned = if entry.removed.is_some() { ", in the bin" } else { "" };
        lines.push(format!("{:<5} {age} ago{starred}{passing}{binned}", entry.id));
        let mut json = json!({
            "id": entry.id.to_string(),
            "written": seconds(entry.written),
            "lasting": entry.is_lasting,
            "starred": entry.is_starred,
        });
        if let Some(removed) = entry.removed {
            json["removed"] = seconds(removed).into();
        }
        entries.push(json);
    }
    let text = if lines.is_empty() { "The gallery is empty".into() } else { lines.join("\n") };
    (text, entries.into())
}

pub(crate) fn presets(presets: &Presets) -> (String, Value) {
    let names: Vec<_> = presets.all().iter().map(Preset::name).collect();
    let entries = presets.all().iter().map(|preset| {
        let built_in = preset.origin == Origin::BuiltIn;
        json!({ "name": preset.name(), "about": preset.about, "built_in": built_in })
    });
    (names.join("\n"), entries.collect())
}

pub(crate) fn saved_gpu_preference() -> GpuPreference {
    let presets = &mut Presets::built_in().clone();
    SettingsFile::open(Paths::usual().settings, Patch::NONE, presets).1.machine.gpu
}

pub(crate) fn info() -> (String, Value) {
    let Paths { settings, state, presets, gallery, .. } = Paths::usual();
    let shown = |path: &Path| (settings != Path::new("")).then(|| path.display().to_string());
    let gpu = Gpu::headless(saved_gpu_preference());
    let mut rows = vec![
        ("liquide", "version", json!(env!("CARGO_PKG_VERSION"))),
        ("adapter", "adapter", json!(gpu.as_ref().ok().map(Gpu::name))),
        ("settings", "config_file", json!(shown(&settings))),
        ("state", "state_file", json!(shown(&state))),
        ("presets", "presets_folder", json!(shown(&presets.0))),
        ("canvases", "canvases_folder", json!(shown(&gallery.0))),
        ("Drops", "drops", json!(StateFile(state).read().drops)),
    ];
    if let Err(reason) = gpu {
        rows.insert(2, ("", "reason", json!(reason.to_string())));
    }
    let lines = rows.iter().map(|(label, _, value)| match value {
        Value::Null => format!("{label:<10}none"),
        Value::String(text) => format!("{label:<10}{text}"),
        number => format!("{label:<10}{number}"),
    });
    let text = lines.collect::<Vec<_>>().join("\n");
    (text, rows.into_iter().map(|(_, key, value)| (key, value)).collect())
}
