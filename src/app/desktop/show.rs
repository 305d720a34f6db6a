//! Plays the fluid on every screen of a desktop, on one device.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use super::{Desktop, Screen};
use crate::app::listener::Heard;
use crate::app::surface::{Acquired, Device, FrameTimer, RETRY_INTERVAL, Surface, drawable_size};
use crate::engine::Event;
use crate::gpu::{Gpu, GpuError, Target};
use crate::media::picture::Picture;
use crate::player::{Input, Monitor, Player};
use crate::settings::{Background, Settings};

/// A still picture is made by playing for this long, and then coming to rest.
const FILLING_TIME: Duration = Duration::from_secs(8);
/// A longer gap between frames means that the screen was hidden.
const LONGEST_GAP: Duration = Duration::from_secs(2);
/// How often the pointer is read between frames. No desktop sends its moves to a window that takes
/// no input.
const POINTER_INTERVAL: Duration = Duration::from_millis(100);
/// A pointer that has stood still for this long starts a new stroke.
const STROKE_GAP: Duration = Duration::from_millis(250);
/// The wait after a fault. It doubles while faults follow each other, because a GPU may be gone for
/// seconds after a suspend, or for good.
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(60);

pub(crate) struct Show {
    settings: Settings,
    backdrop: Option<Arc<Picture>>,
    still: bool,
    /// The outputs are dropped before the device.
    outputs: Vec<Output>,
    pub(super) device: Option<Device>,
    /// Until the first frame, a fault is an error and not something to wait out.
    pub(super) frames: u64,
    retry_at: Duration,
    retry_delay: Duration,
}

/// The fluid on one screen.
struct Output {
    id: u64,
    /// In pixels, as the desktop last gave it.
    size: [u32; 2],
    player: Player,
    timer: FrameTimer,
    surface: Surface,
    played: Duration,
    last_frame: Option<Duration>,
    last_visible: Duration,
    /// Where the pointer was last read, and when it last moved in this stroke.
    pointer: Option<[f32; 2]>,
    last_move: Option<Duration>,
}

impl Show {
    pub(crate) fn new(settings: Settings) -> Self {
        let backdrop = match &settings.background {
            Background::Image(path) => {
                // Nobody is there to see an error, and the fluid plays as well on black.
                Picture::open(path).inspect_err(|error| log::warn!("{error}")).ok().map(Arc::new)
            }
            Background::Colour(_) => None,
        };
        Self {
            settings,
            backdrop,
            still: false,
            outputs: Vec::new(),
            device: None,
            frames: 0,
            retry_at: Duration::ZERO,
            retry_delay: FIRST_RETRY,
        }
    }

    /// Lets the fluid come to rest, or play again.
    pub(crate) fn set_still(&mut self, still: bool) {
        self.still = still;
    }

    pub(crate) fn hear(&mut self, heard: &Heard) {
        if let Heard::Sound(sound) = *heard
            && self.settings.audio_strength > 0.0
        {
            for output in &mut self.outputs {
                output.player.send(Event::Sound(sound));
            }
        }
    }

    /// Whether anybody could see the fluid react to music.
    pub(crate) fn is_playing(&self, now: Duration) -> bool {
        let is_seen = |output: &Output| now - output.last_visible < LONGEST_GAP;
        !self.still && self.outputs.iter().any(is_seen)
    }

    /// Draws the frames that are due. Returns when to call again, if that is known.
    pub(crate) fn update(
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
            self.outputs.clear();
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
        if let Some(device) = &self.device {
            device.gpu.check()?;
        }
        let screens = desktop.screens();
        self.outputs.retain(|output| screens.iter().any(|screen| screen.id == output.id));
        let mut deadlines = Vec::new();
        for screen in &screens {
            let index = match self.outputs.iter().position(|output| output.id == screen.id) {
                Some(index) => index,
                None if screen.visible => self.open_output(desktop, screen)?,
                None => continue,
            };
            let output = &mut self.outputs[index];
            if screen.visible && self.settings.machine.hover && !self.still {
                output.follow_pointer(desktop.pointer(screen.id), now);
                deadlines.push(now + POINTER_INTERVAL);
            }
            let is_filling = output.played < FILLING_TIME;
            output.follow(screen, self.settings.ambient && (is_filling || !self.still), now);
            if screen.visible && output.timer.take_due(&output.player, now) {
                self.frames += u64::from(output.draw(desktop, now)?);
            }
            deadlines.extend(output.timer.deadline(&output.player).filter(|_| screen.visible));
        }
        Ok(deadlines.into_iter().min())
    }

    /// Returns the new output's index.
    fn open_output(&mut self, desktop: &dyn Desktop, screen: &Screen) -> Result<usize, GpuError> {
        let window = screen.window.clone();
        let size = screen.size;
        let (gpu, surface) = match &self.device {
            Some(device) => (device.gpu.clone(), device.create_surface(window, size)?),
            None => {
                let (device, surface) =
                    Device::open(Some(desktop.display()), window, size, self.settings.machine.gpu)?;
                (self.device.insert(device).gpu.clone(), surface)
            }
        };

        self.outputs.push(Output {
            id: screen.id,
            size: [0; 2],
            player: self.new_player(&gpu, screen),
            timer: FrameTimer::default(),
            surface,
            played: Duration::ZERO,
            last_frame: None,
            last_visible: Duration::ZERO,
            pointer: None,
            last_move: None,
        });
        Ok(self.outputs.len() - 1)
    }

    fn new_player(&self, gpu: &Gpu, screen: &Screen) -> Player {
        let size = drawable_size(screen.size, gpu.texture_limit()).unwrap_or([1, 1]);
        let seed = RandomState::new().hash_one(());
        let mut player = Player::new(gpu, size, self.settings.clone(), seed).unattended();
        player.set_monitor(Monitor { size: screen.size, scale_factor: screen.scale_factor });
        if let Some(picture) = &self.backdrop {
            player.send(Event::Backdrop(picture.clone()));
        }
        player
    }
}

impl Output {
    /// Only a move stirs, so a pointer that is merely there lets the fluid rest.
    fn follow_pointer(&mut self, pointer: Option<[f32; 2]>, now: Duration) {
        match (std::mem::replace(&mut self.pointer, pointer), pointer) {
            (Some(from), Some(to)) if from != to => {
                if self.last_move.replace(now).is_none() {
                    self.player.input(Input::CursorEntered);
                }
                self.player.input(Input::CursorMoved(to));
            }
            (_, None) => self.last_move = None,
            // Only a reading shows that it stood still. A slow frame must not break the stroke.
            _ => _ = self.last_move.take_if(|last| now - *last > STROKE_GAP),
        }
    }

    /// Takes in what has changed, and asks for a frame if that calls for one.
    fn follow(&mut self, screen: &Screen, ambient: bool, now: Duration) {
        if screen.visible {
            self.last_visible = now;
        }
        if ambient != self.player.settings().ambient {
            let settings = Settings { ambient, ..self.player.settings().clone() };
            self.player.send(Event::Settings(Box::new(settings)));
        }
        self.player.set_refresh_rate(screen.millihertz);
        let resized = std::mem::replace(&mut self.size, screen.size) != screen.size;
        if resized || screen.exposed || self.player.is_running() {
            self.timer.request(now);
        }
    }

    /// Returns whether it presented a frame.
    fn draw(&mut self, desktop: &mut dyn Desktop, now: Duration) -> Result<bool, GpuError> {
        let Acquired::Frame(frame) = self.surface.acquire(self.size)? else {
            self.timer.request(now + RETRY_INTERVAL);
            return Ok(false);
        };
        match self.last_frame.replace(now).map(|last| now - last) {
            Some(gap) if gap < LONGEST_GAP => self.played += gap,
            _ => self.player.stop_clock(),
        }
        self.player.send(Event::Resize([frame.texture.width(), frame.texture.height()]));
        self.player.refresh(now);
        let view = frame.texture.create_view(&wgpu::TextureViewDescriptor::default());
        self.player.draw(Target { view: &view });
        desktop.present(self.id, Box::new(|| self.surface.present(frame)));
        if self.player.is_running() {
            self.timer.request(now);
        }
        Ok(true)
    }
}
