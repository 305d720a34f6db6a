//! A song that is decoded and analysed once, so that it can be played from any point at once.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::{Cause, Song, SongError};
use crate::media::audio::Sound;

const LONGEST: Duration = Duration::from_secs(3600);

#[derive(Debug)]
pub(crate) struct Track {
    pub path: PathBuf,
    pub length: Duration,
    pub sample_rate: u32,
    /// What is heard in it, in order of time.
    pub sounds: Vec<(Duration, Sound)>,
    /// Stereo frames of 16 bits, in a file with no name, which the system deletes when it is closed.
    samples: Mutex<File>,
}

impl Track {
    pub(crate) fn open(path: &Path) -> Result<Self, SongError> {
        let mut song = Song::open(path)?;
        let no_room = |error| SongError { path: path.into(), cause: Cause::NoRoom(error) };
        let mut writer = BufWriter::new(tempfile::tempfile().map_err(no_room)?);
        let sounds = song.analyse(LONGEST, |frames| {
            let samples =
                frames.as_flattened().iter().map(|sample| (32768.0 * sample).round() as i16);
            writer.write_all(bytemuck::cast_slice(&samples.collect::<Vec<_>>()))
        })?;
        if song.position() > LONGEST {
            return Err(song.error(Cause::TooLong));
        }
        let samples = Mutex::new(writer.into_inner().map_err(|error| no_room(error.into()))?);
        let length = song.position();
        let sample_rate = song.sample_rate();
        Ok(Self { path: path.into(), length, sample_rate, sounds, samples })
    }

    /// Fills `bytes` with the samples from byte `offset` on, and with silence past their end.
    pub(crate) fn read(&self, offset: u64, mut bytes: &mut [u8]) -> io::Result<()> {
        bytes.fill(0);
        let mut file = self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        io::copy(&mut (&*file).take(bytes.len() as u64), &mut bytes).map(drop)
    }
}
