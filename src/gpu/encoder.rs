//! Records passes. Pipelines and bind groups are made on first use and remembered, so a stage
//! is a plain function that names its shader and its textures.

use std::collections::{HashMap, HashSet};

use glam::UVec2;

use super::pipeline::{Pipeline, bind_group};
use super::{Bind, Gpu, Kernel, Meter, Target, Texture};

/// The `@workgroup_size`, each way, of shaders that share no memory.
const WORKGROUP: u32 = 8;

/// The last pass, which stays open. Dispatches in a row share one, and an interface can join
/// the picture's: each spares a tiled GPU a flush.
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Pass {
    Compute(wgpu::ComputePass<'static>),
    Render(wgpu::RenderPass<'static>),
}

pub struct Encoder {
    pub gpu: Gpu,
    pub meter: Meter,
    sampler: wgpu::Sampler,
    blank: Texture,
    bind_groups: HashMap<(wgpu::BindGroupLayout, Vec<Bind>), wgpu::BindGroup>,
    pass: Option<Pass>,
    commands: Option<wgpu::CommandEncoder>,
}

impl Encoder {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            meter: Meter::default(),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                lod_max_clamp: 0.0,
                ..Default::default()
            }),
            blank: Texture::sampled(gpu, "blank", UVec2::ONE, wgpu::TextureFormat::Rgba8Unorm),
            bind_groups: HashMap::new(),
            pass: None,
            commands: None,
        }
    }

    /// Binds a texture that only a feature needs, or a blank while that feature is off.
    pub fn optional(&self, texture: Option<&Texture>) -> Bind {
        texture.unwrap_or(&self.blank).read()
    }

    /// Runs a compute shader with at least this many threads.
    pub fn dispatch(&mut self, kernel: impl Into<Kernel>, binds: &[Bind], threads: UVec2) {
        self.dispatch_tiles(kernel, binds, threads, WORKGROUP);
    }

    /// Runs a compute shader over `size` texels, `tile` of them each way to a workgroup.
    pub fn dispatch_tiles(
        &mut self,
        kernel: impl Into<Kernel>,
        binds: &[Bind],
        size: UVec2,
        tile: u32,
    ) {
        let Pipeline { program, layout } = kernel.into().compute(&self.gpu, binds);
        let group = self.bind_group(layout, binds);
        self.pass.take_if(|pass| matches!(pass, Pass::Render(_)));
        let mut pass = match self.pass.take() {
            Some(Pass::Compute(pass)) => pass,
            _ => self.commands().begin_compute_pass(&Default::default()).forget_lifetime(),
        };
        pass.set_pipeline(&program);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(size.x.div_ceil(tile), size.y.div_ceil(tile), 1);
        self.pass = Some(Pass::Compute(pass));
        self.meter.count_pass(binds, None);
    }

    /// Runs a fragment shader on every pixel of `target`.
    pub fn draw(&mut self, kernel: impl Into<Kernel>, binds: &[Bind], target: Target<'_>) {
        let format = target.view.texture().format();
        let Pipeline { program, layout } = kernel.into().render(&self.gpu, binds, format);
        let group = self.bind_group(layout, binds);
        self.meter.count_pass(binds, Some(target));
        self.pass = None;
        let mut pass = self.commands().begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target.view,
                depth_slice: None,
                resolve_target: None,
                // Clears, which is free on tiled GPUs, where loading the old picture is not.
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&program);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
        let pass = pass.forget_lifetime();
        self.pass = Some(Pass::Render(pass));
    }

    /// Lets `paint` add to the draw that was just recorded.
    pub fn paint_over(&mut self, paint: impl FnOnce(&mut wgpu::RenderPass<'static>)) {
        if let Some(Pass::Render(pass)) = &mut self.pass {
            paint(pass);
        }
    }

    /// Records one named stage. While the meter times stages, it also runs it and waits.
    pub fn stage(&mut self, name: &'static str, record: impl FnOnce(&mut Self)) {
        record(self);
        if self.meter.is_timing() {
            self.submit();
            self.meter.lap(name, &self.gpu);
        }
    }

    pub fn submit(&mut self) {
        self.pass = None;
        if let Some(commands) = self.commands.take() {
            self.gpu.queue.submit([commands.finish()]);
        }
    }

    /// Bind groups keep their textures alive, so call this after dropping any.
    pub fn forget_bindings(&mut self) {
        self.bind_groups.clear();
    }

    /// The memory of every texture and buffer that passes have used since `forget_bindings`.
    #[expect(clippy::mutable_key_type, reason = "wgpu hashes resources by identity")]
    pub fn bound_bytes(&self) -> u64 {
        let mut seen = HashSet::new();
        let binds = self.bind_groups.keys().flat_map(|(_, binds)| binds);
        let sizes = binds.map(|bind| match bind {
            Bind::Uniform(buffer) | Bind::List(buffer) => (bind.clone(), buffer.size()),
            Bind::Read(texture) | Bind::Write(texture) => {
                (texture.read(), texture.target().bytes())
            }
        });
        sizes.filter_map(|(resource, bytes)| seen.insert(resource).then_some(bytes)).sum()
    }

    fn commands(&mut self) -> &mut wgpu::CommandEncoder {
        self.commands
            .get_or_insert_with(|| self.gpu.device.create_command_encoder(&Default::default()))
    }

    /// A new texture, buffer or pipeline needs a new bind group, so counting these counts all.
    fn bind_group(&mut self, layout: wgpu::BindGroupLayout, binds: &[Bind]) -> wgpu::BindGroup {
        let group = self.bind_groups.entry((layout, binds.to_vec()));
        group
            .or_insert_with_key(|(layout, binds)| {
                self.meter.creations += 1;
                bind_group(&self.gpu, layout, &self.sampler, binds)
            })
            .clone()
    }
}
