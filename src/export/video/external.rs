//! Video, by piping raw frames to ffmpeg.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::Container;
use crate::export::soundtrack::Soundtrack;
use crate::export::{Options, Sink};
use crate::media::ffmpeg::{self, Process};

const TO_YUV: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd";
/// The frames are sRGB. From version 7.1, ffmpeg takes these tags only from the filter.
const TAG_FILTER: &str =
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
const TAG_OPTIONS: &str =
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";
const VP9: &str = "libvpx-vp9 -crf 22 -b:v 0 -row-mt 1 -cpu-used 4";
/// Some versions of ffmpeg print these and still exit with 0, though the file is incomplete.
const WRITE_ERRORS: [&str; 3] = ["Error writing trailer", "Error closing file", "No space left"];
/// How often a wait for ffmpeg checks whether the film was cancelled.
const POLL: Duration = Duration::from_millis(50);

impl Container {
    fn filters(self, &Options { size: [width, height], transparent, .. }: &Options) -> String {
        let alpha = if transparent { "a" } else { "" };
        if self == Self::ProRes {
            return format!("{TO_YUV},format=yuv{alpha}444p10le,{TAG_FILTER}");
        }
        // 4:2:0, which every player takes, needs even sides: an odd one repeats its last row or column.
        let (x, y) = (width % 2, height % 2);
        let even =
            format!("pad=ceil(iw/2)*2:ceil(ih/2)*2,fillborders=right={x}:bottom={y}:mode=smear,");
        format!("{even}{TO_YUV},format=yuv{alpha}420p,{TAG_FILTER}")
    }

    /// Encoders with their options, best first. Some distributions build ffmpeg without libx264.
    fn encoders(self) -> &'static [&'static str] {
        match self {
            Self::Mp4 => &[
                "libx264 -crf 16",
                "libopenh264 -rc_mode quality -b:v 200M -qmin 14 -qmax 20",
                VP9,
                "mpeg4 -q:v 2",
            ],
            Self::WebM => &[VP9, "libvpx -crf 8 -b:v 200M"],
            Self::ProRes => &["prores_ks -profile:v 4444 -vendor apl0 -qscale:v 4"],
        }
    }

    /// Sound encoders, best first. The last of each list is ffmpeg's own, which every build has.
    fn sound_encoders(self) -> &'static [&'static str] {
        match self {
            Self::Mp4 => &["aac -b:a 256k"],
            Self::ProRes => &["pcm_s24le"],
            Self::WebM => &["libopus -b:a 192k", "opus -strict experimental -b:a 192k"],
        }
    }
}

pub(crate) struct FfmpegVideo<'a> {
    process: Process,
    cancel: &'a AtomicBool,
    sound: Option<Soundtrack>,
}

impl<'a> FfmpegVideo<'a> {
    /// Uses the first encoder that can encode one frame of this size. ffmpeg's list of encoders is
    /// not enough: Fedora's lists libopenh264 even where only a stub of it is installed.
    pub(crate) fn start(
        file: &Path,
        container: Container,
        film: &Options,
        sound: Option<Soundtrack>,
        cancel: &'a AtomicBool,
    ) -> io::Result<Self> {
        let Options { size: [width, height], fps, transparent, high_bit_depth, .. } = *film;
        let filters = container.filters(film);
        let pixels = if high_bit_depth { "rgba64le" } else { "rgba" };
        // libvpx cannot keep alpha in its hidden reference frames.
        let alpha =
            if transparent && container == Container::WebM { " -auto-alt-ref 0" } else { "" };
        let options = |encoder: &str| {
            format!(
                "-xerror -f rawvideo -pixel_format {pixels} -video_size {width}x{height} -framerate {fps} \
                 -i - -vf {filters} {TAG_OPTIONS} -c:v {encoder}{alpha}"
            )
        };
        let works = |encoder: &&&str| {
            Self::spawn(None, &(options(encoder) + " -f null"), "-".into(), cancel).is_ok_and(
                |mut trial| {
                    let black = vec![0; film.pixel_bytes() * width as usize * height as usize];
                    trial.add(black).and_then(|()| trial.wait()).is_ok()
                },
            )
        };
        // If none works, the best one's error is the one to report.
        let encoders = container.encoders();
        let mut options = options(encoders.iter().find(works).unwrap_or(&encoders[0]));
        if container == Container::Mp4 {
            options += " -movflags +faststart";
        }
        if sound.is_some() {
            let works = |encoder: &&&str| {
                let trial = format!("-f lavfi -i anullsrc=r=48000 -t 0.1 -c:a {encoder} -f null");
                Self::spawn(None, &trial, "-".into(), cancel)
                    .is_ok_and(|mut trial| trial.wait().is_ok())
            };
            let encoders = container.sound_encoders();
            options +=
                &format!(" -ar 48000 -c:a {}", encoders.iter().find(works).unwrap_or(&encoders[0]));
        }
        Self::spawn(sound, &options, ffmpeg::file(file), cancel)
    }

    fn spawn(
        sound: Option<Soundtrack>,
        options: &str,
        output: OsString,
        cancel: &'a AtomicBool,
    ) -> io::Result<Self> {
        let mut command = ffmpeg::command();
        if let Some(Soundtrack { file, sample_rate }) = &sound {
            command
                .args(["-f", "f32le", "-ac", "2", "-ar", &sample_rate.to_string(), "-i"])
                .arg(ffmpeg::file(file));
        }
        command.args(options.split(' ')).arg(output).stdin(Stdio::piped()).stdout(Stdio::null());
        Ok(Self { process: Process::spawn(command)?, cancel, sound })
    }

    /// Runs `blocking`, which waits on ffmpeg, and kills ffmpeg if the film is cancelled meanwhile.
    fn cancellable<T>(&mut self, blocking: impl FnOnce() -> T) -> T {
        let Self { process, cancel, .. } = self;
        thread::scope(|scope| {
            let (_running, finished) = mpsc::channel::<()>();
            scope.spawn(move || {
                while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    if cancel.load(Ordering::Relaxed) {
                        process.kill();
                    }
                }
            });
            blocking()
        })
    }

    /// Ends the input and waits for ffmpeg to exit. Warnings are not failures.
    fn wait(&mut self) -> io::Result<()> {
        self.process.child.stdin = None;
        let log = self.process.log.take();
        let log = self.cancellable(|| log?.join().ok()).unwrap_or_default();
        let status = self.process.child.wait()?;
        if status.success() && !WRITE_ERRORS.iter().any(|error| log.contains(error)) {
            return Ok(());
        }
        let first_lines: String = log.lines().take(4).flat_map(|line| ["\n  ", line]).collect();
        Err(io::Error::other(format!("ffmpeg failed ({status}){first_lines}")))
    }
}

impl Sink for FfmpegVideo<'_> {
    fn add(&mut self, frame: Vec<u8>) -> io::Result<()> {
        let mut pipe = self.process.child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let written = self.cancellable(|| pipe.write_all(&frame));
        self.process.child.stdin = Some(pipe);
        written.or_else(|broken| self.wait().and(Err(broken)))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.wait()?;
        self.sound.take().map_or(Ok(()), |sound| sound.file.close())
    }
}
