//! The window while the fluid runs in it: events go to the session, and frames to the surface.

use std::time::Duration;

use egui_winit::accesskit_winit;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::keyboard::{Key, NamedKey};

use super::graphics::{Faults, Graphics};
use super::native::{NativeWindow, WindowGeometry};
use super::overlay::{Content, Overlay};
use super::readout::Readout;
use super::{UserEvent, input, now};
use crate::app::jobs::{Jobs, Outcome};
use crate::app::listener::Heard;
use crate::app::platform;
use crate::app::session::{Action, Effect, Session, Startup, Status};
use crate::app::speaker::Played;
use crate::app::surface::{Acquired, drawable_size};
use crate::engine::Event;
use crate::gpu::{GpuError, Target};

pub struct FluidView {
    pub(super) session: Session,
    pub(super) graphics: Graphics,
    overlay: Overlay,
    window: NativeWindow,

    readout: Readout,
    faults: Faults,
}

impl FluidView {
    /// Opens a GPU for `window`, and shows the window.
    pub fn new(
        event_loop: &ActiveEventLoop,
        mut window: NativeWindow,
        startup: Startup,
        proxy: EventLoopProxy<UserEvent>,
    ) -> Result<Self, GpuError> {
        let graphics =
            Graphics::open(event_loop, window.winit(), startup.stored.settings.machine.gpu)?;
        let limit = graphics.gpu.texture_limit();
        let size = drawable_size(window.size(), limit).unwrap_or([1, 1]);
        let (monitor, millihertz) = window.poll_monitor(now()).unzip();
        let mut view = Self {
            session: Session::new(&graphics.gpu, size, Startup { monitor, ..startup }),
            graphics,
            overlay: Overlay::new(event_loop, window.winit(), limit, proxy),
            window,

            readout: Readout::default(),
            faults: Faults::default(),
        };
        view.session.player.pacer().set_refresh_rate(millihertz.flatten());
        view.window.winit().set_visible(true);
        view.session.player.pacer().request(now());
        Ok(view)
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        let drawing = self.session.player.is_drawing();
        let on_control = self.overlay.handle(self.window.winit(), event, drawing);
        if let Some(input) = input::pointer(event) {
            // Under the lock, even a touch on the padlock paints.
            self.session.input(input, on_control && !self.session.is_locked());
        }
        if matches!(event, WindowEvent::Touch(_)) && platform::takes_drags_of_three_fingers() {
            self.session.warn_of_system_gestures();
        }
        if *event == WindowEvent::Focused(false) {
            self.overlay.hold_unlock_key(false);
        }
        self.window.handle(event);
    }

    /// Tab and Space are shortcuts except while a control has the focus, and so are the other keys
    /// except while a name is being typed.
    pub fn controls_want(&self, key: &KeyEvent) -> bool {
        match key.logical_key {
            Key::Named(NamedKey::Tab | NamedKey::Space) => self.overlay.has_focus(),
            Key::Named(NamedKey::Escape) => false,
            _ => self.overlay.is_typing(),
        }
    }

    /// Every key makes a burst. Holding the lock's own key unlocks, unless another key moves.
    pub fn handle_locked_key(&mut self, usual_action: Option<Action>, pressed: bool) {
        self.overlay.hold_unlock_key(pressed && usual_action == Some(Action::Lock));
        if pressed {
            self.perform(Action::Burst);
        }
    }

    pub fn perform(&mut self, action: Action) {
        if !self.overlay.perform(&action) {
            self.session.perform(action);
        }
    }

    pub fn handle_outcome(&mut self, outcome: Outcome) {
        self.overlay.invalidate();
        self.session.handle_outcome(outcome);
    }

    pub fn hear(&mut self, heard: Heard) {
        if self.session.hear(heard) && !self.window.is_hidden() {
            self.session.player.pacer().request(now());
        }
    }

    pub fn follow_song(&mut self, run: u64, played: Played) {
        if self.session.follow_song(run, played) && !self.window.is_hidden() {
            self.session.player.pacer().request(now());
        }
    }

    pub fn handle_accessibility(&mut self, event: accesskit_winit::WindowEvent) {
        self.overlay.handle_accessibility(event);
    }

    fn apply_effects(&mut self, event_loop: &ActiveEventLoop, jobs: &mut Jobs) {
        for effect in self.session.take_effects() {
            match effect {
                Effect::Show(notice) => self.overlay.show_notice(notice),
                Effect::Job(request) => jobs.request(request),
                Effect::Window(action) => self.window.perform(event_loop, action),
            }
        }
    }

    /// Call after each batch of events. Returns the time to wake at, or `None` to sleep.
    pub fn finish_batch(
        &mut self,
        event_loop: &ActiveEventLoop,
        jobs: &mut Jobs,
    ) -> Option<Duration> {
        if let Some(paths) = self.window.take_dropped_files() {
            self.perform(Action::Open(paths));
        }
        if self.session.flush_input(now()) {
            self.session.player.pacer().request(now());
        }
        // A hidden window takes no steps, so its fluid would never reach the rest that saves it.
        if self.session.player.is_running() && self.window.is_hidden() {
            self.session.save_if_lasting();
        }
        self.session.autosave();
        self.apply_effects(event_loop, jobs);
        self.window.keep_screen_on(event_loop, self.session.plays_by_itself());
        if self.window.watch_coverage(self.session.plays_by_itself(), now()) {
            self.session.player.pacer().request(now());
        }
        if let Some(due) = self.overlay.take_frame_request() {
            self.session.player.pacer().request(due);
        }
        if self.session.player.pacer().take_due(now()) {
            self.window.winit().request_redraw();
        }
        self.session.player.pacer().deadline().into_iter().chain(self.window.coverage_due()).min()
    }

    /// Does one half of a frame. After an error, call [`FluidView::recover`].
    ///
    /// Under vsync, acquiring a texture blocks for most of a refresh. So the first half acquires one
    /// and returns to the event loop, which delivers the input that came meanwhile. The second half
    /// draws, with that input.
    pub fn redraw(&mut self) -> Result<(), GpuError> {
        match self.graphics.acquired.take() {
            None => {
                self.begin_frame();
                self.graphics.acquired = self.acquire()?;
                if self.graphics.acquired.is_some() {
                    self.window.winit().request_redraw();
                }
                Ok(())
            }
            Some(frame) if self.graphics.surface.fits(&frame, self.window.size()) => {
                self.draw(frame)
            }
            Some(outdated) if self.graphics.surface.must_present() => self.draw(outdated),
            // Wayland may disconnect a maximised window that presents its old size.
            Some(outdated) => {
                self.graphics.surface.discard(outdated);
                self.acquire()?.map_or(Ok(()), |frame| self.draw(frame))
            }
        }
    }

    fn begin_frame(&mut self) {
        if let Some((monitor, millihertz)) = self.window.poll_monitor(now()) {
            self.session.player.set_monitor(monitor);
            self.session.player.pacer().set_refresh_rate(millihertz);
        }
        self.session.player.begin_frame(now());
    }

    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        let acquired = match self.window.is_hidden() {
            true => Acquired::Hidden,
            false => self.graphics.surface.acquire(self.window.size())?,
        };
        match acquired {
            Acquired::Frame(frame) => return Ok(Some(frame)),
            Acquired::Retry => self.session.player.pacer().request(now()),
            Acquired::Hidden => self.session.player.stop_clock(),
        }
        Ok(None)
    }

    fn draw(&mut self, frame: wgpu::SurfaceTexture) -> Result<(), GpuError> {
        let now = now();
        let size = [frame.texture.width(), frame.texture.height()];
        let fits = self.graphics.surface.fits(&frame, self.window.size());
        if fits && self.window.take_settled_resize(now) {
            self.session.player.send(Event::Resize(size));
        }
        if self.window.may_be_throttled(now) || self.graphics.precompiler.is_busy() {
            self.session.player.auto_quality().ignore_next_frame();
        }
        self.readout.note_frame(self.session.player.frame_time(now));
        self.session.advance(now);
        let actions = self.update_controls(size)?;

        let view = frame.texture.create_view(&Default::default());
        self.session
            .player
            .draw_beneath(Target { view: &view }, |pass| self.graphics.painter.paint(pass));
        self.graphics.gpu.check()?;
        self.window.winit().pre_present_notify();
        self.graphics.surface.present(frame);
        self.graphics.precompiler.request(self.session.settings());

        let next =
            if self.session.player.is_running() { Some(now) } else { self.window.resize_settles() };
        if let Some(next) = next {
            self.session.player.pacer().request(next);
        }
        for action in actions {
            self.perform(action);
        }
        Ok(())
    }

    /// Returns the actions that the user triggered in the controls.
    fn update_controls(&mut self, size: [u32; 2]) -> Result<Vec<Action>, GpuError> {
        let status = self.session.status();
        self.window.set_title(status.settings.mode);
        let readout = status.settings.machine.readout;
        let readout = readout.then(|| self.readout.line(&self.session, &self.graphics.gpu));
        let content = Content { status, readout, size };
        let Some((meshes, actions)) = self.overlay.update(self.window.winit(), content) else {
            return Ok(Vec::new());
        };
        self.graphics.painter.upload(meshes).map(|()| actions)
    }

    /// Continues on a new device. Fails if there is none, or if faults keep coming.
    pub fn recover(
        mut self,
        event_loop: &ActiveEventLoop,
        fault: GpuError,
    ) -> Result<Self, GpuError> {
        self.faults.tolerate(fault, now())?;
        let preference = self.session.settings().machine.gpu;
        // Direct3D 12 returns the same lost device for as long as anything refers to it.
        let suspended = self.session.suspend();
        drop(self.graphics);

        let mut graphics = Graphics::open(event_loop, self.window.winit(), preference)?;
        if let Some(atlas) = self.overlay.font_atlas() {
            graphics.painter.upload_font_atlas(atlas);
        }
        self.overlay.forget_textures();
        Ok(Self { session: suspended.resume(&graphics.gpu), graphics, ..self })
    }

    /// Call before dropping the view or recovering it. It makes no call to the window system, which
    /// may have ended.
    pub fn save_work(&mut self, jobs: &mut Jobs) {
        self.session.end_take();
        if self.graphics.gpu.check().is_ok() {
            self.session.leave_picture();
        }
        for effect in self.session.take_effects() {
            if let Effect::Job(request) = effect {
                jobs.request(request);
            }
        }
    }

    pub fn status(&self) -> Status {
        self.session.status()
    }

    pub fn geometry(&self) -> WindowGeometry {
        self.window.geometry()
    }
}
