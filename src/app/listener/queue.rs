//! Sounds that wait for the `audio_delay` setting.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::media::audio::Sound;

/// Music is reported about 30 times a second, so a gap this long is silence. WASAPI's loopback sends
/// no samples at all while nothing plays, and the analyser would never report the end.
const LONGEST_GAP: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct SoundQueue {
    pub delay: Duration,
    /// Each sound with the time at which it arrived. Music is always followed by a silence, which
    /// the next sound replaces if it comes in time.
    waiting: VecDeque<(Instant, Sound)>,
}

impl SoundQueue {
    pub(crate) fn push(&mut self, sound: Sound, now: Instant) {
        self.waiting.pop_back_if(|(arrival, _)| *arrival > now);
        self.waiting.push_back((now, sound));
        if !sound.is_silence() {
            self.waiting.push_back((now + LONGEST_GAP, Sound::default()));
        }
    }

    /// When the next sound is due.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.waiting.front().map(|(arrival, _)| *arrival + self.delay)
    }

    pub(crate) fn pop_due(&mut self, now: Instant) -> Option<Sound> {
        let delay = self.delay;
        self.waiting.pop_front_if(|(arrival, _)| *arrival + delay <= now).map(|(_, sound)| sound)
    }
}

#[test]
fn music_is_delayed_and_ends_in_one_silence_when_the_samples_stop() {
    let start = Instant::now();
    let music = Sound::from_array([0.5; 7]);
    let at = |millis| start + Duration::from_millis(millis);
    let mut queue = SoundQueue { delay: Duration::from_secs(1), ..SoundQueue::default() };
    for millis in [0, 400, 800] {
        queue.push(music, at(millis));
    }
    let heard = [999, 1000, 1400, 1800, 2299, 2300].map(|millis| queue.pop_due(at(millis)));
    assert_eq!(heard, [None, Some(music), Some(music), Some(music), None, Some(Sound::default())]);
    assert_eq!(queue.deadline(), None);
}
