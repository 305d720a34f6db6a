//! The shell with no controls: the wallpaper and the screensaver. Each platform is a [`Desktop`],
//! and [`Show`] plays the fluid on its screens.

mod coverage;
#[cfg(target_os = "macos")]
mod macos;
mod monitors;
mod show;
#[cfg(all(test, target_os = "linux"))]
mod tests;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(windows)]
mod windows;
mod winit_windows;
#[cfg(target_os = "linux")]
mod x11;

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use starship_battery::{Manager, State};
use winit::event_loop::EventLoop;

#[cfg(windows)]
use self::windows as native;
use super::listener::{Heard, Listener};
use super::surface::WindowHandle;
use crate::app::{Failure, platform, wallpaper};
use crate::gpu::DisplayHandle;
use crate::settings::{Audio, Machine, Settings};
pub(crate) use coverage::is_covered;
#[cfg(target_os = "macos")]
use macos as native;
use monitors::Selection;
use show::Show;
use winit_windows::WinitWindows;
#[cfg(target_os = "linux")]
use x11 as native;

/// How often the desktop is asked what no event tells, such as whether a screen is covered.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_secs(1);
const POLLS_PER_BATTERY_CHECK: u64 = 5;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Wallpaper,
    Screensaver,
    /// The screensaver, in this window of another program.
    InWindow(u64),
}

#[cfg(not(target_os = "macos"))]
fn unsupported(reason: &str) -> String {
    format!(
        "{reason}, so it cannot show a live wallpaper. `liquide screensaver` and \
        `liquide --fullscreen --set ambient=true` work here, and the wallpaper works on X11, KDE \
        Plasma, Sway and Hyprland"
    )
}

/// A window to play in, as it is now.
#[derive(Clone)]
struct Screen {
    /// The same for as long as the window lives.
    id: u64,
    /// The window lives for as long as this, and so outlives its surface.
    window: WindowHandle,
    /// In pixels.
    size: [u32; 2],
    scale_factor: f64,
    millihertz: Option<u32>,
    /// Whether a frame would be seen.
    visible: bool,
    /// The desktop has lost the picture since the last call for screens.
    exposed: bool,
}

/// Ends a [`Desktop::wait`], from any thread.
type Waker = Arc<dyn Fn() + Send + Sync>;

/// One platform's way to put windows behind or over all others.
trait Desktop {
    /// For the GL backend, which needs it before there is a window.
    fn display(&self) -> DisplayHandle;

    fn waker(&self) -> Waker;

    /// Follows the monitors, and checks what covers them. It is called every [`POLL_INTERVAL`], and
    /// no window opens before the first call.
    fn poll(&mut self) -> Result<(), Failure>;

    /// Handles events, and waits up to `timeout` for one. Returns false when it is time to quit.
    fn wait(&mut self, timeout: Duration) -> Result<bool, Failure>;

    fn screens(&mut self) -> Vec<Screen>;

    /// Where the pointer is on this screen, in its pixels. `None` if it is elsewhere, or over
    /// another program's window.
    fn pointer(&mut self, screen: u64) -> Option<[f32; 2]>;

    /// Stops waiting for frames to be shown. A lost device may never have presented them.
    fn forget_frames(&mut self) {}

    /// Calls `present`, with whatever the platform needs before and after it.
    fn present(&mut self, _screen: u64, present: Box<dyn FnOnce() + '_>) {
        present();
    }
}

/// What other threads send.
enum ThreadEvent {
    Heard(Heard),
    OnBattery(bool),
    Quit,
}

/// Whether the wallpaper can follow the pointer, and still leave every click to the desktop.
pub(crate) fn can_follow_pointer() -> bool {
    #[cfg(target_os = "linux")]
    if super::display::wayland_answers() {
        return wayland::desktop_ignores_clicks();
    }
    true
}

/// Plays until it is stopped, on the `monitors` with these names, or with none on all.
pub(crate) fn run(role: Role, monitors: Vec<String>, settings: Settings) -> Result<(), Failure> {
    let (machine, selection) = (settings.machine, Selection(monitors));
    let mut desktop: Box<dyn Desktop> = match role {
        #[cfg(target_os = "linux")]
        Role::Wallpaper if super::display::wayland_answers() => {
            Box::new(wayland::Wayland::open(selection, machine.hover)?)
        }
        _ => Box::new(WinitWindows::open(&mut EventLoop::builder(), role, selection)?),
    };
    let mut show = Show::new(settings);
    let (sender, messages) = mpsc::channel();
    let wake = desktop.waker();
    let send = move |message| {
        _ = sender.send(message);
        wake();
    };
    let quit = send.clone();
    platform::on_interrupt(move || quit(ThreadEvent::Quit))?;
    // The lock is taken only now, so that a start that fails leaves the running wallpaper alone.
    let lock = (role == Role::Wallpaper).then(wallpaper::take_over).transpose()?;
    if lock.is_some() {
        spawn_watcher(!machine.wallpaper_on_battery, send.clone());
    }

    let start = Instant::now();
    let mut next_poll = Duration::ZERO;
    let mut listener = None;
    loop {
        if next_poll <= start.elapsed() {
            // By the second poll, the terminal has shown any error in starting.
            #[cfg(windows)]
            if role == Role::Wallpaper && !next_poll.is_zero() {
                platform::detach_from_terminal();
            }
            desktop.poll()?;
            next_poll = start.elapsed() + POLL_INTERVAL;
        }
        for message in messages.try_iter() {
            match message {
                ThreadEvent::Heard(heard) => show.hear(&heard),
                ThreadEvent::OnBattery(on_battery) => show.set_still(on_battery),
                ThreadEvent::Quit => return Ok(()),
            }
        }
        let next_frame = show.update(desktop.as_mut(), start.elapsed())?;
        let audio = if show.is_playing(start.elapsed()) { machine.audio } else { Audio::Off };
        Listener::update(&mut listener, &Machine { audio, ..machine }, || {
            let send = send.clone();
            move |heard| send(ThreadEvent::Heard(heard))
        });
        let deadline = next_frame.map_or(next_poll, |frame| frame.min(next_poll));
        if !desktop.wait(deadline.saturating_sub(start.elapsed()))? {
            return Ok(());
        }
    }
}

/// Watches for a request to stop the wallpaper, and for the battery. The work has a thread of its
/// own, because some laptops take tens of milliseconds to report their battery.
fn spawn_watcher(battery: bool, send: impl Fn(ThreadEvent) + Send + 'static) {
    thread::spawn(move || {
        for poll in (0..u64::MAX).take_while(|_| !wallpaper::is_asked_to_stop()) {
            if battery && poll.is_multiple_of(POLLS_PER_BATTERY_CHECK) {
                send(ThreadEvent::OnBattery(is_on_battery().unwrap_or(false)));
            }
            thread::sleep(POLL_INTERVAL);
        }
        send(ThreadEvent::Quit);
    });
}

fn is_on_battery() -> starship_battery::Result<bool> {
    Ok(Manager::new()?.batteries()?.flatten().any(|battery| battery.state() == State::Discharging))
}
