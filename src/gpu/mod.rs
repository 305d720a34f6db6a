//! The GPU as the rest of the crate needs it: a device, textures, passes and readback.

#[cfg(feature = "app")]
mod adapter;
mod bind;
mod buffer;
#[cfg(feature = "app")]
mod device;
mod encoder;
mod meter;
mod pipeline;
#[cfg(feature = "app")]
mod readback;
mod saved;
mod shader;
mod texture;
#[cfg(feature = "app")]
mod timer;
#[cfg(test)]
pub mod validation;

use std::sync::Arc;

#[cfg(feature = "app")]
pub use adapter::{DisplayHandle, describe, first_working, open_each};
pub use bind::Bind;
pub use buffer::{Instance, List, Uniform};
#[cfg(feature = "app")]
pub use device::GpuError;
#[cfg(test)]
pub use device::test_gpu;
pub use encoder::Encoder;
pub use meter::Meter;
pub use pipeline::Kernel;
#[cfg(feature = "app")]
pub use readback::{Offscreen, Readback};
pub use saved::SavedTexture;
pub use shader::Shader;
pub(crate) use shader::shader;
pub use texture::{Field, Target, Texture, Viewport};
#[cfg(feature = "app")]
pub use timer::StageTimer;

/// A wgpu device and its queue. Clones share them.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pipelines: Arc<pipeline::Pipelines>,
    /// The first thing that went wrong; later errors only follow from it.
    #[cfg(feature = "app")]
    fault: Arc<std::sync::OnceLock<String>>,
}

impl Gpu {
    /// Borrows a program's own device. It needs compute shaders and
    /// [`wgpu::Limits::downlevel_defaults`], and no optional feature.
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self {
            device,
            queue,
            pipelines: Arc::default(),
            #[cfg(feature = "app")]
            fault: Arc::default(),
        }
    }

    pub(crate) fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The most texels that a texture may have on a side.
    pub(crate) fn texture_limit(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    #[cfg(feature = "app")]
    pub(crate) fn pipeline_count(&self) -> usize {
        self.pipelines.len()
    }
}
