//! The popups that choose a mode, a brush and a colour. A choice closes them.

use egui::ecolor::HsvaGamma;
use egui::{Color32, Mesh, Rangef, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};

use super::slider::{Scale, slider};
use super::style::{GAP, TEXT};
use super::{Frame, colours, icons, widgets};
use crate::app::session::Action;
use crate::app::storage::{SWATCHES, swatch};
use crate::settings::{Brush, Colour, Flame, Mode, Settings};

const WIDTH: f32 = 300.0;
const COLOUR_WIDTH: f32 = 334.0;
const FIELD_HEIGHT: f32 = 96.0;

pub fn mode(frame: &mut Frame<'_>, room: Rangef) {
    let settings = &frame.status.settings;
    frame.sheet("Mode", WIDTH, room, |ui, actions| {
        for mode in Mode::ALL {
            if widgets::option(
                ui,
                icons::of_mode(mode),
                mode.name(),
                mode.about(),
                settings.mode == mode,
            ) {
                actions.extend([Action::SetMode(mode), Action::Back]);
            }
        }
        let about = match settings.flame {
            Flame::Off => "Off. Tap for a blue torch",
            Flame::Blue => "Blue. Tap for orange",
            Flame::Orange => "Orange. Tap to put it out",
        };
        if widgets::option(ui, icons::FLAME, "flame", about, settings.flame != Flame::Off) {
            actions.push(Action::NextFlame);
        }
    });
}

pub fn brush(frame: &mut Frame<'_>, room: Rangef) {
    let (settings, crowded) = (&frame.status.settings, frame.is_crowded());
    frame.sheet("Brush", WIDTH, room, |ui, actions| {
        for brush in Brush::ALL {
            if widgets::option(
                ui,
                icons::of_brush(brush),
                &brush.to_string(),
                brush.about(),
                settings.brush == brush,
            ) {
                actions.extend([Action::SetBrush(brush), Action::Back]);
            }
        }
        let mut brush_size = settings.brush_size;
        slider(ui, "Size", &mut brush_size, &Scale::of_setting(Settings::BRUSH_SIZES));
        if brush_size != settings.brush_size && !crowded {
            actions
                .push(Action::SetSettings(Box::new(Settings { brush_size, ..settings.clone() })));
        }
    });
}

pub fn colour(frame: &mut Frame<'_>, room: Rangef) {
    let (status, crowded) = (frame.status, frame.is_crowded());
    let palette = &status.settings.palette;
    frame.sheet("Colour", COLOUR_WIDTH, room, |ui, actions| {
        let size = vec2((ui.available_width() / 6.0).floor(), 0.0);
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            for (name, colour) in SWATCHES.map(|(name, hex)| (name, Colour::hex(hex))) {
                if colours::swatch(ui, size, name, colour, *palette == swatch(colour)) {
                    chosen = Some(swatch(colour));
                }
            }
        });
        let picked =
            field(ui, <[Colour; 1]>::try_from(palette.colours()).ok().map(|[colour]| colour));
        actions.extend(picked.filter(|_| !crowded).map(swatch).map(Action::SetPalette));
        let palettes = status.own_values.palettes(&status.settings);
        let tapped =
            ui.horizontal_wrapped(|ui| colours::palette_tiles(ui, palette, palettes)).inner;
        if let Some(palette) = chosen.or(tapped) {
            actions.extend([Action::SetPalette(palette), Action::Back]);
        }
    });
}

/// Hue runs across. Downwards, colours go from pale through pure to dark.
fn colour_at(place: Vec2) -> Color32 {
    let (s, v) = ((0.1 + 1.8 * place.y).min(1.0), (1.8 - 1.6 * place.y).min(1.0));
    HsvaGamma { h: place.x, s, v, a: 1.0 }.into()
}

fn place_of(colour: Colour) -> Vec2 {
    let HsvaGamma { h, s, v, .. } = widgets::colour32(colour).into();
    vec2(h, if s < v { (s - 0.1) / 1.8 } else { (1.8 - v) / 1.6 }.clamp(0.0, 1.0))
}

/// The picker, with a ring on `current`. Returns the colour under a pointer that is picking. The
/// keyboard has the swatches, and the sliders in the settings.
fn field(ui: &mut Ui, current: Option<Colour>) -> Option<Colour> {
    const COLUMNS: u16 = 36;
    const ROWS: u16 = 8;
    let response = ui.allocate_response(
        vec2(ui.available_width(), FIELD_HEIGHT + 2.0 * GAP),
        Sense::CLICK | Sense::DRAG,
    );
    response.widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, "Colour picker"));
    let rect = response.rect.shrink2(vec2(12.0, GAP));
    let mut mesh = Mesh::default();
    for (row, column) in (0..=ROWS).flat_map(|row| (0..=COLUMNS).map(move |column| (row, column))) {
        let place = vec2(f32::from(column) / f32::from(COLUMNS), f32::from(row) / f32::from(ROWS));
        let index = mesh.vertices.len() as u32;
        mesh.colored_vertex(rect.lerp_inside(place), colour_at(place));
        if row > 0 && column > 0 {
            let above = index - u32::from(COLUMNS) - 1;
            mesh.add_triangle(above - 1, above, index);
            mesh.add_triangle(above - 1, index, index - 1);
        }
    }
    ui.painter().add(Shape::mesh(mesh));
    if let Some(colour) = current {
        ui.painter().circle(
            rect.lerp_inside(place_of(colour)),
            9.0,
            widgets::colour32(colour),
            Stroke::new(2.5, TEXT),
        );
    }
    let pointer = rect.clamp(response.interact_pointer_pos()?);
    let [red, green, blue, _] = colour_at((pointer - rect.min) / rect.size()).to_array();
    Some(Colour([red, green, blue])).filter(|&picked| Some(picked) != current)
}
