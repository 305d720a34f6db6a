//! A winit window on each monitor: the screensaver everywhere, and the wallpaper on Windows and
//! macOS, whose own files put it in its place.

use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, dvec2};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::NamedKey;
use winit::monitor::MonitorHandle;
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::{Theme, Window, WindowAttributes, WindowId};

#[cfg(target_os = "macos")]
use super::macos as native;
use super::monitors::Selection;
#[cfg(windows)]
use super::windows as native;
use super::{Desktop, DesktopError, DisplayHandle, Screen, Waker};
use crate::app::display;

/// In pixels. A mouse that moves less has only been jogged.
const REAL_MOVE: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Screensaver,
    #[cfg(not(target_os = "linux"))]
    Wallpaper,
    /// Inside this window of the screensaver dialog.
    #[cfg(windows)]
    Preview(u64),
}

pub(crate) struct WinitWindows {
    handler: Handler,
    event_loop: EventLoop<()>,
}

struct Handler {
    kind: Kind,
    selection: Selection,
    names: Vec<String>,
    placed: Vec<Placed>,
    /// winit opens windows and lists monitors only inside its loop.
    poll_is_due: bool,
    has_opened: bool,
    goes_on: Result<bool, DesktopError>,
}

struct Placed {
    window: Arc<Window>,
    monitor: MonitorHandle,
    /// Read once, because Windows is slow to report the refresh rate.
    millihertz: Option<u32>,
    hidden: bool,
    awaits_redraw: bool,
    exposed: bool,
    first_cursor: Option<DVec2>,
}

impl WinitWindows {
    pub(crate) fn open(kind: Kind, selection: Selection) -> Result<Self, DesktopError> {
        let mut builder = EventLoop::builder();
        #[cfg(target_os = "macos")]
        native::configure(&mut builder, kind == Kind::Wallpaper);
        let event_loop = display::event_loop(&mut builder).ok_or(DesktopError::NoDisplay)?;

        let handler = Handler {
            kind,
            selection,
            names: Vec::new(),
            placed: Vec::new(),
            poll_is_due: false,
            has_opened: false,
            goes_on: Ok(true),
        };
        let mut this = Self { handler, event_loop };
        // For the monitors' names.
        this.wait(Duration::ZERO)?;
        Ok(this)
    }
}

impl Handler {
    fn poll(&mut self, event_loop: &ActiveEventLoop) -> Result<(), DesktopError> {
        let mut monitors: Vec<_> = event_loop.available_monitors().collect();
        monitors.retain(|monitor| self.selection.includes(&monitor.name().unwrap_or_default()));
        #[cfg(windows)]
        if let Kind::Preview(_) = self.kind {
            monitors.truncate(1);
        }
        self.placed.retain(|placed| monitors.contains(&placed.monitor));
        for monitor in monitors {
            if self.placed.iter().all(|placed| placed.monitor != monitor) {
                let window = Arc::new(self.open_window(event_loop, &monitor)?);
                self.has_opened = true;
                self.placed.push(Placed {
                    window,
                    millihertz: monitor.refresh_rate_millihertz(),
                    monitor,
                    hidden: false,
                    awaits_redraw: false,
                    exposed: false,
                    first_cursor: None,
                });
            }
        }
        #[cfg(not(target_os = "linux"))]
        for placed in self.placed.iter().filter(|_| self.kind == Kind::Wallpaper) {
            native::follow_monitor(&placed.window, &placed.monitor);
        }
        #[cfg(windows)]
        for placed in &mut self.placed {
            placed.hidden = native::display_is_off()
                || self.kind == Kind::Wallpaper && native::wallpaper_is_hidden(&placed.monitor);
        }
        Ok(())
    }

    fn open_window(
        &self,
        event_loop: &ActiveEventLoop,
        monitor: &MonitorHandle,
    ) -> Result<Window, DesktopError> {
        // Windows paints a new window white, so there it is shown after its first frame.
        let attributes = Window::default_attributes()
            .with_title("liquide")
            .with_decorations(false)
            .with_theme(Some(Theme::Dark))
            .with_position(monitor.position())
            .with_inner_size(monitor.size())
            .with_visible(!cfg!(windows));
        match self.kind {
            Kind::Screensaver => open_screensaver(event_loop, attributes, monitor),
            #[cfg(not(target_os = "linux"))]
            Kind::Wallpaper => native::open_wallpaper(event_loop, attributes.with_active(false)),
            #[cfg(windows)]
            Kind::Preview(parent) => {
                native::open_preview(event_loop, attributes.with_active(false), parent)
            }
        }
    }
}

fn open_screensaver(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
    monitor: &MonitorHandle,
) -> Result<Window, DesktopError> {
    #[cfg(target_os = "macos")]
    let window = native::open_screensaver(event_loop, attributes, monitor)?;
    #[cfg(not(target_os = "macos"))]
    let window = {
        use winit::window::{Fullscreen, WindowLevel};
        let fullscreen = Some(Fullscreen::Borderless(Some(monitor.clone())));
        let attributes =
            attributes.with_fullscreen(fullscreen).with_window_level(WindowLevel::AlwaysOnTop);
        event_loop.create_window(attributes).map_err(super::broken)?
    };
    window.set_cursor_visible(false);
    Ok(window)
}

impl Placed {
    /// Whether the event shows that somebody is back.
    fn is_activity(&mut self, event: &WindowEvent) -> bool {
        match *event {
            // The key that started the screensaver may still be down, or on its way up.
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                // On Windows, winit presses Alt to take the focus for each fullscreen window.
                let is_winits = cfg!(windows) && event.logical_key == NamedKey::Alt;
                event.state.is_pressed() && !event.repeat && !is_synthetic && !is_winits
            }
            WindowEvent::MouseInput { state, .. } => state.is_pressed(),
            WindowEvent::CursorMoved { position, .. } => {
                let position = dvec2(position.x, position.y);
                self.first_cursor.get_or_insert(position).distance(position) >= REAL_MOVE
            }
            // A window that moves under a still mouse reports a move.
            WindowEvent::Moved(_) | WindowEvent::Resized(_) => {
                self.first_cursor = None;
                false
            }
            WindowEvent::Touch(_)
            | WindowEvent::MouseWheel { .. }
            | WindowEvent::CloseRequested => true,
            _ => false,
        }
    }
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.names = event_loop.available_monitors().filter_map(|monitor| monitor.name()).collect();
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if std::mem::take(&mut self.poll_is_due)
            && let Err(error) = self.poll(event_loop)
        {
            // Explorer takes a few seconds to restart.
            match self.has_opened {
                true => log::info!("{error}"),
                false => self.goes_on = Err(error),
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(placed) = self.placed.iter_mut().find(|placed| placed.window.id() == id) else {
            return;
        };
        match event {
            WindowEvent::RedrawRequested => {
                placed.exposed |= !std::mem::take(&mut placed.awaits_redraw)
            }
            WindowEvent::Occluded(occluded) => placed.hidden = occluded,
            #[cfg(windows)]
            WindowEvent::Destroyed if self.kind != Kind::Wallpaper => self.goes_on = Ok(false),
            // Explorer takes the wallpaper with it when it restarts. The next poll opens another.
            WindowEvent::Destroyed => self.placed.retain(|placed| placed.window.id() != id),
            _ if self.kind == Kind::Screensaver && placed.is_activity(&event) => {
                self.goes_on = Ok(false)
            }
            _ => {}
        }
    }
}

impl Desktop for WinitWindows {
    fn display(&self) -> DisplayHandle {
        Box::new(self.event_loop.owned_display_handle())
    }

    fn monitor_names(&self) -> Vec<String> {
        self.handler.names.clone()
    }

    fn waker(&self) -> Waker {
        let proxy = self.event_loop.create_proxy();
        Arc::new(move || _ = proxy.send_event(()))
    }

    fn poll(&mut self) -> Result<(), DesktopError> {
        self.handler.poll_is_due = true;
        self.waker()();
        Ok(())
    }

    fn wait(&mut self, timeout: Duration) -> Result<bool, DesktopError> {
        let status = self.event_loop.pump_app_events(Some(timeout), &mut self.handler);
        let exited = matches!(status, winit::platform::pump_events::PumpStatus::Exit(_));
        std::mem::replace(&mut self.handler.goes_on, Ok(true)).map(|goes_on| goes_on && !exited)
    }

    fn screens(&mut self) -> Vec<Screen> {
        let screen = |placed: &mut Placed| Screen {
            id: placed.window.id().into(),
            window: placed.window.clone(),
            size: placed.window.inner_size().into(),
            scale_factor: placed.window.scale_factor(),
            millihertz: placed.millihertz,
            visible: !placed.hidden && !placed.awaits_redraw,
            exposed: std::mem::take(&mut placed.exposed),
        };
        self.handler.placed.iter_mut().map(screen).collect()
    }

    /// The screensaver never asks, because a move ends it.
    #[cfg(target_os = "linux")]
    fn pointer(&self, _: u64) -> Option<[f32; 2]> {
        None
    }

    #[cfg(not(target_os = "linux"))]
    fn pointer(&self, screen: u64) -> Option<[f32; 2]> {
        let placed =
            self.handler.placed.iter().find(|placed| u64::from(placed.window.id()) == screen)?;
        let (point, size) = (native::pointer(&placed.window)?, placed.window.inner_size());
        let size = dvec2(size.width.into(), size.height.into());
        (point.min_element() >= 0.0 && point.cmplt(size).all()).then(|| point.as_vec2().into())
    }

    fn forget_frames(&mut self) {
        for placed in &mut self.handler.placed {
            placed.awaits_redraw = false;
        }
    }

    fn present(&mut self, screen: u64, present: Box<dyn FnOnce() + '_>) {
        let placed =
            self.handler.placed.iter_mut().find(|placed| u64::from(placed.window.id()) == screen);
        let Some(placed) = placed else { return };
        placed.window.pre_present_notify();
        present();
        #[cfg(windows)]
        native::show(&placed.window, self.handler.kind == Kind::Screensaver);
        if !cfg!(windows) {
            // Wayland answers only when it wants another frame.
            placed.awaits_redraw = true;
            placed.window.request_redraw();
        }
    }
}
