//! The journal's share of a frame: a `Player` against a bare `Engine`, on the same strokes.

use std::error::Error;
use std::f32::consts::TAU;
use std::time::{Duration, Instant};

use liquide::{Engine, Event, Gpu, Look, Player, STEP_SECONDS, Settings, Target, Tool};

const SIZE: [u32; 2] = [1920, 1080];
/// Each stroke begins a step of undo, which copies the canvas for a checkpoint.
const FRAMES_A_STROKE: u32 = 30;
const FRAMES: u32 = 3 * FRAMES_A_STROKE;

/// What one finger does before a frame, as it draws a figure of eight in several strokes.
fn events_before(frame: u32) -> Vec<Event> {
    let angle = TAU * frame as f32 / FRAMES as f32;
    let position = [0.5 + 0.35 * angle.sin(), 0.5 + 0.28 * (2.0 * angle).sin()];
    let (pointer, pressure) = (0, 1.0);
    if frame.is_multiple_of(FRAMES_A_STROKE) {
        vec![
            Event::Release { pointer },
            Event::Press { pointer, position, pressure, tool: Tool::Paint },
        ]
    } else {
        vec![Event::Move { pointer, position, pressure }]
    }
}

/// How much longer the player's frames take than the engine's, as a share of the engine's.
pub(crate) fn share_of_a_frame() -> Result<f64, Box<dyn Error>> {
    let adapter = pollster::block_on(
        wgpu::Instance::default().request_adapter(&wgpu::RequestAdapterOptions::default()),
    )?;
    let (device, queue) =
        pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor::default()))?;
    let canvas = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("canvas"),
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let target = Target { view: &canvas.create_view(&wgpu::TextureViewDescriptor::default()) };
    let gpu = Gpu::new(device.clone(), queue);
    let mut settings = Settings::default();
    settings.set("quality", "full")?;

    // The first, short run compiles the pipelines. The two take turns at every frame, so that a
    // busy spell of the machine falls on both alike.
    let mut totals = [Duration::ZERO; 2];
    for frames in [12, FRAMES] {
        let mut engine = Engine::new(&gpu, SIZE, settings.clone(), 1);
        let mut player = Player::new(&gpu, SIZE, settings.clone(), 1);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        totals = [Duration::ZERO; 2];
        for frame in 0..frames {
            let started = Instant::now();
            for event in events_before(frame) {
                engine.apply(event);
            }
            engine.step(STEP_SECONDS);
            engine.draw(target, Look::default());
            device.poll(wgpu::PollType::wait_indefinitely())?;
            totals[0] += started.elapsed();

            let started = Instant::now();
            for event in events_before(frame) {
                player.send(event);
            }
            assert!(player.refresh(Duration::from_secs(frame.into()) / 60));
            player.draw(target);
            device.poll(wgpu::PollType::wait_indefinitely())?;
            totals[1] += started.elapsed();
        }
    }
    Ok(totals[1].div_duration_f64(totals[0]) - 1.0)
}
