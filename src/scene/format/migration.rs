//! All that differs between the versions of the format. A scene is migrated as it is read, so
//! nothing else knows that there are older ones.

use crate::engine::Command;
use crate::media::text::Face;
use crate::playback::MOST_CLEARED;
use crate::scene::{Change, Cue, Scene, VERSION};
use crate::settings::{AmbientStyle, Brush, Patch, Presets, Settings};

/// The version of the preset format that scenes of this version go with.
fn preset_version(version: f64) -> i64 {
    (version as i64 - 1).max(1)
}

/// The settings that a scene of this version starts from.
pub(crate) fn defaults(version: f64) -> Result<Settings, String> {
    let defaults = Settings::defaults_of_version(preset_version(version));
    match version {
        1.0 => Ok(Settings {
            brush: Brush::Soft,
            sparks: 0.0,
            ambient_style: AmbientStyle::Wander,
            ..defaults
        }),
        2.0 | 3.0 | 4.0 => Ok(defaults),
        _ if version > f64::from(VERSION) => {
            Err(format!("version {version} is from a newer liquide: update to play it"))
        }
        _ => Err(format!("version cannot be {version}: write version = {VERSION}")),
    }
}

/// Whether a wall's closed outline fills, where its stroke does not say.
pub(crate) fn walls_fill(version: f64) -> bool {
    version >= 3.0
}

/// The presets that a scene of this version means by their names. One that `flags` ask for is not
/// the scene's choice, so it is the current one.
pub(crate) fn presets(version: f64, current: &Presets, flags: &Patch) -> Presets {
    current.as_in_version(preset_version(version), flags.preset())
}

/// The face of a text that names no font. Its width decides where the jets blow, and so the motion.
pub(crate) fn default_face(version: f64) -> Face {
    if version >= 3.0 { Face::Bold } else { Face::Light }
}

/// Whether a text breaks its own lines, where that makes its letters larger.
pub(crate) fn text_wraps(version: f64) -> bool {
    version >= 4.0
}

/// Whether the system's other fonts give the characters that an installed font lacks.
pub(crate) fn font_falls_back(version: f64) -> bool {
    version < 4.0
}

/// Whether a text has a halo, where its event does not say.
pub(crate) fn text_has_halo(version: f64) -> bool {
    version >= 3.0
}

/// How many cleared canvases the action `name` remembers, if it is an undo. A swap remembers one.
pub(crate) fn undo_depth(name: &str, version: f64) -> Option<usize> {
    match name {
        "undo" if version >= 2.0 => Some(MOST_CLEARED),
        "undo" | "swap" if version < 3.0 => Some(1),
        _ => None,
    }
}

/// Has the tour of an older scene visit the presets that there were then.
pub(crate) fn old_tour(version: f64, scene: &Scene) -> Option<Command> {
    let sets_tour = |cue: &Cue| match &cue.change {
        Change::Settings(patch) => !patch.only(|setting| setting.key == "tour").is_empty(),
        _ => false,
    };
    let tours = scene.settings.tour > 0.0 || scene.cues.iter().any(sets_tour);
    let is_older = version < f64::from(VERSION);
    (is_older && tours).then(|| Command::Tour(Presets::of_version(preset_version(version))))
}
