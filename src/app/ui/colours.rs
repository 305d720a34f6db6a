//! Choosing a palette and a background, and mixing colours of one's own.

use egui::ecolor::HsvaGamma;
use egui::{Align2, Color32, Stroke, Ui, Vec2, vec2};

use super::slider::{Scale, slider};
use super::style::{DIM_TEXT, SMALL, TEXT, white};
use super::{icons, widgets};
use crate::app::session::Action;
use crate::settings::{Background, Colour, Palette};

const BACKGROUNDS: [(&str, u32); 4] =
    [("Black", 0x000000), ("Midnight", 0x0b1026), ("Paper", 0xf4ecdc), ("White", 0xffffff)];
const PALETTE_TILE: Vec2 = vec2(55.0, 58.0);

#[derive(Default)]
pub struct ColourEditor {
    /// Which of one's own colours is being mixed.
    selected: usize,
    mixing_background: bool,
    /// The sliders' values. RGB alone would lose the hue whenever the colour is grey.
    mixed: HsvaGamma,
}

impl ColourEditor {
    pub fn palette(&mut self, ui: &mut Ui, palette: &mut Palette) {
        let own = Palette::custom(palette.colours().to_vec());
        ui.horizontal_wrapped(|ui| {
            for option in Palette::built_in().chain(own) {
                let (name, chosen) =
                    (option.name().unwrap_or("own"), option.name() == palette.name());
                let tile = widgets::pressable(ui, PALETTE_TILE, name, Some(chosen));
                let centre = tile.rect.center() - vec2(0.0, 8.0);
                match option.name() {
                    None if !chosen => icons::paint(ui.painter(), icons::ADD, centre, TEXT),
                    _ => widgets::paint_wheel(ui.painter(), &option, centre, 13.0),
                }
                let colour = if chosen { TEXT } else { DIM_TEXT };
                ui.painter().text(
                    centre + vec2(0.0, 24.0),
                    Align2::CENTER_CENTER,
                    name,
                    SMALL,
                    colour,
                );
                if tile.clicked() {
                    (*palette, self.mixing_background) = (option, false);
                }
            }
        });
        if palette.name().is_none() {
            let mut colours = palette.colours().to_vec();
            self.own_colours(ui, &mut colours);
            if let Some(own) = Palette::custom(colours) {
                *palette = own;
            }
        }
    }

    fn own_colours(&mut self, ui: &mut Ui, colours: &mut Vec<Colour>) {
        self.selected = self.selected.min(colours.len() - 1);
        ui.horizontal_wrapped(|ui| {
            for (index, &colour) in colours.iter().enumerate() {
                if swatch(ui, &format!("Colour {}", index + 1), colour, index == self.selected) {
                    (self.selected, self.mixing_background) = (index, false);
                }
            }
            if widgets::icon_button(ui, icons::ADD, "Add a colour", None, TEXT).clicked() {
                colours.insert(self.selected, colours[self.selected]);
                self.selected += 1;
            }
            if colours.len() > 1
                && widgets::icon_button(ui, icons::REMOVE, "Remove the colour", None, TEXT)
                    .clicked()
            {
                colours.remove(self.selected);
                self.selected = self.selected.saturating_sub(1);
            }
        });
        if !self.mixing_background {
            self.mix(ui, &mut colours[self.selected]);
        }
    }

    pub fn background(
        &mut self,
        ui: &mut Ui,
        background: &mut Background,
        actions: &mut Vec<Action>,
    ) {
        ui.horizontal_wrapped(|ui| {
            for (name, colour) in BACKGROUNDS.map(|(name, hex)| (name, Colour::hex(hex))) {
                if swatch(ui, name, colour, *background == Background::Colour(colour)) {
                    *background = Background::Colour(colour);
                }
            }
            let is_image = matches!(background, Background::Image(_));
            if widgets::text_button(ui, "mix", 0.0, Some(self.mixing_background && !is_image))
                .clicked()
            {
                self.mixing_background = is_image || !self.mixing_background;
                if is_image {
                    *background = Background::Colour(Colour::BLACK);
                }
            }
            if widgets::text_button(ui, "image", 0.0, Some(is_image)).clicked() {
                actions.push(Action::ChooseBackground);
            }
        });
        if let (Background::Colour(colour), true) = (background, self.mixing_background) {
            self.mix(ui, colour);
        }
    }

    fn mix(&mut self, ui: &mut Ui, colour: &mut Colour) {
        if Color32::from(self.mixed) != widgets::colour32(*colour) {
            self.mixed = widgets::colour32(*colour).into();
        }
        let before = self.mixed;
        let HsvaGamma { h, s, v, .. } = &mut self.mixed;
        for (name, share, whole) in
            [("Hue", h, 360.0), ("Saturation", s, 100.0), ("Brightness", v, 100.0)]
        {
            let shown = (*share * whole).round();
            let mut number = shown;
            slider(ui, name, &mut number, &Scale { range: 0.0..=whole, power: 1.0 });
            if number != shown {
                *share = number / whole;
            }
        }
        if self.mixed != before {
            let [red, green, blue, _] = Color32::from(self.mixed).to_array();
            *colour = Colour([red, green, blue]);
        }
    }
}

fn swatch(ui: &mut Ui, name: &str, colour: Colour, chosen: bool) -> bool {
    let response = widgets::pressable(ui, Vec2::ZERO, name, Some(chosen));
    ui.painter().circle(
        response.rect.center(),
        12.0,
        widgets::colour32(colour),
        Stroke::new(1.0, white(0.35)),
    );
    response.clicked()
}
