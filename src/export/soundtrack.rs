//! A video's sound. ffmpeg gets the samples that were analysed, and not the file, because
//! decoders disagree by a frame or more on where MP3 and AAC begin. No tag is copied that way either.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::media::audio::Song;

/// A temporary file of stereo floats, little-endian as on every system that liquide runs on.
pub struct Soundtrack {
    pub file: tempfile::TempPath,
    pub sample_rate: u32,
}

impl Soundtrack {
    /// The music from `start`, cut or padded with silence to `duration`, in a file in `folder`.
    pub fn decode(
        music: &Path,
        start: Duration,
        duration: Duration,
        folder: &Path,
    ) -> io::Result<Self> {
        let mut song = Song::open(music).map_err(io::Error::other)?;
        let (file, path) = NamedTempFile::new_in(folder)?.into_parts();
        let mut writer = BufWriter::new(file);
        let sample_rate = f64::from(song.sample_rate());
        let frames_in = |time: Duration| (time.as_secs_f64() * sample_rate).round() as u64;
        let mut to_skip = frames_in(start) as usize;
        while song.position() <= start + duration
            && let Some(frames) = song.next_frames().map_err(io::Error::other)?
        {
            let skipped = to_skip.min(frames.len());
            to_skip -= skipped;
            writer.write_all(bytemuck::cast_slice(&frames[skipped..]))?;
        }
        writer.into_inner()?.set_len(frames_in(duration).max(1) * size_of::<[f32; 2]>() as u64)?;
        Ok(Self { file: path, sample_rate: song.sample_rate() })
    }

    /// The same sound backwards, in a file beside this one.
    pub fn reversed(self) -> io::Result<Self> {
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
