//! The handles that wgpu takes for a layer surface.

#![allow(unsafe_code)]

use std::ptr::NonNull;

use smithay_client_toolkit::reexports::client::{Connection, Proxy};
use smithay_client_toolkit::shell::WaylandSurface;
use smithay_client_toolkit::shell::wlr_layer::LayerSurface;
use wgpu::rwh::{self, HandleError};

#[derive(Clone, Debug)]
pub(crate) struct Display(pub Connection);

pub(crate) struct Window {
    pub layer: LayerSurface,
    pub display: Display,
}

impl rwh::HasDisplayHandle for Display {
    fn display_handle(&self) -> Result<rwh::DisplayHandle<'_>, HandleError> {
        let display = NonNull::new(self.0.backend().display_ptr().cast());
        let handle = rwh::WaylandDisplayHandle::new(display.ok_or(HandleError::Unavailable)?);
        // SAFETY: `self` keeps the connection open for as long as the handle is borrowed.
        Ok(unsafe { rwh::DisplayHandle::borrow_raw(handle.into()) })
    }
}

impl rwh::HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<rwh::DisplayHandle<'_>, HandleError> {
        self.display.display_handle()
    }
}

impl rwh::HasWindowHandle for Window {
    fn window_handle(&self) -> Result<rwh::WindowHandle<'_>, HandleError> {
        let surface = NonNull::new(self.layer.wl_surface().id().as_ptr().cast());
        let handle = rwh::WaylandWindowHandle::new(surface.ok_or(HandleError::Unavailable)?);
        // SAFETY: the surface is destroyed only when `layer` is dropped, which outlives the borrow.
        Ok(unsafe { rwh::WindowHandle::borrow_raw(handle.into()) })
    }
}
