//! The canvas's size, its place in the window and its quality. A lasting picture is never
//! stretched or made coarser, so changes to these wait until it is cleared.

use glam::{UVec2, Vec2};

use super::{Input, Player};
use crate::engine::{Event, Obstacle};
use crate::settings::{Quality, Settings, fitted};

impl Player {
    pub(super) fn settings_in_force(&self) -> &Settings {
        self.imposed.as_ref().unwrap_or(&self.journal.settings)
    }

    pub(super) fn resize(&mut self, window: [u32; 2]) {
        if self.pointers.size() != UVec2::from(window).as_vec2() {
            self.input(Input::Resized(window));
        }
        self.window = window;
        self.update_engine();
    }

    /// The top left corner and the size of the canvas in a window of this many pixels.
    pub(super) fn canvas_in(&self, window: UVec2) -> (UVec2, UVec2) {
        let has_shape = self.settings_in_force().shape.sides().is_some();
        if !(has_shape || self.holds_size()) {
            return (UVec2::ZERO, window);
        }
        let size = fitted(UVec2::from(self.engine.size()).max(UVec2::ONE).as_vec2(), window);
        ((window - size) / 2, size)
    }

    /// Whether the picture keeps its shape and its quality. A wallpaper must fill its screen.
    pub(super) fn holds_shape(&self) -> bool {
        (self.engine.is_lasting() || self.journal.picture.was_lasting) && !self.pacing.unattended
    }

    fn holds_size(&self) -> bool {
        self.holds_shape() || self.follows_take
    }

    /// Gives the engine the settings, the size and the obstacles that it should have now.
    pub(super) fn update_engine(&mut self) {
        if self.replay.is_some() {
            return;
        }

        let mut settings = self.pacing.quality.resolved(self.settings_in_force());
        let (wanted, current) = (settings.machine.quality, self.engine.settings().machine.quality);
        // Any change of quality resamples the picture, so a lasting one keeps its own unless they raise it.
        let is_automatic = self.settings_in_force().machine.quality == Quality::Auto;
        let would_harm = is_automatic || (wanted as u8) < current as u8;
        if self.holds_shape() && !self.follows_take && would_harm {
            settings.machine.quality = current;
        }
        if settings != *self.engine.settings() {
            self.apply(Event::Settings(Box::new(settings)));
        }
        let size = self.settings_in_force().shape.size_in(self.window);
        if size != self.engine.size() && !self.holds_size() {
            self.apply(Event::Resize(size));
        }
        let obstacles = self.obstacles_on_canvas();
        if obstacles != self.engine.obstacles() && !self.plays_scene {
            self.apply(Event::Obstacles(obstacles));
        }
    }

    fn obstacles_on_canvas(&self) -> Vec<Obstacle> {
        let window = UVec2::from(self.window).max(UVec2::ONE);
        // The canvas lies in the window's middle.
        let scale = window.as_vec2() / self.canvas_in(window).1.max(UVec2::ONE).as_vec2();
        let on_canvas = |obstacle: &Obstacle| Obstacle {
            position: ((Vec2::from(obstacle.position) - 0.5) * scale + 0.5).into(),
            size: (Vec2::from(obstacle.size) * scale).into(),
            ..*obstacle
        };
        self.obstacles.iter().map(on_canvas).collect()
    }

    /// The canvas's own size in pixels. A target of this size shows all of it, with no margins.
    pub fn size(&self) -> [u32; 2] {
        self.engine.size()
    }
}
