//! A saved copy of a field. It can move from the GPU to RAM without anybody waiting for it.

use std::sync::{Arc, OnceLock};

use glam::UVec2;

use super::texture::unpadded;
use super::{Gpu, Texture};

/// Four half floats.
const TEXEL_BYTES: usize = 8;

/// It never changes, so clones share its memory. It is on the GPU, in RAM, or on its way there.
#[derive(Clone)]
pub struct SavedTexture {
    size: UVec2,
    on_gpu: Option<Texture>,
    /// The lock is empty during the download, and holds `None` if the device was lost first.
    in_ram: Option<Arc<OnceLock<Option<Vec<u8>>>>>,
}

impl SavedTexture {
    /// Nothing may write to `texture` after this.
    pub fn new(texture: Texture) -> Self {
        Self { size: texture.size(), on_gpu: Some(texture), in_ram: None }
    }

    pub fn byte_count(&self) -> usize {
        self.size.element_product() as usize * TEXEL_BYTES
    }

    /// The texels, top row first, once they are in RAM.
    pub fn texels(&self) -> Option<&[u8]> {
        self.in_ram.as_ref()?.get()?.as_deref()
    }

    pub fn download_has_begun(&self) -> bool {
        self.in_ram.is_some()
    }

    /// Starts the copy to RAM, which ends during a later submission or poll.
    pub fn download(&mut self, gpu: &Gpu) {
        let (Some(texture), None) = (&self.on_gpu, &self.in_ram) else { return };
        let ((buffer, _), row_bytes) = (texture.copy_to_buffer(gpu), texture.row_bytes());
        let in_ram = Arc::clone(self.in_ram.insert(Arc::default()));
        buffer.clone().map_async(wgpu::MapMode::Read, .., move |mapped| {
            let rows = mapped.ok().and_then(|()| buffer.get_mapped_range(..).ok());
            in_ram.get_or_init(|| rows.map(|rows| unpadded(&rows, row_bytes)));
        });
    }

    /// Frees its GPU memory if the download has ended.
    pub fn leave_gpu_if_downloaded(&mut self) {
        if self.texels().is_some() {
            self.on_gpu = None;
        }
    }

    /// It is uploaded again if it has left the GPU.
    pub fn texture(&self, gpu: &Gpu) -> Texture {
        self.on_gpu.clone().unwrap_or_else(|| {
            let texture = Texture::blendable(gpu, "saved", self.size);
            texture.upload(gpu, self.texels().expect("it leaves the GPU only once it is in RAM"));
            texture
        })
    }

    /// Returns `None` unless `texels` has the length that `size` needs.
    pub fn from_texels(size: UVec2, texels: Vec<u8>) -> Option<Self> {
        let fits = size.as_u64vec2().element_product() * TEXEL_BYTES as u64 == texels.len() as u64;
        fits.then(|| Self { size, on_gpu: None, in_ram: Some(Arc::new(Some(texels).into())) })
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Waits until it is in RAM alone, where any device can use it. `gpu` is the one that it is on.
    #[cfg(feature = "app")]
    pub fn move_to_ram(&mut self, gpu: &Gpu) -> Result<(), super::GpuError> {
        if self.texels().is_none() {
            self.download(gpu);
            gpu.finish()?;
            // Another thread's poll may be the one that is running the download's callback.
            let texels = self.in_ram.as_ref().and_then(|lock| lock.wait().as_ref());
            texels.ok_or(super::GpuError::Fault("device lost".into()))?;
        }
        self.on_gpu = None;
        Ok(())
    }
}
