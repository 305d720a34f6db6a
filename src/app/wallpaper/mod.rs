//! Starting and stopping the wallpaper, which is a process of its own, from the window.

mod lock;
#[cfg_attr(windows, path = "login_windows.rs")]
mod login;

use std::process::{Command, Stdio};

pub(crate) use lock::{is_asked_to_stop, is_running, take_over};

use super::Failure;
use super::listener::ignore_saved_microphone;
use crate::settings::{Flag, Group, Settings, TABLE};

/// The wallpaper's own defaults. Somebody works in front of it, so it is calm.
const DEFAULTS: [(&str, &str); 4] =
    [("ambient", "true"), ("ambient_energy", "0.6"), ("brightness", "0.5"), ("sparks", "0")];

/// Gives the wallpaper's own default to each setting that nobody has changed.
pub(crate) fn use_wallpaper_defaults(settings: &mut Settings) {
    for (key, value) in DEFAULTS {
        if settings.get(key).ok() == Settings::default().get(key).ok() {
            settings.set(key, value).expect("each default is valid");
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WallpaperRequest {
    /// Only reports the state.
    Check,
    Start(Box<Settings>),
    Stop,
    AtLogin(bool),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WallpaperState {
    pub running: bool,
    pub at_login: bool,
}

/// Performs `request`. For `Start`, returns only when that wallpaper has ended.
pub(crate) fn carry_out(
    request: WallpaperRequest,
    report: impl Fn(WallpaperState),
) -> Result<(), Failure> {
    let state = || WallpaperState { running: is_running(), at_login: login::is_set() };
    let done = match request {
        WallpaperRequest::Check => Ok(()),
        WallpaperRequest::Start(settings) => {
            report(WallpaperState { running: true, ..state() });
            // A wallpaper that replaces this one needs a moment to take the lock.
            run(*settings).inspect(|()| std::thread::sleep(std::time::Duration::from_millis(300)))
        }
        WallpaperRequest::Stop => take_over().map(drop).map_err(Into::into),
        WallpaperRequest::AtLogin(on) => login::set(on)
            .map_err(|cause| format!("cannot change what starts at login: {cause}").into()),
    };
    report(state());
    done
}

fn run(mut settings: Settings) -> Result<(), Failure> {
    // The window's microphone is not passed on: the wallpaper has no way to show that it listens.
    ignore_saved_microphone(&mut settings.machine);
    use_wallpaper_defaults(&mut settings);
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("wallpaper");
    // The settings go as flags, because some of them may not be in the file.
    for setting in TABLE.iter().filter(|row| ![Group::Preset, Group::System].contains(&row.group)) {
        // The wallpaper decides for itself whether it can follow the pointer.
        if !setting.has(Flag::WindowOnly) && setting.key != "hover" {
            command.arg(format!("--set={}={}", setting.key, settings.get(setting.key)?));
        }
    }
    // Ctrl+C in the window's terminal must not end the wallpaper.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let ended = command.stdin(Stdio::null()).stdout(Stdio::null()).output()?;
    let errors = String::from_utf8_lossy(&ended.stderr);
    match errors.lines().rev().find_map(|line| line.strip_prefix("liquide: ")) {
        Some(error) => Err(error.into()),
        None => Ok(()),
    }
}
