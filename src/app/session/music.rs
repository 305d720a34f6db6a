//! What the session does with what the listener has heard.

use super::{Hearing, Notice, Session};
use crate::app::listener::Heard;
use crate::engine::Event;
use crate::media::audio::Sound;
use crate::settings::Audio;

/// The steps of the level meter. Few, so that the controls are seldom laid out again.
const METER_STEPS: f32 = 4.0;

impl Session {
    /// Returns whether it calls for a frame.
    pub fn hear(&mut self, heard: Heard) -> bool {
        let before = self.hearing.clone();
        match heard {
            // It may have been on its way when the listener was stopped.
            _ if self.user_settings.machine.audio == Audio::Off => {}
            // It would be hearing the song a second time.
            Heard::Sound(_) if self.song_to_play().is_some() => {}
            Heard::Device(device) => {
                self.hearing = Hearing { device: Some(device), ..Hearing::default() }
            }
            Heard::Failed(problem) => {
                self.hearing = Hearing::default();
                self.show(Notice::Problem(problem));
                return true;
            }
            // A replay has its own music, and a pause has none.
            Heard::Sound(_) if self.player.is_paused() || self.is_replaying() => {
                self.hearing.meter = None
            }
            Heard::Sound(sound) => self.dance_to(sound),
        }
        self.hearing.device != before.device
            || self.hearing.meter.is_some() != before.meter.is_some()
            || self.player.is_running()
    }

    pub(super) fn dance_to(&mut self, sound: Sound) {
        let levels = [sound.bass, sound.middle, sound.treble];
        self.hearing.meter = (!sound.is_silence())
            .then(|| levels.map(|level| (level * METER_STEPS).round() / METER_STEPS));
        if self.settings().audio_strength > 0.0 {
            // Music that wakes the fluid is a step of undo, and the photo is then no longer the last.
            self.placing.photo.take_if(|_| !self.player.is_running());
            self.player.send(Event::Sound(sound));
        }
    }

    pub(super) fn toggle_music(&mut self) {
        self.edit_setting("audio", |settings, _| {
            let audio = &mut settings.machine.audio;
            *audio = if *audio == Audio::Off { Audio::System } else { Audio::Off };
            if *audio == Audio::Off { "Music: off" } else { "Dancing to what the computer plays" }
                .into()
        });
    }
}
