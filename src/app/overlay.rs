//! egui between winit and wgpu. It runs only when something that it shows has changed.

use std::collections::HashSet;
use std::time::Instant;

use egui_winit::accesskit_winit;
use winit::dpi::PhysicalPosition;
use winit::event::{MouseButton, TouchPhase, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::Window;

use super::Message;
use super::action::Action;
use super::screen::Screen;
use super::ui::{self, Interface, Status};

pub struct Overlay {
    pub interface: Interface,
    /// When egui next needs to run, if it does.
    due: Option<Instant>,
    /// Whether a frame has been asked for that.
    requested: bool,
    context: egui::Context,
    input: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    shapes: Vec<egui::ClippedPrimitive>,
    descriptor: egui_wgpu::ScreenDescriptor,
    shown: Option<Status>,
    /// Fingers that came down on a control. egui hears of no others.
    fingers: HashSet<u64>,
    cursor_on_control: bool,
    /// Mouse buttons that came down on a control.
    buttons: HashSet<MouseButton>,
}

impl Overlay {
    /// The window must not have been shown yet, or screen readers will miss it.
    pub fn new(
        events: &ActiveEventLoop,
        window: &Window,
        screen: &Screen,
        proxy: EventLoopProxy<Message>,
    ) -> Self {
        let context = egui::Context::default();
        ui::dress(&context);
        let (scale, limit) = (window.scale_factor() as f32, screen.gpu.texture_limit() as usize);
        let mut input = egui_winit::State::new(
            context.clone(),
            egui::ViewportId::ROOT,
            window,
            Some(scale),
            None,
            Some(limit),
        );
        input.init_accesskit(events, window, proxy);
        Self {
            interface: Interface::default(),
            due: None,
            requested: false,
            context,
            input,
            renderer: renderer(screen),
            shapes: Vec::new(),
            descriptor: egui_wgpu::ScreenDescriptor {
                size_in_pixels: [0; 2],
                pixels_per_point: scale,
            },
            shown: None,
            fingers: HashSet::new(),
            cursor_on_control: false,
            buttons: HashSet::new(),
        }
    }

    /// The glyphs went with the old device, and egui sends them again only for new fonts.
    pub fn move_to(&mut self, screen: &Screen) {
        self.renderer = renderer(screen);
        let glyphs = self.context.fonts(|fonts| fonts.image());
        let whole = egui::epaint::ImageDelta::full(glyphs, egui::TextureOptions::LINEAR);
        self.renderer.update_texture(
            &screen.gpu.device,
            &screen.gpu.queue,
            egui::TextureId::default(),
            &whole,
        );
        self.refresh();
    }

    pub fn refresh(&mut self) {
        (self.due, self.requested) = (Some(Instant::now()), false);
    }

    /// When the controls want a frame, unless they have said so since the last one.
    pub fn take_request(&mut self) -> Option<Instant> {
        self.due.filter(|_| !std::mem::replace(&mut self.requested, true))
    }

    /// Whether the keyboard is moving between the controls.
    pub fn has_focus(&self) -> bool {
        self.context.memory(|memory| memory.focused().is_some())
    }

    /// Passes on what concerns the controls, and says whether one of them claims it.
    /// While the canvas is being `drawn` on, the mouse is not theirs.
    pub fn handle(&mut self, window: &Window, event: &WindowEvent, drawn: bool) -> bool {
        let (heard, claimed) = match *event {
            WindowEvent::Touch(touch) => {
                if touch.phase == TouchPhase::Started && self.covers(touch.location) {
                    self.fingers.insert(touch.id);
                } else if touch.phase == TouchPhase::Started {
                    self.fingers.remove(&touch.id);
                }
                (self.fingers.contains(&touch.id), self.fingers.contains(&touch.id))
            }
            WindowEvent::CursorMoved { position, .. } => {
                let was_on_control = self.cursor_on_control;
                self.cursor_on_control = self.covers(position) && !drawn;
                let claimed = self.cursor_on_control || !self.buttons.is_empty();
                let summoned = !drawn && self.interface.summon();
                (claimed || was_on_control || summoned, claimed)
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let was_held = self.buttons.remove(&button);
                let pressed = state.is_pressed() && self.cursor_on_control;
                self.buttons.extend(pressed.then_some(button));
                (pressed || was_held, pressed)
            }
            WindowEvent::MouseWheel { .. } => (self.cursor_on_control, false),
            WindowEvent::RedrawRequested | WindowEvent::DroppedFile(_) => (false, false),
            _ => (true, false),
        };
        if heard && self.input.on_window_event(window, event).repaint {
            self.refresh();
        }
        claimed
    }

    fn covers(&self, position: PhysicalPosition<f64>) -> bool {
        self.interface.covers(
            egui::pos2(position.x as f32, position.y as f32) / self.descriptor.pixels_per_point,
        )
    }

    pub fn assist(&mut self, event: accesskit_winit::WindowEvent) {
        match event {
            accesskit_winit::WindowEvent::InitialTreeRequested => self.context.enable_accesskit(),
            accesskit_winit::WindowEvent::ActionRequested(request) => {
                self.input.on_accesskit_action_request(request)
            }
            accesskit_winit::WindowEvent::AccessibilityDeactivated => {
                self.context.disable_accesskit()
            }
        }
        self.refresh();
    }

    /// Lays the controls out for a frame of `size` pixels, and gives what was asked of them.
    pub fn update(
        &mut self,
        window: &Window,
        screen: &Screen,
        size: [u32; 2],
        status: Status,
    ) -> Vec<Action> {
        let now = Instant::now();
        self.requested = false;
        let unchanged =
            self.shown.as_ref() == Some(&status) && self.descriptor.size_in_pixels == size;
        if unchanged && self.due.is_none_or(|due| due > now) {
            return Vec::new();
        }
        let mut actions = Vec::new();
        let input = self.input.take_egui_input(window);
        let mut output =
            self.context.run_ui(input, |ui| actions.extend(self.interface.show(ui.ctx(), &status)));
        self.input.handle_platform_output(window, output.platform_output);
        let delay =
            output.viewport_output.get(&egui::ViewportId::ROOT).map(|root| root.repaint_delay);
        (self.shown, self.due) = (Some(status), delay.and_then(|delay| now.checked_add(delay)));

        let (device, queue) = (&screen.gpu.device, &screen.gpu.queue);
        for (&id, deltas) in &output.textures_delta.set {
            deltas.iter().for_each(|delta| self.renderer.update_texture(device, queue, id, delta));
        }
        output.textures_delta.free.iter().for_each(|id| self.renderer.free_texture(id));
        output.textures_delta.clear();
        self.shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.descriptor = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size,
            pixels_per_point: output.pixels_per_point,
        };
        // Only paint callbacks would record into the encoder, and there are none.
        let mut unused = device.create_command_encoder(&Default::default());
        self.renderer.update_buffers(device, queue, &mut unused, &self.shapes, &self.descriptor);
        actions
    }

    /// Draws within the picture's own render pass, so the controls never add one.
    pub fn paint(&self, pass: &mut wgpu::RenderPass<'static>) {
        self.renderer.render(pass, &self.shapes, &self.descriptor);
    }
}

fn renderer(screen: &Screen) -> egui_wgpu::Renderer {
    egui_wgpu::Renderer::new(
        &screen.gpu.device,
        screen.format,
        egui_wgpu::RendererOptions::default(),
    )
}
