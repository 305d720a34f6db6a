//! What hides a window under X11. The server's own visibility events are no use, because a
//! compositor makes every window count as visible.

use winit::window::Window;
use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, MapState, WindowClass};
use x11rb::protocol::{dpms, screensaver};

use super::{ALL_WORKSPACES, Server, id_of};
use crate::app::Failure;
use crate::app::desktop::coverage::Rect;

/// The other programs' windows that are on screen.
#[derive(Default)]
pub(super) struct Others {
    /// All but desktop windows. A screen locker's is among them.
    pub rects: Vec<Rect>,
    /// Whether the active window is fullscreen.
    pub has_fullscreen: bool,
    /// Whether the icons are in a desktop window with no alpha, through which nothing can show.
    pub has_opaque_desktop: bool,
}

impl Others {
    pub(super) fn find(server: &Server, ignored: &[u32]) -> Result<Self, ReplyError> {
        let Server { connection, atoms, root } = server;
        let of_root = |name| server.property(*root, name);
        let has_manager = !of_root(atoms._NET_SUPPORTED)?.is_empty();
        let workspace = of_root(atoms._NET_CURRENT_DESKTOP)?;
        let active = of_root(atoms._NET_ACTIVE_WINDOW)?;
        let showing_desktop = of_root(atoms._NET_SHOWING_DESKTOP)? == [1];

        let mut others = Self::default();
        let mut add = |window: u32, managed: bool| -> Result<(), ReplyError> {
            let attributes = connection.get_window_attributes(window)?.reply()?;
            // A manager's frames are passed over, and the windows in them are counted.
            let is_frame = has_manager && !managed && !attributes.override_redirect;
            if is_frame
                || attributes.map_state != MapState::VIEWABLE
                || attributes.class != WindowClass::INPUT_OUTPUT
            {
                return Ok(());
            }
            let of_window = |name| server.property(window, name);
            let states = of_window(atoms._NET_WM_STATE)?;
            let its_workspace = of_window(atoms._NET_WM_DESKTOP)?;
            // Some managers keep minimised windows mapped, and those of other workspaces.
            let elsewhere = its_workspace
                .iter()
                .any(|number| *number != ALL_WORKSPACES && workspace != [*number]);
            if of_window(atoms._NET_WM_WINDOW_TYPE)?.contains(&atoms._NET_WM_WINDOW_TYPE_DESKTOP) {
                // Another monitor's wallpaper refuses the focus, and icons do not.
                let takes_focus = of_window(AtomEnum::WM_HINTS.into())?.get(1) != Some(&0);
                others.has_opaque_desktop |=
                    takes_focus && connection.get_geometry(window)?.reply()?.depth < 32;
            } else if !(elsewhere
                || states.contains(&atoms._NET_WM_STATE_HIDDEN)
                || managed && showing_desktop)
            {
                others.rects.push(server.rect_of(window)?);
                others.has_fullscreen |=
                    active == [window] && states.contains(&atoms._NET_WM_STATE_FULLSCREEN);
            }
            Ok(())
        };
        let managed = of_root(atoms._NET_CLIENT_LIST)?;
        let mut top_level = connection.query_tree(*root)?.reply()?.children;
        // Openbox's frames are override-redirect too, but they hold a managed window.
        let frames: Vec<_> =
            managed.iter().filter_map(|&client| top_level_of(server, client)).collect();
        top_level.retain(|window| !frames.contains(window));
        let unmanaged = top_level.iter().map(|&window| (window, false));
        let windows = managed.iter().map(|&window| (window, true)).chain(unmanaged);
        for (window, managed) in windows.filter(|(window, _)| !ignored.contains(window)) {
            // A window may close while it is being looked at.
            if let Err(broken @ ReplyError::ConnectionError(_)) = add(window, managed) {
                return Err(broken);
            }
        }
        Ok(others)
    }
}

/// What covers the wallpaper's `own` windows. `None` if all of them must pause.
pub(crate) fn other_windows(own: &[&Window]) -> Result<Option<Vec<Rect>>, Failure> {
    let server = Server::get()?;
    let own: Vec<_> = own.iter().map(|window| id_of(window)).collect();
    let others = Others::find(server, &own)?;
    Ok((!others.has_fullscreen && !is_blank(server)).then_some(others.rects))
}

/// The share of the window with this id that the windows above it hide.
pub(crate) fn covered_share(window: u32) -> Option<f32> {
    let server = Server::get().ok()?;
    // The root's children are listed from the bottom.
    let mut beneath = server.connection.query_tree(server.root).ok()?.reply().ok()?.children;
    let own = top_level_of(server, window)?;
    beneath.truncate(beneath.iter().position(|&child| child == own)? + 1);
    let mut clients = server.property(server.root, server.atoms._NET_CLIENT_LIST).ok()?;
    clients.retain(|&client| {
        top_level_of(server, client).is_some_and(|frame| beneath.contains(&frame))
    });
    let above = Others::find(server, &[beneath, clients].concat()).ok()?.rects;
    Some(server.rect_of(window).ok()?.share_covered_by(&above))
}

/// The child of the root that `window` is in, or is.
fn top_level_of(server: &Server, window: u32) -> Option<u32> {
    match server.connection.query_tree(window).ok()?.reply().ok()?.parent {
        parent if parent == server.root => Some(window),
        parent => top_level_of(server, parent),
    }
}

/// Whether the server has blanked the screen or switched it off. It may lack either extension.
fn is_blank(Server { connection, root, .. }: &Server) -> bool {
    let saver =
        screensaver::query_info(connection, *root).ok().and_then(|cookie| cookie.reply().ok());
    let power = dpms::info(connection).ok().and_then(|cookie| cookie.reply().ok());
    saver.is_some_and(|saver| saver.state == u8::from(screensaver::State::ON))
        || power.is_some_and(|power| power.state && power.power_level != dpms::DPMSMode::ON)
}
