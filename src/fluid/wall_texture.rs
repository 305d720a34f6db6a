//! The texture that holds walls, for the solver and for the picture.

use wgpu::TextureFormat::R16Float;

use super::Layout;
use crate::gpu::{Gpu, Texture};

/// Takes the signed distance from each cell's centre to the nearest wall. With no distances there
/// are no walls, and no texture.
pub fn upload_walls(texture: &mut Option<Texture>, gpu: &Gpu, layout: &Layout, distances: &[f32]) {
    texture.take_if(|_| distances.is_empty());
    if !distances.is_empty() {
        let create = || Texture::sampled(gpu, "wall distance", layout.cells, R16Float);
        texture.get_or_insert_with(create).upload_as_halves(gpu, distances);
    }
}
