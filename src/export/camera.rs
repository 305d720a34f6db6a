//! A scene, an engine and a picture to draw it on.

use std::time::Duration;

use glam::UVec2;

use crate::engine::{Engine, Look};
use crate::gpu::{Gpu, GpuError, Offscreen};
use crate::scene::{Player, Scene, Step};

pub struct Camera {
    pub engine: Engine,
    player: Player,
    picture: Offscreen,
    /// Seconds from the last step to the moment that is to be shown.
    ahead: f32,
}

impl Camera {
    /// At a `size` larger than the scene's, the motion is the same and the dye is finer.
    pub fn new(gpu: &Gpu, scene: Scene, size: [u32; 2]) -> Result<Self, GpuError> {
        let picture = Offscreen::new(gpu, size)?;
        let (played, filmed) = (UVec2::from(scene.size).as_vec2(), UVec2::from(size).as_vec2());
        let magnification = (filmed.min_element() / played.min_element()).max(1.0);
        let scene = scene.resized((filmed / magnification).round().as_uvec2().into());
        let engine =
            Engine::magnified(gpu, scene.size, scene.settings.clone(), scene.seed, magnification);
        Ok(Self { engine, player: scene.play(), picture, ahead: 0.0 })
    }

    /// Takes every step that ends by `time`.
    pub fn advance_to(&mut self, time: Duration) {
        while let Some(step) = self.player.next_by(time) {
            self.perform(step);
        }
        // Less than this is only the rounding of a frame's time that falls on a step.
        self.ahead = Some(time.saturating_sub(self.player.now()).as_secs_f32())
            .filter(|&ahead| ahead > 1e-4)
            .unwrap_or(0.0);
    }

    /// Takes one step, unless the scene is over.
    pub fn take_step(&mut self) -> bool {
        self.player.next().map(|step| self.perform(step)).is_some()
    }

    fn perform(&mut self, Step { events, seconds }: Step) {
        events.into_iter().for_each(|event| self.engine.apply(event));
        self.engine.step(seconds);
    }

    pub fn shoot(&mut self, transparent: bool) -> &Offscreen {
        self.engine.draw(self.picture.target(), Look { ahead: self.ahead, transparent });
        &self.picture
    }
}
