//! What the window adds to a [`Player`]: the user's settings and presets, the lock, Drops, saving,
//! the gallery and replays.
//!
//! A session touches no file and reads no clock. Every `now` is the time since some fixed moment,
//! such as the program's start. Its owner does this:
//!
//! 1. Passes on [`Input`], [`Action`]s and the jobs' outcomes as they arrive.
//! 2. Calls [`Session::advance`] and draws the player for each frame, while that is running.
//! 3. Calls [`Session::autosave`] after each batch of those.
//! 4. Carries out the [`Effect`]s from [`Session::take_effects`].

mod action;
mod exports;
mod gallery;
mod lock;
mod music;
mod perform;
mod placing;
mod presets;
mod replay;
mod saving;
mod settings;
mod song;
mod status;
#[cfg(test)]
mod tests;
mod undo;

use std::time::Duration;

pub use super::storage::GalleryEntry;
pub use action::{
    Action, Effect, GalleryAction, Notice, PictureUse, Placement, PresetAction, SongAction,
    TitleAction, WindowAction,
};
pub use status::{
    GalleryStatus, Hearing, PresetEntry, Progress, ReplayPhase, SongStatus, Status, Thumbnail,
};

use super::jobs::Request;
use super::reward::DropReward;
use super::storage::{State, StateChange, Stored};
use super::wallpaper::WallpaperState;
use crate::gpu::Gpu;
use crate::player::{Input, Monitor, Player, Suspended};
use crate::settings::Settings;
use gallery::Listing;
use placing::Placing;
use presets::Library;
use replay::PlayingScene;
use saving::Saving;
use song::Deck;

/// What a session starts from.
pub struct Startup {
    pub stored: Stored,
    pub seed: u64,
    pub monitor: Option<Monitor>,
}

/// One canvas and its user. `P` is [`Suspended`] while the session has no GPU.
pub struct Session<P = Player> {
    pub player: P,
    /// A replay has its own settings, and never changes these.
    user_settings: Settings,
    library: Library,
    locked: bool,
    hearing: Hearing,
    deck: Deck,
    placing: Placing,
    replay: Option<PlayingScene>,
    reward: DropReward,
    /// This session's copy of the state file.
    state: State,
    saving: Saving,
    gallery: Listing,
    wallpaper: WallpaperState,
    effects: Vec<Effect>,
}

impl Session {
    /// Starts in a window of `size` pixels, with the stored picture or else an empty canvas.
    pub fn new(gpu: &Gpu, size: [u32; 2], startup: Startup) -> Self {
        let Startup { stored: Stored { settings, presets, state, picture }, seed, monitor } =
            startup;
        let mut player = Player::new(gpu, size, settings.clone(), seed);
        player.auto_quality().note_last_run(state.ended_on_touch);
        if let Some(monitor) = monitor {
            player.set_monitor(monitor);
        }
        let mut session = Self {
            player,
            user_settings: settings.clone(),
            library: Library::new(presets),
            locked: false,
            hearing: Hearing::default(),
            deck: Deck::default(),
            placing: Placing::default(),
            replay: None,
            reward: DropReward::default(),
            state,
            saving: Saving::default(),
            gallery: Listing::default(),
            wallpaper: WallpaperState::default(),
            effects: Vec::new(),
        };
        session.autosave();
        match picture {
            Some(picture) => session.open_picture(picture, settings),
            None => session.load_backdrop(),
        }
        session.report_rescued();
        session
    }

    /// Queues pointer input until [`Session::flush_input`]. Input `on_control` starts no stroke.
    pub fn input(&mut self, input: Input, on_control: bool) {
        self.player.pointers().handle(input, on_control);
    }

    /// Hands the queued input to the player. Returns whether it calls for a frame.
    pub fn flush_input(&mut self, now: Duration) -> bool {
        let pressed = self.queue_strokes();
        let dragged = self.player.pointers().take_dragged();
        if !self.player.is_paused() && !self.locked && self.reward.drag(dragged, now) {
            self.change_state(StateChange::Drop);
        }
        pressed || self.player.has_queued_strokes()
    }

    /// Says where the switch is, once. The lock saves nothing, so under it that is once in a run.
    pub fn warn_of_system_gestures(&mut self) {
        if std::mem::replace(&mut self.state.knows_system_gestures, true) {
            return;
        }
        let warning = "Windows takes drags of three or four fingers for itself. To play with them, \
                       turn them off in its Settings > Bluetooth & devices > Touch";
        self.show(Notice::Problem(warning.into()));
        if !self.locked {
            self.change_state(StateChange::ToldOfSystemGestures);
        }
    }

    /// Returns whether there was a press.
    fn queue_strokes(&mut self) -> bool {
        let Some(by_finger) = self.player.queue_strokes() else { return false };
        self.leave_ended_replay();
        (self.saving.offers_film, self.placing.photo) = (false, None);
        if !self.locked && (!self.state.has_played || self.state.ended_on_touch != by_finger) {
            self.change_state(StateChange::Played { by_finger });
        }
        true
    }

    /// Moves the fluid on to `now`.
    pub fn advance(&mut self, now: Duration) {
        self.flush_input(now);
        // An export or a thumbnail shares the GPU, so a late frame says nothing about the machine.
        if !self.saving.exports.is_empty() || self.library.is_busy() || self.gallery.is_busy() {
            self.player.auto_quality().ignore_next_frame();
        }
        if self.is_replaying() {
            self.advance_replay(now);
        } else {
            self.player.advance(now);
        }
        if self.player.take_is_full() {
            self.end_take();
        }
    }

    /// Drops everything that refers to the GPU.
    pub fn suspend(mut self) -> Session<Suspended> {
        self.end_take();
        self.leave_replay();
        self.saving.held_picture = None;

        self.map_player(Player::suspend)
    }

    /// Whether ambient, a replay or music is keeping the fluid moving.
    pub fn plays_by_itself(&self) -> bool {
        let hears_music = self.hearing.meter.is_some();
        self.player.is_running() && (self.settings().ambient || self.is_replaying() || hears_music)
    }

    pub fn status(&self) -> Status {
        Status {
            settings: self.settings().clone(),
            untweaked: self.untweaked(),
            presets: self.library.entries.clone(),
            gallery: self.gallery.status(self.player.picture()),
            own_values: self.state.own.clone(),
            can_undo_reset: self.state.before_reset.contains_key(&self.user_settings.preset),
            drops: self.state.drops,
            first_run: !self.state.has_played,
            has_used_controls: self.state.has_used_controls,
            by_finger: self.state.ended_on_touch,
            locked: self.locked,
            hearing: self.hearing.clone(),
            song: self.deck.status(),
            has_ffmpeg: self.deck.has_ffmpeg,
            draft: self.placing.draft.clone(),
            offers_picture_uses: self.placing.photo.is_some(),
            canvas_share: self.player.canvas_share(),
            take_has_song: self.saving.last_take_music.is_some(),
            drawing: self.player.is_drawing(),
            paused: self.player.is_paused(),
            can_undo: self.player.can_undo(),
            can_redo: self.player.can_redo(),
            tool: self.player.tool(),
            recorded: self.player.take_seconds().map(|seconds| seconds as u64),
            replay: self.replay.as_ref().map(PlayingScene::phase),
            is_lasting: self.player.is_lasting(),
            can_clip: self.player.can_clip(),
            offers_film: self.saving.offers_film,
            exports: self.saving.exports.clone(),
            is_quitting: self.saving.is_quitting,
            has_take: self.saving.last_take.is_some(),
            unsaved: self.saving.unsaved,
            wallpaper: self.wallpaper,
        }
    }

    /// Returns the effects since the last call, in order.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    fn show(&mut self, notice: Notice) {
        self.effects.push(Effect::Show(notice));
    }

    fn change_state(&mut self, change: StateChange) {
        self.state.apply(&change);
        self.request(Request::SaveState(change));
    }

    fn request(&mut self, request: Request) {
        self.effects.push(Effect::Job(request));
    }
}

impl Session<Suspended> {
    pub fn resume(self, gpu: &Gpu) -> Session {
        let mut session = self.map_player(|suspended| suspended.resume(gpu));
        session.show(Notice::Info("The graphics device was reset".into()));
        session
    }
}

impl<P> Session<P> {
    fn map_player<T>(self, map: impl FnOnce(P) -> T) -> Session<T> {
        Session {
            player: map(self.player),
            user_settings: self.user_settings,
            library: self.library,
            locked: self.locked,
            hearing: self.hearing,
            deck: self.deck,
            placing: self.placing,
            replay: self.replay,
            reward: self.reward,
            state: self.state,
            saving: self.saving,
            gallery: self.gallery,
            wallpaper: self.wallpaper,
            effects: self.effects,
        }
    }
}
