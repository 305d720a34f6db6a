//! Plays a scene on an engine of its own, and draws it off screen.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use glam::UVec2;

use crate::engine::{Engine, Look};
use crate::gpu::{Gpu, GpuError, Offscreen};
use crate::input::Event;
use crate::scene::{Player, Scene, Step};

pub struct Camera {
    pub engine: Engine,
    gpu: Gpu,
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
        let mut engine =
            Engine::magnified(gpu, scene.size, scene.settings.clone(), scene.seed, magnification);
        engine.expect_undos(scene.undos());
        Ok(Self { engine, gpu: gpu.clone(), player: scene.play(), picture, ahead: 0.0 })
    }

    /// Takes every step that ends by `time`.
    #[cfg(test)]
    pub fn advance_to(&mut self, time: Duration) {
        self.advance_unless(&AtomicBool::new(false), time);
    }

    /// Takes every step that ends by `time`. Returns false as soon as `cancel` is set.
    pub fn advance_unless(&mut self, cancel: &AtomicBool, time: Duration) -> bool {
        let cancelled = || cancel.load(Ordering::Relaxed);
        let mut first = true;
        while !cancelled()
            && let Some(Step { events, seconds }) = self.player.next_by(time)
        {
            // Queued steps cannot be cancelled, and a low frame rate has many in each frame.
            if !std::mem::take(&mut first) {
                self.wait_for_gpu();
            }
            events.into_iter().take_while(|_| !cancelled()).for_each(|event| self.apply(event));
            self.engine.step(seconds);
        }
        // Less than this is only the rounding of a frame's time that falls on a step.
        self.ahead = Some(time.saturating_sub(self.player.now()).as_secs_f32())
            .filter(|&ahead| ahead > 1e-4)
            .unwrap_or(0.0);
        !cancelled()
    }

    /// Takes one step, unless the scene is over.
    pub fn take_step(&mut self) -> bool {
        let Some(Step { events, seconds }) = self.player.next() else { return false };
        events.into_iter().for_each(|event| self.apply(event));
        self.engine.step(seconds);
        true
    }

    fn apply(&mut self, event: Event) {
        let is_pointer =
            matches!(event, Event::Press { .. } | Event::Move { .. } | Event::Release { .. });
        self.engine.apply(event);
        // Other events may replace textures, and the old ones are freed only when the GPU is done.
        if !is_pointer {
            self.wait_for_gpu();
        }
    }

    fn wait_for_gpu(&self) {
        // The device keeps its error, and the next readback reports it.
        _ = self.gpu.finish();
    }

    pub fn shoot(&mut self, transparent: bool) -> &Offscreen {
        self.engine.draw(self.picture.target(), Look { ahead: self.ahead, transparent });
        &self.picture
    }
}
