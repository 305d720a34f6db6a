//! The winit window itself: its size, title, monitor and visibility.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::error::OsError;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Icon, Theme, Window};

use super::inhibitor::Inhibitor;
use super::monitor::MonitorTracker;
use super::now;
use crate::app::desktop::CoverageWatcher;
use crate::app::session::WindowAction;
use crate::player::Monitor;
use crate::settings::Mode;

/// In logical pixels, on a monitor with room for it.
const USUAL_SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 800.0);

/// A resize has settled once the window has kept one size for this long. Until then the picture
/// is stretched, because every resampling of the grids blurs it.
const SETTLING_TIME: Duration = Duration::from_millis(150);

/// How long a window counts as moving after a move or a resize.
const MOVE_TIME: Duration = Duration::from_millis(500);

/// How a window opens.
#[derive(Clone, Copy)]
pub(crate) struct WindowGeometry {
    /// In pixels.
    pub size: Option<[u32; 2]>,
    pub fullscreen: bool,
}

pub(crate) struct NativeWindow {
    window: Arc<Window>,
    titled_mode: Mode,
    monitor: MonitorTracker,
    inhibitor: Inhibitor,
    focused: bool,
    occluded: bool,
    coverage: CoverageWatcher,
    moving_until: Duration,
    resize_settles: Option<Duration>,
    dropped_files: Vec<PathBuf>,
}

impl NativeWindow {
    /// The window starts hidden.
    pub(crate) fn open(
        event_loop: &ActiveEventLoop,
        WindowGeometry { size, fullscreen }: WindowGeometry,
        mode: Mode,
    ) -> Result<Self, OsError> {
        let size = size.map(|size| PhysicalSize::<u32>::from(size).into());
        let attributes = Window::default_attributes()
            .with_title(title(mode))
            .with_inner_size(size.unwrap_or_else(|| usual_size(event_loop)))
            .with_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)))
            .with_theme(Some(Theme::Dark))
            .with_window_icon(icon())
            .with_visible(false);
        // Wayland's app id and X11's class, by which desktops find packaging/linux's entry.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
            attributes, "liquide", "liquide",
        );
        let window = Arc::new(event_loop.create_window(attributes)?);
        #[cfg(windows)]
        crate::app::platform::disable_touch_effects(&window);
        Ok(Self {
            window,
            titled_mode: mode,
            monitor: MonitorTracker::default(),
            inhibitor: Inhibitor::default(),
            focused: true,
            occluded: false,
            coverage: CoverageWatcher::default(),
            moving_until: Duration::ZERO,
            resize_settles: None,
            dropped_files: Vec::new(),
        })
    }

    pub(crate) fn winit(&self) -> &Arc<Window> {
        &self.window
    }

    pub(crate) fn handle(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::Resized(_) => {
                self.resize_settles = Some(now() + SETTLING_TIME);
                self.note_move();
            }
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => self.note_move(),
            WindowEvent::Focused(focused) => {
                self.focused = focused;
                self.coverage.invalidate();
            }
            WindowEvent::CursorEntered { .. } => self.coverage.invalidate(),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::DroppedFile(ref path) => self.dropped_files.push(path.clone()),
            _ => {}
        }
    }

    fn note_move(&mut self) {
        self.moving_until = now() + MOVE_TIME;
        self.monitor.invalidate();
    }

    pub(crate) fn perform(&self, event_loop: &ActiveEventLoop, action: WindowAction) {
        match action {
            WindowAction::ToggleFullscreen if !self.is_fullscreen() => {
                self.window.set_fullscreen(Some(Fullscreen::Borderless(None)));
            }
            WindowAction::ToggleFullscreen | WindowAction::LeaveFullscreen => {
                self.window.set_fullscreen(None);
            }
            WindowAction::Quit => event_loop.exit(),
            // The controls perform these, in a window that has controls.
            WindowAction::ToggleSettings
            | WindowAction::ToggleHelp
            | WindowAction::ToggleGallery
            | WindowAction::OpenBin
            | WindowAction::AskForWord
            | WindowAction::AskHowToFilm
            | WindowAction::AskHowToFilmSong => {}
        }
    }

    pub(crate) fn set_title(&mut self, mode: Mode) {
        if std::mem::replace(&mut self.titled_mode, mode) != mode {
            self.window.set_title(&title(mode));
        }
    }

    /// In pixels.
    pub(crate) fn size(&self) -> [u32; 2] {
        self.window.inner_size().into()
    }

    /// When the resize that is under way will count as settled.
    pub(crate) fn resize_settles(&self) -> Option<Duration> {
        self.resize_settles
    }

    /// Returns true once for each resize, when it has settled.
    pub(crate) fn take_settled_resize(&mut self, now: Duration) -> bool {
        self.resize_settles.take_if(|settles| *settles <= now).is_some()
    }

    /// winit sends one event for each file of a drop, so call this after the batch of events.
    pub(crate) fn take_dropped_files(&mut self) -> Option<Vec<PathBuf>> {
        Some(std::mem::take(&mut self.dropped_files)).filter(|paths| !paths.is_empty())
    }

    /// Checks whether other windows cover it, while it is `playing` by itself. Returns true when it
    /// has just been uncovered.
    pub(crate) fn watch_coverage(&mut self, playing: bool, now: Duration) -> bool {
        let watches = playing && !self.is_reported_hidden();
        self.coverage.update(watches.then_some(&self.window), now)
    }

    /// When to call [`NativeWindow::watch_coverage`] again, while no frame will.
    pub(crate) fn coverage_due(&self) -> Option<Duration> {
        self.coverage.deadline()
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.coverage.is_covered() || self.is_reported_hidden()
    }

    fn is_reported_hidden(&self) -> bool {
        self.occluded || self.window.is_minimized() == Some(true)
    }

    pub(crate) fn is_fullscreen(&self) -> bool {
        self.window.fullscreen().is_some()
    }

    pub(crate) fn geometry(&self) -> WindowGeometry {
        let size = Some(self.size()).filter(|size| !size.contains(&0));
        WindowGeometry { size, fullscreen: self.is_fullscreen() }
    }

    /// Returns the window's monitor and its refresh rate in millihertz, if they have changed.
    pub(crate) fn poll_monitor(&mut self, now: Duration) -> Option<(Monitor, Option<u32>)> {
        self.monitor.poll(&self.window, now)
    }

    /// Whether the window system may be delaying frames: the window is being moved or resized, or
    /// is behind a dialog or another window.
    pub(crate) fn may_be_throttled(&self, now: Duration) -> bool {
        !self.focused || now < self.moving_until
    }

    /// Keeps the screen from blanking while `playing`, if the window is fullscreen and visible.
    pub(crate) fn keep_screen_on(&mut self, event_loop: &ActiveEventLoop, playing: bool) {
        self.inhibitor.set(event_loop, playing && self.is_fullscreen() && !self.is_hidden());
    }
}

fn title(mode: Mode) -> String {
    format!("liquide — {mode}")
}

fn usual_size(event_loop: &ActiveEventLoop) -> Size {
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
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
        image::load_from_memory(include_bytes!("../../../assets/icon.png")).ok()?.into_rgba8();
    let (width, height) = pixels.dimensions();
    Icon::from_rgba(pixels.into_raw(), width, height).ok()
}
