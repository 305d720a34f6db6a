//! The settings panel. Every row of it comes from the settings table.

use egui::{Align2, ScrollArea, Ui, pos2};

use super::colours::ColourEditor;
use super::slider::{Scale, slider};
use super::style::{GAP, TOUCH_TARGET};
use super::{Frame, widgets};
use crate::app::session::Action;
use crate::settings::{Group, Mode, Setting, Settings, Slot, Symmetry};

const PAGES: [(&str, Group); 5] = [
    ("Fluid", Group::EachMode),
    ("Colour", Group::Colour),
    ("Look", Group::Look),
    ("Play", Group::Play),
    ("System", Group::System),
];

/// The sliders' exponent. The ranges are wide, and the useful numbers are at their low ends.
const NUMBER_POWER: f32 = 2.5;
const RATES: [u32; 4] = [0, 30, 60, 120];

#[derive(Default)]
pub struct Panel {
    page: usize,
    colour_editor: ColourEditor,
}

impl Panel {
    /// The panel runs along the right edge, down to y = `bottom`.
    pub fn show(&mut self, frame: &mut Frame<'_>, bottom: f32) {
        let (screen, width) = (frame.context.content_rect(), frame.card_width(334.0));
        let before = &frame.status.settings;
        let layer =
            frame.layer("Settings panel", Align2::RIGHT_TOP, pos2(screen.right() - GAP, GAP));
        frame.card(layer, |ui, actions| {
            ui.set_width(width);
            ui.set_max_height((bottom - 2.0 * GAP).max(3.0 * TOUCH_TARGET));
            widgets::heading(ui, "Settings", actions);
            ui.horizontal(|ui| {
                for (page, (name, _)) in PAGES.into_iter().enumerate() {
                    if widgets::text_button(
                        ui,
                        name,
                        (width / PAGES.len() as f32).floor(),
                        Some(page == self.page),
                    )
                    .clicked()
                    {
                        self.page = page;
                    }
                }
            });
            let mut settings = before.clone();
            let scroll = ScrollArea::vertical().id_salt(self.page).auto_shrink([false, true]);
            scroll.show(ui, |ui| self.page(ui, &mut settings, actions));
            if settings != *before {
                actions.push(Action::SetSettings(Box::new(settings)));
            }
        });
    }

    fn page(&mut self, ui: &mut Ui, settings: &mut Settings, actions: &mut Vec<Action>) {
        let (name, group) = PAGES[self.page];
        let modes = Group::Mode.settings().filter(|_| group == Group::EachMode);
        for setting in modes.chain(group.settings()) {
            ui.add_space(GAP);
            self.row(ui, setting, settings, actions);
            widgets::note(ui, setting.help);
        }
        ui.add_space(GAP);
        let mode = settings.mode;
        let reset = match group {
            Group::EachMode => format!("Restore {mode}"),
            _ => format!("Reset {}", name.to_lowercase()),
        };
        ui.horizontal(|ui| {
            if widgets::text_button(ui, &reset, 0.0, None).clicked() {
                group.settings().for_each(|setting| setting.reset(settings, mode));
            }
            if group == Group::System
                && widgets::text_button(ui, "Reset everything", 0.0, None).clicked()
            {
                *settings = Settings::default();
            }
        });
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        setting: &Setting,
        settings: &mut Settings,
        actions: &mut Vec<Action>,
    ) {
        let mode: Mode = settings.mode;
        let slot = (setting.slot)(settings, mode);
        if !matches!(slot, Slot::Number(..) | Slot::Switch(_)) {
            ui.add_space(GAP / 2.0);
            widgets::inset(ui, |ui| ui.label(setting.label));
            ui.add_space(GAP / 2.0);
        }
        match slot {
            Slot::Number(number, range) => {
                slider(ui, setting.label, number, &Scale { range, power: NUMBER_POWER })
            }
            Slot::Switch(on) => widgets::switch(ui, setting.label, on),
            Slot::Choice(choice) => {
                if let Some(index) = widgets::choose(ui, choice.names(), Some(choice.chosen())) {
                    choice.choose(index);
                }
            }
            Slot::Rate(rate, _) => {
                let rates: Vec<u32> =
                    RATES.into_iter().chain((!RATES.contains(rate)).then_some(*rate)).collect();
                if let Some(index) = widgets::choose(
                    ui,
                    rates.iter().map(u32::to_string),
                    rates.iter().position(|it| it == rate),
                ) {
                    *rate = rates[index];
                }
            }
            Slot::Symmetry(symmetry) => symmetry_row(ui, symmetry),
            Slot::Palette(palette) => self.colour_editor.palette(ui, palette),
            Slot::Background(background) => self.colour_editor.background(ui, background, actions),
        }
    }
}

fn symmetry_row(ui: &mut Ui, symmetry: &mut Symmetry) {
    if let Some(kind) = widgets::choose(ui, Symmetry::KIND_NAMES, Some(symmetry.kind())) {
        *symmetry = Symmetry::KINDS[kind];
    }
    if let Symmetry::Radial(arms) = symmetry {
        let first = Symmetry::ARMS.start();
        if let Some(index) = widgets::choose(
            ui,
            Symmetry::ARMS.map(|arms| arms.to_string()),
            Some((*arms - first) as usize),
        ) {
            *arms = first + index as u32;
        }
    }
}
