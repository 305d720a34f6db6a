//! The window itself: its size, its name and its icon.

use std::sync::Arc;

use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::error::OsError;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Icon, Theme, Window};

use super::action::WindowAction;
use crate::settings::Mode;

/// In logical pixels, on a monitor with room for it.
const USUAL_SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 800.0);

#[derive(Clone, Copy)]
pub struct Shape {
    /// In pixels.
    pub size: Option<[u32; 2]>,
    pub fullscreen: bool,
}

pub fn title(mode: Mode) -> String {
    format!("liquide — {mode}")
}

/// It starts hidden.
pub fn open(events: &ActiveEventLoop, shape: Shape, mode: Mode) -> Result<Arc<Window>, OsError> {
    let size = shape
        .size
        .map_or_else(|| usual_size(events), |size| PhysicalSize::<u32>::from(size).into());
    let attributes = Window::default_attributes()
        .with_title(title(mode))
        .with_inner_size(size)
        .with_fullscreen(shape.fullscreen.then_some(Fullscreen::Borderless(None)))
        .with_theme(Some(Theme::Dark))
        .with_window_icon(icon())
        .with_visible(false);
    // Wayland's app id and X11's class, by which desktops find packaging/linux's entry.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
        attributes, "liquide", "liquide",
    );
    events.create_window(attributes).map(Arc::new)
}

fn usual_size(events: &ActiveEventLoop) -> Size {
    let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
    let room = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let room = room.filter(|room| room.width > 0.0 && room.height > 0.0);
    let fitted = |room: LogicalSize<f64>| {
        LogicalSize::new(
            USUAL_SIZE.width.min(0.85 * room.width),
            USUAL_SIZE.height.min(0.85 * room.height),
        )
    };
    room.map_or(USUAL_SIZE, fitted).into()
}

fn icon() -> Option<Icon> {
    let pixels =
        image::load_from_memory(include_bytes!("../../assets/icon.png")).ok()?.into_rgba8();
    let (width, height) = pixels.dimensions();
    Icon::from_rgba(pixels.into_raw(), width, height).ok()
}

/// What every window does, whatever it shows.
pub fn perform(window: &Window, action: WindowAction) {
    match action {
        WindowAction::Fullscreen if window.fullscreen().is_none() => {
            window.set_fullscreen(Some(Fullscreen::Borderless(None)));
        }
        WindowAction::Fullscreen | WindowAction::Escape => window.set_fullscreen(None),
        WindowAction::Settings | WindowAction::Help | WindowAction::Quit => {}
    }
}
