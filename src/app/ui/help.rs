//! The list of keys.

use egui::{Align2, RichText, ScrollArea, pos2, vec2};

use super::style::{ACCENT, GAP, TARGET};
use super::{Frame, widgets};

const MAC: bool = cfg!(target_os = "macos");

const KEYS: [(&str, &str); 18] = [
    ("1 2 3 4", "Flow, bloom, swirl, zen"),
    ("5", "Flame: blue, orange, off"),
    ("Space", "Burst"),
    ("K", "Next palette"),
    ("M", "Symmetry"),
    ("W", "Walls"),
    ("A", "Ambient"),
    ("C", "Clear"),
    (if MAC { "Cmd+Z" } else { "Ctrl+Z" }, "Undo the clear"),
    ("P", "Pause"),
    ("S", "Save a picture"),
    ("R", "Record a take"),
    ("Tab", "Settings"),
    ("Arrows", "Move between the controls"),
    ("F", "Fullscreen"),
    ("Esc", "Leave a panel or fullscreen"),
    (if MAC { "Cmd+Q" } else { "Ctrl+Q" }, "Quit"),
    ("Right drag", "Stir, and add no dye"),
];

/// With its foot at `floor`. It says whether it stays open.
pub fn show(frame: &mut Frame<'_>, floor: f32) -> bool {
    let (screen, width) = (frame.context.content_rect(), frame.room(330.0));
    let layer = frame.layer("Keys", Align2::CENTER_BOTTOM, pos2(screen.center().x, floor));
    frame.card(layer, |ui, _| {
        ui.set_width(width);
        ui.set_max_height((floor - 2.0 * GAP).max(2.0 * TARGET));
        let stays_open = widgets::heading(ui, "Keys");
        let row = |ui: &mut egui::Ui, &(key, meaning): &(&str, &str)| {
            ui.label(RichText::new(key).color(ACCENT));
            ui.label(meaning);
            ui.end_row();
        };
        ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
            let grid = egui::Grid::new("keys").spacing(vec2(20.0, 6.0));
            widgets::inset(ui, |ui| {
                grid.show(ui, |ui| KEYS.iter().for_each(|entry| row(ui, entry)))
            });
            ui.add_space(GAP);
        });
        stays_open
    })
}
