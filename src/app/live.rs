//! The window while the fluid runs in it: events in, frames out.

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{Key, NamedKey};
use winit::window::Window;

use super::action::{Action, Notice, WindowAction};
use super::host::Host;
use super::overlay::Overlay;
use super::pacer::Pacer;
use super::readout::Readout;
use super::screen::{Acquired, Screen};
use super::ui::Status;
use super::window;
use crate::gpu::{GpuError, Target};
use crate::settings::Mode;

/// The picture is stretched until the window has kept one size for this long.
const SETTLING: Duration = Duration::from_millis(150);

/// A device is given up after this many faults, each within `FAULT_MEMORY` of the last.
const MOST_FAULTS: u32 = 3;
const FAULT_MEMORY: Duration = Duration::from_secs(30);

pub struct Live {
    // Dropped in this order: the surface before its window.
    pub host: Host,
    pub overlay: Overlay,
    pub screen: Screen,
    pub window: Arc<Window>,
    pacer: Pacer,
    readout: Readout,
    titled: Mode,
    occluded: bool,
    /// When the grids follow the window's size.
    settled: Option<Instant>,
    faults: Option<(u32, Instant)>,
}

impl Live {
    pub fn new(window: Arc<Window>, screen: Screen, overlay: Overlay, host: Host) -> Self {
        let mut live = Self {
            titled: host.settings.mode,
            host,
            overlay,
            screen,
            window,
            pacer: Pacer::new(Instant::now()),
            readout: Readout::default(),
            occluded: false,
            settled: None,
            faults: None,
        };
        live.note_monitor();
        live.pacer.want(Instant::now());
        live
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        let claimed = self.overlay.handle(&self.window, event, self.host.pointers.any_down());
        self.host.pointers.handle(event, claimed);
        match event {
            WindowEvent::Resized(_) => self.settled = Some(Instant::now() + SETTLING),
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => self.note_monitor(),
            WindowEvent::Occluded(occluded) => self.occluded = *occluded,
            WindowEvent::DroppedFile(path) => self.perform(Action::Open(path.clone())),
            _ => {}
        }
    }

    /// Whether a key is for moving between the controls, or for working one.
    pub fn navigates(&self, key: &KeyEvent) -> bool {
        self.overlay.has_focus()
            && matches!(key.logical_key, Key::Named(NamedKey::Tab | NamedKey::Space))
    }

    pub fn perform(&mut self, action: Action) {
        // Strokes that came before it in the same burst of events keep their place.
        self.host.gather_strokes(Instant::now());
        let interface = &mut self.overlay.interface;
        match action {
            Action::Window(WindowAction::Settings) => interface.toggle_settings(),
            Action::Window(WindowAction::Help) => interface.toggle_help(),
            Action::Window(WindowAction::Escape) if interface.leave() => {}
            Action::Window(WindowAction::Escape) if !self.host.pointers.tool.stirs() => {
                self.host.perform(Action::Walls)
            }
            Action::Window(action) => window::perform(&self.window, action),
            action => self.host.perform(action),
        }
        self.overlay.refresh();
    }

    fn note_monitor(&mut self) {
        if let Some(monitor) = self.window.current_monitor() {
            self.pacer.set_display(monitor.refresh_rate_millihertz());
            self.host.note_monitor(monitor.scale_factor(), monitor.size().into());
        }
    }

    /// Call once a burst of events is over. It gives the time to wake at, or none to sleep.
    pub fn schedule(&mut self) -> Option<Instant> {
        let now = Instant::now();
        if self.host.gather_strokes(now) {
            self.pacer.want(now);
        }
        // Taken, because a hidden window may never get its redraw and must not keep asking.
        if let Some(due) = self.overlay.take_request() {
            self.pacer.want(due);
        }
        if self.pacer.take_due(now) {
            self.window.request_redraw();
        }
        self.pacer.deadline()
    }

    /// Draws a frame, with a new device if need be. It fails when there is no going on.
    pub fn redraw(&mut self) -> Result<Vec<Action>, GpuError> {
        self.frame().or_else(|fault| self.recover(fault).map(|()| Vec::new()))
    }

    /// It gives what the controls were asked.
    fn frame(&mut self) -> Result<Vec<Action>, GpuError> {
        let now = Instant::now();
        self.pacer.set_cap(
            self.host.settings.machine.max_fps,
            self.host.settings.ambient && !self.host.pointers.any_down(),
        );
        self.pacer.begin_frame(now);
        let hidden = self.occluded || self.window.is_minimized() == Some(true);
        let frame = match if hidden { Acquired::Hidden } else { self.screen.acquire()? } {
            Acquired::Frame(frame) => frame,
            Acquired::Later => {
                self.pacer.want(now);
                return Ok(Vec::new());
            }
            Acquired::Hidden => {
                self.host.clock.stop();
                return Ok(Vec::new());
            }
        };
        let size = [frame.texture.width(), frame.texture.height()];
        if self.settled.take_if(|settled| *settled <= now).is_some() {
            self.host.resize(size);
        }
        self.readout.note_frame(self.host.clock.elapsed(now));
        self.host.gather_strokes(now);
        self.host.advance(now, self.pacer.period());
        let actions = self.update_controls(size);

        let (view, look) = (frame.texture.create_view(&Default::default()), self.host.toy.look());
        self.host
            .toy
            .engine
            .draw_beneath(Target { view: &view }, look, |pass| self.overlay.paint(pass));
        self.screen.gpu.check()?;
        self.screen.present(frame);

        if let Some(next) = if self.host.toy.is_running() { Some(now) } else { self.settled } {
            self.pacer.want(next);
        }
        Ok(actions)
    }

    fn update_controls(&mut self, size: [u32; 2]) -> Vec<Action> {
        for notice in self.host.notices.drain(..) {
            self.overlay.interface.announce(notice);
            self.overlay.refresh();
        }
        let mode = self.host.settings.mode;
        if std::mem::replace(&mut self.titled, mode) != mode {
            self.window.set_title(&window::title(mode));
        }
        let readout = self
            .host
            .settings
            .machine
            .readout
            .then(|| self.readout.line(&self.host.toy, &self.screen.gpu));
        self.overlay.update(
            &self.window,
            &self.screen,
            size,
            Status { readout, ..self.host.status() },
        )
    }

    fn recover(&mut self, fault: GpuError) -> Result<(), GpuError> {
        log::warn!("{fault}");
        let now = Instant::now();
        let count = 1 + self
            .faults
            .filter(|&(_, last)| now - last < FAULT_MEMORY)
            .map_or(0, |(count, _)| count);
        self.faults = Some((count, now));
        if count == MOST_FAULTS {
            return Err(fault);
        }
        self.screen.reopen(&self.host.settings)?;
        self.host.move_to(&self.screen.gpu);
        self.host.notices.push(Notice::News("The graphics device was reset".into()));
        self.overlay.move_to(&self.screen);
        Ok(())
    }
}
