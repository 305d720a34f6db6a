//! The toy with no window and no wall clock: apply events, step, draw.

mod canvas;
mod events;
#[cfg(test)]
mod tests;

use glam::UVec2;

pub use crate::render::Look;
pub use crate::solver::Grid;

use crate::flame::{self, ClassicView, Fire};
use crate::gpu::{Encoder, Gpu, GpuError, Meter, Target};
use crate::input::{Brush, Mirrors, Stirrer};
use crate::render::{Backdrop, Subject};
use crate::settings::{Flame, FlameView, Settings};
use crate::solver::{Forces, Layout};
use canvas::{Canvas, Stashed};

/// The length of a step, in seconds, on a machine that keeps up.
pub const STEP_SECONDS: f32 = 1.0 / 60.0;
/// The most seconds that one step covers. A machine that falls behind takes one longer step.
pub const LONGEST_STEP: f32 = 0.1;

/// A fluid on the GPU. The same events and steps, on the same adapter, give the same pixels.
pub struct Engine {
    encoder: Encoder,
    settings: Settings,
    /// In pixels, before magnification.
    size: UVec2,
    /// The number of pixels in a film that is larger than `size`. A resize does not change it.
    film_pixels: Option<f32>,
    canvas: Canvas,
    cleared: Option<Stashed>,
    /// Whether `cleared` is from before the last restart, and so unknown to a take.
    cleared_earlier: bool,
    backdrop: Option<Backdrop>,
    classic: ClassicView,
    stirrer: Stirrer,
    fire: Fire,
    /// Simulated seconds.
    clock: f64,
}

impl Engine {
    /// An empty canvas for pictures of `size` pixels. `seed` picks the colours and the bursts.
    pub fn new(gpu: &Gpu, size: [u32; 2], settings: Settings, seed: u64) -> Self {
        Self::magnified(gpu, size, settings, seed, 1.0)
    }

    /// The same motion, for pictures larger than `size`: only the dye's grid grows.
    pub(crate) fn magnified(
        gpu: &Gpu,
        size: [u32; 2],
        settings: Settings,
        seed: u64,
        magnification: f32,
    ) -> Self {
        let (size, magnification) = (UVec2::from(size), magnification.max(1.0));
        Self {
            encoder: Encoder::new(gpu),
            canvas: Canvas::new(
                gpu,
                Layout::new(size, settings.machine.quality, magnification, gpu.texture_limit()),
            ),
            settings,
            size,
            film_pixels: (magnification > 1.0)
                .then(|| (size.as_vec2() * magnification).element_product()),
            cleared: None,
            cleared_earlier: false,
            backdrop: None,
            classic: ClassicView::new(gpu),
            stirrer: Stirrer::new(seed),
            fire: Fire::default(),
            clock: 0.0,
        }
    }

    /// Moves the fluid on by `seconds`, at most [`LONGEST_STEP`]. It never waits for the GPU.
    pub fn step(&mut self, seconds: f32) {
        if seconds.is_nan() || seconds <= 0.0 {
            return;
        }
        self.gather_forces(seconds.min(LONGEST_STEP));
        if self.shows_classic_flame() {
            // The forces' uploads wait for a submission, and would pile up.
            self.encoder.gpu.queue.submit([]);
            return;
        }
        let (encoder, fluid) = (&mut self.encoder, &mut self.canvas.fluid);
        encoder.stage("advect_velocity", |encoder| fluid.advect_velocity(encoder));
        encoder.stage("confine_vorticity", |encoder| fluid.confine_vorticity(encoder));
        encoder.stage("project", |encoder| fluid.project(encoder));
        encoder.stage("advect_dye", |encoder| fluid.advect_dye(encoder));
        encoder.submit();
    }

    /// The fifth stage: draws the picture, stretched over the whole target. The fluid is unchanged.
    pub fn draw(&mut self, target: Target<'_>, look: Look) {
        self.draw_beneath(target, look, |_| {});
    }

    /// Like [`Engine::draw`], with `overlay` drawn on top in the same render pass.
    pub(crate) fn draw_beneath(
        &mut self,
        target: Target<'_>,
        look: Look,
        overlay: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) {
        if self.shows_classic_flame() {
            let seconds = self.clock + f64::from(look.ahead);
            self.classic.draw(
                &mut self.encoder,
                target,
                self.settings.flame,
                seconds,
                look.transparent,
            );
        } else {
            let Canvas { fluid, renderer, .. } = self.canvas.with_walls_sent(&self.encoder.gpu);
            let subject =
                Subject { fluid, settings: &self.settings, backdrop: self.backdrop.as_ref(), look };
            renderer.draw(&mut self.encoder, &subject, target);
        }
        self.encoder.paint_over(overlay);
        self.encoder.submit();
    }

    /// Turns what has happened since the last step into forces, and hands them to the fluid.
    fn gather_forces(&mut self, seconds: f32) {
        self.clock += f64::from(seconds);
        let (settings, gpu) = (&self.settings, &self.encoder.gpu);
        let Canvas { fluid, renderer, blank, .. } = self.canvas.with_walls_sent(gpu);
        let extent = fluid.layout.extent();
        let brush = Brush { settings, extent, seconds, dry: fluid.paint.is_some() };
        let mirrors = Mirrors::new(settings.symmetry, extent);
        let stirring = self.stirrer.advance(&brush, &mirrors, settings.flame != Flame::Off);
        let torches = self.fire.advance(&brush, &stirring.wicks);
        let forces = Forces {
            seconds,
            physics: settings.physics(),
            wind: settings.wind,
            segments: &stirring.segments,
            torches: &torches,
            flame_phase: self.fire.is_warm().then(|| flame::phase(self.clock)),
            mirrors: &mirrors,
        };
        fluid.begin_step(gpu, &forces);
        *blank &= stirring.segments.is_empty() && torches.is_empty();
        renderer.stale = true;
    }

    fn shows_classic_flame(&self) -> bool {
        self.settings.flame != Flame::Off && self.settings.flame_view == FlameView::Classic
    }

    /// The settings in force. [`Event::Settings`](crate::Event::Settings) changes them.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.size.into()
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.cleared.is_some()
    }

    pub(crate) fn undo_crosses_restart(&self) -> bool {
        self.cleared_earlier && self.can_undo()
    }

    pub(crate) fn read_velocity(&self) -> Result<Grid<2>, GpuError> {
        self.canvas.fluid.read_velocity(&self.encoder.gpu)
    }

    pub(crate) fn read_dye(&self) -> Result<Grid<3>, GpuError> {
        self.canvas.fluid.read_dye(&self.encoder.gpu)
    }

    pub(crate) fn meter(&mut self) -> &mut Meter {
        &mut self.encoder.meter
    }

    pub(crate) fn dye_bytes(&self) -> u64 {
        self.canvas.fluid.dye.latest().target().bytes()
    }

    /// The memory of every texture and buffer that frames use.
    pub(crate) fn gpu_bytes(&self) -> u64 {
        self.encoder.bound_bytes()
    }
}
