//! One canvas, with a device of its own so that all of its memory can be freed at once.

use std::sync::Arc;
use std::time::Duration;

use liquide::{Button, Event, Gpu, Input, Monitor, Picture, Player, Target, Tool, TouchPhase};
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};
use web_sys::HtmlCanvasElement;
use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};

use crate::attributes::Attributes;

/// Above every number that a browser gives a finger.
const FIRST_PROGRAM_POINTER: u64 = 1 << 40;

fn parse_colour(text: Option<String>) -> Result<Option<liquide::Colour>, JsError> {
    let parse =
        |text: String| text.parse().map_err(|_| JsError::new(&format!("{text:?} is not a colour")));
    text.map(parse).transpose()
}

/// A device and a canvas, before there is a fluid on them.
#[wasm_bindgen]
pub struct Graphics {
    device: wgpu::Device,
    queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    format: wgpu::TextureFormat,
}

#[wasm_bindgen]
impl Graphics {
    /// `on_lost` is called with the reason if the device is lost, and when this is freed.
    /// `on_error` is called with any error of the GPU's, after which the picture cannot be trusted.
    pub async fn open(
        canvas: HtmlCanvasElement,
        fast: bool,
        on_lost: js_sys::Function,
        on_error: js_sys::Function,
    ) -> Result<Self, JsError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let power_preference = if fast {
            wgpu::PowerPreference::HighPerformance
        } else {
            wgpu::PowerPreference::LowPower
        };
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = instance.request_adapter(&options).await;
        let adapter = adapter.map_err(|_| JsError::new("the browser offers no WebGPU adapter"))?;
        let required_limits = wgpu::Limits::downlevel_defaults().using_resolution(adapter.limits());
        let (device, queue) = adapter
            .request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() })
            .await?;
        device.set_device_lost_callback(move |_, message| {
            _ = on_lost.call1(&JsValue::NULL, &message.into())
        });
        device.on_uncaptured_error(Arc::new(move |error| {
            _ = on_error.call1(&JsValue::NULL, &error.to_string().into())
        }));
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        // The browser's preferred format comes first, and is never an sRGB one.
        let format = surface.get_capabilities(&adapter).formats[0];

        Ok(Self { device, queue, surface, format })
    }
}

impl Drop for Graphics {
    /// A browser would otherwise keep the textures until it next collects garbage.
    fn drop(&mut self) {
        self.device.destroy();
    }
}

#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Down,
    Move,
    Up,
    Cancel,
}

#[wasm_bindgen]
pub struct Fluid {
    player: Player,
    graphics: Graphics,
    /// The canvas's size in pixels.
    size: [u32; 2],
    /// The size, and whether it is transparent, as the surface has them.
    configured: Option<([u32; 2], bool)>,
}

#[wasm_bindgen]
impl Fluid {
    /// `screen` is the short side of the display, in pixels.
    #[wasm_bindgen(constructor)]
    pub fn new(
        graphics: Graphics,
        attributes: &Attributes,
        width: u32,
        height: u32,
        screen: u32,
        pixel_ratio: f64,
        seed: u32,
    ) -> Self {
        let gpu = Gpu::new(graphics.device.clone(), graphics.queue.clone());
        let mut player = Player::new(&gpu, [width, height], attributes.settings(), seed.into());
        player.set_monitor(Monitor { size: [screen; 2], scale_factor: pixel_ratio });
        Self { player, graphics, size: [width, height], configured: None }
    }

    pub fn configure(&mut self, attributes: &Attributes) {
        self.player.send(Event::Settings(Box::new(attributes.settings())));
    }

    /// The picture is stretched until [`Fluid::regrid`].
    pub fn resize(&mut self, width: u32, height: u32) {
        self.size = [width, height];
        self.player.input(Input::Resized(self.size));
    }

    pub fn regrid(&mut self) {
        self.player.send(Event::Resize(self.size));
    }

    pub fn opening_burst(&mut self) {
        self.player.opening_burst();
    }

    pub fn make_still_picture(&mut self) {
        self.player.make_still_picture();
    }

    pub fn burst(&mut self) {
        self.player.send(Event::Burst);
    }

    pub fn clear(&mut self) {
        self.player.send(Event::Clear);
    }

    pub fn undo(&mut self) -> bool {
        self.player.undo()
    }

    pub fn redo(&mut self) -> bool {
        self.player.redo()
    }

    /// An undo can change a setting, so that it differs from its attribute.
    pub fn get(&self, key: &str) -> Option<String> {
        self.player.settings().get(key).ok()
    }

    /// `x` and `y` run from 0 to 1. The seed picks the place unless both are given.
    pub fn splash(
        &mut self,
        x: Option<f32>,
        y: Option<f32>,
        strength: f32,
        colour: Option<String>,
    ) -> Result<(), JsError> {
        let position = x.zip(y).map(<[f32; 2]>::from);
        self.player.send(Event::Splash { position, strength, colour: parse_colour(colour)? });
        Ok(())
    }

    /// One point of a program's stroke. `x` and `y` run from 0 to 1.
    pub fn stroke(
        &mut self,
        phase: Phase,
        id: u32,
        x: f32,
        y: f32,
        colour: Option<String>,
    ) -> Result<(), JsError> {
        let (pointer, position, pressure) = (FIRST_PROGRAM_POINTER + u64::from(id), [x, y], 1.0);
        let tool = parse_colour(colour)?.map_or(Tool::Paint, Tool::Colour);
        self.player.send(match phase {
            Phase::Down => Event::Press { pointer, position, pressure, tool },
            Phase::Move => Event::Move { pointer, position, pressure },
            Phase::Up | Phase::Cancel => Event::Release { pointer },
        });
        Ok(())
    }

    pub fn set_backdrop(&mut self, width: u32, height: u32, rgba: Vec<u8>) -> Result<(), JsError> {
        self.player.send(Event::Backdrop(Picture::from_rgba([width, height], rgba)?.into()));
        Ok(())
    }

    pub fn lay_photo(&mut self, width: u32, height: u32, rgba: Vec<u8>) -> Result<(), JsError> {
        self.player.send(Event::Photo(Picture::from_rgba([width, height], rgba)?.into()));
        Ok(())
    }

    /// `x` and `y` are in pixels.
    pub fn mouse(&mut self, phase: Phase, right_button: bool, x: f32, y: f32) {
        let button = if right_button { Button::Right } else { Button::Left };
        if phase != Phase::Cancel {
            self.player.input(Input::CursorMoved([x, y]));
        }
        match phase {
            Phase::Down => self.player.input(Input::ButtonDown(button)),
            Phase::Move => {}
            // Browsers report only the release of the last button.
            Phase::Up | Phase::Cancel => {
                for button in [Button::Left, Button::Right] {
                    self.player.input(Input::ButtonUp(button));
                }
                self.player.input(Input::CursorLeft);
            }
        }
    }

    /// A finger or a pen. `force` is from 0 to 1, for a pen.
    pub fn touch(&mut self, phase: Phase, id: u32, x: f32, y: f32, force: Option<f32>) {
        let phase = match phase {
            Phase::Down => TouchPhase::Started,
            Phase::Move => TouchPhase::Moved,
            Phase::Up => TouchPhase::Ended,
            Phase::Cancel => TouchPhase::Cancelled,
        };
        self.player.input(Input::Touch { id: id.into(), phase, position: [x, y], force });
    }

    pub fn is_running(&self) -> bool {
        self.player.is_running()
    }

    pub fn stop_clock(&mut self) {
        self.player.stop_clock();
    }

    /// Takes an animation frame's time. Returns whether the fluid moved.
    pub fn refresh(&mut self, milliseconds: f64) -> bool {
        self.player.refresh(Duration::from_secs_f64(milliseconds / 1000.0))
    }

    pub fn draw(&mut self, transparent: bool) {
        let Graphics { device, queue, surface, format, .. } = &self.graphics;
        let size @ [width, height] =
            self.size.map(|side| side.clamp(1, device.limits().max_texture_dimension_2d));
        if self.configured.replace((size, transparent)) != Some((size, transparent)) {
            let configuration = wgpu::SurfaceConfiguration {
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                format: *format,
                color_space: Default::default(),
                width,
                height,
                present_mode: wgpu::PresentMode::Fifo,
                desired_maximum_frame_latency: 1,
                alpha_mode: if transparent {
                    wgpu::CompositeAlphaMode::PreMultiplied
                } else {
                    wgpu::CompositeAlphaMode::Opaque
                },
                view_formats: Vec::new(),
            };
            surface.configure(device, &configuration);
        }
        if let Success(frame) | Suboptimal(frame) = surface.get_current_texture() {
            let target = Target { view: &frame.texture.create_view(&Default::default()) };
            if transparent {
                self.player.draw_transparent(target)
            } else {
                self.player.draw(target)
            }
            queue.present(frame);
        }
    }
}
