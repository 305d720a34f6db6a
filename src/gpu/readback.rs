//! Drawing with no window, and bringing textures back to the CPU.

use std::sync::mpsc;

use wgpu::TextureFormat::{Rgba8Unorm, Rgba16Float};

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

    /// A `deep` one has half floats, and any other bytes.
    pub fn with_depth(gpu: &Gpu, size: [u32; 2], deep: bool) -> Result<Self, GpuError> {
        let format = if deep { Rgba16Float } else { Rgba8Unorm };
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
    row_bytes: usize,
    submission: wgpu::SubmissionIndex,
}

fn padded(row_bytes: usize) -> usize {
    row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
}

fn fault(error: impl ToString) -> GpuError {
    GpuError::Fault(error.to_string())
}

impl Readback {
    pub fn start(gpu: &Gpu, source: &Texture) -> Self {
        let (texture, row_bytes) = (source.view.texture(), source.row_bytes() as usize);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size: padded(row_bytes) as u64 * u64::from(texture.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let bytes_per_row = Some(padded(row_bytes) as u32);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let mut commands = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        commands.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        let submission = gpu.queue.submit([commands.finish()]);
        Self { gpu: gpu.clone(), buffer, row_bytes, submission }
    }

    /// The texels, top row first, with no padding.
    pub fn wait(self) -> Result<Vec<u8>, GpuError> {
        let bytes = map_and_wait(&self.gpu, &self.buffer, Some(self.submission))?;
        let rows = bytes.chunks(padded(self.row_bytes)).map(|row| &row[..self.row_bytes]);
        Ok(rows.collect::<Vec<_>>().concat())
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
