//! Watches for a request to stop the wallpaper, and for the battery. It has a thread of its own,
//! because some laptops take tens of milliseconds to report their battery.

use std::thread;

use starship_battery::{Manager, State};

use super::{POLL_INTERVAL, ThreadEvent};
use crate::app::wallpaper::StopRequests;

const POLLS_PER_BATTERY_CHECK: u64 = 5;

pub fn spawn(stop: StopRequests, battery: bool, send: impl Fn(ThreadEvent) + Send + 'static) {
    thread::spawn(move || {
        for poll in (0..u64::MAX).take_while(|_| !stop.is_pending()) {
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
