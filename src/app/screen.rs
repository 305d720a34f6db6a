//! The window's surface, and the device that draws on it.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use crate::engine::{Engine, STEP_SECONDS};
use crate::gpu::{self, Gpu, GpuError};
use crate::settings::{Quality, Settings};

pub struct Screen {
    pub gpu: Gpu,
    pub format: wgpu::TextureFormat,
    instance: wgpu::Instance,
    window: Arc<Window>,
    /// `None` once lost.
    surface: Option<wgpu::Surface<'static>>,
    /// The size that the surface is configured for, unless it must be configured again.
    configured: Option<[u32; 2]>,
}

pub enum Acquired {
    Frame(wgpu::SurfaceTexture),
    /// Not now, but soon.
    Later,
    /// Not until the window is seen again.
    Hidden,
}

/// The largest picture that a window of `size` can have, unless it can have none.
pub fn drawable_size(size: [u32; 2], limit: u32) -> Option<[u32; 2]> {
    (!size.contains(&0)).then(|| size.map(|side| side.min(limit)))
}

fn fault(error: impl ToString) -> GpuError {
    GpuError::Fault(error.to_string())
}

impl Screen {
    /// On the first adapter that really runs the fluid.
    pub fn open(
        instance: &wgpu::Instance,
        window: &Arc<Window>,
        settings: &Settings,
    ) -> Result<Self, GpuError> {
        let surface = instance.create_surface(window.clone()).map_err(|_| GpuError::NoAdapter)?;
        let (gpu, format) =
            gpu::first_working(instance, Some(&surface), settings.machine.gpu, |adapter, gpu| {
                // The shaders write display values, and dither them for eight bits.
                let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
                let format = surface
                    .get_capabilities(adapter)
                    .formats
                    .into_iter()
                    .find(|it| plain.contains(it));
                let reason = "it has no plain 8-bit surface".into();
                let format =
                    format.ok_or_else(|| GpuError::Unsuitable { adapter: gpu.name(), reason })?;
                rehearse(&gpu)?;
                Ok((gpu, format))
            })?;
        Ok(Self {
            gpu,
            format,
            instance: instance.clone(),
            window: window.clone(),
            surface: Some(surface),
            configured: None,
        })
    }

    pub fn size(&self) -> Option<[u32; 2]> {
        drawable_size(self.window.inner_size().into(), self.gpu.texture_limit())
    }

    pub fn acquire(&mut self) -> Result<Acquired, GpuError> {
        self.gpu.check()?;
        let Some(size) = self.size() else { return Ok(Acquired::Hidden) };
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(self.instance.create_surface(self.window.clone()).map_err(fault)?),
        };
        if self.configured.replace(size) != Some(size) {
            let configuration = wgpu::SurfaceConfiguration {
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                format: self.format,
                color_space: Default::default(),
                width: size[0],
                height: size[1],
                present_mode: wgpu::PresentMode::Fifo,
                desired_maximum_frame_latency: 1,
                alpha_mode: wgpu::CompositeAlphaMode::Auto,
                view_formats: Vec::new(),
            };
            surface.configure(&self.gpu.device, &configuration);
            self.gpu.check()?;
        }
        let answer = surface.get_current_texture();
        self.heed(answer)
    }

    /// Mends whatever the surface complains of, in time for the next frame.
    pub fn heed(&mut self, answer: CurrentSurfaceTexture) -> Result<Acquired, GpuError> {
        match answer {
            CurrentSurfaceTexture::Success(frame) => return Ok(Acquired::Frame(frame)),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.configured = None;
                return Ok(Acquired::Frame(frame));
            }
            CurrentSurfaceTexture::Occluded => return Ok(Acquired::Hidden),
            CurrentSurfaceTexture::Timeout => {}
            CurrentSurfaceTexture::Outdated => self.configured = None,
            CurrentSurfaceTexture::Lost => self.let_go(),
            // A destroyed device raises no error, and says nothing until it is polled.
            CurrentSurfaceTexture::Validation => {
                return self.gpu.check().and(Err(fault("the surface refused the device")));
            }
        }
        Ok(Acquired::Later)
    }

    pub fn present(&self, frame: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
    }

    /// A window has one surface at a time, so the old must go before a new one is made.
    fn let_go(&mut self) {
        (self.surface, self.configured) = (None, None);
    }

    /// Starts again after a fault.
    pub fn reopen(&mut self, settings: &Settings) -> Result<(), GpuError> {
        self.let_go();
        Self::open(&self.instance, &self.window, settings).map(|screen| *self = screen)
    }
}

/// One step shows whether a driver takes the shaders. The first frame needs its pipelines anyway.
fn rehearse(gpu: &Gpu) -> Result<(), GpuError> {
    let light = Settings::default().with_quality(Quality::Light);
    Engine::new(gpu, [1, 1], light, 0).step(STEP_SECONDS);
    gpu.finish()
}
