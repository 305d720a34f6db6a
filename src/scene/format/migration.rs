//! All that differs between the versions of the format. It is applied as a scene is read, so
//! nothing else knows that there are older ones.

use std::borrow::Cow;

use crate::engine::{Command, Event, MOST_CLEARED};
use crate::media::text::Face;
use crate::scene::{Change, Cue, Scene, VERSION};
use crate::settings::{AmbientStyle, Brush, Patch, Presets, Settings};

/// The settings that a scene of this version starts from.
pub fn defaults(version: f64) -> Result<Settings, String> {
    match version {
        1.0 => Ok(Settings {
            brush: Brush::Soft,
            sparks: 0.0,
            ambient_style: AmbientStyle::Wander,
            ..Settings::version_1_defaults()
        }),
        2.0 => Ok(Settings::version_1_defaults()),
        3.0 => Ok(Settings::default()),
        _ if version > f64::from(VERSION) => {
            Err(format!("version {version} is from a newer liquide: update to play it"))
        }
        _ => Err(format!("version cannot be {version}: write version = {VERSION}")),
    }
}

/// Whether a wall's closed outline fills, where its stroke does not say.
pub fn walls_fill(version: f64) -> bool {
    version >= 3.0
}

/// The presets that a scene of this version means by their names. One that `flags` ask for is not
/// the scene's choice, so it is the current one.
pub fn presets<'a>(version: f64, current: &'a Presets, flags: &Patch) -> Cow<'a, Presets> {
    if version < 3.0 {
        Cow::Owned(current.with_version_1_values(flags.preset()))
    } else {
        Cow::Borrowed(current)
    }
}

/// The face of a text that names no font. Its width decides where the jets blow, and so the motion.
pub fn default_face(version: f64) -> Face {
    if version >= 3.0 { Face::Bold } else { Face::Light }
}

/// Whether a text has a halo, where its event does not say.
pub fn text_has_halo(version: f64) -> bool {
    version >= 3.0
}

/// The commands for an action that only an older version has.
pub fn old_action(name: &str, version: f64) -> Option<Vec<Command>> {
    // A swap is an undo that first forgets all but the last cleared canvas.
    let swap = || {
        vec![
            Command::KeepCleared(1),
            Event::Undo.into(),
            Command::KeepCleared(most_cleared(version)),
        ]
    };
    (name == "swap" && version < 3.0).then(swap)
}

/// The commands that come before all of a scene's own.
pub fn opening_commands(version: f64, scene: &Scene) -> impl Iterator<Item = Command> + use<> {
    [keep_cleared(version, scene), old_tour(version, scene)].into_iter().flatten()
}

/// Has the engine keep as many cleared canvases as the scene's undos can reach.
fn keep_cleared(version: f64, scene: &Scene) -> Option<Command> {
    let is_undo = |cue: &&Cue| matches!(cue.change, Change::Event(Event::Undo));
    let undos = scene.cues.iter().filter(is_undo).count();
    (undos > 0).then(|| Command::KeepCleared(undos.min(most_cleared(version))))
}

/// Has the tour of an older scene visit the presets that there were then.
fn old_tour(version: f64, scene: &Scene) -> Option<Command> {
    let sets_tour = |cue: &Cue| matches!(&cue.change, Change::Settings(it) if !it.only(|it| it.key == "tour").is_empty());
    let tours = scene.settings.tour > 0.0 || scene.cues.iter().any(sets_tour);
    (version < 3.0 && tours).then(|| Command::Tour(Presets::version_1()))
}

fn most_cleared(version: f64) -> usize {
    if version == 1.0 { 1 } else { MOST_CLEARED }
}
