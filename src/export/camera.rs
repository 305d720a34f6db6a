//! Plays a scene on an engine of its own, and draws it off screen.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use glam::{UVec2, Vec2};

use super::Options;
use super::film_engines::FilmEngines;
use crate::engine::{Command, Event, Look, Magnification};
use crate::gpu::{Gpu, GpuError, Offscreen};
use crate::scene::{Playback, Scene, Step};

/// With [`Options::keeps_shape`], a picture may lose this share of a side.
const MOST_CROPPED: f32 = 0.26;

pub struct Camera {
    pub engines: FilmEngines,
    /// The size of the pictures that it draws, in pixels. It may be more than the film's.
    pub size: [u32; 2],
    gpu: Gpu,
    playback: Playback,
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
        high_bit_depth: bool,
    ) -> Result<Self, GpuError> {
        let (played, mut filmed) =
            (UVec2::from(scene.size).as_vec2(), UVec2::from(options.size).as_vec2());
        let scales = filmed / played;
        let cropped = options.keeps_shape
            && scales.min_element() > (1.0 - MOST_CROPPED) * scales.max_element();
        if cropped {
            let limit = Vec2::splat(gpu.texture_limit() as f32);
            filmed = (played * scales.max_element()).round().min(limit).max(filmed);
        }
        let size = filmed.as_uvec2().into();
        let picture = Offscreen::with_depth(gpu, size, high_bit_depth)?;
        // At its own size a take is the window's very pixels.
        let texel_per_pixel = scene.is_take() && (options.keeps_shape || size != scene.size);
        let magnification = (filmed.min_element() / played.min_element()).max(1.0);
        let canvas =
            if cropped { scene.size } else { (filmed / magnification).round().as_uvec2().into() };
        let pixels = (magnification > 1.0)
            .then(|| (UVec2::from(canvas).as_vec2() * magnification).element_product());
        let scene = scene.resized(canvas).with_titles_for(size[1]);
        Ok(Self {
            engines: FilmEngines::new(
                gpu,
                &scene,
                Magnification { pixels, texel_per_pixel },
                options.looping,
            ),
            size,
            gpu: gpu.clone(),
            scene: options.looping.then(|| scene.clone().into_later_lap()),
            playback: scene.play(),
            picture,
            ahead: 0.0,
        })
    }

    /// Call when a lap of a loop has ended.
    pub fn start_next_lap(&mut self) {
        if let Some(scene) = &self.scene {
            self.playback = scene.clone().play();
            self.engines.start_next_lap();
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
            && let Some(Step { commands, seconds }) = self.playback.next_by(time)
        {
            // Queued steps cannot be cancelled, and a low frame rate has many in each frame.
            if !std::mem::take(&mut first) {
                self.wait_for_gpu();
            }
            for command in commands.into_iter().take_while(|_| !cancelled()) {
                self.run(command);
            }
            self.engines.step(seconds, self.playback.seconds_left());
        }
        // Less than this is only the rounding of a frame's time that falls on a step.
        self.ahead = Some(time.saturating_sub(self.playback.now()).as_secs_f32())
            .filter(|&ahead| ahead > 1e-4)
            .unwrap_or(0.0);
        !cancelled()
    }

    /// Takes one step, unless the scene is over.
    pub fn take_step(&mut self) -> bool {
        let Some(Step { commands, seconds }) = self.playback.next() else { return false };
        for command in commands {
            self.run(command);
        }
        self.engines.step(seconds, self.playback.seconds_left());
        true
    }

    fn run(&mut self, command: Command) {
        let is_pointer = matches!(
            command,
            Command::Event(Event::Press { .. } | Event::Move { .. } | Event::Release { .. })
        );
        self.engines.run(command);
        // Other commands may replace textures, and the old ones are freed only when the GPU is done.
        if !is_pointer {
            self.wait_for_gpu();
        }
    }

    fn wait_for_gpu(&self) {
        // The device keeps its error, and the next readback reports it.
        _ = self.gpu.finish();
    }

    pub fn shoot(&mut self, transparent: bool) -> &Offscreen {
        self.engines.engine.draw(self.picture.target(), Look { ahead: self.ahead, transparent });
        &self.picture
    }
}
