//! A video's sound. An encoder gets the samples that were analysed, and not the file, because
//! decoders disagree by a frame or more on where MP3 and AAC begin. No tag is copied that way either.

use std::time::Duration;

use crate::media::audio::{Song, SongError};
use crate::scene::Music;

/// Where the song is cut, it fades in and out over these times. The first is short, to keep a downbeat.
const FADE_IN: Duration = Duration::from_millis(20);
const FADE_OUT: Duration = Duration::from_millis(300);
/// A song that goes on for less than this after the film is not cut, but rounded to a whole frame.
const LEAST_CUT: Duration = Duration::from_millis(100);

pub(crate) struct Soundtrack {
    pub frames: Vec<[f32; 2]>,
    pub sample_rate: u32,
}

impl Soundtrack {
    /// What a scene has of `music` from `start`, cut or padded with silence to `duration`.
    pub(crate) fn decode(
        music: &Music,
        start: Duration,
        duration: Duration,
    ) -> Result<Self, SongError> {
        let mut song = Song::open(&music.path)?;
        let end = music.end.map_or(duration, |end| end.saturating_sub(start).min(duration));
        let silence = music.at.saturating_sub(start).min(end);
        let from = music.from + start.saturating_sub(music.at);
        let until = from + (end - silence);
        let (mut frames, mut decoded) = (Vec::new(), 0);
        while song.position() <= until + LEAST_CUT
            && let Some(packet) = song.next_frames()?.map(<[_]>::to_vec)
        {
            let wanted = frames_in(from, &song)..frames_in(until, &song);
            let numbered = (decoded..).zip(&packet);
            frames.extend(numbered.filter_map(|(at, frame)| wanted.contains(&at).then_some(frame)));
            decoded += packet.len();
        }

        let longest_fade = frames.len() / 4;
        if !from.is_zero() {
            fade_up(frames.iter_mut().take(frames_in(FADE_IN, &song).min(longest_fade)));
        }
        if song.position() > until + LEAST_CUT {
            fade_up(frames.iter_mut().rev().take(frames_in(FADE_OUT, &song).min(longest_fade)));
        }
        frames.splice(..0, std::iter::repeat_n([0.0; 2], frames_in(silence, &song)));
        frames.resize(frames_in(duration, &song).max(1), [0.0; 2]);
        Ok(Self { frames, sample_rate: song.sample_rate() })
    }
}

fn frames_in(time: Duration, song: &Song) -> usize {
    (time.as_secs_f64() * f64::from(song.sample_rate())).round() as usize
}

/// Scales `frames` by a gain that rises from 0 to 1.
fn fade_up<'a>(frames: impl ExactSizeIterator<Item = &'a mut [f32; 2]>) {
    let count = frames.len() as f32;
    for (index, frame) in frames.enumerate() {
        *frame = frame.map(|sample| sample * (index as f32 + 0.5) / count);
    }
}

#[test]
fn the_sound_starts_at_its_sample_and_fades_only_where_it_is_cut() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ramp.wav");
    // Three seconds at 8000 Hz, in which each sample is 0.25 and a tenth of its time.
    let mut ffmpeg = crate::media::ffmpeg::command();
    ffmpeg.args("-f lavfi -i aevalsrc=0.25+t/10:s=8000:d=3 -c:a pcm_f32le".split(' '));
    assert!(ffmpeg.arg(&path).status().unwrap().success());
    for ([at, from, start, length], expected) in [
        ([0, 0, 0, 3], [0.25, 0.3, 0.4, 0.55]),
        ([0, 0, 1, 2], [0.0, 0.4, 0.5, 0.55]),
        ([0, 0, 0, 2], [0.25, 0.3, 0.4, 0.0]),
        ([1, 1, 0, 2], [0.0, 0.0, 0.4, 0.0]),
        ([1, 1, 2, 2], [0.0, 0.5, 0.0, 0.0]),
    ] {
        let [at, from, start, length] = [at, from, start, length].map(Duration::from_secs);
        let music = Music { at, from, ..Music::whole(path.clone()) };
        let sound = Soundtrack::decode(&music, start, length).unwrap();
        let left: Vec<_> = sound.frames.iter().map(|frame| frame[0]).collect();
        assert_eq!(left.len() as u64, 8000 * length.as_secs());
        let found = [0, 4000, 12_000, left.len() - 1].map(|index| left[index]);
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3),
            "{found:?} {expected:?}"
        );
    }
}
