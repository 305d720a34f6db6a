//! Stage 4: carry the dye, and a photo, along the corrected current.
//!
//! Every resampling blurs the dye and costs a pass over all of it. So a coarse flow map is advected
//! instead, the dye is drawn through it, and only every few steps is the dye itself resampled.

mod drops;
mod ink;
mod schedule;

pub(crate) use drops::MAX_WAITING_DROPS;
pub(crate) use ink::{Ink, Written};
pub(crate) use schedule::ResampleSchedule;

use super::Solver;
use super::layout::DYE_BLOCK;
use crate::gpu::{Bind, Encoder, Kernel, Texture, shader};

impl Solver {
    pub(crate) fn advect_dye(&mut self, encoder: &mut Encoder) {
        self.trace_current(encoder);
        self.advect_map(encoder);
        if self.schedule.due {
            self.resample(encoder);
        }
        self.add_ink(encoder);
        self.erase_dye(encoder);
    }

    fn trace_current(&self, encoder: &mut Encoder) {
        let walls = self.wall_distance.as_ref();
        encoder.dispatch(
            shader!("solver/advect_dye/trace_current")
                .with([("WALLS", walls.is_some()), ("TURBULENCE", self.turbulent)]),
            &[
                self.params.bind(),
                self.velocity.latest().read(),
                encoder.optional(walls),
                self.current.write(),
            ],
            self.current.size(),
        );
    }

    fn advect_map(&mut self, encoder: &mut Encoder) {
        let before = encoder.optional(self.flow_map());
        let (_, after) = self.map.advance();
        self.displaced = true;
        encoder.dispatch(
            shader!("solver/advect_dye/advect_map"),
            &[self.params.bind(), before, self.current.read(), after],
            self.map.latest().size(),
        );
    }

    fn resample(&mut self, encoder: &mut Encoder) {
        let resample = shader!("solver/advect_dye/resample");
        let mean = self.mean_dye.advance();
        let [drops, walls] = self.drop_switches();
        let flame = ("FLAME", self.burning);
        let pigments = ("PIGMENTS", self.burning && self.pigments);
        let drain = ("DRAIN", self.walls_drain);
        let smooth = ("SMOOTH_MAP", self.layout.needs_smooth_map());
        let dye =
            (self.dye.advance(), resample.with([flame, pigments, drops, walls, drain, smooth]));
        let photo = self
            .photo
            .as_mut()
            .map(|photo| (photo.advance(), resample.with([("PHOTO", true), drops, walls, smooth])));
        for (field, kernel) in [dye].into_iter().chain(photo) {
            self.dispatch_resample(encoder, kernel, self.params.bind(), field, mean.clone());
        }
        self.displaced = false;
        self.waiting_drops.clear();
    }

    /// The switches with which a resampling applies the waiting drops.
    pub(super) fn drop_switches(&self) -> [(&'static str, bool); 2] {
        let has_drops = !self.waiting_drops.is_empty();
        [("DROPS", has_drops), ("WALLS", has_drops && self.wall_distance.is_some())]
    }

    /// `field` and `mean` are each what to read and where to write.
    pub(super) fn dispatch_resample(
        &self,
        encoder: &mut Encoder,
        kernel: Kernel,
        params: Bind,
        field: (Bind, Bind),
        mean: (Bind, Bind),
    ) {
        let map = encoder.optional(self.flow_map());
        let drops = self.drops.bind();
        let walls = encoder.optional(self.wall_distance.as_ref());
        let binds =
            [params, field.0, map, self.velocity().read(), mean.0, field.1, mean.1, drops, walls];
        encoder.dispatch(kernel, &binds, self.layout.dye / DYE_BLOCK);
    }

    /// Makes the dye mix as pigments or as light, and keeps its colours. See shaders/common/pigment.wgsl.
    pub(crate) fn set_pigments(&mut self, encoder: &mut Encoder, pigments: bool) {
        if std::mem::replace(&mut self.pigments, pigments) == pigments || self.is_empty {
            return;
        }
        for field in [&mut self.dye, &mut self.mean_dye] {
            let (before, after) = field.advance();
            encoder.dispatch(pigment_conversion(pigments), &[before, after], field.latest().size());
        }
    }

    /// See shaders/solver/advect_dye/advect_map.wgsl. `None` stands for no displacement.
    pub(crate) fn flow_map(&self) -> Option<&Texture> {
        self.displaced.then_some(self.map.latest())
    }

    /// The dye's texture is to be multiplied by this.
    pub(crate) fn fade(&self) -> f32 {
        self.schedule.pending_fade()
    }
}

pub(super) fn pigment_conversion(to_pigments: bool) -> Kernel {
    shader!("solver/convert_dye").with([("TO_PIGMENTS", to_pigments)])
}
