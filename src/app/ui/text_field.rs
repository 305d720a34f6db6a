//! A line of text to edit, which takes the keyboard as it appears.

use egui::{Color32, Key, TextEdit, Ui, vec2};

use super::style::{BODY, GAP, TOUCH_TARGET};
use super::widgets;

/// `name` is for screen readers. Returns whether Enter was pressed.
pub fn show(ui: &mut Ui, name: &str, text: &mut String) -> bool {
    let edit = TextEdit::singleline(text)
        .font(BODY)
        .background_color(Color32::BLACK)
        .margin(vec2(GAP, 12.0));
    let size = vec2(ui.available_width() - 24.0, TOUCH_TARGET);
    let field = widgets::inset(ui, |ui| ui.add_sized(size, edit));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(name));
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    // Focusing it again in mid-press would take the press from a button.
    if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.pointer.any_down())
    {
        field.request_focus();
        select_all(ui, field.id, text);
    }
    entered
}

fn select_all(ui: &Ui, id: egui::Id, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(0),
        CCursor::new(text.chars().count()),
    )));
    state.store(ui.ctx(), id);
}
