//! Reading an engine's fields and its costs, for export, benchmarks and tests.

use super::{Engine, Grid};
use crate::gpu::{Encoder, GpuError};

impl Engine {
    pub(crate) fn read_velocity(&self) -> Result<Grid<2>, GpuError> {
        self.fluid.solver.read_velocity(&self.encoder.gpu)
    }

    pub(crate) fn read_dye(&self) -> Result<Grid<3>, GpuError> {
        self.fluid.solver.read_dye(&self.encoder.gpu)
    }

    /// Benchmarks read its meter and set its timer.
    pub(crate) fn encoder(&mut self) -> &mut Encoder {
        &mut self.encoder
    }

    /// The bytes that the last picture's tiles sampled. The meter leaves them out.
    pub(crate) fn read_tile_bytes(&self) -> Result<u64, GpuError> {
        self.fluid.renderer.tiles().read_sampled_bytes(&self.encoder.gpu)
    }

    pub(crate) fn dye_bytes(&self) -> u64 {
        self.fluid.solver.dye.latest().target().bytes()
    }

    /// The memory of every texture and buffer that frames use.
    pub(crate) fn gpu_bytes(&self) -> u64 {
        self.encoder.bound_bytes()
    }
}
