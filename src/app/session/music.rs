//! What the fluid dances to: what the listener hears, or the song that is open.

use std::sync::Arc;
use std::time::Duration;

use super::host::Host;
use super::status::{Hearing, SongStatus};
use crate::app::listener::Heard;
use crate::app::speaker::{Played, Run};
use crate::engine::Event;
use crate::media::audio::{Sound, Track};
use crate::player::{PlaybackPhase, Player};
use crate::settings::Audio;

/// The steps of the level meter. Few, so that the controls are seldom laid out again.
const METER_STEPS: f32 = 4.0;

#[derive(Default)]
pub(crate) struct SongPlayer {
    pub hearing: Hearing,
    /// The `audio` setting that `hearing` is for.
    audio: Option<Audio>,
    pub track: Option<Arc<Track>>,
    position: Duration,
    is_playing: bool,
    /// Counts the starts and the jumps.
    run: u64,
}

impl SongPlayer {
    pub(crate) fn status(&self) -> Option<SongStatus> {
        self.track.as_ref().map(|track| SongStatus {
            name: track.path.file_stem().unwrap_or_default().to_string_lossy().into(),
            position: self.position.as_secs() as u32,
            length: track.length.as_secs_f32(),
            is_playing: self.is_playing,
        })
    }

    /// The id of the unbroken stretch of the song that is playing.
    pub(crate) fn run(&self) -> Option<u64> {
        self.is_playing.then_some(self.run)
    }

    /// What the speaker should be playing now. A pause of the fluid holds the song too.
    pub(crate) fn to_play(&self, player: &Player) -> Option<Run> {
        let track = self.track.clone().filter(|_| self.is_playing && !player.is_paused())?;
        let delay = Duration::from_secs_f32(player.settings().machine.audio_delay);
        Some(Run { id: self.run, track, from: self.position, delay })
    }

    /// Forgets what was heard, if the `audio` setting has changed.
    pub(crate) fn follow_setting(&mut self, audio: Audio) {
        if self.audio.replace(audio) != Some(audio) {
            self.hearing = Hearing::default();
        }
    }

    /// Takes the listener's report. Returns whether it calls for a frame.
    pub(crate) fn hear(&mut self, heard: Heard, player: &mut Player, host: &mut Host) -> bool {
        let before = self.hearing.clone();
        match heard {
            // It may have been on its way when the listener was stopped.
            _ if player.settings().machine.audio == Audio::Off => {}
            // It would be hearing the song a second time.
            Heard::Sound(_) if self.to_play(player).is_some() => {}
            Heard::Device(device) => self.hearing = Hearing { device: Some(device), meter: None },
            Heard::Failed(problem) => {
                self.hearing = Hearing::default();
                host.problem(problem);
                return true;
            }
            // A scene has its own music, and a pause has none.
            Heard::Sound(_)
                if player.is_paused()
                    || player.playback_phase() == Some(PlaybackPhase::Playing) =>
            {
                self.hearing.meter = None
            }
            Heard::Sound(sound) => self.dance_to(sound, player),
        }
        self.hearing.device != before.device
            || self.hearing.meter.is_some() != before.meter.is_some()
            || player.is_running()
    }

    /// Takes the speaker's report. Returns whether it calls for a frame.
    pub(crate) fn follow(
        &mut self,
        run: u64,
        played: Played,
        player: &mut Player,
        host: &mut Host,
    ) -> bool {
        match played {
            _ if run != self.run => return false,
            Played::Until(position, sounds) => {
                let before = std::mem::replace(&mut self.position, position);
                // After a slow frame, the song has played on for a while before a pause reaches it.
                if self.to_play(player).is_some() {
                    sounds.into_iter().for_each(|sound| self.dance_to(sound, player));
                }
                return player.is_running() || position.as_secs() != before.as_secs();
            }
            Played::Ended => self.position = Duration::ZERO,
            Played::Failed(problem) => host.problem(problem),
        }
        self.stop(player);
        true
    }

    fn dance_to(&mut self, sound: Sound, player: &mut Player) {
        let levels = [sound.bass, sound.middle, sound.treble];
        self.hearing.meter = (!sound.is_silence())
            .then(|| levels.map(|level| (level * METER_STEPS).round() / METER_STEPS));
        if player.settings_in_force().audio_strength > 0.0 {
            player.send(Event::Sound(sound));
        }
    }

    /// Replaces the song. A new one starts to play.
    pub(crate) fn open(&mut self, track: Option<Arc<Track>>, player: &mut Player) {
        self.stop(player);
        self.seek(Duration::ZERO);
        self.track = track;
        self.play(player);
    }

    pub(crate) fn play(&mut self, player: &mut Player) {
        if self.track.is_some() {
            player.leave_scene();
            player.set_paused(false);
            self.is_playing = true;
            self.run += 1;
        }
    }

    pub(crate) fn seek(&mut self, position: Duration) {
        self.position = position;
        self.run += 1;
    }

    /// Pauses the song, and lets the dance end.
    pub(crate) fn stop(&mut self, player: &mut Player) {
        if self.is_playing {
            self.dance_to(Sound::default(), player);
        }
        self.silence();
    }

    /// Pauses the song, and sends the fluid nothing, so that what was undone can be redone.
    pub(crate) fn silence(&mut self) {
        if std::mem::take(&mut self.is_playing) {
            self.hearing.meter = None;
        }
    }
}
