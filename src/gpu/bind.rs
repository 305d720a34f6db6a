//! What a pass binds, and a cache of bind groups that evicts by itself.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use super::{Gpu, Target};

/// Shared by its owner and, for the length of one call, by a [`Bind`].
#[derive(Debug)]
pub(super) enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
}

impl Resource {
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.size(),
            Self::Texture(view) => Target { view }.bytes(),
        }
    }
}

/// One resource of a pass. A pass's list fills `@binding(1)` onwards; 0 is the sampler.
#[derive(Clone, Debug)]
pub struct Bind {
    pub(super) resource: Arc<Resource>,
    pub(super) ty: wgpu::BindingType,
}

/// A resource by identity. It does not keep the resource alive, but does reserve its address.
struct WeakResource(Weak<Resource>);

impl PartialEq for WeakResource {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl Eq for WeakResource {}

impl Hash for WeakResource {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
    }
}

pub(super) struct BindGroups {
    sampler: wgpu::Sampler,
    groups: HashMap<(wgpu::BindGroupLayout, Vec<WeakResource>), wgpu::BindGroup>,
    /// How many have ever been made.
    pub created: u64,
}

impl BindGroups {
    pub fn new(gpu: &Gpu) -> Self {
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("bilinear"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            lod_max_clamp: 0.0,
            ..Default::default()
        });
        Self { sampler, groups: HashMap::new(), created: 0 }
    }

    pub fn get(
        &mut self,
        gpu: &Gpu,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        binds: &[Bind],
    ) -> wgpu::BindGroup {
        let resources = binds.iter().map(|bind| WeakResource(Arc::downgrade(&bind.resource)));
        let create = || {
            self.created += 1;
            let resources = binds.iter().map(|bind| match &*bind.resource {
                Resource::Buffer(buffer) => buffer.as_entire_binding(),
                Resource::Texture(view) => wgpu::BindingResource::TextureView(view),
            });
            let entries: Vec<_> = (0..)
                .zip([wgpu::BindingResource::Sampler(&self.sampler)].into_iter().chain(resources))
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            let label = Some(label);
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label,
                layout,
                entries: &entries,
            })
        };
        self.groups.entry((layout.clone(), resources.collect())).or_insert_with(create).clone()
    }

    /// Drops every group with a resource that its owner has dropped. The group would otherwise
    /// keep that memory alive.
    pub fn evict_orphans(&mut self) {
        self.groups.retain(|(_, resources), _| resources.iter().all(|it| it.0.strong_count() > 0));
    }

    /// The memory of every resource in a group.
    #[cfg(feature = "app")]
    pub fn bytes(&self) -> u64 {
        let resources: std::collections::HashSet<_> =
            self.groups.keys().flat_map(|(_, list)| list).collect();
        resources.iter().filter_map(|it| Some(it.0.upgrade()?.bytes())).sum()
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.groups.len()
    }
}
