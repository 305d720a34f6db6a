//! The engine inside another wgpu program, which owns the device, the target and the clock.
//!
//! `cargo run --example embed` stirs a circle and saves embed.png. In a program with a window,
//! the target is a view of the surface's texture, and nothing is read back.

use std::error::Error;
use std::f32::consts::TAU;

use liquide::{Engine, Event, Gpu, Look, STEP_SECONDS, Settings, Target, Tool};

/// In pixels. A row is then a multiple of 256 bytes, as copies need.
const SIDE: u32 = 512;

fn main() -> Result<(), Box<dyn Error>> {
    let adapter = pollster::block_on(
        wgpu::Instance::default().request_adapter(&wgpu::RequestAdapterOptions::default()),
    )?;
    let (device, queue) =
        pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor::default()))?;
    let canvas = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("canvas"),
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let view = canvas.create_view(&wgpu::TextureViewDescriptor::default());

    let mut settings = Settings::default();
    settings.set("palette", "aurora")?;
    let mut engine = Engine::new(&Gpu::new(device.clone(), queue.clone()), [SIDE; 2], settings, 1);

    let (pointer, pressure) = (0, 1.0);
    engine.apply(Event::Press { pointer, position: [0.75, 0.5], pressure, tool: Tool::Paint });
    for frame in 1..=90 {
        let (sin, cos) = (TAU * frame as f32 / 90.0).sin_cos();
        engine.apply(Event::Move {
            pointer,
            position: [0.5 + 0.25 * cos, 0.5 + 0.25 * sin],
            pressure,
        });
        engine.step(STEP_SECONDS);
        engine.draw(Target { view: &view }, Look::default());
    }
    save(&device, &queue, &canvas)
}

fn save(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    canvas: &wgpu::Texture,
) -> Result<(), Box<dyn Error>> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("pixels"),
        size: u64::from(4 * SIDE * SIDE),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(4 * SIDE),
        ..wgpu::TexelCopyBufferLayout::default()
    };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    let mut commands = device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
    commands.copy_texture_to_buffer(canvas.as_image_copy(), destination, canvas.size());
    queue.submit([commands.finish()]);

    // A failure to map shows when the range is asked for.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    image::save_buffer(
        "embed.png",
        &buffer.get_mapped_range(..)?,
        SIDE,
        SIDE,
        image::ColorType::Rgba8,
    )?;
    println!("Saved embed.png");
    Ok(())
}
