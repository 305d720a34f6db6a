//! Reading the presets, and finding the preset that `--preset` names.

use clap::error::ErrorKind;

use crate::app::Paths;
use crate::settings::path::expand_home;
use crate::settings::{Origin, Patch, Preset, PresetError, Presets};

/// The built-in presets and the user's. Faults in their files are printed as warnings.
pub(crate) fn read() -> Presets {
    let (presets, problems) = Paths::usual().presets.read();
    for problem in &problems {
        log::warn!("{problem}");
    }
    presets
}

/// Checks the preset that `flags` name. If it is a file, that is added to `presets` and returned,
/// and the flag gets its name.
pub(crate) fn resolve_flag(
    flags: &mut Patch,
    presets: &mut Presets,
) -> Result<Option<Preset>, PresetError> {
    let Some(value) = flags.preset() else { return Ok(None) };
    let Err(unknown) = presets.find(value) else { return Ok(None) };
    let path = expand_home(value.into());
    if path.extension().is_none() && !path.is_file() {
        clap::Error::raw(ErrorKind::InvalidValue, format!("{unknown}\n")).exit();
    }
    let (mut preset, problems) = Preset::open(&path, Origin::Flag)?;
    for problem in &problems {
        log::warn!("{problem}");
    }
    preset.rename(&presets.free_name(preset.name()));
    *flags = flags.clone().merged(&Patch::of_preset(preset.name()));
    presets.insert(preset.clone());
    Ok(Some(preset))
}
