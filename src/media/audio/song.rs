//! Decoding a file of music, a packet at a time.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::MediaSourceStream;

/// By how many seconds a file may fall short of the length that it states. Encoders pad.
const SHORTFALL: f64 = 0.25;

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct SongError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it holds no sound")]
    Empty,
    #[error("it is not a whole WAV, FLAC, MP3, Ogg Vorbis or AAC file")]
    Unknown,
    #[error("its encoding is not supported ({0}): convert it to FLAC")]
    Unsupported(Error),
    #[error("it is cut short, after {0:.1} s")]
    Cut(f64),
    #[error("it is damaged or cut short after {0:.1} s ({1})")]
    Damaged(f64, Error),
    #[error("its sample rate changes after {0:.1} s")]
    Changes(f64),
}

/// What a file says of its length.
enum Length {
    Frames(u64),
    /// It says nothing, but has a closing mark.
    Marked,
    /// It is a bare stream, which may end anywhere.
    Open,
}

fn stated_length(format: &str, track: &Track) -> Length {
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio());
    let frame_bytes = codec.and_then(|it| {
        Some(u64::from(it.bits_per_sample? / 8) * it.channels.as_ref()?.count() as u64)
    });
    match (format, track.num_frames) {
        // With no encoder's tag, the length is only a guess from the first bit rate.
        ("mp3" | "aac", _) if track.delay.is_none() => Length::Open,
        // A WAV file that was written to a pipe claims about the most that it can hold.
        ("wave", frames)
            if frames
                .zip(frame_bytes)
                .is_none_or(|(frames, bytes)| frames * bytes >= 0x7f00_0000) =>
        {
            Length::Open
        }
        (_, frames) => frames.map_or(Length::Marked, Length::Frames),
    }
}

pub struct Song {
    path: PathBuf,
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    length: Length,
    /// Known once [`Song::next_frames`] has returned some.
    pub sample_rate: u32,
    frames: u64,
    interleaved: Vec<f32>,
    stereo: Vec<[f32; 2]>,
}

impl Song {
    /// The format is told by the content.
    pub fn open(path: &Path) -> Result<Self, SongError> {
        let open = || {
            let file = File::open(path)?;
            match file.metadata()? {
                folder if folder.is_dir() => {
                    return Err(io::Error::from(io::ErrorKind::IsADirectory).into());
                }
                file if file.len() == 0 => return Err(Cause::Empty),
                _ => {}
            }
            let source = MediaSourceStream::new(Box::new(file), <_>::default());
            let probed = symphonia::default::get_probe().probe(
                &<_>::default(),
                source,
                <_>::default(),
                <_>::default(),
            );
            let format = probed.map_err(|_| Cause::Unknown)?;
            let track = format.default_track(TrackType::Audio).ok_or(Cause::Empty)?;
            let codec =
                track.codec_params.as_ref().and_then(|it| it.audio()).ok_or(Cause::Unknown)?;
            let decoder =
                symphonia::default::get_codecs().make_audio_decoder(codec, &<_>::default());
            Ok(Self {
                path: path.into(),
                decoder: decoder.map_err(Cause::Unsupported)?,
                track: track.id,
                length: stated_length(format.format_info().short_name, track),
                format,
                sample_rate: 0,
                frames: 0,
                interleaved: Vec::new(),
                stereo: Vec::new(),
            })
        };
        open().map_err(|cause| SongError { path: path.into(), cause })
    }

    /// How much has been decoded.
    pub fn position(&self) -> Duration {
        Duration::from_secs(self.frames) / self.sample_rate.max(1)
    }

    /// The next packet in stereo, or `None` at the end of a whole file.
    pub fn next_frames(&mut self) -> Result<Option<&[[f32; 2]]>, SongError> {
        match self.decode_packet() {
            Ok(more) => Ok(more.then_some(&self.stereo)),
            Err(cause) => Err(SongError { path: self.path.clone(), cause }),
        }
    }

    fn decode_packet(&mut self) -> Result<bool, Cause> {
        let seconds = self.position().as_secs_f64();
        loop {
            let packet = match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return self.check_end(seconds, false),
                Err(Error::IoError(end)) if end.kind() == io::ErrorKind::UnexpectedEof => {
                    return self.check_end(seconds, true);
                }
                Err(error) => return Err(Cause::Damaged(seconds, error)),
            };
            let decoded = match self.decoder.decode(&packet) {
                Ok(decoded) if decoded.frames() > 0 => decoded,
                // Players pass over a bad packet, and the lengths show if many were lost.
                Ok(_) | Err(Error::DecodeError(_)) => continue,
                Err(error) => return Err(Cause::Damaged(seconds, error)),
            };
            let rate = decoded.spec().rate();
            if ![0, rate].contains(&std::mem::replace(&mut self.sample_rate, rate)) {
                return Err(Cause::Changes(seconds));
            }
            decoded.copy_to_vec_interleaved(&mut self.interleaved);
            self.stereo.clear();
            self.stereo.extend(self.interleaved.chunks_exact(decoded.num_planes()).map(downmix));
            self.frames += self.stereo.len() as u64;
            return Ok(true);
        }
    }

    /// `abrupt` is whether the file ended within a packet or before its closing mark.
    fn check_end(&self, seconds: f64, abrupt: bool) -> Result<bool, Cause> {
        let allowed = (SHORTFALL * f64::from(self.sample_rate)) as u64;
        match self.length {
            _ if self.frames == 0 => Err(Cause::Empty),
            Length::Frames(stated) if self.frames + allowed < stated => Err(Cause::Cut(seconds)),
            Length::Marked if abrupt => Err(Cause::Cut(seconds)),
            _ => Ok(false),
        }
    }
}

/// Channels past the first two go equally to both sides.
fn downmix(frame: &[f32]) -> [f32; 2] {
    match frame {
        [left, right] => [*left, *right],
        [left, right, others @ ..] => {
            let (middle, gain) =
                (0.5 * others.iter().sum::<f32>(), (2.0 / frame.len() as f32).sqrt());
            [gain * (left + middle), gain * (right + middle)]
        }
        mono => [mono[0]; 2],
    }
}
