//! Direct calls to the operating system. Only this and app/desktop hold unsafe code.

#![allow(unsafe_code)]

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
