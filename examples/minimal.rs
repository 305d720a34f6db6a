//! The whole toy in one file: drag with a mouse or fingers, press 1 to 4, and it rests when you do.
//!
//! `cargo run --profile play --no-default-features --example minimal`

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use liquide::{Button, Event, Gpu, Input, Player, Settings, Target, TouchPhase};
use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
use winit::application::ApplicationHandler;
use winit::event::{self, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}

/// winit can open a window only once its loop runs.
struct App(Option<Toy>);

struct Toy {
    player: Player,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    started: Instant,
}

impl Toy {
    async fn open(event_loop: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let attributes = Window::default_attributes().with_title("liquide");
        let window = Arc::new(event_loop.create_window(attributes)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..wgpu::RequestAdapterOptions::default()
        };
        let adapter = instance.request_adapter(&options).await?;
        let (device, queue) = adapter.request_device(&wgpu::DeviceDescriptor::default()).await?;

        let size @ [width, height] = window.inner_size().into();
        let configuration = surface.get_default_config(&adapter, width, height);
        let mut configuration = configuration.ok_or("the adapter cannot draw in this window")?;
        // Waiting for vsync is what paces the frames.
        configuration.present_mode = wgpu::PresentMode::Fifo;
        surface.configure(&device, &configuration);

        let gpu = Gpu::new(device.clone(), queue.clone());
        let mut player = Player::new(&gpu, size, Settings::default(), 1);
        player.opening_burst();
        Ok(Self { player, window, surface, configuration, device, queue, started: Instant::now() })
    }

    fn resize(&mut self, size @ [width, height]: [u32; 2]) {
        if width > 0 && height > 0 {
            self.configuration.width = width;
            self.configuration.height = height;
            self.surface.configure(&self.device, &self.configuration);
            self.player.send(Event::Resize(size));
        }
    }

    fn choose_mode(&mut self, key: &str) {
        let mode = match key {
            "1" => "flow",
            "2" => "bloom",
            "3" => "swirl",
            "4" => "zen",
            _ => return,
        };
        let mut settings = self.player.settings().clone();
        settings.set("mode", mode).expect("it is one of the four modes");
        self.player.send(Event::Settings(Box::new(settings)));
    }

    fn draw(&mut self) {
        self.player.refresh(self.started.elapsed());
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else {
            return self.surface.configure(&self.device, &self.configuration);
        };
        self.player.draw(Target {
            view: &frame.texture.create_view(&wgpu::TextureViewDescriptor::default()),
        });
        self.window.pre_present_notify();
        self.queue.present(frame);
    }
}

fn pointer_input(event: &WindowEvent) -> Option<Input> {
    Some(match *event {
        WindowEvent::CursorMoved { position, .. } => Input::CursorMoved(position.into()),
        WindowEvent::MouseInput { button: MouseButton::Left, state, .. } if state.is_pressed() => {
            Input::ButtonDown(Button::Left)
        }
        WindowEvent::MouseInput { button: MouseButton::Left, .. } => Input::ButtonUp(Button::Left),
        WindowEvent::Touch(event::Touch { id, phase, location, .. }) => {
            let phase = match phase {
                event::TouchPhase::Started => TouchPhase::Started,
                event::TouchPhase::Moved => TouchPhase::Moved,
                event::TouchPhase::Ended => TouchPhase::Ended,
                event::TouchPhase::Cancelled => TouchPhase::Cancelled,
            };
            Input::Touch { id, phase, position: location.into(), force: None }
        }
        WindowEvent::Focused(false) => Input::FocusLost,
        _ => return None,
    })
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Some(pollster::block_on(Toy::open(event_loop)).expect("the toy cannot start"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(toy) = &mut self.0 else { return };
        if let Some(input) = pointer_input(&event) {
            toy.player.input(input);
        }
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(size) => toy.resize(size.into()),
            WindowEvent::RedrawRequested => toy.draw(),
            WindowEvent::KeyboardInput { event, .. } => {
                toy.choose_mode(&event.text.unwrap_or_default())
            }
            _ => {}
        }
        // At rest nothing asks for a frame, and the program sleeps until the next event.
        if toy.player.is_running() {
            toy.window.request_redraw();
        }
    }

    /// The surface must go while the display's connection is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.0 = None;
    }
}
