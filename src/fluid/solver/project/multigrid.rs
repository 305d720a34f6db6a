//! The Poisson solve for pressure, by multigrid: restrict the divergence down the levels, solve the
//! coarsest exactly, then prolongate and relax on the way back up.

use std::f32::consts::PI;

use glam::{UVec2, Vec4, uvec2};
use wgpu::TextureFormat::{R8Uint, R32Float};

use super::coarsest;
use super::openings::Openings;
use crate::gpu::{Bind, Encoder, Gpu, Texture, Uniform, shader};

/// The exact solve is one of them, and the other levels share the rest.
const PRESSURE_PASSES: u32 = 16;
/// The most cells across the coarsest level's short side.
const COARSEST: u32 = 8;
/// The cells, each way, that a workgroup of divergence.wgsl and of relax.wgsl writes.
const TILE: u32 = 32;

/// The textures of the finest level, or of all the coarser ones.
struct Grids {
    divergence: Texture,
    openings: Texture,
    /// Of the coarser levels, only the first's.
    pressure: Texture,
}

pub(crate) struct Multigrid {
    /// See shaders/solver/project/relax.wgsl.
    weights: Uniform<[Vec4; 6]>,
    fine: Grids,
    coarse: Grids,
    inverse: Texture,
    edge_shares: [f32; 2],
}

/// Jacobi weights that together damp best the error which a coarser level cannot see: the
/// inverse roots of a Chebyshev polynomial on eigenvalues from 0.2 to 2.
fn chebyshev_weights(sweeps: u32) -> Vec4 {
    let root = |sweep: usize| 1.1 + 0.9 * (PI * (sweep as f32 + 0.5) / sweeps as f32).cos();
    let weight = |sweep: usize| if sweep < sweeps as usize { root(sweep).recip() } else { 0.0 };
    Vec4::from_array(std::array::from_fn(weight))
}

impl Multigrid {
    pub(crate) fn new(gpu: &Gpu, cells: UVec2) -> Self {
        let halve = |&size: &UVec2| (size.min_element() > COARSEST).then_some((size + 1) / 2);
        let sizes: Vec<UVec2> = std::iter::successors(Some(cells), halve).collect();
        let coarsest = sizes.len() as u32 - 1;
        let stack = cells.map(|side| side.next_multiple_of(TILE)) / uvec2(2, 1);
        // Finer levels get any odd sweeps.
        let sweeps = |level: usize| (PRESSURE_PASSES - 1 - level as u32).div_ceil(coarsest);
        let weights = Uniform::new(gpu);
        weights.write(gpu, &std::array::from_fn(|level| chebyshev_weights(sweeps(level))));
        let grids = |size, pressure_size| Grids {
            divergence: Texture::storage(gpu, "divergence", size, R32Float),
            openings: Texture::sampled(gpu, "openings", size, R8Uint),
            pressure: Texture::storage(gpu, "pressure", pressure_size, R32Float),
        };
        let unknowns = sizes[coarsest as usize].element_product();
        let mut multigrid = Self {
            weights,
            fine: grids(cells, cells),
            coarse: grids(stack, sizes[1]),
            inverse: Texture::sampled(gpu, "coarsest inverse", UVec2::splat(unknowns), R32Float),
            edge_shares: [1.0; 2],
        };
        multigrid.set_fluid_cells(gpu, &vec![true; cells.element_product() as usize]);
        multigrid
    }

    /// Puts walls into every level: wherever `fluid`, row by row on the finest, is false.
    pub(crate) fn set_fluid_cells(&mut self, gpu: &Gpu, fluid: &[bool]) {
        let mut openings = Openings::new(self.fine.openings.size(), fluid);
        self.edge_shares = openings.edge_shares();
        self.fine.openings.upload(gpu, &openings.cells);
        let stack_size = self.coarse.openings.size();
        let mut stack = vec![0; stack_size.element_product() as usize];
        let mut rows_left = stack_size.y;
        while openings.size.min_element() > COARSEST as i32 {
            openings = openings.coarser();
            let rows =
                stack.chunks_mut(stack_size.x as usize).skip((stack_size.y - rows_left) as usize);
            for (row, cells) in rows.zip(openings.cells.chunks(openings.size.x as usize)) {
                row[..cells.len()].copy_from_slice(cells);
            }
            rows_left /= 2;
        }
        self.coarse.openings.upload(gpu, &stack);
        self.inverse.upload(gpu, &coarsest::inverse(&openings));
    }

    /// The finest level's open faces.
    pub(crate) fn openings(&self) -> Bind {
        self.fine.openings.read()
    }

    /// The finest level's divergence.
    pub(crate) fn divergence(&self) -> &Texture {
        &self.fine.divergence
    }

    /// See [`Openings::edge_shares`].
    pub(crate) fn edge_shares(&self) -> [f32; 2] {
        self.edge_shares
    }

    /// Records the passes, and returns the pressure whose gradient is the divergent part of `velocity`.
    pub(crate) fn solve(&self, encoder: &mut Encoder, params: Bind, velocity: &Texture) -> Bind {
        let Self { fine, coarse, .. } = self;
        encoder.dispatch_tiles(
            shader!("solver/project/divergence"),
            &[
                params,
                velocity.read(),
                self.openings(),
                fine.divergence.write(),
                coarse.divergence.write(),
            ],
            velocity.size(),
            TILE,
        );
        let passes = [(false, coarse, &self.inverse), (true, fine, &coarse.pressure)];
        for (finest, Grids { divergence, openings, pressure }, start) in passes {
            let kernel = shader!("solver/project/relax").with([("FINEST", finest)]);
            let binds = [
                self.weights.bind(),
                divergence.read(),
                openings.read(),
                start.read(),
                pressure.write(),
            ];
            encoder.dispatch_tiles(kernel, &binds, pressure.size(), TILE);
        }
        fine.pressure.read()
    }
}
