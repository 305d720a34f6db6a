//! All that differs between the versions of the format. It is applied as a scene is read, so
//! nothing else knows that there are older ones.

use crate::engine::{Command, Event, MOST_CLEARED};
use crate::scene::{Change, Cue, Scene, VERSION};
use crate::settings::{AmbientStyle, Brush, Settings};

/// The settings that a scene of this version starts from.
pub fn defaults(version: f64) -> Result<Settings, String> {
    match version {
        1.0 => Ok(Settings {
            brush: Brush::Soft,
            sparks: 0.0,
            ambient_style: AmbientStyle::Wander,
            ..Settings::default()
        }),
        2.0 | 3.0 => Ok(Settings::default()),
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

/// Has the engine keep as many cleared canvases as the scene's undos can reach.
pub fn opening_command(version: f64, scene: &Scene) -> Option<Command> {
    let is_undo = |cue: &&Cue| matches!(cue.change, Change::Event(Event::Undo));
    let undos = scene.cues.iter().filter(is_undo).count();
    (undos > 0).then(|| Command::KeepCleared(undos.min(most_cleared(version))))
}

fn most_cleared(version: f64) -> usize {
    if version == 1.0 { 1 } else { MOST_CLEARED }
}
