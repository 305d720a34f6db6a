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
use crate::app::jobs::{Job, Outcome};
use crate::app::listener::Heard;
use crate::app::platform;
use crate::app::session::{Action, Effect, Session, Startup};
use crate::app::speaker::Played;
use crate::app::surface::{Acquired, FrameTimer, RETRY_INTERVAL, drawable_size};
use crate::engine::Event;
use crate::gpu::{GpuError, Target};

pub(crate) struct FluidView {
    pub(super) session: Session,
    pub(super) graphics: Graphics,
    overlay: Overlay,
    window: NativeWindow,
    pub(super) timer: FrameTimer,
    readout: Readout,
    faults: Faults,
}

impl FluidView {
    /// Opens a GPU for `window`, and shows the window.
    pub(crate) fn new(
        event_loop: &ActiveEventLoop,
        window: NativeWindow,
        startup: Startup,
        proxy: EventLoopProxy<UserEvent>,
    ) -> Result<Self, GpuError> {
        let graphics =
            Graphics::open(event_loop, window.winit(), startup.stored.settings.machine.gpu)?;
        let limit = graphics.gpu.texture_limit();
        let size = drawable_size(window.size(), limit).unwrap_or([1, 1]);
        let mut view = Self {
            session: Session::new(&graphics.gpu, size, startup),
            graphics,
            overlay: Overlay::new(event_loop, window.winit(), limit, proxy),
            window,
            timer: FrameTimer::default(),
            readout: Readout::default(),
            faults: Faults::default(),
        };
        view.session.player.set_refresh_rate(None);
        view.follow_monitor();
        view.window.winit().set_visible(true);
        view.timer.request(now());
        Ok(view)
    }

    pub(crate) fn handle(&mut self, event: &WindowEvent) {
        let drawing = self.session.player.is_drawing();
        let on_control = self.overlay.handle(self.window.winit(), event, drawing);
        if let Some(input) = input::pointer(event) {
            // Under the lock, even a touch on the padlock paints.
            self.session.player.add_input(input, on_control && !self.session.player.is_locked());
        }
        if matches!(event, WindowEvent::Touch(_)) && platform::takes_drags_of_three_fingers() {
            self.session.warn_of_system_gestures();
        }
        if *event == WindowEvent::Focused(false) {
            self.overlay.controls_mut().hold_unlock_key(false);
        }
        self.window.handle(event);
    }

    /// Tab and Space are shortcuts except while a control has the focus, and so are the other keys
    /// except while a name is being typed.
    pub(crate) fn controls_want(&self, key: &KeyEvent) -> bool {
        match key.logical_key {
            Key::Named(NamedKey::Tab | NamedKey::Space) => self.overlay.has_focus(),
            Key::Named(NamedKey::Escape) => false,
            _ => self.overlay.is_typing(),
        }
    }

    /// Every key makes a burst. Holding the lock's own key unlocks, unless another key moves.
    pub(crate) fn handle_locked_key(&mut self, usual_action: Option<Action>, pressed: bool) {
        self.overlay.controls_mut().hold_unlock_key(pressed && usual_action == Some(Action::Lock));
        if pressed {
            self.perform(Action::Burst);
        }
    }

    pub(crate) fn perform(&mut self, action: Action) {
        if !self.overlay.controls_mut().perform(&action) {
            self.session.perform(action);
        }
    }

    pub(crate) fn handle_outcome(&mut self, outcome: Outcome) {
        self.overlay.invalidate();
        self.session.handle_outcome(outcome);
    }

    pub(crate) fn hear(&mut self, heard: Heard) {
        if self.session.hear(heard) && !self.window.is_hidden() {
            self.timer.request(now());
        }
    }

    pub(crate) fn follow_song(&mut self, run: u64, played: Played) {
        if self.session.follow_song(run, played) && !self.window.is_hidden() {
            self.timer.request(now());
        }
    }

    pub(crate) fn handle_accessibility(&mut self, event: accesskit_winit::WindowEvent) {
        self.overlay.handle_accessibility(event);
    }

    /// Call after each batch of events. Returns the time to wake at, or `None` to sleep.
    pub(crate) fn finish_batch(&mut self, event_loop: &ActiveEventLoop) -> Option<Duration> {
        if let Some(paths) = self.window.take_dropped_files() {
            self.perform(Action::Job(Job::Open(paths)));
        }
        if self.session.flush_input(now()) {
            self.timer.request(now());
        }
        // A hidden window takes no steps, so its fluid would never reach the rest that saves it.
        if self.session.player.is_running() && self.window.is_hidden() {
            self.session.player.save_if_lasting();
        }
        for effect in self.session.finish_batch() {
            match effect {
                Effect::Show(notice) => self.overlay.controls_mut().show_notice(notice),
                Effect::Window(action) => self.window.perform(event_loop, action),
            }
        }
        self.window.keep_screen_on(event_loop, self.session.plays_by_itself());
        if self.window.watch_coverage(self.session.plays_by_itself(), now()) {
            self.timer.request(now());
        }
        if let Some(due) = self.overlay.take_frame_request() {
            self.timer.request(due);
        }
        if self.timer.take_due(&self.session.player, now()) {
            self.window.winit().request_redraw();
        }
        let frame_due = self.timer.deadline(&self.session.player);
        frame_due.into_iter().chain(self.window.coverage_due()).min()
    }

    /// Does one half of a frame. After an error, call [`FluidView::recover`].
    ///
    /// Under vsync, acquiring a texture blocks for most of a refresh. So the first half acquires one
    /// and returns to the event loop, which delivers the input that came meanwhile. The second half
    /// draws, with that input.
    pub(crate) fn redraw(&mut self) -> Result<(), GpuError> {
        match self.graphics.acquired.take() {
            None => {
                self.follow_monitor();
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

    fn follow_monitor(&mut self) {
        if let Some((monitor, millihertz)) = self.window.poll_monitor(now()) {
            self.session.player.set_monitor(monitor);
            self.session.player.set_refresh_rate(millihertz);
        }
    }

    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        let acquired = match self.window.is_hidden() {
            true => Acquired::Hidden,
            false => self.graphics.surface.acquire(self.window.size())?,
        };
        match acquired {
            Acquired::Frame(frame) => return Ok(Some(frame)),
            Acquired::Retry => self.timer.request(now() + RETRY_INTERVAL),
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
            self.session.player.excuse_late_frame();
        }
        self.readout.note_frame(self.session.player.frame_time(now));
        // This frame answers every request so far.
        self.timer = FrameTimer::default();
        self.session.refresh(now);
        let actions = self.update_controls(size)?;

        let view = frame.texture.create_view(&wgpu::TextureViewDescriptor::default());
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
            self.timer.request(next);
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
    pub(crate) fn recover(
        mut self,
        event_loop: &ActiveEventLoop,
        fault: GpuError,
    ) -> Result<Self, GpuError> {
        let preference = self.session.settings().machine.gpu;
        let mut reopened = None;
        let session = self.session.on_new_device(|| {
            drop(self.graphics);
            self.faults.tolerate(fault, now())?;
            let graphics = Graphics::open(event_loop, self.window.winit(), preference)?;
            Ok(reopened.insert(graphics).gpu.clone())
        })?;
        let mut graphics = reopened.expect("the session has its device");
        if let Some(atlas) = self.overlay.font_atlas() {
            graphics.painter.upload_font_atlas(atlas);
        }
        self.overlay.controls_mut().forget_textures();
        Ok(Self { session, graphics, ..self })
    }

    pub(crate) fn geometry(&self) -> WindowGeometry {
        self.window.geometry()
    }
}
