//! X11: a window of type desktop on each monitor, or the window that xscreensaver gives a hack.

mod server;
mod visibility;

use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

use glam::ivec2;
use smithay_client_toolkit::reexports::calloop::generic::Generic;
use smithay_client_toolkit::reexports::calloop::{EventLoop, Interest, Mode, PostAction};
use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::properties::WmHints;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClipOrdering, ConfigureWindowAux, ConnectionExt as _,
    CreateWindowAux, EventMask, PropMode, StackMode, WindowClass,
};
use x11rb::protocol::{Event, shape};
use x11rb::wrapper::ConnectionExt as _;

use super::coverage::{HIDDEN_SHARE, Rect};
use super::monitors::Selection;
use super::{Desktop, DesktopError, DisplayHandle, Screen, Waker, broken};
pub(crate) use server::Server;
use server::{Monitor, Window};
use visibility::Others;
pub(crate) use visibility::covered_share;

/// The value of `_NET_WM_DESKTOP` for a window that is on every workspace.
const ALL_WORKSPACES: u32 = u32::MAX;

pub(crate) struct X11 {
    server: Server,
    events: EventLoop<'static, ()>,
    /// `None` in another program's window.
    selection: Option<Selection>,
    windows: Vec<Placed>,
    /// Other programs' windows, as of the last poll.
    others: Vec<Rect>,
}

struct Placed {
    window: Arc<Window>,
    monitor: Monitor,
    visible: bool,
    exposed: bool,
}

impl X11 {
    pub(crate) fn wallpaper(selection: Selection) -> Result<Self, DesktopError> {
        Self::connect(Some(selection))
    }

    pub(crate) fn in_window(id: u64) -> Result<Self, DesktopError> {
        let mut this = Self::connect(None)?;
        let events = ChangeWindowAttributesAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
        let watch = |&window: &u32| {
            let request = this.server.connection.change_window_attributes(window, &events);
            request.is_ok_and(|request| request.check().is_ok())
        };
        let id = u32::try_from(id).ok().filter(watch).ok_or(DesktopError::NoSuchWindow(id))?;
        let rect = this.server.rect_of(id).map_err(broken)?;
        let window = Arc::new(Window { server: this.server.clone(), id, owned: false });
        let monitor = Monitor { name: String::new(), rect, millihertz: None };
        this.windows.push(Placed { window, monitor, visible: true, exposed: false });
        Ok(this)
    }

    fn connect(selection: Option<Selection>) -> Result<Self, DesktopError> {
        let server = Server::connect()?;
        let events = EventLoop::try_new().map_err(broken)?;
        let socket = server.connection.as_fd().try_clone_to_owned().map_err(broken)?;
        let readable = Generic::new(socket, Interest::READ, Mode::Level);
        events
            .handle()
            .insert_source(readable, |_, _, _| Ok(PostAction::Continue))
            .map_err(broken)?;
        Ok(Self { server, events, selection, windows: Vec::new(), others: Vec::new() })
    }

    fn follow_monitors(&mut self, monitors: Vec<Monitor>) -> Result<(), ReplyOrIdError> {
        self.windows
            .retain(|placed| monitors.iter().any(|monitor| monitor.name == placed.monitor.name));
        for monitor in monitors {
            let Some(placed) =
                self.windows.iter_mut().find(|placed| placed.monitor.name == monitor.name)
            else {
                let window = Arc::new(self.create_window(monitor.rect)?);
                self.windows.push(Placed { window, monitor, visible: true, exposed: false });
                continue;
            };
            if placed.monitor.rect != monitor.rect {
                self.server
                    .connection
                    .configure_window(placed.window.id, &placement(monitor.rect))?;
            }
            placed.monitor = monitor;
        }
        Ok(())
    }

    fn create_window(&self, rect: Rect) -> Result<Window, ReplyOrIdError> {
        let Server { connection, atoms, root, .. } = &self.server;
        // A window manager that knows no desktop windows, such as i3, would tile it.
        let supported = self.server.property(*root, atoms._NET_SUPPORTED)?;
        let managed = supported.contains(&atoms._NET_WM_WINDOW_TYPE_DESKTOP);
        let id = connection.generate_id()?;
        // With no background, the old wallpaper shows until the first frame.
        let attributes = CreateWindowAux::new()
            .override_redirect(u32::from(!managed))
            .event_mask(EventMask::EXPOSURE);
        connection.create_window(
            0,
            id,
            *root,
            0,
            0,
            1,
            1,
            0,
            WindowClass::INPUT_OUTPUT,
            0,
            &attributes,
        )?;
        let window = Window { server: self.server.clone(), id, owned: true };

        let states = [
            atoms._NET_WM_STATE_BELOW,
            atoms._NET_WM_STATE_STICKY,
            atoms._NET_WM_STATE_SKIP_PAGER,
            atoms._NET_WM_STATE_SKIP_TASKBAR,
        ];
        let properties: [(u32, AtomEnum, &[u32]); 3] = [
            (atoms._NET_WM_WINDOW_TYPE, AtomEnum::ATOM, &[atoms._NET_WM_WINDOW_TYPE_DESKTOP]),
            (atoms._NET_WM_STATE, AtomEnum::ATOM, &states),
            (atoms._NET_WM_DESKTOP, AtomEnum::CARDINAL, &[ALL_WORKSPACES]),
        ];
        for (name, kind, values) in properties {
            connection.change_property32(PropMode::REPLACE, id, name, kind, values)?;
        }
        let class = b"liquide-wallpaper\0liquide\0";
        connection.change_property8(
            PropMode::REPLACE,
            id,
            AtomEnum::WM_CLASS,
            AtomEnum::STRING,
            class,
        )?;
        WmHints { input: Some(false), ..WmHints::new() }.set(connection.as_ref(), id)?;
        // With an empty input shape, clicks reach whatever is beneath.
        let set = shape::SO::SET;
        let input = shape::SK::INPUT;
        shape::rectangles(connection.as_ref(), set, input, ClipOrdering::UNSORTED, id, 0, 0, &[])?;

        let behind_icons = !Others::find(&self.server, &[])?.has_opaque_desktop;
        if !behind_icons {
            log::warn!(
                "this desktop paints its icons on its own wallpaper, so the fluid hides them"
            );
        }
        connection.configure_window(id, &placement(rect))?;
        connection.map_window(id)?;
        // A window manager may have moved it as it was mapped.
        let stacking = behind_icons.then_some(StackMode::BELOW);
        connection.configure_window(id, &placement(rect).stack_mode(stacking))?;
        Ok(window)
    }

    /// Returns whether there was any, or `None` if another program's window has gone.
    fn handle_events(&mut self) -> Result<Option<bool>, DesktopError> {
        let mut any = false;
        while let Some(event) = self.server.connection.poll_for_event().map_err(broken)? {
            any = true;
            for placed in &mut self.windows {
                match event {
                    // With no compositor, another window's pixels stay until they are drawn over.
                    Event::Expose(event) if event.window == placed.window.id => {
                        placed.exposed = true;
                        placed.visible = true;
                    }
                    Event::ConfigureNotify(event) if event.window == placed.window.id => {
                        placed.monitor.rect.size = ivec2(event.width.into(), event.height.into());
                    }
                    Event::DestroyNotify(_) => return Ok(None),
                    _ => {}
                }
            }
        }
        Ok(Some(any))
    }
}

fn placement(Rect { corner, size }: Rect) -> ConfigureWindowAux {
    ConfigureWindowAux::new().x(corner.x).y(corner.y).width(size.x as u32).height(size.y as u32)
}

impl Desktop for X11 {
    fn display(&self) -> DisplayHandle {
        Box::new(self.server.clone())
    }

    fn monitor_names(&self) -> Vec<String> {
        self.server.monitors().into_iter().flatten().map(|monitor| monitor.name).collect()
    }

    fn waker(&self) -> Waker {
        let signal = self.events.get_signal();
        Arc::new(move || signal.wakeup())
    }

    fn poll(&mut self) -> Result<(), DesktopError> {
        let Some(selection) = &self.selection else { return Ok(()) };
        let mut monitors = self.server.monitors().map_err(broken)?;
        monitors.retain(|monitor| selection.includes(&monitor.name));
        self.follow_monitors(monitors).map_err(broken)?;

        let own: Vec<_> = self.windows.iter().map(|placed| placed.window.id).collect();
        let others = Others::find(&self.server, &own).map_err(broken)?;
        let paused = others.has_fullscreen || visibility::is_blank(&self.server);
        for placed in &mut self.windows {
            placed.visible =
                !paused && placed.monitor.rect.share_covered_by(&others.rects) < HIDDEN_SHARE;
        }
        self.others = others.rects;
        Ok(())
    }

    fn wait(&mut self, timeout: Duration) -> Result<bool, DesktopError> {
        self.server.connection.flush().map_err(broken)?;
        // Events that were read along with a reply are queued, and would not wake the loop.
        if let handled @ (None | Some(true)) = self.handle_events()? {
            return Ok(handled.is_some());
        }
        self.events.dispatch(timeout, &mut ()).map_err(broken)?;
        Ok(self.handle_events()?.is_some())
    }

    fn pointer(&self, screen: u64) -> Option<[f32; 2]> {
        let placed = self.windows.iter().find(|placed| u64::from(placed.window.id) == screen)?;
        let reply = self.server.connection.query_pointer(self.server.root).ok()?.reply().ok()?;
        let rect = placed.monitor.rect;
        let point = ivec2(reply.root_x.into(), reply.root_y.into());
        let is_on_desktop = !self.others.iter().any(|window| window.contains(point));
        (is_on_desktop && rect.contains(point)).then(|| (point - rect.corner).as_vec2().into())
    }

    fn screens(&mut self) -> Vec<Screen> {
        let screen = |placed: &mut Placed| Screen {
            id: placed.window.id.into(),
            window: placed.window.clone(),
            size: placed.monitor.rect.size.as_uvec2().into(),
            scale_factor: 1.0,
            millihertz: placed.monitor.millihertz,
            visible: placed.visible,
            exposed: std::mem::take(&mut placed.exposed),
        };
        self.windows.iter_mut().map(screen).collect()
    }
}
