//! Calls straight to Windows. It is the one module that may hold unsafe code.

#![allow(unsafe_code)]

const PARENT_PROCESS: u32 = u32::MAX;

// SAFETY: this is kernel32's signature, and no argument can make the call unsound.
#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn AttachConsole(process: u32) -> i32;
}

/// A program with no console of its own prints nothing until it asks for its parent's.
/// After a double click there is none, and the call does nothing.
pub fn attach_to_terminal() {
    AttachConsole(PARENT_PROCESS);
}
