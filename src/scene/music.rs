//! A scene's music. It is analysed as the scene opens, so a bad file is refused before any frame.

use std::path::PathBuf;
use std::time::Duration;

use super::{Change, Cue, LONGEST, Scene};
use crate::engine::Event;
use crate::media::audio::{Analyser, Song};

impl Scene {
    /// Adds what is heard in the file as cues. With `sets_duration`, the scene ends with the music.
    pub(super) fn add_music(&mut self, path: PathBuf, sets_duration: bool) -> Result<(), String> {
        let mut song = Song::open(&path).map_err(|error| error.to_string())?;
        let (mut analyser, mut frames) = (None, Vec::new());
        while song.position() <= self.duration {
            let Some(next) = song.next_frames().map_err(|error| error.to_string())? else { break };
            next.clone_into(&mut frames);
            let analyser = analyser.get_or_insert_with(|| Analyser::new(song.sample_rate(), 2));
            analyser.feed(frames.as_flattened(), |seconds, sound| {
                let change = Change::Event(Event::Sound(sound));
                self.cues.push(Cue { at: Duration::from_secs_f64(seconds), change });
            });
        }
        if sets_duration && song.position() > LONGEST {
            return Err(format!("{} lasts over an hour: give a duration", path.display()));
        }
        if sets_duration {
            self.duration = song.position();
        }
        self.source_files.push(path.clone());
        self.music = Some(path);
        Ok(())
    }
}
