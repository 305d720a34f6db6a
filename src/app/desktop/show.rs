//! Plays ambient on every screen of a desktop, on one device.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Desktop, DesktopError, Screen};
use crate::app::jobs::Outcome;
use crate::app::listener::Heard;
use crate::app::session::{Action, Session, Startup};
use crate::app::storage::Stored;
use crate::app::surface::{Acquired, Device, Surface, drawable_size};
use crate::gpu::{self, Gpu, GpuError, Target};
use crate::media::picture::Picture;
use crate::player::{Monitor, Pacer};
use crate::settings::{Background, Settings};

/// A still picture is made by playing for this long, and then coming to rest.
const FILLING_TIME: Duration = Duration::from_secs(8);
/// A longer gap between frames means that the screen was hidden.
const LONGEST_GAP: Duration = Duration::from_secs(2);
/// The wait after a fault. It doubles while faults follow each other, because a GPU may be gone for
/// seconds after a suspend, or for good.
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(60);

pub struct Show {
    settings: Settings,
    backdrop: Option<(PathBuf, Arc<Picture>)>,
    still: bool,
    /// These are dropped before the device.
    views: Vec<View>,
    pub(super) device: Option<Device>,
    /// Until the first frame, a fault is an error and not something to wait out.
    pub(super) frames: u64,
    retry_at: Duration,
    retry_delay: Duration,
}

/// The fluid on one screen.
struct View {
    id: u64,
    /// In pixels, as the desktop last gave it.
    size: [u32; 2],
    session: Session,
    surface: Surface,
    pacer: Pacer,
    played: Duration,
    last_frame: Option<Duration>,
}

impl Show {
    pub fn new(settings: Settings) -> Result<Self, DesktopError> {
        let backdrop = match &settings.background {
            Background::Image(path) => Some((path.clone(), Arc::new(Picture::open(path)?))),
            Background::Colour(_) => None,
        };
        Ok(Self {
            settings,
            backdrop,
            still: false,
            views: Vec::new(),
            device: None,
            frames: 0,
            retry_at: Duration::ZERO,
            retry_delay: FIRST_RETRY,
        })
    }

    /// Lets the fluid come to rest, or play again.
    pub fn set_still(&mut self, still: bool) {
        self.still = still;
    }

    pub fn hear(&mut self, heard: &Heard) {
        self.views.iter_mut().for_each(|view| _ = view.session.hear(heard.clone()));
    }

    /// Whether anybody could see it dance.
    pub fn is_playing(&self, now: Duration) -> bool {
        let is_seen = |view: &View| view.last_frame.is_some_and(|last| now - last < LONGEST_GAP);
        !self.still && self.views.iter().any(is_seen)
    }

    /// Draws the frames that are due. Returns when the next one is, if that is known.
    pub fn update(
        &mut self,
        desktop: &mut dyn Desktop,
        now: Duration,
    ) -> Result<Option<Duration>, GpuError> {
        if now < self.retry_at {
            return Ok(Some(self.retry_at));
        }
        self.try_update(desktop, now).or_else(|fault| {
            if self.frames == 0 {
                return Err(fault);
            }
            log::warn!("{fault}");
            // Direct3D 12 returns the same lost device for as long as anything refers to it.
            self.views.clear();
            self.device = None;
            desktop.forget_frames();
            let follows_fault = now < self.retry_at + LONGEST_RETRY;
            self.retry_delay =
                if follows_fault { LONGEST_RETRY.min(2 * self.retry_delay) } else { FIRST_RETRY };
            self.retry_at = now + self.retry_delay;
            Ok(Some(self.retry_at))
        })
    }

    fn try_update(
        &mut self,
        desktop: &mut dyn Desktop,
        now: Duration,
    ) -> Result<Option<Duration>, GpuError> {
        self.device.iter().try_for_each(|device| device.gpu.check())?;
        let screens = desktop.screens();
        self.views.retain(|view| screens.iter().any(|screen| screen.id == view.id));
        let mut deadlines = Vec::new();
        for screen in &screens {
            let index = match self.views.iter().position(|view| view.id == screen.id) {
                Some(index) => index,
                None if screen.visible => self.open_view(desktop, screen)?,
                None => continue,
            };
            let view = &mut self.views[index];
            view.follow(screen, self.still, now);
            if screen.visible && view.pacer.take_due(now) {
                self.frames += u64::from(view.draw(desktop, now)?);
            }
            deadlines.extend(view.pacer.deadline().filter(|_| screen.visible));
        }
        Ok(deadlines.into_iter().min())
    }

    /// Returns its index.
    fn open_view(&mut self, desktop: &dyn Desktop, screen: &Screen) -> Result<usize, GpuError> {
        let (window, size) = (screen.window.clone(), screen.size);
        let (gpu, surface) = match &self.device {
            Some(device) => (device.gpu.clone(), device.create_surface(window, size)?),
            None => {
                let instance = gpu::instance(Some(desktop.display()));
                let (device, surface) =
                    Device::open(&instance, window, size, self.settings.machine.gpu)?;
                (self.device.insert(device).gpu.clone(), surface)
            }
        };
        let mut pacer = Pacer::default();
        pacer.set_limit(self.settings.machine.max_fps, true);
        self.views.push(View {
            id: screen.id,
            size: [0; 2],
            session: self.new_session(&gpu, screen),
            surface,
            pacer,
            played: Duration::ZERO,
            last_frame: None,
        });
        Ok(self.views.len() - 1)
    }

    fn new_session(&self, gpu: &Gpu, screen: &Screen) -> Session {
        let startup = Startup {
            stored: Stored { settings: self.settings.clone(), ..Stored::default() },
            seed: RandomState::new().hash_one(()),
            monitor: Some(Monitor { size: screen.size, scale_factor: screen.scale_factor }),
        };
        let size = drawable_size(screen.size, gpu.texture_limit()).unwrap_or([1, 1]);
        let mut session = Session::new(gpu, size, startup);
        if let Some((path, picture)) = self.backdrop.clone() {
            session.handle_outcome(Outcome::Backdrop(path, picture));
        }
        session
    }
}

impl View {
    /// Takes in what has changed, and asks for a frame if that calls for one.
    fn follow(&mut self, screen: &Screen, still: bool, now: Duration) {
        let plays = !still || self.played < FILLING_TIME;
        if plays != self.session.settings().ambient {
            self.session.perform(Action::ToggleAmbient);
        }
        // Nothing that happens here is saved or announced.
        self.session.take_effects();
        self.pacer.set_refresh_rate(screen.millihertz);
        let resized = std::mem::replace(&mut self.size, screen.size) != screen.size;
        if resized || screen.exposed || self.session.is_running() {
            self.pacer.request(now);
        }
    }

    /// Returns whether it presented a frame.
    fn draw(&mut self, desktop: &mut dyn Desktop, now: Duration) -> Result<bool, GpuError> {
        self.pacer.begin_frame(now);
        let Acquired::Frame(frame) = self.surface.acquire(self.size)? else {
            self.pacer.request(now);
            return Ok(false);
        };
        match self.last_frame.replace(now).map(|last| now - last) {
            Some(gap) if gap < LONGEST_GAP => self.played += gap,
            _ => self.session.stop_clock(),
        }
        self.session.resize([frame.texture.width(), frame.texture.height()]);
        self.session.advance(now, self.pacer.period());
        let view = frame.texture.create_view(&Default::default());
        self.session.draw(Target { view: &view }, |_| {});
        desktop.present(self.id, Box::new(|| self.surface.present(frame)));
        if self.session.is_running() {
            self.pacer.request(now);
        }
        Ok(true)
    }
}
