//! A slider for a finger: a drag along it sets it, and a drag across it scrolls the panel.

use std::ops::RangeInclusive;

use egui::accesskit::Action as Request;
use egui::style::ScrollAnimation;
use egui::{Align2, EventFilter, Key, Rangef, Response, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::style::{ACCENT, BODY, DIM_TEXT, TEXT, TOUCH_TARGET, white};
use super::widgets::mark_focus;

const KNOB: f32 = 9.0;
/// A share of the rail, for one press of an arrow key.
const NUDGE: f32 = 0.02;

/// Maps positions along the rail, from 0 to 1, to values.
pub struct Scale {
    pub range: RangeInclusive<f32>,
    /// Over 1, small numbers get more of the rail.
    pub power: f32,
}

impl Scale {
    fn share(&self, value: f32) -> f32 {
        egui::remap_clamp(value, self.range.clone(), 0.0..=1.0).powf(self.power.recip())
    }

    /// Rounded to what is shown.
    fn value(&self, share: f32) -> f32 {
        let exact = egui::lerp(self.range.clone(), share.clamp(0.0, 1.0).powf(self.power));
        let steps = match exact {
            ..1.0 => 100.0,
            ..10.0 => 10.0,
            _ => 1.0,
        };
        (exact * steps).round() / steps
    }

    /// The nearest other value, a nudge or more in `direction`.
    fn nudged(&self, value: f32, direction: f32) -> f32 {
        let shares = (1..=(1.0 / NUDGE) as u8)
            .map(|nudges| self.share(value) + direction * NUDGE * f32::from(nudges));
        shares.map(|share| self.value(share)).find(|&next| next != value).unwrap_or(value)
    }
}

pub fn slider(ui: &mut Ui, name: &str, value: &mut f32, scale: &Scale) {
    let response = ui
        .allocate_response(vec2(ui.available_width(), TOUCH_TARGET + 6.0), Sense::click_and_drag());
    let row = response.rect.shrink2(vec2(12.0, 0.0));
    let rail = Rangef::new(row.left() + KNOB, row.right() - KNOB);
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_being_set(ui, &response)) {
        *value = scale.value(egui::remap(pointer.x, rail, 0.0..=1.0));
    }
    let direction = nudges(ui, &response);
    if direction != 0.0 {
        *value = scale.nudged(*value, direction);
    }
    response.widget_info(|| WidgetInfo::slider(true, f64::from(*value), name));
    ui.ctx().accesskit_node_builder(response.id, |node| {
        node.set_min_numeric_value(f64::from(*scale.range.start()));
        node.set_max_numeric_value(f64::from(*scale.range.end()));
        node.add_action(Request::Increment);
        node.add_action(Request::Decrement);
    });

    mark_focus(ui, &response);
    let (painter, knob) =
        (ui.painter(), pos2(egui::lerp(rail, scale.share(*value)), row.bottom() - 13.0));
    painter.text(row.left_top() + vec2(0.0, 5.0), Align2::LEFT_TOP, name, BODY, TEXT);
    painter.text(
        row.right_top() + vec2(0.0, 5.0),
        Align2::RIGHT_TOP,
        value.to_string(),
        BODY,
        DIM_TEXT,
    );
    painter.hline(row.x_range(), knob.y, Stroke::new(3.0, white(0.16)));
    painter.hline(row.left()..=knob.x, knob.y, Stroke::new(3.0, ACCENT));
    painter.circle_filled(knob, KNOB, TEXT);
}

/// Whether the pointer is setting the slider. The first few pixels of a drag decide.
fn is_being_set(ui: &mut Ui, response: &Response) -> bool {
    let travel =
        ui.input(|input| Some(input.pointer.latest_pos()? - input.pointer.press_origin()?));
    let along = ui.data_mut(|data| {
        let along = data.get_temp_mut_or(response.id, true);
        if let Some(travel) = travel.filter(|_| response.drag_started()) {
            *along = travel.x.abs() >= travel.y.abs();
        }
        *along
    });
    if response.dragged() && !along {
        ui.scroll_with_delta_animation(vec2(0.0, response.drag_delta().y), ScrollAnimation::none());
    }
    response.clicked() || (response.dragged() && along)
}

/// The direction that the arrow keys or a screen reader ask for: -1, 0 or 1.
fn nudges(ui: &Ui, response: &Response) -> f32 {
    let focused = response.has_focus();
    let keep_arrows = EventFilter { horizontal_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, keep_arrows));
    let asked = |key, request| {
        ui.input(|input| {
            (focused && input.key_pressed(key))
                || input.has_accesskit_action_request(response.id, request)
        })
    };
    f32::from(asked(Key::ArrowRight, Request::Increment))
        - f32::from(asked(Key::ArrowLeft, Request::Decrement))
}
