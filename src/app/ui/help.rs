//! The list of keys.

use egui::{Align2, RichText, ScrollArea, pos2, vec2};

use super::keys::{SHORTCUTS, Shortcut};
use super::style::{self, ACCENT, GAP};
use super::{Frame, widgets};

const COMMAND_KEY: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

/// The list ends at y = `bottom`.
pub fn show(frame: &mut Frame<'_>, bottom: f32) {
    let (screen, width) = (frame.context.content_rect(), frame.card_width(330.0));
    let layer = frame.layer("Keys", Align2::CENTER_BOTTOM, pos2(screen.center().x, bottom));
    frame.card(layer, |ui, actions| {
        ui.set_width(width);
        ui.set_max_height(style::height_inside_card(bottom - GAP));
        widgets::heading(ui, "Keys", actions);
        let row = |ui: &mut egui::Ui, shortcut: &Shortcut| {
            ui.label(RichText::new(shortcut.label.replace("Ctrl", COMMAND_KEY)).color(ACCENT));
            ui.add(egui::Label::new(shortcut.help).wrap());
            ui.end_row();
        };
        ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
            let grid = egui::Grid::new("keys").spacing(vec2(20.0, 6.0));
            widgets::inset(ui, |ui| {
                grid.show(ui, |ui| SHORTCUTS.iter().for_each(|shortcut| row(ui, shortcut)))
            });
            ui.add_space(GAP);
        });
    });
}
