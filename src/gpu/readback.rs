//! Drawing with no window, and bringing textures back to the CPU.

use std::sync::mpsc;

use wgpu::TextureFormat::{Rgba8Unorm, Rgba16Float};

use super::texture::unpadded;
use super::{Gpu, GpuError, Target, Texture};

/// An RGBA picture to draw on and read back.
pub struct Offscreen {
    gpu: Gpu,
    texture: Texture,
}

impl Offscreen {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self, GpuError> {
        Self::with_depth(gpu, size, false)
    }

    /// With `high_bit_depth` it holds half floats, and otherwise bytes.
    pub fn with_depth(gpu: &Gpu, size: [u32; 2], high_bit_depth: bool) -> Result<Self, GpuError> {
        let format = if high_bit_depth { Rgba16Float } else { Rgba8Unorm };
        let limit = gpu.texture_limit();
        if size.iter().any(|&side| side > limit) {
            return Err(GpuError::TooLarge { size, limit });
        }
        Ok(Self {
            gpu: gpu.clone(),
            texture: Texture::drawable_as(gpu, "offscreen", size.into(), format),
        })
    }

    pub fn target(&self) -> Target<'_> {
        self.texture.target()
    }

    /// Queues a copy and returns at once, so the next frame can be drawn meanwhile.
    pub fn read(&self) -> Readback {
        Readback::start(&self.gpu, &self.texture)
    }
}

/// A texture on its way to the CPU. Any thread may wait for it.
pub struct Readback {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    row_bytes: u32,
    submission: wgpu::SubmissionIndex,
}

fn fault(error: impl ToString) -> GpuError {
    GpuError::Fault(error.to_string())
}

impl Readback {
    pub fn start(gpu: &Gpu, source: &Texture) -> Self {
        let (buffer, submission) = source.copy_to_buffer(gpu);
        Self { gpu: gpu.clone(), buffer, row_bytes: source.row_bytes(), submission }
    }

    /// The texels, top row first, with no padding.
    pub fn wait(self) -> Result<Vec<u8>, GpuError> {
        let bytes = map_and_wait(&self.gpu, &self.buffer, Some(self.submission))?;
        Ok(unpadded(&bytes, self.row_bytes))
    }
}

/// A buffer's contents once `submission` is done, or if none is named, all work so far.
pub(super) fn map_and_wait(
    gpu: &Gpu,
    buffer: &wgpu::Buffer,
    submission: Option<wgpu::SubmissionIndex>,
) -> Result<wgpu::BufferView, GpuError> {
    let (sender, mapped) = mpsc::channel();
    // Nobody listens after a fault.
    buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
    gpu.wait_for(submission)?;
    mapped.recv().map_err(fault)?.map_err(fault)?;
    buffer.get_mapped_range(..).map_err(fault)
}
