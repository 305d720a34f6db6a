//! The wallpaper's controls, on the settings panel's Ambient page.

use egui::Ui;

use super::style::GAP;
use super::widgets;
use crate::app::session::{Action, Job, Status};
use crate::app::wallpaper::{WallpaperRequest, WallpaperState};

pub fn show(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    let WallpaperState { running, mut at_login } = status.wallpaper;
    let mut request = |request| actions.push(Action::Job(Job::Wallpaper(request)));
    ui.add_space(GAP);
    ui.horizontal_wrapped(|ui| {
        let mut pressed = |text: &str| widgets::text_button(ui, text, 0.0, None).clicked();
        if pressed(if running { "Update the wallpaper" } else { "Use as wallpaper" }) {
            request(WallpaperRequest::Start(Box::new(status.settings.clone())));
        }
        if running && pressed("Stop it") {
            request(WallpaperRequest::Stop);
        }
    });
    widgets::note(ui, "Plays this look on the desktop, and goes on after you quit.");
    widgets::switch(ui, "Start the wallpaper at login", &mut at_login);
    if at_login != status.wallpaper.at_login {
        request(WallpaperRequest::AtLogin(at_login));
    }
}
