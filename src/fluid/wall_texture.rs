//! The texture that holds walls, for the solver and for the picture.

use half::f16;
use wgpu::TextureFormat::R16Float;

use super::Layout;
use crate::gpu::{Gpu, Texture};

/// Takes the signed distance from each cell's centre to the nearest wall. With no distances there
/// are no walls, and no texture.
pub fn upload_walls(texture: &mut Option<Texture>, gpu: &Gpu, layout: &Layout, distances: &[f32]) {
    texture.take_if(|_| distances.is_empty());
    if !distances.is_empty() {
        let create = || Texture::sampled(gpu, "wall distance", layout.cells, R16Float);
        let distances = Vec::from_iter(distances.iter().copied().map(f16::from_f32));
        texture.get_or_insert_with(create).upload(gpu, &distances);
    }
}
