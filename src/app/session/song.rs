//! The song that is open: playing it, dancing to it, and filming it.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::{Notice, Session, SongAction, SongStatus};
use crate::app::jobs::{Export, ExportRequest, FilmChoice, Request, SongFilm};
use crate::app::speaker::{Played, Run};
use crate::media::audio::{Sound, Track};
use crate::scene::Music;

#[derive(Default)]
pub struct Deck {
    track: Option<Arc<Track>>,
    position: Duration,
    is_playing: bool,
    /// Counts the starts and the jumps.
    run: u64,
    /// Whether ffmpeg, which puts sound in a video, was installed when the last song was opened.
    pub has_ffmpeg: bool,
}

impl Deck {
    pub fn status(&self) -> Option<SongStatus> {
        self.track.as_ref().map(|track| SongStatus {
            name: track.path.file_stem().unwrap_or_default().to_string_lossy().into(),
            position: self.position.as_secs() as u32,
            length: track.length.as_secs_f32(),
            is_playing: self.is_playing,
        })
    }
}

impl Session {
    /// What the speaker should be playing now. A pause of the fluid holds the song too.
    pub fn song_to_play(&self) -> Option<Run> {
        let track =
            self.deck.track.clone().filter(|_| self.deck.is_playing && !self.player.is_paused())?;
        let delay = Duration::from_secs_f32(self.user_settings.machine.audio_delay);
        Some(Run { id: self.deck.run, track, from: self.deck.position, delay })
    }

    /// Takes the speaker's report. Returns whether it calls for a frame.
    pub fn follow_song(&mut self, run: u64, played: Played) -> bool {
        let second = self.deck.position.as_secs();
        match played {
            _ if run != self.deck.run => return false,
            // After a slow frame, the song has played on for a while before a pause reaches it.
            Played::Until(position, _) if self.song_to_play().is_none() => {
                self.deck.position = position;
                return position.as_secs() != second;
            }
            Played::Until(position, sounds) => {
                self.deck.position = position;
                self.line_up_take();
                for sound in sounds {
                    self.dance_to(sound);
                }
                return self.player.is_running() || position.as_secs() != second;
            }
            Played::Ended => {
                self.stop_song();
                self.deck.position = Duration::ZERO;
            }
            Played::Failed(problem) => {
                self.stop_song();
                self.show(Notice::Problem(problem));
            }
        }
        true
    }

    /// Notes where the song stood when the take first heard it.
    fn line_up_take(&mut self) {
        if let (Some(seconds), Some(track)) = (self.player.take_seconds(), &self.deck.track) {
            let (at, from) = (Duration::from_secs_f32(seconds), self.deck.position);
            self.saving.recording_music.get_or_insert_with(|| Music {
                at,
                from,
                ..Music::whole(track.path.clone())
            });
        }
    }

    pub(super) fn open_song(&mut self, track: Arc<Track>, has_ffmpeg: bool) {
        self.stop_song();
        self.deck = Deck { track: Some(track), has_ffmpeg, run: self.deck.run, ..Deck::default() };
        self.play_song();
    }

    pub(super) fn perform_on_song(&mut self, action: SongAction) {
        match action {
            SongAction::Choose => self.request(Request::ChooseSong),
            SongAction::Play => self.play_song(),
            SongAction::Pause => self.stop_song(),
            SongAction::Seek(position) => {
                self.end_take_with_music();
                (self.deck.position, self.deck.run) = (position, self.deck.run + 1);
            }
            SongAction::Close => {
                self.stop_song();
                self.deck.track = None;
            }
            SongAction::Film(stretch, choice) => self.film_song(stretch, choice),
        }
    }

    fn play_song(&mut self) {
        self.leave_replay();
        self.player.set_paused(false);
        (self.deck.is_playing, self.deck.run) = (self.deck.track.is_some(), self.deck.run + 1);
    }

    /// Pauses the song, and lets the dance end.
    pub(super) fn stop_song(&mut self) {
        if self.deck.is_playing {
            self.dance_to(Sound::default());
        }
        self.silence_song();
    }

    /// Pauses the song, and sends the fluid nothing, so that what was undone can be redone.
    pub(super) fn silence_song(&mut self) {
        if std::mem::take(&mut self.deck.is_playing) {
            self.hearing.meter = None;
            self.end_take_with_music();
        }
    }

    /// A film has one unbroken stretch of a song, so its take ends where the song stops or jumps.
    fn end_take_with_music(&mut self) {
        if self.saving.recording_music.is_some() {
            self.end_take();
        }
    }

    fn film_song(&mut self, stretch: Range<Duration>, choice: FilmChoice) {
        if self.saving.exports.contains_key(&Export::Film) {
            return self.show(Notice::Brief("The last one is still being saved".into()));
        }
        let Some(song) = self.deck.track.as_ref().map(|track| track.path.clone()) else { return };
        self.stop_song();
        let (stage, played) = (self.player.stage(), self.player.canvas_size());
        self.start_export(ExportRequest::Song(Box::new(SongFilm {
            song,
            stretch,
            stage,
            played,
            choice,
        })));
    }
}
