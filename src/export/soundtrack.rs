//! A video's sound. ffmpeg gets the samples that were analysed, and not the file, because
//! decoders disagree by a frame or more on where MP3 and AAC begin. No tag is copied that way either.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::media::audio::Song;
use crate::scene::Music;

const FRAME_BYTES: u64 = size_of::<[f32; 2]>() as u64;
/// Where the song is cut, it fades in and out over these times. The first is short, to keep a downbeat.
const FADE_IN: Duration = Duration::from_millis(20);
const FADE_OUT: Duration = Duration::from_millis(300);
/// A song that goes on for less than this after the film is not cut, but rounded to a whole frame.
const LEAST_CUT: Duration = Duration::from_millis(100);

/// A temporary file of stereo floats, little-endian as on every system that liquide runs on.
pub(crate) struct Soundtrack {
    pub file: tempfile::TempPath,
    pub sample_rate: u32,
}

impl Soundtrack {
    /// What a scene has of `music` from `start`, cut or padded with silence to `duration`, in a
    /// file in `folder`.
    pub(crate) fn decode(
        music: &Music,
        start: Duration,
        duration: Duration,
        folder: &Path,
    ) -> io::Result<Self> {
        let mut song = Song::open(&music.path).map_err(io::Error::other)?;
        let silence = music.at.saturating_sub(start).min(duration);
        let from = music.from + start.saturating_sub(music.at);
        let until = from + (duration - silence);
        let (file, path) = NamedTempFile::new_in(folder)?.into_parts();
        let (mut writer, mut decoded) = (BufWriter::new(file), 0);
        let mut packet = Vec::new();
        while song.position() <= until + LEAST_CUT
            && let Some(frames) = song.next_frames().map_err(io::Error::other)?
        {
            frames.clone_into(&mut packet);
            let [silence, from, until] = [silence, from, until].map(|time| frames_in(time, &song));
            if decoded == 0 {
                writer.seek(SeekFrom::Start(silence * FRAME_BYTES))?;
            }
            let wanted =
                (decoded..).zip(&packet).filter(|(index, _)| (from..until).contains(index));
            for (_, frame) in wanted {
                writer.write_all(bytemuck::bytes_of(frame))?;
            }
            decoded += packet.len() as u64;
        }
        let (mut file, end) = (writer.into_inner()?, frames_in(duration, &song).max(1));
        file.set_len(end * FRAME_BYTES)?;

        let first = frames_in(silence, &song);
        let length_of = |fade| frames_in(fade, &song).min((end - first) / 4);
        if !from.is_zero() {
            fade(&mut file, first..first + length_of(FADE_IN), |share| share)?;
        }
        if song.position() > until + LEAST_CUT {
            fade(&mut file, end - length_of(FADE_OUT)..end, |share| 1.0 - share)?;
        }
        Ok(Self { file: path, sample_rate: song.sample_rate() })
    }

    /// The same sound backwards, in a file beside this one.
    pub(crate) fn reversed(self) -> io::Result<Self> {
        const BLOCK: u64 = 1 << 20;
        let (mut output, path) = NamedTempFile::new_in(self.file.with_file_name(""))?.into_parts();
        let (mut input, mut block) = (File::open(&self.file)?, Vec::new());
        for index in (0..input.metadata()?.len().div_ceil(BLOCK)).rev() {
            input.seek(SeekFrom::Start(index * BLOCK))?;
            block.clear();
            (&input).take(BLOCK).read_to_end(&mut block)?;
            block.as_chunks_mut::<{ size_of::<[f32; 2]>() }>().0.reverse();
            output.write_all(&block)?;
        }
        Ok(Self { file: path, sample_rate: self.sample_rate })
    }
}

fn frames_in(time: Duration, song: &Song) -> u64 {
    (time.as_secs_f64() * f64::from(song.sample_rate())).round() as u64
}

/// Multiplies each of `frames` by the `gain` for how far through them it is, from 0 to 1.
fn fade(file: &mut File, frames: Range<u64>, gain: fn(f32) -> f32) -> io::Result<()> {
    let mut block = vec![[0.0_f32; 2]; (frames.end - frames.start) as usize];
    file.seek(SeekFrom::Start(frames.start * FRAME_BYTES))?;
    file.read_exact(bytemuck::cast_slice_mut(&mut block))?;
    let count = block.len() as f32;
    for (index, frame) in block.iter_mut().enumerate() {
        *frame = frame.map(|sample| sample * gain((index as f32 + 0.5) / count));
    }
    file.seek(SeekFrom::Start(frames.start * FRAME_BYTES))?;
    file.write_all(bytemuck::cast_slice(&block))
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
        let sound = Soundtrack::decode(&music, start, length, folder.path()).unwrap();
        let bytes = std::fs::read(&sound.file).unwrap();
        let left: Vec<_> =
            bytes.as_chunks().0.iter().step_by(2).map(|&bytes| f32::from_le_bytes(bytes)).collect();
        assert_eq!(left.len() as u64, 8000 * length.as_secs());
        let found = [0, 4000, 12_000, left.len() - 1].map(|index| left[index]);
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3),
            "{found:?} {expected:?}"
        );
    }
}
