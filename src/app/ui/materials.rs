//! The popup that chooses what the dye is made of. A choice closes it.

use egui::Rangef;

use super::{Frame, icons, widgets};
use crate::app::session::Action;
use crate::settings::{Material, Settings};

/// In logical pixels.
const WIDTH: f32 = 300.0;

pub fn show(frame: &mut Frame<'_>, room: Rangef) {
    let settings = &frame.status.settings;
    frame.sheet("Material", WIDTH, room, |ui, actions| {
        for material in Material::ALL {
            let (icon, name) = (icons::of_material(material), material.to_string());
            if widgets::option(ui, icon, &name, material.about(), settings.material == material) {
                let settings = Settings { material, ..settings.clone() };
                actions.extend([Action::SetSettings(Box::new(settings)), Action::Back]);
            }
        }
    });
}
