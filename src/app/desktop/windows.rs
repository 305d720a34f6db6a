//! Windows: a child of the WorkerW window behind the icons, or of the screensaver dialog's preview.
//!
//! Every unsafe block here calls Win32. It checks window handles itself, so a dead one is only an
//! error. Each pointer is to a local that outlives the call, unless a comment says otherwise.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::num::NonZeroIsize;
use std::ptr::{null, null_mut};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::ivec2;
use wgpu::rwh::Win32WindowHandle;
use windows_sys::Win32::Foundation::{HWND, RECT};
use windows_sys::Win32::Graphics::Dwm::{DWMWA_CLOAKED, DwmGetWindowAttribute};
use windows_sys::Win32::System::Power::{
    DEVICE_NOTIFY_SUBSCRIBE_PARAMETERS, POWERBROADCAST_SETTING, PowerSettingRegisterNotification,
};
use windows_sys::Win32::System::SystemServices::GUID_CONSOLE_DISPLAY_STATE;
use windows_sys::Win32::UI::Shell::{
    QUNS_BUSY, QUNS_NOT_PRESENT, QUNS_RUNNING_D3D_FULL_SCREEN, SHQueryUserNotificationState,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    DEVICE_NOTIFY_CALLBACK, FindWindowExW, GWL_EXSTYLE, GetClientRect, GetSystemMetrics,
    GetWindowLongW, GetWindowRect, IsIconic, IsWindowVisible, SM_XVIRTUALSCREEN, SM_YVIRTUALSCREEN,
    SMTO_NORMAL, SendMessageTimeoutW, WS_EX_TOOLWINDOW, WS_EX_TRANSPARENT,
};
use windows_sys::core::PCWSTR;
use windows_sys::w;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::platform::windows::{WindowAttributesExtWindows, WindowExtWindows};
use winit::window::{Window, WindowAttributes};

use super::coverage::Rect;
use super::{DesktopError, broken};

/// Explorer's undocumented message that splits the wallpaper from the icons, into a WorkerW.
const SPAWN_WORKER: u32 = 0x052c;

/// The windows in `parent` that come after `after`, from the top. A null `class` is any.
fn children(parent: HWND, after: HWND, class: PCWSTR) -> impl Iterator<Item = HWND> {
    // SAFETY: `class` is null or a static string.
    let next = move |after: &HWND| {
        Some(unsafe { FindWindowExW(parent, *after, class, null()) }).filter(|it| !it.is_null())
    };
    // Windows that are restacked meanwhile could make the list endless.
    std::iter::successors(next(&after), next).take(4096)
}

fn holds_icons(window: HWND) -> bool {
    children(window, null_mut(), w!("SHELLDLL_DefView")).next().is_some()
}

fn window_behind_icons() -> Option<HWND> {
    let progman = children(null_mut(), null_mut(), w!("Progman")).next()?;
    // SAFETY: see the top of the file.
    unsafe { SendMessageTimeoutW(progman, SPAWN_WORKER, 0xd, 1, SMTO_NORMAL, 1000, null_mut()) };
    // From Windows 11 24H2 it is inside Progman. Before, it follows the window that has the icons.
    children(progman, null_mut(), w!("WorkerW")).next().or_else(|| {
        let icons = children(null_mut(), null_mut(), null()).find(|&window| holds_icons(window))?;
        children(null_mut(), icons, w!("WorkerW")).next()
    })
}

fn open_child(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
    parent: HWND,
) -> Result<Window, DesktopError> {
    let parent = NonZeroIsize::new(parent as isize).map(|it| Win32WindowHandle::new(it).into());
    // SAFETY: winit only passes the handle to CreateWindowEx.
    let attributes = unsafe { attributes.with_parent_window(parent) };
    event_loop.create_window(attributes.with_drag_and_drop(false)).map_err(broken)
}

/// A disabled child passes its clicks to its parent, and never has the focus. Showing a window
/// enables it, so that comes first.
pub fn show(window: &Window, takes_input: bool) {
    if window.is_visible() == Some(false) {
        window.set_visible(true);
        window.set_enable(takes_input);
    }
}

pub fn open_wallpaper(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
) -> Result<Window, DesktopError> {
    let missing = DesktopError::Unsupported("Explorer's desktop is not running");
    open_child(event_loop, attributes, window_behind_icons().ok_or(missing)?)
}

pub fn open_preview(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
    parent: u64,
) -> Result<Window, DesktopError> {
    let mut area = RECT::default();
    // SAFETY: see the top of the file.
    if unsafe { GetClientRect(parent as HWND, &mut area) } == 0 {
        return Err(DesktopError::NoSuchWindow(parent));
    }
    let attributes = attributes
        .with_position(PhysicalPosition::new(0, 0))
        .with_inner_size(PhysicalSize::new(area.right, area.bottom));
    open_child(event_loop, attributes, parent as HWND)
}

/// The parent spans all monitors, and its corner is theirs.
pub fn follow_monitor(window: &Window, monitor: &MonitorHandle) {
    let (position, size) = (monitor.position(), monitor.size());
    if window.inner_position().ok() != Some(position) || window.inner_size() != size {
        // SAFETY: it takes no pointer.
        let [left, top] =
            [SM_XVIRTUALSCREEN, SM_YVIRTUALSCREEN].map(|it| unsafe { GetSystemMetrics(it) });
        window.set_outer_position(PhysicalPosition::new(position.x - left, position.y - top));
        _ = window.request_inner_size(size);
    }
}

/// Whether the session is locked, a fullscreen program runs, or windows cover the monitor.
pub fn wallpaper_is_hidden(monitor: &MonitorHandle) -> bool {
    let mut state = 0;
    // SAFETY: see the top of the file.
    unsafe { SHQueryUserNotificationState(&mut state) };
    let (corner, size) = (monitor.position(), monitor.size().cast::<i32>());
    let screen = Rect { corner: ivec2(corner.x, corner.y), size: ivec2(size.width, size.height) };
    let windows = children(null_mut(), null_mut(), null()).filter_map(opaque_rect);
    [QUNS_NOT_PRESENT, QUNS_BUSY, QUNS_RUNNING_D3D_FULL_SCREEN].contains(&state)
        || screen.is_covered_by(&Vec::from_iter(windows))
}

/// The desktop's own windows, the task bar and overlays are tool windows, and hide nothing.
/// Windows on other virtual desktops are cloaked.
fn opaque_rect(window: HWND) -> Option<Rect> {
    let (mut rect, mut cloaked) = (RECT::default(), 0_u32);
    // SAFETY: see the top of the file. `cloaked` has the four bytes that are asked for.
    let shown = unsafe {
        IsWindowVisible(window) != 0
            && IsIconic(window) == 0
            && GetWindowLongW(window, GWL_EXSTYLE) as u32 & (WS_EX_TOOLWINDOW | WS_EX_TRANSPARENT)
                == 0
            && (DwmGetWindowAttribute(window, DWMWA_CLOAKED as u32, (&raw mut cloaked).cast(), 4)
                != 0
                || cloaked == 0)
            && GetWindowRect(window, &mut rect) != 0
    };
    let corner = ivec2(rect.left, rect.top);
    shown.then(|| Rect { corner, size: ivec2(rect.right, rect.bottom) - corner })
}

pub fn display_is_off() -> bool {
    static SUBSCRIBE: Once = Once::new();
    static IS_OFF: AtomicBool = AtomicBool::new(false);
    unsafe extern "system" fn changed(_: *const c_void, _: u32, setting: *const c_void) -> u32 {
        // SAFETY: Windows passes the setting that was subscribed to. Its first byte is 0 for off.
        let state = unsafe { (*setting.cast::<POWERBROADCAST_SETTING>()).Data[0] };
        IS_OFF.store(state == 0, Ordering::Relaxed);
        0
    }
    SUBSCRIBE.call_once(|| {
        let subscriber =
            DEVICE_NOTIFY_SUBSCRIBE_PARAMETERS { Callback: Some(changed), Context: null_mut() };
        let (subscriber, mut handle) = (Box::into_raw(Box::new(subscriber)).cast(), null_mut());
        // SAFETY: the subscriber is leaked, so it lasts as long as the subscription.
        unsafe {
            PowerSettingRegisterNotification(
                &GUID_CONSOLE_DISPLAY_STATE,
                DEVICE_NOTIFY_CALLBACK,
                subscriber,
                &mut handle,
            )
        };
    });
    IS_OFF.load(Ordering::Relaxed)
}
