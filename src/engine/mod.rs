//! The toy with no window and no wall clock: apply events, step, draw.

pub mod ambient;
mod canvas;
pub mod dance;
mod event;
mod events;
#[cfg(feature = "app")]
mod filming;
mod history;
#[cfg(feature = "app")]
mod inspect;
mod precompile;
mod settling;
mod stirrer;
pub mod strokes;
#[cfg(test)]
mod tests;
mod tour;

use glam::UVec2;

pub use ambient::lasting_fade;
pub use dance::Pulse;
pub use event::{Event, Tool, WALL_RADIUS};
pub use precompile::precompile;
use stirrer::{Stirrer, Stirring};

pub use crate::fluid::render::Look;
#[cfg(feature = "app")]
pub use crate::fluid::solver::Grid;

use crate::engine::strokes::{Marks, StepContext, SymmetryGroup};
use crate::fluid::flame::{self, ClassicView, Fire};
use crate::fluid::render::{self, Backdrop, Output, Subject};
use crate::fluid::solver::{Forces, Layout};
use crate::fluid::sparks::Emitter;
use crate::gpu::{Encoder, Gpu, Target};
use crate::settings::{DebugView, Flame, FlameView, Physics, Settings};
use canvas::Canvas;
use history::History;
use settling::Settling;
use tour::Tour;

/// The length of a step, in seconds, on a machine that keeps up.
pub const STEP_SECONDS: f32 = 1.0 / 60.0;
/// The most seconds that one step covers. A machine that falls behind takes one longer step.
pub const LONGEST_STEP: f32 = 0.1;

/// The ways to draw that [`Look`] does not offer.
#[derive(Clone, Copy, PartialEq)]
enum Finish {
    Usual,
    Enlarged,
    Premultiplied,
}

/// A fluid on the GPU. The same events and steps, on the same adapter, give the same pixels.
pub struct Engine {
    encoder: Encoder,
    settings: Settings,
    /// In pixels, before magnification.
    size: UVec2,
    /// The number of pixels in a film that is larger than `size`. A resize does not change it.
    film_pixels: Option<f32>,
    /// Whether the dye has a texel for each of the film's pixels.
    sharpened: bool,
    canvas: Canvas,
    history: History,
    backdrop: Option<Backdrop>,
    classic: ClassicView,
    output: Output,
    stirrer: Stirrer,
    fire: Fire,
    emitter: Emitter,
    settling: Settling,
    tour: Tour,
    /// Of the last step.
    pulse: Pulse,
    /// Simulated seconds.
    clock: f64,
    /// In a loop, the simulated seconds of the last lap.
    lap_seconds: Option<f64>,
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
            sharpened: false,
            history: History::default(),
            backdrop: None,
            classic: ClassicView::new(gpu),
            stirrer: Stirrer::new(seed),
            fire: Fire::default(),
            emitter: Emitter::new(seed),
            settling: Settling::NEVER,
            tour: Tour::new(seed),
            pulse: Pulse::NONE,
            output: Output::default(),
            clock: 0.0,
            lap_seconds: None,
        }
    }

    /// Lets `seconds` pass, at most [`LONGEST_STEP`]. The fluid's own clock gains that times the
    /// `speed` setting. It never waits for the GPU.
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
        let (encoder, Canvas { fluid, sparks, stamps, .. }) = (&mut self.encoder, &mut self.canvas);
        encoder.stage("advect_velocity", |encoder| fluid.advect_velocity(encoder));
        encoder.stage("confine_vorticity", |encoder| fluid.confine_vorticity(encoder));
        encoder.stage("project", |encoder| fluid.project(encoder));
        encoder.stage("advect_dye", |encoder| {
            fluid.advect_dye(encoder);
            stamps.add_ink(encoder, fluid);
            sparks.advect(encoder, fluid);
        });
        encoder.submit();
    }

    /// The fifth stage: draws the picture, stretched over the whole target. The fluid is unchanged.
    pub fn draw(&mut self, target: Target<'_>, look: Look) {
        self.draw_as(target, target.texture_format(), look);
    }

    /// Like [`Engine::draw`], for a view whose `format` is not its texture's, such as an sRGB
    /// view of a plain surface. wgpu cannot tell the format of a view.
    pub fn draw_as(&mut self, target: Target<'_>, format: wgpu::TextureFormat, look: Look) {
        self.record_picture(target, format, look, Finish::Usual);
        self.encoder.submit();
    }

    /// Like [`Engine::draw`], with `overlay` drawn on top in the same render pass.
    pub(crate) fn draw_beneath(
        &mut self,
        target: Target<'_>,
        look: Look,
        overlay: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) {
        self.record_picture(target, target.texture_format(), look, Finish::Usual);
        self.encoder.paint_over(overlay);
        self.encoder.submit();
    }

    /// Like [`Engine::draw`], but a transparent picture has premultiplied alpha, as compositors want.
    #[cfg(any(feature = "shell", test))]
    pub(crate) fn draw_premultiplied(&mut self, target: Target<'_>, look: Look) {
        self.record_picture(target, target.texture_format(), look, Finish::Premultiplied);
        self.encoder.submit();
    }

    fn record_picture(
        &mut self,
        target: Target<'_>,
        format: wgpu::TextureFormat,
        look: Look,
        finish: Finish,
    ) {
        let (classic, settings) =
            (self.shows_classic_flame(), &*self.tour.settings(&self.settings));
        let look = Look { ahead: look.ahead * settings.speed * self.pulse.surge, ..look };
        let Canvas { fluid, sparks, stamps, renderer, .. } =
            self.canvas.with_walls_uploaded(&self.encoder.gpu);
        let draw = |encoder: &mut Encoder, target: Target<'_>| match settings.machine.debug_view {
            _ if classic => {
                let seconds = (self.clock + f64::from(look.ahead)) * flame::rate(self.lap_seconds);
                self.classic.draw(encoder, target, settings.flame, seconds, look.transparent);
            }
            DebugView::Off => {
                let backdrop = self.backdrop.as_ref();
                renderer.draw(
                    encoder,
                    &Subject {
                        fluid,
                        sparks,
                        settings,
                        backdrop,
                        look,
                        brightness: self.pulse.brightness,
                        deep: render::is_deep(format),
                        enlarged: finish == Finish::Enlarged,
                    },
                    stamps,
                    target,
                );
            }
            field => render::draw_field(encoder, fluid, field, target),
        };
        let straight_alpha = look.transparent && finish != Finish::Premultiplied;
        self.output.draw(&mut self.encoder, target, format, straight_alpha, draw);
    }

    /// Turns what has happened since the last step into forces, and hands them to the fluid.
    fn gather_forces(&mut self, seconds: f32) {
        self.tour.advance(seconds, &self.settings);
        let (settings, gpu) = (&*self.tour.settings(&self.settings), &self.encoder.gpu);
        self.pulse = self.stirrer.begin_step(seconds, settings);
        let speed = settings.speed * self.pulse.surge;
        let Canvas { fluid, sparks, stamps, renderer, blank, .. } =
            self.canvas.with_walls_uploaded(gpu);
        let extent = fluid.layout.extent();
        let step = StepContext { settings, extent, seconds, dry: fluid.paint.is_some(), speed };
        let simulated = step.simulated();
        self.clock += f64::from(simulated.seconds);
        let symmetry = SymmetryGroup::new(settings.symmetry, extent);
        let Stirring { mut marks, wicks } =
            self.stirrer.advance(&step, &symmetry, settings.flame != Flame::Off);
        let Marks { segments, glitter, .. } = symmetry.marks(stamps.advance(&step));
        marks.segments.extend(segments);
        marks.glitter.extend(glitter);
        let torches = self.fire.advance(&step, &wicks);
        let births = self.emitter.emit(&simulated, &marks, &torches, &symmetry);
        sparks.begin_step(gpu, &births, simulated.seconds, self.settling.left(settings.speed));
        if !settings.ambient {
            self.settling.pass(seconds);
        }
        let dye_dissipation =
            (settings.physics().dye_dissipation + self.pulse.fade) * self.settling.fade_rate();
        let forces = Forces {
            seconds: simulated.seconds,
            physics: Physics { dye_dissipation, ..settings.physics() },
            brush: settings.brush,
            wind: settings.wind,
            rise: settings.rise,
            marks: &marks,
            torches: &torches,
            flame_phase: self
                .fire
                .is_warm()
                .then(|| flame::phase(self.clock * flame::rate(self.lap_seconds))),
            symmetry: &symmetry,
        };
        fluid.begin_step(gpu, &forces);
        *blank &= marks.is_empty() && torches.is_empty();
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

    /// Whether a stamp is on its way from crisp to dye.
    pub(crate) fn is_dissolving(&self) -> bool {
        self.canvas.stamps.any_is_dissolving()
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    pub(crate) fn history_mut(&mut self) -> &mut History {
        &mut self.history
    }

    /// Keeps only as many cleared canvases as this many undos can reach.
    pub(crate) fn expect_undos(&mut self, undos: usize) {
        self.history.limit(undos);
    }
}
