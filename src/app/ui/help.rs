//! The list of keys.

use egui::{Label, Rangef, RichText, Ui};

use super::keys::{SHORTCUTS, Shortcut};
use super::style::{ACCENT, GAP};
use super::{Frame, widgets};

/// The width of the first column, in logical pixels.
const KEYS_WIDTH: f32 = 92.0;
const COMMAND_KEY: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

pub(crate) fn show(frame: &mut Frame<'_>, room: Rangef) {
    frame.sheet("Keys", 330.0, room, |ui, _| {
        ui.spacing_mut().item_spacing.y = 6.0;
        widgets::inset(ui, |ui| {
            for shortcut in SHORTCUTS {
                row(ui, shortcut);
            }
        });
        ui.add_space(GAP);
    });
}

fn row(ui: &mut Ui, shortcut: &Shortcut) {
    ui.horizontal_top(|ui| {
        let keys =
            ui.label(RichText::new(shortcut.label.replace("Ctrl", COMMAND_KEY)).color(ACCENT));
        ui.add_space(KEYS_WIDTH - keys.rect.width());
        ui.add(Label::new(shortcut.help.replace("Ctrl", COMMAND_KEY)).wrap());
    });
}
