//! Pipelines, declared as a shader, its switches and the list of what it binds.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::shader::resolve_imports;
use super::{Gpu, Shader, Texture};

/// One resource of a pass. A pass's list fills `@binding(1)` onwards; 0 is the sampler.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Bind {
    Uniform(wgpu::Buffer),
    List(wgpu::Buffer),
    Read(Texture),
    Write(Texture),
}

impl Bind {
    fn kind(&self) -> wgpu::BindingType {
        let buffer = |ty| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        match self {
            Self::Uniform(_) => buffer(wgpu::BufferBindingType::Uniform),
            Self::List(_) => buffer(wgpu::BufferBindingType::Storage { read_only: true }),
            Self::Read(texture) => wgpu::BindingType::Texture {
                sample_type: texture.format().sample_type(None, None).expect("a colour format"),
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
            Self::Write(texture) => wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: texture.format(),
                view_dimension: wgpu::TextureViewDimension::D2,
            },
        }
    }

    fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Uniform(buffer) | Self::List(buffer) => buffer.as_entire_binding(),
            Self::Read(texture) | Self::Write(texture) => {
                wgpu::BindingResource::TextureView(&texture.view)
            }
        }
    }
}

/// A shader with some of its `override` switches on. Each combination is its own pipeline,
/// compiled when first used, so a feature that is off costs nothing at start-up or after.
#[derive(Clone, Debug)]
pub struct Kernel {
    shader: Shader,
    switches: Vec<&'static str>,
}

impl From<Shader> for Kernel {
    fn from(shader: Shader) -> Self {
        Self { shader, switches: Vec::new() }
    }
}

impl Shader {
    pub fn with<const N: usize>(self, switches: [(&'static str, bool); N]) -> Kernel {
        let switches = switches.into_iter().filter_map(|(name, on)| on.then_some(name)).collect();
        Kernel { shader: self, switches }
    }
}

/// The layout of a pass's one bind group, and what runs on it.
#[derive(Clone, Debug)]
pub(super) struct Pipeline<P> {
    pub layout: wgpu::BindGroupLayout,
    pub program: P,
}

/// A shader's name, its switches, and the format that it draws in, if it draws.
type Key = (&'static str, Vec<&'static str>, Option<wgpu::TextureFormat>);
type Cache<P> = Mutex<HashMap<Key, Pipeline<P>>>;

/// All that has been compiled on a device. Its engines share them.
#[derive(Debug, Default)]
pub(super) struct Pipelines {
    computes: Cache<wgpu::ComputePipeline>,
    renders: Cache<wgpu::RenderPipeline>,
}

impl Kernel {
    pub(super) fn compute(&self, gpu: &Gpu, binds: &[Bind]) -> Pipeline<wgpu::ComputePipeline> {
        self.cached(&gpu.pipelines.computes, None, || self.compile_compute(gpu, binds))
    }

    pub(super) fn render(
        &self,
        gpu: &Gpu,
        binds: &[Bind],
        format: wgpu::TextureFormat,
    ) -> Pipeline<wgpu::RenderPipeline> {
        self.cached(&gpu.pipelines.renders, Some(format), || {
            self.compile_render(gpu, binds, format)
        })
    }

    fn cached<P: Clone>(
        &self,
        cache: &Cache<P>,
        format: Option<wgpu::TextureFormat>,
        compile: impl FnOnce() -> Pipeline<P>,
    ) -> Pipeline<P> {
        let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
        cache
            .entry((self.shader.name, self.switches.clone(), format))
            .or_insert_with(compile)
            .clone()
    }

    fn compile_compute(&self, gpu: &Gpu, binds: &[Bind]) -> Pipeline<wgpu::ComputePipeline> {
        self.compile(
            gpu,
            binds,
            wgpu::ShaderStages::COMPUTE,
            |layout, module, compilation_options| {
                gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(self.shader.name),
                    layout: Some(layout),
                    module,
                    entry_point: None,
                    compilation_options,
                    cache: None,
                })
            },
        )
    }

    fn compile_render(
        &self,
        gpu: &Gpu,
        binds: &[Bind],
        format: wgpu::TextureFormat,
    ) -> Pipeline<wgpu::RenderPipeline> {
        self.compile(
            gpu,
            binds,
            wgpu::ShaderStages::FRAGMENT,
            |layout, module, compilation_options| {
                gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: Some(self.shader.name),
                    layout: Some(layout),
                    vertex: wgpu::VertexState {
                        module,
                        entry_point: None,
                        compilation_options: compilation_options.clone(),
                        buffers: &[],
                    },
                    fragment: Some(wgpu::FragmentState {
                        module,
                        entry_point: None,
                        compilation_options,
                        targets: &[Some(format.into())],
                    }),
                    primitive: Default::default(),
                    depth_stencil: None,
                    multisample: Default::default(),
                    multiview_mask: None,
                    cache: None,
                })
            },
        )
    }

    fn compile<P>(
        &self,
        gpu: &Gpu,
        binds: &[Bind],
        visibility: wgpu::ShaderStages,
        create: impl FnOnce(
            &wgpu::PipelineLayout,
            &wgpu::ShaderModule,
            wgpu::PipelineCompilationOptions<'_>,
        ) -> P,
    ) -> Pipeline<P> {
        let label = Some(self.shader.name);
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let entries: Vec<_> = (0..)
            .zip([sampler].into_iter().chain(binds.iter().map(Bind::kind)))
            .map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            })
            .collect();
        let bindings = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label,
            entries: &entries,
        });
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: 0,
        });
        let source = wgpu::ShaderSource::Wgsl(resolve_imports(self.shader.text).into());
        let module =
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let constants: Vec<_> = self.switches.iter().map(|&name| (name, 1.0)).collect();
        // Zeroing is slow, and every shader writes its workgroup memory before it reads it.
        let options = wgpu::PipelineCompilationOptions {
            constants: &constants,
            zero_initialize_workgroup_memory: false,
        };
        Pipeline { program: create(&layout, &module, options), layout: bindings }
    }
}

pub(super) fn bind_group(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    sampler: &wgpu::Sampler,
    binds: &[Bind],
) -> wgpu::BindGroup {
    let sampler = wgpu::BindingResource::Sampler(sampler);
    let entries: Vec<_> = (0..)
        .zip([sampler].into_iter().chain(binds.iter().map(Bind::resource)))
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    })
}
