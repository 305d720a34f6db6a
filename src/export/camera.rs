//! Plays a scene on an engine of its own, and draws it off screen.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use glam::UVec2;

use super::Options;
use super::rig::Rig;
use crate::engine::Event;
use crate::engine::Look;
use crate::gpu::{Gpu, GpuError, Offscreen};
use crate::scene::{Player, Scene, Step};

/// With [`Options::keeps_shape`], a picture may lose this share of a side.
const MOST_CROPPED: f32 = 0.26;

pub struct Camera {
    pub rig: Rig,
    /// Of the pictures that it draws, in pixels. It may be more than the film's.
    pub size: [u32; 2],
    gpu: Gpu,
    player: Player,
    /// A loop's scene, for its next lap.
    scene: Option<Scene>,
    picture: Offscreen,
    /// Seconds from the last step to the moment that is to be shown.
    ahead: f32,
}

impl Camera {
    /// At a `size` larger than the scene's, the motion is the same and the dye is finer.
    pub fn new(gpu: &Gpu, scene: Scene, size: [u32; 2]) -> Result<Self, GpuError> {
        Self::for_film(gpu, scene, &Options::new(size), false)
    }

    pub fn for_film(
        gpu: &Gpu,
        scene: Scene,
        options: &Options,
        deep: bool,
    ) -> Result<Self, GpuError> {
        let (played, mut filmed) =
            (UVec2::from(scene.size).as_vec2(), UVec2::from(options.size).as_vec2());
        let scales = filmed / played;
        let cropped = options.keeps_shape
            && scales.min_element() > (1.0 - MOST_CROPPED) * scales.max_element();
        if cropped {
            filmed = (played * scales.max_element()).round().max(filmed);
        }
        let size = filmed.as_uvec2().into();
        let picture = Offscreen::with_depth(gpu, size, deep)?;
        // At its own size a take is the window's very pixels.
        let sharpened = scene.is_take() && (options.keeps_shape || size != scene.size);
        let magnification = (filmed.min_element() / played.min_element()).max(1.0);
        let canvas =
            if cropped { scene.size } else { (filmed / magnification).round().as_uvec2().into() };
        let scene = scene.resized(canvas).with_titles_for(size[1]);
        Ok(Self {
            rig: Rig::new(gpu, &scene, magnification, sharpened, options.looping),
            size,
            gpu: gpu.clone(),
            scene: options.looping.then(|| scene.clone()),
            player: scene.play(),
            picture,
            ahead: 0.0,
        })
    }

    /// Call when a lap of a loop has ended.
    pub fn start_next_lap(&mut self) {
        if let Some(scene) = &self.scene {
            self.player = scene.clone().play();
            self.rig.start_next_lap();
        }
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
            self.rig.step(seconds, self.player.seconds_left());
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
        self.rig.step(seconds, self.player.seconds_left());
        true
    }

    fn apply(&mut self, event: Event) {
        let is_pointer =
            matches!(event, Event::Press { .. } | Event::Move { .. } | Event::Release { .. });
        self.rig.apply(event);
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
        self.rig.engine.draw(self.picture.target(), Look { ahead: self.ahead, transparent });
        &self.picture
    }
}
