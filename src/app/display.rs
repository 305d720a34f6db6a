//! Connecting to the display.

use winit::event_loop::{DeviceEvents, EventLoop, EventLoopBuilder};

pub(crate) fn event_loop<T>(
    builder: &mut EventLoopBuilder<T>,
) -> Result<EventLoop<T>, &'static str> {
    // winit gets one attempt in a process, and uses Wayland whenever WAYLAND_DISPLAY is set.
    #[cfg(target_os = "linux")]
    if !wayland_answers() {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(builder);
    }
    let event_loop = builder.build().map_err(|error| {
        log::info!("{error}");
        "there is no display to open a window on: `liquide render --out demo.png` needs none"
    })?;
    // Otherwise a mouse move anywhere on the desktop would wake the process.
    event_loop.listen_device_events(DeviceEvents::Never);
    Ok(event_loop)
}

/// In tmux or over ssh, WAYLAND_DISPLAY often names a compositor that has gone.
#[cfg(target_os = "linux")]
pub(crate) fn wayland_answers() -> bool {
    use std::os::unix::net::UnixStream;
    use std::path::Path;

    let variable = |name| std::env::var_os(name).unwrap_or_default();
    let socket = Path::new(&variable("XDG_RUNTIME_DIR")).join(variable("WAYLAND_DISPLAY"));
    !variable("WAYLAND_SOCKET").is_empty() || UnixStream::connect(socket).is_ok()
}

/// Runs `test` in a copy of this process that has an X server and a home of its own, because winit
/// allows one event loop in a process.
#[cfg(all(test, target_os = "linux"))]
pub(crate) fn on_a_display(test: impl FnOnce()) {
    const IS_COPY: &str = "LIQUIDE_TEST_HAS_DISPLAY";
    if std::env::var_os(IS_COPY).is_some() {
        return test();
    }
    let home = tempfile::tempdir().unwrap();
    let status = std::process::Command::new("xvfb-run")
        .args(["-a", "-s", "-screen 0 320x240x24"])
        .arg(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .envs(
            [IS_COPY, "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"]
                .map(|name| (name, home.path())),
        )
        .status();
    assert!(status.unwrap().success());
}
