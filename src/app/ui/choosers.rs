//! The popups that choose a material, a mode, a brush, a shape or a colour. A choice closes them.

use egui::ecolor::HsvaGamma;
use egui::{
    Align2, Color32, Mesh, Rangef, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};

use super::slider::{Scale, slider};
use super::style::{ACCENT, BODY, GAP, TEXT};
use super::{Frame, colours, icons, widgets};
use crate::app::session::{Action, Status};
use crate::app::storage::{SWATCHES, swatch};
use crate::settings::{Brush, Colour, Flame, Material, Mode, Settings, Shape, Symmetry};

const WIDTH: f32 = 300.0;
const COLOUR_WIDTH: f32 = 334.0;
const TILE_HEIGHT: f32 = 56.0;
const FIELD_HEIGHT: f32 = 96.0;

pub(crate) fn material(frame: &mut Frame<'_>, room: Rangef) {
    let settings = &frame.status.settings;
    frame.sheet("Material", WIDTH, room, |ui, actions| {
        for material in Material::ALL {
            let icon = icons::of_material(material);
            let name = material.to_string();
            if widgets::option(ui, icon, &name, material.about(), settings.material == material) {
                let settings = settings.in_material(material);
                actions.extend([Action::SetSettings(Box::new(settings)), Action::Back]);
            }
        }
    });
}

pub(crate) fn mode(frame: &mut Frame<'_>, room: Rangef) {
    let settings = &frame.status.settings;
    frame.sheet("Mode", WIDTH, room, |ui, actions| {
        for mode in Mode::ALL {
            let chosen = settings.mode == mode;
            if widgets::option(ui, icons::of_mode(mode), mode.name(), mode.about(), chosen) {
                actions.extend([Action::SetMode(mode), Action::Back]);
            }
        }
        if let Some(flame) = flame_row(ui, settings.flame) {
            actions.extend([Action::SetFlame(flame), Action::Back]);
        }
    });
}

/// Returns the flame whose button was pressed.
fn flame_row(ui: &mut Ui, current: Flame) -> Option<Flame> {
    let colour = if current == Flame::Off { TEXT } else { ACCENT };
    let row = ui.horizontal(|ui| {
        let (_, rect) = ui.allocate_space(vec2(104.0, widgets::ROW_HEIGHT));
        let left = rect.left_center();
        icons::paint(ui.painter(), icons::FLAME, left + vec2(24.0, 0.0), colour);
        ui.painter().text(left + vec2(48.0, 0.0), Align2::LEFT_CENTER, "flame", BODY, colour);
        let mut pressed = None;
        for flame in Flame::ALL {
            if widgets::text_button(ui, &flame.to_string(), 0.0, Some(flame == current)).clicked() {
                pressed = Some(flame);
            }
        }
        pressed
    });
    row.inner
}

pub(crate) fn brush(frame: &mut Frame<'_>, room: Rangef) {
    let Status { settings, tool, .. } = frame.status;
    let crowded = frame.is_crowded();
    frame.sheet("Brush", WIDTH, room, |ui, actions| {
        for brush in Brush::ALL {
            let icon = icons::of_brush(brush);
            if widgets::option(ui, icon, &brush.to_string(), brush.about(), settings.brush == brush)
            {
                actions.extend([Action::SetBrush(brush), Action::Back]);
            }
        }
        let mut brush_size = settings.brush_size;
        slider(ui, "Size", &mut brush_size, &Scale::of_setting(Settings::BRUSH_SIZES));
        if brush_size != settings.brush_size && !crowded {
            actions
                .push(Action::SetSettings(Box::new(Settings { brush_size, ..settings.clone() })));
        }
        let size = vec2((ui.available_width() / 2.0).floor(), TILE_HEIGHT);
        ui.horizontal(|ui| {
            let is_symmetric = settings.symmetry != Symmetry::Off;
            if widgets::tile(ui, size, icons::SYMMETRY, "Symmetry", Some(is_symmetric)).clicked() {
                actions.push(Action::NextSymmetry);
            }
            if widgets::tile(ui, size, icons::WALLS, "Walls", Some(!tool.stirs())).clicked() {
                actions.extend([Action::Back, Action::ToggleWalls]);
            }
        });
    });
}

pub(crate) fn shape(frame: &mut Frame<'_>, room: Rangef) {
    const NAMES: [&str; Shape::USUAL.len()] =
        ["Window", "Square", "Wide", "Vertical", "A4", "A4 upright"];
    let status = frame.status;
    let window = frame.context.content_rect().size();
    frame.sheet("Shape", WIDTH, room, |ui, actions| {
        let size = vec2((ui.available_width() / 3.0).floor(), TILE_HEIGHT + GAP);
        ui.horizontal_wrapped(|ui| {
            for (name, shape) in
                NAMES.into_iter().zip(Shape::USUAL.into_iter().flat_map(Shape::parse))
            {
                let chosen = status.settings.shape == shape;
                let tile = widgets::tile(ui, size, &[], name, Some(chosen));
                let sides = shape.sides().map_or(window, |sides| vec2(sides.x, sides.y));
                let centre = widgets::icon_centre(tile.rect);
                let outline = Rect::from_center_size(centre, sides * 24.0 / sides.max_elem());
                let stroke = Stroke::new(icons::LINE, if chosen { ACCENT } else { TEXT });
                ui.painter().rect_stroke(outline, 2.0, stroke, StrokeKind::Inside);
                if tile.clicked() {
                    let settings = Settings { shape, ..status.settings.clone() };
                    actions.extend([Action::SetSettings(Box::new(settings)), Action::Back]);
                }
            }
        });
    });
}

pub(crate) fn colour(frame: &mut Frame<'_>, room: Rangef) {
    let status = frame.status;
    let crowded = frame.is_crowded();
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
        if let Some(colour) = picked
            && !crowded
        {
            actions.push(Action::SetPalette(swatch(colour)));
        }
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
    let s = (0.1 + 1.8 * place.y).min(1.0);
    let v = (1.8 - 1.6 * place.y).min(1.0);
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
    let size = vec2(ui.available_width(), FIELD_HEIGHT + 2.0 * GAP);
    let response = ui.allocate_response(size, Sense::CLICK | Sense::DRAG);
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
    ui.painter().add(mesh);
    if let Some(colour) = current {
        let centre = rect.lerp_inside(place_of(colour));
        ui.painter().circle(centre, 9.0, widgets::colour32(colour), Stroke::new(2.5, TEXT));
    }
    let pointer = rect.clamp(response.interact_pointer_pos()?);
    let [red, green, blue, _] = colour_at((pointer - rect.min) / rect.size()).to_array();
    Some(Colour([red, green, blue])).filter(|&picked| Some(picked) != current)
}
