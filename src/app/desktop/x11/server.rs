//! The connection to the X server, and the handles that wgpu takes.

#![allow(unsafe_code)]

use std::num::NonZeroU32;
use std::ptr::NonNull;
use std::sync::Arc;

use glam::ivec2;
use wgpu::rwh::{self, HandleError};
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::randr::{ConnectionExt as _, GetScreenResourcesCurrentReply, MonitorInfo};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _};
use x11rb::xcb_ffi::{XCBConnection, load_libxcb};

use crate::app::desktop::coverage::Rect;
use crate::app::desktop::{DesktopError, broken};

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_CURRENT_DESKTOP,
        _NET_SHOWING_DESKTOP,
        _NET_SUPPORTED,
        _NET_WM_DESKTOP,
        _NET_WM_STATE,
        _NET_WM_STATE_BELOW,
        _NET_WM_STATE_FULLSCREEN,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_SKIP_PAGER,
        _NET_WM_STATE_SKIP_TASKBAR,
        _NET_WM_STATE_STICKY,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DESKTOP,
    }
}

/// Clones share the connection.
#[derive(Clone, Debug)]
pub(crate) struct Server {
    pub connection: Arc<XCBConnection>,
    pub atoms: Atoms,
    pub root: u32,
    screen: usize,
}

pub(crate) struct Monitor {
    pub name: String,
    pub rect: Rect,
    pub millihertz: Option<u32>,
}

impl Server {
    pub(crate) fn connect() -> Result<Self, DesktopError> {
        load_libxcb().map_err(|_| DesktopError::NoDisplay)?;
        let (connection, screen) =
            XCBConnection::connect(None).map_err(|_| DesktopError::NoDisplay)?;
        let atoms = Atoms::new(&connection).map_err(broken)?.reply().map_err(broken)?;
        let root = connection.setup().roots[screen].root;
        Ok(Self { connection: Arc::new(connection), atoms, root, screen })
    }

    /// A list of 32-bit values. It is empty if the window lacks the property.
    pub(crate) fn property(&self, window: u32, name: u32) -> Result<Vec<u32>, ReplyError> {
        let reply =
            self.connection.get_property(false, window, name, AtomEnum::ANY, 0, 4096)?.reply()?;
        Ok(reply.value32().into_iter().flatten().collect())
    }

    pub(crate) fn rect_of(&self, window: u32) -> Result<Rect, ReplyError> {
        let size = self.connection.get_geometry(window)?.reply()?;
        let corner = self.connection.translate_coordinates(window, self.root, 0, 0)?.reply()?;
        Ok(Rect {
            corner: ivec2(corner.dst_x.into(), corner.dst_y.into()),
            size: ivec2(size.width.into(), size.height.into()),
        })
    }

    pub(crate) fn monitors(&self) -> Result<Vec<Monitor>, ReplyError> {
        let resources = self.connection.randr_get_screen_resources_current(self.root)?.reply()?;
        let monitor = |info: MonitorInfo| {
            let name = self.connection.get_atom_name(info.name)?.reply()?.name;
            Ok(Monitor {
                name: String::from_utf8_lossy(&name).into(),
                rect: Rect {
                    corner: ivec2(info.x.into(), info.y.into()),
                    size: ivec2(info.width.into(), info.height.into()),
                },
                millihertz: info
                    .outputs
                    .first()
                    .and_then(|&output| self.millihertz(output, &resources)),
            })
        };
        let monitors = self.connection.randr_get_monitors(self.root, true)?.reply()?.monitors;
        monitors.into_iter().map(monitor).collect()
    }

    fn millihertz(&self, output: u32, resources: &GetScreenResourcesCurrentReply) -> Option<u32> {
        let time = resources.config_timestamp;
        let crtc = self.connection.randr_get_output_info(output, time).ok()?.reply().ok()?.crtc;
        let mode = self.connection.randr_get_crtc_info(crtc, time).ok()?.reply().ok()?.mode;
        let mode = resources.modes.iter().find(|listed| listed.id == mode)?;
        let dots = u64::from(mode.htotal) * u64::from(mode.vtotal);
        (1000 * u64::from(mode.dot_clock)).checked_div(dots)?.try_into().ok()
    }
}

impl rwh::HasDisplayHandle for Server {
    fn display_handle(&self) -> Result<rwh::DisplayHandle<'_>, HandleError> {
        let connection = NonNull::new(self.connection.get_raw_xcb_connection());
        let handle = rwh::XcbDisplayHandle::new(connection, self.screen as i32);
        // SAFETY: `self` keeps the connection open for as long as the handle is borrowed.
        Ok(unsafe { rwh::DisplayHandle::borrow_raw(handle.into()) })
    }
}

pub(crate) struct Window {
    pub server: Server,
    pub id: u32,
    /// Whether it is liquide's own, and is destroyed with this.
    pub owned: bool,
}

impl Drop for Window {
    fn drop(&mut self) {
        if self.owned {
            // The request fails only if the connection has broken, which takes the window too.
            _ = self.server.connection.destroy_window(self.id).map(|request| request.check());
        }
    }
}

impl rwh::HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<rwh::DisplayHandle<'_>, HandleError> {
        self.server.display_handle()
    }
}

impl rwh::HasWindowHandle for Window {
    fn window_handle(&self) -> Result<rwh::WindowHandle<'_>, HandleError> {
        let handle =
            rwh::XcbWindowHandle::new(NonZeroU32::new(self.id).ok_or(HandleError::Unavailable)?);
        // SAFETY: an X window is a number and not a pointer. Using a dead one is only an error.
        Ok(unsafe { rwh::WindowHandle::borrow_raw(handle.into()) })
    }
}
