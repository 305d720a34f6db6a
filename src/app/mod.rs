//! The window. It shows the fluid, or where that cannot run, a still picture of it.

mod action;
mod clock;
mod host;
mod jobs;
mod keeper;
mod keys;
mod live;
mod overlay;
mod pacer;
mod pointers;
mod preview;
mod quality;
mod readout;
mod replay;
mod screen;
mod state;
mod store;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod toy;
mod ui;
mod window;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;

use egui_winit::accesskit_winit;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, DeviceEvents, EventLoop, EventLoopProxy};
use winit::keyboard::ModifiersState;
use winit::window::WindowId;

pub use state::StateFile;

use crate::gpu::{self, GpuError};
use crate::scene::Scene;
use crate::settings::{Mode, SettingsFile};
use action::{Action, Notice, Outcome, Post, WindowAction};
use host::{Belongings, Host};
use jobs::Jobs;
use live::Live;
use overlay::Overlay;
use preview::Preview;
use screen::Screen;
use store::{Places, Store};
use window::Shape;

/// What the command line asks of the window.
#[derive(Default)]
pub struct Launch {
    pub config: Option<PathBuf>,
    pub flags: Vec<(String, String)>,
    /// In pixels.
    pub size: Option<[u32; 2]>,
    pub fullscreen: bool,
    pub seed: Option<u64>,
    pub image: Option<PathBuf>,
    pub scene: Option<Scene>,
}

#[derive(Debug, thiserror::Error)]
pub enum AppError {
    #[error("there is no display to open a window on: `liquide render --out demo.png` needs none")]
    NoDisplay,
    #[error("cannot open a window: {0}")]
    Window(#[from] winit::error::OsError),
    #[error("the window's connection broke: {0}")]
    Connection(#[from] winit::error::EventLoopError),
    #[error("cannot draw in the window: {0}")]
    Preview(#[from] softbuffer::SoftBufferError),
    #[error("cannot listen for Ctrl+C: {0}")]
    Signal(#[from] ctrlc::Error),
}

/// What other threads send to the window's.
#[derive(Debug)]
enum Message {
    Action(Action),
    Assistance(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for Message {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Assistance(event)
    }
}

enum View {
    Unopened(Box<Launch>),
    Live(Box<Live>),
    Still(Preview),
    Closed,
}

struct App {
    view: View,
    proxy: EventLoopProxy<Message>,
    held: ModifiersState,
    outcome: Result<(), AppError>,
}

/// Opens the window, and returns when it is closed.
pub fn run(launch: Launch) -> Result<(), AppError> {
    let events = EventLoop::with_user_event().build().map_err(|error| {
        log::info!("{error}");
        AppError::NoDisplay
    })?;
    // Or the mouse would wake the process from anywhere on the desktop.
    events.listen_device_events(DeviceEvents::Never);
    let proxy = events.create_proxy();
    ctrlc::set_handler(move || {
        _ = proxy.send_event(Message::Action(Action::Window(WindowAction::Quit)))
    })?;
    let mut app = App::new(launch, events.create_proxy());
    events.run_app(&mut app)?;
    app.outcome
}

impl App {
    fn new(launch: Launch, proxy: EventLoopProxy<Message>) -> Self {
        Self {
            view: View::Unopened(Box::new(launch)),
            proxy,
            held: ModifiersState::empty(),
            outcome: Ok(()),
        }
    }

    fn open(&self, events: &ActiveEventLoop, launch: Launch) -> Result<View, AppError> {
        let Launch { config, flags, size, fullscreen, seed, image, scene } = launch;
        let post = self.post();
        let places = Places {
            settings: config.or_else(SettingsFile::default_path),
            state: StateFile::default_path(),
        };
        let (store, settings, state) = Store::open(places, &flags, &post);
        let shape = Shape { size: size.or(scene.as_ref().map(|scene| scene.size)), fullscreen };
        let window = window::open(events, shape, settings.mode)?;
        let instance = gpu::instance(Some(Box::new(events.owned_display_handle())));
        let screen = match Screen::open(&instance, &window, &settings) {
            Ok(screen) => screen,
            Err(reason) => return still(events, shape, settings.mode, &reason, state.drops),
        };

        let overlay = Overlay::new(events, &window, &screen, self.proxy.clone());
        let monitor =
            window.current_monitor().map(|monitor| (monitor.scale_factor(), monitor.size().into()));
        let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let belongings = Belongings {
            store,
            jobs: Jobs::new(Jobs::default_folder(), post),
            settings,
            state,
            seed,
        };
        let mut host = Host::new(&screen.gpu, screen.size().unwrap_or([1, 1]), monitor, belongings);
        match scene {
            Some(scene) => host.start_replay(scene),
            None if image.is_none() && host.settings.machine.opening_burst => {
                host.perform(Action::Burst)
            }
            None => {}
        }
        image.into_iter().for_each(|path| host.perform(Action::Open(path)));
        window.set_visible(true);
        Ok(View::Live(Box::new(Live::new(window, screen, overlay, host))))
    }

    /// Problems and saved paths also go to the terminal, where they outlast the window.
    fn post(&self) -> Post {
        let proxy = self.proxy.clone();
        Arc::new(move |outcome| {
            match &outcome {
                Outcome::Notice(Notice::Problem(problem))
                | Outcome::FilmOver(Notice::Problem(problem)) => {
                    log::warn!("{problem}");
                }
                Outcome::TakeSaved(path) => eprintln!("Saved {}", path.display()),
                _ => {}
            }
            _ = proxy.send_event(Message::Action(Action::Done(outcome)));
        })
    }

    fn perform(&mut self, events: &ActiveEventLoop, action: Action) {
        match (action, &mut self.view) {
            (Action::Window(WindowAction::Quit), _) => events.exit(),
            (action, View::Live(live)) => live.perform(action),
            (Action::Window(action), View::Still(preview)) => {
                window::perform(&preview.window, action)
            }
            _ => {}
        }
    }

    fn redraw(&mut self, events: &ActiveEventLoop) -> Result<(), AppError> {
        match &mut self.view {
            View::Live(live) => match live.redraw() {
                Ok(actions) => actions.into_iter().for_each(|action| self.perform(events, action)),
                Err(reason) => {
                    let shape = Shape {
                        size: live.screen.size(),
                        fullscreen: live.window.fullscreen().is_some(),
                    };
                    self.view = still(
                        events,
                        shape,
                        live.host.settings.mode,
                        &reason,
                        live.host.status().drops,
                    )?;
                }
            },
            View::Still(preview) => preview.redraw()?,
            View::Unopened(_) | View::Closed => {}
        }
        Ok(())
    }

    fn fail(&mut self, events: &ActiveEventLoop, error: AppError) {
        self.outcome = Err(error);
        events.exit();
    }
}

/// In a window of its own: one that DX12 has presented to shows nothing else.
fn still(
    events: &ActiveEventLoop,
    shape: Shape,
    mode: Mode,
    reason: &GpuError,
    drops: u64,
) -> Result<View, AppError> {
    log::warn!("showing a still picture, because {reason}");
    let window = window::open(events, shape, mode)?;
    window.set_visible(true);
    window.request_redraw();
    Ok(View::Still(Preview::new(window, &reason.to_string(), drops)?))
}

impl ApplicationHandler<Message> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let View::Unopened(launch) = &mut self.view {
            let launch = std::mem::take(&mut **launch);
            match self.open(events, launch) {
                Ok(view) => self.view = view,
                Err(error) => self.fail(events, error),
            }
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, message: Message) {
        match (message, &mut self.view) {
            (Message::Action(action), _) => self.perform(events, action),
            (Message::Assistance(event), View::Live(live)) => {
                live.overlay.assist(event.window_event)
            }
            (Message::Assistance(_), _) => {}
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match &event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::ModifiersChanged(held) => self.held = held.state(),
            WindowEvent::RedrawRequested => {
                self.redraw(events).unwrap_or_else(|error| self.fail(events, error))
            }
            WindowEvent::KeyboardInput { event: key, is_synthetic: false, .. }
                if key.state.is_pressed() =>
            {
                let navigates = matches!(&self.view, View::Live(live) if live.navigates(key));
                match keys::action(&key.logical_key, key.physical_key, self.held) {
                    Some(_) if navigates => {}
                    Some(_) if key.repeat => return,
                    Some(action) => return self.perform(events, action),
                    None => {}
                }
            }
            _ => {}
        }
        match &mut self.view {
            View::Live(live) => live.handle(&event),
            View::Still(preview) if matches!(event, WindowEvent::Resized(_)) => {
                preview.window.request_redraw()
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let deadline = if let View::Live(live) = &mut self.view { live.schedule() } else { None };
        events.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// Saves a take and whatever else is waiting, and lets the surface go while there is a display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.view = View::Closed;
    }
}
