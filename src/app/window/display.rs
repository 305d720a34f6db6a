//! Connecting to the display.

use winit::event_loop::{DeviceEvents, EventLoop};

use super::{AppError, Message};

pub fn event_loop() -> Result<EventLoop<Message>, AppError> {
    let mut builder = EventLoop::with_user_event();
    // winit gets one attempt in a process, and uses Wayland whenever WAYLAND_DISPLAY is set.
    #[cfg(target_os = "linux")]
    if !wayland_answers() {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    let event_loop = builder.build().map_err(|error| {
        log::info!("{error}");
        AppError::NoDisplay
    })?;
    // Otherwise a mouse move anywhere on the desktop would wake the process.
    event_loop.listen_device_events(DeviceEvents::Never);
    Ok(event_loop)
}

/// In tmux or over ssh, WAYLAND_DISPLAY often names a compositor that has gone.
#[cfg(target_os = "linux")]
fn wayland_answers() -> bool {
    use std::os::unix::net::UnixStream;
    use std::path::Path;

    let variable = |name| std::env::var_os(name).unwrap_or_default();
    let socket = Path::new(&variable("XDG_RUNTIME_DIR")).join(variable("WAYLAND_DISPLAY"));
    !variable("WAYLAND_SOCKET").is_empty() || UnixStream::connect(socket).is_ok()
}
