//! Whether a fullscreen program runs, on any output. It needs the wlr-foreign-toplevel protocol.
//! Without that, only the output that the program is on pauses.

use smithay_client_toolkit::reexports::client::{
    Connection, Dispatch, QueueHandle, event_created_child,
};
pub(super) use smithay_client_toolkit::reexports::protocols_wlr::foreign_toplevel::v1::client::{
    zwlr_foreign_toplevel_handle_v1::{self as handle, ZwlrForeignToplevelHandleV1 as Handle},
    zwlr_foreign_toplevel_manager_v1::{self as manager, ZwlrForeignToplevelManagerV1 as Manager},
};

use super::State;

impl Dispatch<Manager, ()> for State {
    fn event(
        _: &mut Self,
        _: &Manager,
        _: manager::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }

    event_created_child!(State, Manager, [manager::EVT_TOPLEVEL_OPCODE => (Handle, ())]);
}

impl Dispatch<Handle, ()> for State {
    fn event(
        this: &mut Self,
        window: &Handle,
        event: handle::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let states = match event {
            handle::Event::State { state } => state,
            handle::Event::Closed => {
                window.destroy();
                Vec::new()
            }
            _ => return,
        };
        let has =
            |state: handle::State| states.as_chunks().0.contains(&(state as u32).to_ne_bytes());
        this.fullscreen.retain(|other| other != window);
        if has(handle::State::Activated) && has(handle::State::Fullscreen) {
            this.fullscreen.push(window.clone());
        }
    }
}
