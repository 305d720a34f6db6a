//! Textures, and the pairs of them that a pass reads from and writes to.

use bytemuck::Pod;
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::{Bind, Gpu};

/// A 2D texture, which starts as zeros. Clones share it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub(super) view: wgpu::TextureView,
}

impl Texture {
    /// For compute passes to write.
    pub fn storage(gpu: &Gpu, label: &str, size: UVec2, format: TextureFormat) -> Self {
        Self::new(gpu, label, size, format, TextureUsages::STORAGE_BINDING)
    }

    /// For render passes to draw on.
    pub fn drawable(gpu: &Gpu, label: &str, size: UVec2) -> Self {
        Self::new(gpu, label, size, TextureFormat::Rgba8Unorm, TextureUsages::RENDER_ATTACHMENT)
    }

    /// For the CPU to fill.
    pub fn sampled(gpu: &Gpu, label: &str, size: UVec2, format: TextureFormat) -> Self {
        Self::new(gpu, label, size, format, TextureUsages::empty())
    }

    fn new(
        gpu: &Gpu,
        label: &str,
        size: UVec2,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Self {
        let always =
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | always,
            view_formats: &[],
        });
        Self { view: texture.create_view(&Default::default()) }
    }

    pub fn size(&self) -> UVec2 {
        self.target().size()
    }

    pub fn format(&self) -> TextureFormat {
        self.view.texture().format()
    }

    pub(super) fn row_bytes(&self) -> u32 {
        self.target().row_bytes()
    }

    /// Replaces every texel, top row first, before the next submitted pass.
    pub fn upload<T: Pod>(&self, gpu: &Gpu, texels: &[T]) {
        let texture = self.view.texture();
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(self.row_bytes()),
            ..Default::default()
        };
        gpu.queue.write_texture(
            texture.as_image_copy(),
            bytemuck::cast_slice(texels),
            layout,
            texture.size(),
        );
    }

    pub fn read(&self) -> Bind {
        Bind::Read(self.clone())
    }

    pub fn write(&self) -> Bind {
        Bind::Write(self.clone())
    }

    pub fn target(&self) -> Target<'_> {
        Target { view: &self.view }
    }
}

/// Where a picture is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// A view of a whole render attachment whose format is not sRGB: display values are
    /// written to it as they are.
    pub view: &'a wgpu::TextureView,
}

impl Target<'_> {
    pub(crate) fn size(self) -> UVec2 {
        UVec2::new(self.view.texture().width(), self.view.texture().height())
    }

    fn row_bytes(self) -> u32 {
        self.size().x * self.view.texture().format().block_copy_size(None).unwrap_or(0)
    }

    pub(crate) fn bytes(self) -> u64 {
        u64::from(self.row_bytes()) * u64::from(self.size().y)
    }
}

/// A quantity on a grid. Half floats are the one storage format that every adapter can filter,
/// and no pass may both read and write them, so there are two textures that take turns.
pub struct Field {
    latest: Texture,
    spare: Texture,
}

impl Field {
    pub fn new(gpu: &Gpu, label: &str, size: UVec2) -> Self {
        let texture = || Texture::storage(gpu, label, size, TextureFormat::Rgba16Float);
        Self { latest: texture(), spare: texture() }
    }

    pub fn latest(&self) -> &Texture {
        &self.latest
    }

    /// Binds the present values and the place for the next ones, which then count as the latest.
    pub fn advance(&mut self) -> (Bind, Bind) {
        std::mem::swap(&mut self.latest, &mut self.spare);
        (self.spare.read(), self.latest.write())
    }
}
