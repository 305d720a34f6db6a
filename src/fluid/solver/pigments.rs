//! Whether the dye mixes as light or as pigments. See shaders/common/pigment.wgsl.

use super::Solver;
use crate::gpu::{Encoder, Kernel, shader};

pub(super) fn conversion(to_pigments: bool) -> Kernel {
    shader!("solver/convert_dye").with([("TO_PIGMENTS", to_pigments)])
}

impl Solver {
    /// Converts the dye if it holds the other kind. Its colours stay the same.
    pub fn set_pigments(&mut self, encoder: &mut Encoder, pigments: bool) {
        if std::mem::replace(&mut self.pigments, pigments) == pigments || self.is_empty {
            return;
        }
        for field in [&mut self.dye, &mut self.mean_dye] {
            let (before, after) = field.advance();
            encoder.dispatch(conversion(pigments), &[before, after], field.latest().size());
        }
    }
}
