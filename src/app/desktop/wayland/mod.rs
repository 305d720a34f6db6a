//! Wayland: a layer-shell surface on each output. The compositor withholds frame callbacks from a
//! surface that it does not show, as when the screen is locked or off, so that needs no checks here.

mod handles;
mod pointer;
mod toplevels;

use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use smithay_client_toolkit::compositor::{CompositorHandler, CompositorState, Region};
use smithay_client_toolkit::output::{OutputHandler, OutputInfo, OutputState};
use smithay_client_toolkit::reexports::calloop::EventLoop;
use smithay_client_toolkit::reexports::calloop_wayland_source::WaylandSource;
use smithay_client_toolkit::reexports::client::globals::registry_queue_init;
use smithay_client_toolkit::reexports::client::protocol::wl_output::{Transform, WlOutput};
use smithay_client_toolkit::reexports::client::protocol::wl_seat::WlSeat;
use smithay_client_toolkit::reexports::client::protocol::wl_surface::WlSurface;
use smithay_client_toolkit::reexports::client::{Connection, QueueHandle, delegate_noop};
use smithay_client_toolkit::reexports::protocols::wp::viewporter::client::{
    wp_viewport::WpViewport, wp_viewporter::WpViewporter,
};
use smithay_client_toolkit::registry::{ProvidesRegistryState, RegistryState};
use smithay_client_toolkit::seat::SeatState;
use smithay_client_toolkit::seat::pointer::ThemedPointer;
use smithay_client_toolkit::shell::WaylandSurface;
use smithay_client_toolkit::shell::wlr_layer::{
    Anchor, Layer, LayerShell, LayerShellHandler, LayerSurface, LayerSurfaceConfigure,
};
use smithay_client_toolkit::shm::Shm;
use smithay_client_toolkit::{
    delegate_compositor, delegate_layer, delegate_output, delegate_registry, registry_handlers,
};

use super::monitors::Selection;
use super::{Desktop, DisplayHandle, Screen, Waker, unsupported};
use crate::app::Failure;
use handles::{Display, Window};
pub(crate) use pointer::desktop_ignores_clicks;

pub(crate) struct Wayland {
    state: State,
    events: EventLoop<'static, State>,
    queue: QueueHandle<State>,
    display: Display,
    selection: Selection,
    /// Whether the surfaces get the pointer's moves, and with them its clicks.
    takes_pointer: bool,
    next_id: u64,
}

/// What events change.
struct State {
    placed: Vec<Placed>,
    /// The windows that are both active and fullscreen.
    fullscreen: Vec<toplevels::Handle>,
    seats: SeatState,
    pointers: Vec<(WlSeat, ThemedPointer)>,
    /// For the cursor's picture, which the surface under it must give.
    shm: Shm,
    registry: RegistryState,
    outputs: OutputState,
    compositor: CompositorState,
    shell: LayerShell,
    viewporter: Option<WpViewporter>,
}

struct Placed {
    id: u64,
    window: Arc<Window>,
    output: WlOutput,
    /// Lets the surface have the output's own pixels at a fractional scale.
    viewport: Option<WpViewport>,
    /// `None` until the compositor has given it.
    logical_size: Option<[u32; 2]>,
    scale_factor: f64,
    /// In logical pixels, while it is over this surface.
    pointer: Option<DVec2>,
    awaits_callback: bool,
    exposed: bool,
}

impl Wayland {
    pub(crate) fn open(selection: Selection, takes_pointer: bool) -> Result<Self, Failure> {
        let connection = Connection::connect_to_env()?;
        let (globals, mut event_queue) = registry_queue_init(&connection)?;
        let queue = event_queue.handle();
        let no_shell = unsupported("this Wayland desktop, like GNOME's, has no layer shell");
        let mut state = State {
            placed: Vec::new(),
            shell: LayerShell::bind(&globals, &queue).map_err(|_| no_shell)?,
            fullscreen: Vec::new(),
            seats: SeatState::new(&globals, &queue),
            pointers: Vec::new(),
            shm: Shm::bind(&globals, &queue)?,
            registry: RegistryState::new(&globals),
            outputs: OutputState::new(&globals, &queue),
            compositor: CompositorState::bind(&globals, &queue)?,
            viewporter: globals.bind(&queue, 1..=1, ()).ok(),
        };
        // Version 2 added the fullscreen state.
        _ = globals.bind::<toplevels::Manager, _, _>(&queue, 2..=3, ());
        // For the outputs' names.
        event_queue.roundtrip(&mut state)?;
        selection.check(&state.outputs().map(|(_, name)| name).collect::<Vec<_>>())?;
        let events = EventLoop::try_new()?;
        WaylandSource::new(connection.clone(), event_queue).insert(events.handle())?;
        Ok(Self {
            state,
            events,
            queue,
            display: Display(connection),
            selection,
            takes_pointer,
            next_id: 0,
        })
    }

    fn place(&mut self, output: WlOutput) -> Result<(), Failure> {
        let State { compositor, shell, viewporter, placed, .. } = &mut self.state;
        // Plasma's own desktop is in the background layer, and stays above all else there.
        let on_plasma = std::env::var("XDG_CURRENT_DESKTOP").is_ok_and(|name| name.contains("KDE"));
        let depth = if on_plasma { Layer::Bottom } else { Layer::Background };
        let surface = compositor.create_surface(&self.queue);
        let viewport =
            viewporter.as_ref().map(|global| global.get_viewport(&surface, &self.queue, ()));
        let nothing = Region::new(compositor)?;
        let everything = Region::new(compositor)?;
        everything.add(0, 0, i32::MAX, i32::MAX);
        if !self.takes_pointer {
            surface.set_input_region(Some(nothing.wl_region()));
        }
        surface.set_opaque_region(Some(everything.wl_region()));

        let layer = shell.create_layer_surface(
            &self.queue,
            surface,
            depth,
            Some("wallpaper"),
            Some(&output),
        );
        layer.set_anchor(Anchor::all());
        // The surface reaches under panels too.
        layer.set_exclusive_zone(-1);
        layer.commit();
        self.next_id += 1;
        placed.push(Placed {
            id: self.next_id,
            window: Arc::new(Window { layer, display: self.display.clone() }),
            output,
            viewport,
            logical_size: None,
            scale_factor: 1.0,
            pointer: None,
            awaits_callback: false,
            exposed: false,
        });
        Ok(())
    }
}

impl State {
    fn outputs(&self) -> impl Iterator<Item = (WlOutput, String)> {
        let name = |output: &WlOutput| Some(self.outputs.info(output)?.name.unwrap_or_default());
        self.outputs.outputs().filter_map(move |output| Some((output.clone(), name(&output)?)))
    }
}

impl Placed {
    fn screen(&mut self, info: &OutputInfo, paused: bool) -> Option<Screen> {
        let logical @ [width, height] = self.logical_size?;
        let mode = info.modes.iter().find(|mode| mode.current);
        let pixels = mode.filter(|_| self.viewport.is_some()).map(|mode| mode.dimensions);
        let mut size = pixels.map_or(logical, |(width, height)| [width as u32, height as u32]);
        // A mode's size is from before the output's rotation.
        if (size[0] > size[1]) != (width > height) {
            size.reverse();
        }
        self.scale_factor = f64::from(size[0]) / f64::from(width);
        Some(Screen {
            id: self.id,
            window: self.window.clone(),
            size,
            scale_factor: self.scale_factor,
            millihertz: mode.map(|mode| mode.refresh_rate.unsigned_abs()),
            visible: !self.awaits_callback && !paused,
            exposed: std::mem::take(&mut self.exposed),
        })
    }
}

impl Desktop for Wayland {
    fn display(&self) -> DisplayHandle {
        Box::new(self.display.clone())
    }

    fn waker(&self) -> Waker {
        let signal = self.events.get_signal();
        Arc::new(move || signal.wakeup())
    }

    fn poll(&mut self) -> Result<(), Failure> {
        let bare = self.state.outputs().filter(|(output, name)| {
            self.selection.includes(name)
                && self.state.placed.iter().all(|placed| placed.output != *output)
        });
        let bare: Vec<_> = bare.collect();
        bare.into_iter().try_for_each(|(output, _)| self.place(output))
    }

    fn wait(&mut self, timeout: Duration) -> Result<bool, Failure> {
        let dispatched = self.events.dispatch(timeout, &mut self.state);
        dispatched.map_err(|error| format!("the connection to the desktop failed: {error}"))?;
        Ok(true)
    }

    fn screens(&mut self) -> Vec<Screen> {
        let State { placed, outputs, fullscreen, .. } = &mut self.state;
        let screen = |placed: &mut Placed| {
            placed.screen(&outputs.info(&placed.output)?, !fullscreen.is_empty())
        };
        placed.iter_mut().filter_map(screen).collect()
    }

    fn pointer(&mut self, screen: u64) -> Option<[f32; 2]> {
        let placed = self.state.placed.iter().find(|placed| placed.id == screen)?;
        Some((placed.pointer? * placed.scale_factor).as_vec2().into())
    }

    fn forget_frames(&mut self) {
        for placed in &mut self.state.placed {
            placed.awaits_callback = false;
        }
    }

    fn present(&mut self, screen: u64, present: Box<dyn FnOnce() + '_>) {
        if let Some(placed) = self.state.placed.iter_mut().find(|placed| placed.id == screen) {
            let surface = placed.window.layer.wl_surface();
            surface.frame(&self.queue, surface.clone());
            placed.awaits_callback = true;
        }
        present();
    }
}

impl LayerShellHandler for State {
    fn closed(&mut self, _: &Connection, _: &QueueHandle<Self>, layer: &LayerSurface) {
        self.placed.retain(|placed| placed.window.layer != *layer);
    }

    fn configure(
        &mut self,
        _: &Connection,
        _: &QueueHandle<Self>,
        layer: &LayerSurface,
        configure: LayerSurfaceConfigure,
        _: u32,
    ) {
        let size = <[u32; 2]>::from(configure.new_size).map(|side| side.max(1));
        for placed in self.placed.iter_mut().filter(|placed| placed.window.layer == *layer) {
            if let Some(viewport) = &placed.viewport {
                viewport.set_destination(size[0] as i32, size[1] as i32);
            }
            placed.logical_size = Some(size);
            placed.exposed = true;
        }
    }
}

impl CompositorHandler for State {
    fn frame(&mut self, _: &Connection, _: &QueueHandle<Self>, surface: &WlSurface, _: u32) {
        for placed in &mut self.placed {
            placed.awaits_callback &= placed.window.layer.wl_surface() != surface;
        }
    }

    // `Placed::screen` reads all of these from the output.
    fn scale_factor_changed(
        &mut self,
        _: &Connection,
        _: &QueueHandle<Self>,
        _: &WlSurface,
        _: i32,
    ) {
    }
    fn transform_changed(
        &mut self,
        _: &Connection,
        _: &QueueHandle<Self>,
        _: &WlSurface,
        _: Transform,
    ) {
    }
    fn surface_enter(
        &mut self,
        _: &Connection,
        _: &QueueHandle<Self>,
        _: &WlSurface,
        _: &WlOutput,
    ) {
    }
    fn surface_leave(
        &mut self,
        _: &Connection,
        _: &QueueHandle<Self>,
        _: &WlSurface,
        _: &WlOutput,
    ) {
    }
}

impl OutputHandler for State {
    fn output_state(&mut self) -> &mut OutputState {
        &mut self.outputs
    }

    fn output_destroyed(&mut self, _: &Connection, _: &QueueHandle<Self>, output: WlOutput) {
        self.placed.retain(|placed| placed.output != output);
    }

    // The next poll finds a new one.
    fn new_output(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {}
    fn update_output(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {}
}

impl ProvidesRegistryState for State {
    fn registry(&mut self) -> &mut RegistryState {
        &mut self.registry
    }

    registry_handlers![OutputState, SeatState];
}

delegate_compositor!(State);
delegate_layer!(State);
delegate_output!(State);
delegate_registry!(State);
delegate_noop!(State: WpViewporter);
delegate_noop!(State: WpViewport);
