//! Typed buffers. Two writes before one submit both show the last, so write once a submit.

use std::marker::PhantomData;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::{Bind, Gpu};

fn create<T>(gpu: &Gpu, count: usize, usage: BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(std::any::type_name::<T>()),
        // Some backends pad a uniform block to whole vec4s.
        size: (size_of::<T>() * count).next_multiple_of(16) as u64,
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

/// One `T`, for a `var<uniform>`.
pub struct Uniform<T>(wgpu::Buffer, PhantomData<T>);

impl<T: Pod> Uniform<T> {
    pub fn new(gpu: &Gpu) -> Self {
        Self(create::<T>(gpu, 1, BufferUsages::UNIFORM), PhantomData)
    }

    pub fn write(&self, gpu: &Gpu, value: &T) {
        gpu.queue.write_buffer(&self.0, 0, bytemuck::bytes_of(value));
    }

    pub fn bind(&self) -> Bind {
        Bind::Uniform(self.0.clone())
    }
}

/// Up to a fixed number of `T`, for a `var<storage>`.
pub struct List<T>(wgpu::Buffer, PhantomData<T>);

impl<T: Pod> List<T> {
    pub fn new(gpu: &Gpu, capacity: usize) -> Self {
        Self(create::<T>(gpu, capacity, BufferUsages::STORAGE), PhantomData)
    }

    /// Writes as many as fit, and says how many that was.
    pub fn write(&self, gpu: &Gpu, items: &[T]) -> u32 {
        let items = &items[..items.len().min(self.0.size() as usize / size_of::<T>())];
        if !items.is_empty() {
            gpu.queue.write_buffer(&self.0, 0, bytemuck::cast_slice(items));
        }
        items.len() as u32
    }

    pub fn bind(&self) -> Bind {
        Bind::List(self.0.clone())
    }
}
