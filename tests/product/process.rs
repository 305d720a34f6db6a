//! Helpers for a process that is still running.

use std::process::{Child, Command};
use std::time::{Duration, Instant};

use crate::support::succeed;

/// The timeout is long enough that a slow machine does not reach it.
pub(crate) fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !done() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub(crate) fn signal(process: &Child, name: &str) {
    succeed(Command::new("kill").args(["-s", name, &process.id().to_string()]));
}
