//! Pipelines, declared as a shader, its switches and the list of what it binds.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::shader::resolve_imports;
use super::{Bind, Gpu, Shader};

/// A shader with some of its `override` switches on. Each combination is its own pipeline, so a
/// feature that is off costs nothing.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    pub(super) shader: Shader,
    switches: Vec<&'static str>,
}

impl From<Shader> for Kernel {
    fn from(shader: Shader) -> Self {
        Self { shader, switches: Vec::new() }
    }
}

impl Shader {
    pub(crate) fn with<const N: usize>(self, switches: [(&'static str, bool); N]) -> Kernel {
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

/// A render pipeline's fixed-function state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Raster {
    pub target: wgpu::ColorTargetState,
    pub instances: Option<wgpu::VertexBufferLayout<'static>>,
}

/// Everything that a pipeline is made from.
#[derive(Debug, PartialEq, Eq)]
struct Key {
    shader: &'static str,
    switches: Vec<&'static str>,
    bindings: Vec<wgpu::BindingType>,
    raster: Option<Raster>,
}

/// Every pass looks up a key. Its layouts are slow to hash, and seldom all that tells two keys apart.
impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.shader, &self.switches).hash(state);
    }
}

/// The lock is held only to find a slot, so one thread can compile while another draws.
type Cache<P> = Mutex<HashMap<Key, Arc<OnceLock<Pipeline<P>>>>>;

/// All that has been compiled on a device. Its engines share them.
#[derive(Debug, Default)]
pub(super) struct Pipelines {
    computes: Cache<wgpu::ComputePipeline>,
    renders: Cache<wgpu::RenderPipeline>,
}

impl Gpu {
    pub(crate) fn pipeline_count(&self) -> usize {
        let Pipelines { computes, renders } = &*self.pipelines;
        computes.lock().unwrap().len() + renders.lock().unwrap().len()
    }
}

impl Kernel {
    pub(super) fn compute(&self, gpu: &Gpu, binds: &[Bind]) -> Pipeline<wgpu::ComputePipeline> {
        self.cached(gpu, &gpu.pipelines.computes, binds, None, |layout, module, options| {
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(self.shader.name),
                layout: Some(layout),
                module,
                entry_point: None,
                compilation_options: options,
                cache: None,
            })
        })
    }

    pub(super) fn render(
        &self,
        gpu: &Gpu,
        binds: &[Bind],
        raster: &Raster,
    ) -> Pipeline<wgpu::RenderPipeline> {
        self.cached(gpu, &gpu.pipelines.renders, binds, Some(raster), |layout, module, options| {
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(self.shader.name),
                layout: Some(layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: options.clone(),
                    buffers: raster.instances.clone().map(Some).as_slice(),
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: options,
                    targets: &[Some(raster.target.clone())],
                }),
                primitive: wgpu::PrimitiveState {
                    topology: match raster.instances {
                        Some(_) => wgpu::PrimitiveTopology::TriangleStrip,
                        None => wgpu::PrimitiveTopology::TriangleList,
                    },
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: wgpu::MultisampleState::default(),
                multiview_mask: None,
                cache: None,
            })
        })
    }

    /// The switches are set in the text. Safari draws nothing if a stage is given a pipeline constant
    /// that it does not use (WebKit bug 317110).
    fn source(&self) -> String {
        self.switches.iter().fold(resolve_imports(self.shader.text), |source, name| {
            let off = format!("override {name}: bool = false;");
            assert!(source.contains(&off), "{} has no switch {name}", self.shader.name);
            source.replace(&off, &format!("override {name}: bool = true;"))
        })
    }

    fn cached<P: Clone>(
        &self,
        gpu: &Gpu,
        cache: &Cache<P>,
        binds: &[Bind],
        raster: Option<&Raster>,
        create: impl FnOnce(
            &wgpu::PipelineLayout,
            &wgpu::ShaderModule,
            wgpu::PipelineCompilationOptions<'_>,
        ) -> P,
    ) -> Pipeline<P> {
        let key = Key {
            shader: self.shader.name,
            switches: self.switches.clone(),
            bindings: binds.iter().map(|bind| bind.ty).collect(),
            raster: raster.cloned(),
        };
        let slot =
            cache.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        let compile = || {
            let label = Some(self.shader.name);
            let visibility = match raster {
                Some(_) => wgpu::ShaderStages::VERTEX_FRAGMENT,
                None => wgpu::ShaderStages::COMPUTE,
            };
            let bindings = bind_group_layout(gpu, label, binds, visibility);
            let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&bindings)],
                immediate_size: 0,
            });
            let source = wgpu::ShaderSource::Wgsl(self.source().into());
            let module =
                gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
            // Every shader writes its workgroup memory before it reads it. With zeroing on,
            // Direct3D's FXC takes over a minute to compile relax.wgsl.
            let options = wgpu::PipelineCompilationOptions {
                constants: &[],
                zero_initialize_workgroup_memory: false,
            };
            Pipeline { program: create(&layout, &module, options), layout: bindings }
        };
        slot.get_or_init(compile).clone()
    }
}

fn bind_group_layout(
    gpu: &Gpu,
    label: Option<&str>,
    binds: &[Bind],
    visibility: wgpu::ShaderStages,
) -> wgpu::BindGroupLayout {
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let entries: Vec<_> = (0..)
        .zip([sampler].into_iter().chain(binds.iter().map(|bind| bind.ty)))
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    gpu.device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries })
}
