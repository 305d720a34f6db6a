//! Direct calls to the operating system. Only this and app/desktop hold unsafe code.

#![allow(unsafe_code)]

use std::cell::Cell;

/// A program with no console of its own prints nothing until it asks for its parent's.
/// After a double click there is none, and the call does nothing.
#[cfg(windows)]
pub fn attach_to_terminal() {
    const PARENT_PROCESS: u32 = u32::MAX;

    // SAFETY: this is kernel32's signature, and no argument can make the call unsound.
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn AttachConsole(process: u32) -> i32;
    }
    AttachConsole(PARENT_PROCESS);
}

/// Calls `handler` on Ctrl+C, SIGTERM and SIGHUP. If SIGHUP is ignored, as under `nohup`, it stays so.
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    // SAFETY: SIG_IGN runs no code. The call returns the signal's previous disposition.
    #[cfg(unix)]
    let ignore_hangup = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    #[cfg(unix)]
    let was_ignored = ignore_hangup() == libc::SIG_IGN;
    ctrlc::set_handler(handler)?;
    #[cfg(unix)]
    if was_ignored {
        ignore_hangup();
    }
    Ok(())
}

thread_local! {
    static BEFORE_DESKTOP_END: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) };
}

/// Calls `handler` when the X server ends, or Windows logs out or shuts down. The process exits
/// after it. Call this on the event loop's thread. Wayland and macOS end the loop in the usual way.
pub fn on_desktop_end(handler: impl FnOnce() + 'static) {
    BEFORE_DESKTOP_END.set(Some(Box::new(handler)));
    #[cfg(any(target_os = "linux", windows))]
    watch_for_desktop_end();
}

#[cfg(target_os = "linux")]
fn watch_for_desktop_end() {
    use x11_dl::xlib::{Display, Xlib};

    /// Xlib exits with 1 when this returns.
    extern "C" fn on_io_error(_: *mut Display) -> std::ffi::c_int {
        if let Some(handler) = BEFORE_DESKTOP_END.take() {
            handler();
        }
        log::error!("the connection to the X server has ended");
        0
    }
    // A system with only Wayland need not have Xlib.
    if let Ok(xlib) = Xlib::open() {
        // SAFETY: the handler has Xlib's signature, and never touches the display.
        unsafe { (xlib.XSetIOErrorHandler)(Some(on_io_error)) };
    }
}

#[cfg(windows)]
fn watch_for_desktop_end() {
    use std::ptr::null_mut;

    use windows_sys::Win32::UI::WindowsAndMessaging::{
        CWPSTRUCT, CallNextHookEx, SetWindowsHookExW, WH_CALLWNDPROC, WM_ENDSESSION,
    };

    // SAFETY: this is kernel32's signature, and the call has no arguments.
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn GetCurrentThreadId() -> u32;
    }

    /// It sees each message that is sent to a window of this thread.
    unsafe extern "system" fn on_message(code: i32, wparam: usize, lparam: isize) -> isize {
        // SAFETY: unless `code` is negative, `lparam` points to the message for the whole call.
        let sent = (code >= 0).then(|| unsafe { &*(lparam as *const CWPSTRUCT) });
        // A `wParam` of 0 means that another program has cancelled the shutdown.
        if sent.is_some_and(|sent| sent.message == WM_ENDSESSION && sent.wParam != 0)
            && let Some(handler) = BEFORE_DESKTOP_END.take()
        {
            handler();
            std::process::exit(0);
        }
        // SAFETY: these are the hook's own arguments.
        unsafe { CallNextHookEx(null_mut(), code, wparam, lparam) }
    }
    // SAFETY: a hook on the calling thread needs no module.
    unsafe {
        SetWindowsHookExW(WH_CALLWNDPROC, Some(on_message), null_mut(), GetCurrentThreadId())
    };
}
