//! The pointer. Wayland tells a surface where that is only if the surface also takes its clicks.

use smithay_client_toolkit::reexports::client::protocol::wl_pointer::WlPointer;
use smithay_client_toolkit::reexports::client::protocol::wl_seat::WlSeat;
use smithay_client_toolkit::reexports::client::{Connection, QueueHandle};
use smithay_client_toolkit::seat::pointer::{
    CursorIcon, PointerEvent, PointerEventKind, PointerHandler, ThemeSpec,
};
use smithay_client_toolkit::seat::{Capability, SeatHandler, SeatState};
use smithay_client_toolkit::shell::WaylandSurface;
use smithay_client_toolkit::shm::{Shm, ShmHandler};
use smithay_client_toolkit::{delegate_pointer, delegate_seat, delegate_shm};

use super::State;

/// Whether the compositor is a tiling one, with no icons and no menu on the desktop, so that a click
/// there is not missed.
pub(crate) fn desktop_ignores_clicks() -> bool {
    let desktop = std::env::var("XDG_CURRENT_DESKTOP").unwrap_or_default().to_lowercase();
    std::env::var_os("SWAYSOCK").is_some()
        || desktop.split(':').any(|name| ["sway", "hyprland", "niri", "river"].contains(&name))
}

impl PointerHandler for State {
    fn pointer_frame(
        &mut self,
        connection: &Connection,
        _: &QueueHandle<Self>,
        source: &WlPointer,
        events: &[PointerEvent],
    ) {
        for PointerEvent { surface, position, kind } in events {
            if let PointerEventKind::Enter { .. } = kind
                && let Some((_, pointer)) =
                    self.pointers.iter().find(|(_, themed)| themed.pointer() == source)
            {
                // With no cursor theme, the cursor keeps the picture that it had.
                _ = pointer.set_cursor(connection, CursorIcon::Default);
            }
            let has_left = matches!(kind, PointerEventKind::Leave { .. });
            for placed in &mut self.placed {
                if placed.window.layer.wl_surface() == surface {
                    placed.pointer = (!has_left).then_some((*position).into());
                }
            }
        }
    }
}

impl SeatHandler for State {
    fn seat_state(&mut self) -> &mut SeatState {
        &mut self.seats
    }

    fn new_capability(
        &mut self,
        _: &Connection,
        queue: &QueueHandle<Self>,
        seat: WlSeat,
        capability: Capability,
    ) {
        if capability != Capability::Pointer {
            return;
        }
        let Self { seats, shm, pointers, .. } = self;
        let cursor = self.compositor.create_surface(queue);
        if let Ok(pointer) =
            seats.get_pointer_with_theme(queue, &seat, shm.wl_shm(), cursor, ThemeSpec::System)
        {
            pointers.push((seat, pointer));
        }
    }

    fn remove_capability(
        &mut self,
        connection: &Connection,
        queue: &QueueHandle<Self>,
        seat: WlSeat,
        capability: Capability,
    ) {
        if capability == Capability::Pointer {
            self.remove_seat(connection, queue, seat);
        }
    }

    fn remove_seat(&mut self, _: &Connection, _: &QueueHandle<Self>, seat: WlSeat) {
        self.pointers.retain(|(other, _)| *other != seat);
    }

    // The seat's capabilities follow.
    fn new_seat(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlSeat) {}
}

impl ShmHandler for State {
    fn shm_state(&mut self) -> &mut Shm {
        &mut self.shm
    }
}

delegate_pointer!(State);
delegate_seat!(State);
delegate_shm!(State);
