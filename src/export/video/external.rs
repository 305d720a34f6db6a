//! Video, by piping raw frames to ffmpeg.

use std::io::{self, Write};
use std::iter;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use super::{Container, yuv420};
use crate::export::parallel::join;
use crate::export::soundtrack::Soundtrack;
use crate::export::{Frames, Options};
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
/// How often a wait for ffmpeg checks whether it has ended, or the film was cancelled.
const POLL: Duration = Duration::from_millis(10);

impl Container {
    /// The options that describe the piped frames, and the filters that they go through.
    fn input(self, &Options { size, fps, transparent, .. }: &Options) -> String {
        let alpha = if transparent { "a" } else { "" };
        let (pixels, [width, height], filters) = if self == Self::ProRes {
            ("rgba64le".into(), size, format!("{TO_YUV},format=yuv{alpha}444p10le,{TAG_FILTER}"))
        } else {
            (format!("yuv{alpha}420p"), yuv420::even(size), TAG_FILTER.into())
        };
        format!(
            "-f rawvideo -pixel_format {pixels} -video_size {width}x{height} -framerate {fps} \
             -i - -vf {filters}"
        )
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

/// Uses the first encoder that can encode one frame of this size. ffmpeg's list of encoders is
/// not enough: Fedora's lists libopenh264 even where only a stub of it is installed.
pub(super) fn write(
    file: &Path,
    container: Container,
    film: &Options,
    sound: Option<Soundtrack>,
    frames: Frames,
    cancel: &AtomicBool,
) -> io::Result<()> {
    // ffmpeg's own conversion has one thread, and RGBA would be far more to send through the pipe.
    let convert = |frame| match container {
        Container::ProRes => frame,
        Container::Mp4 | Container::WebM => yuv420::planes(frame, film),
    };
    let input = container.input(film);
    // libvpx cannot keep alpha in its hidden reference frames.
    let alpha =
        if film.transparent && container == Container::WebM { " -auto-alt-ref 0" } else { "" };
    let video = |encoder: &str| format!("-xerror {input} {TAG_OPTIONS} -c:v {encoder}{alpha}");
    let works = |options: String, frames: Frames| {
        let mut command = ffmpeg::command();
        command.args(options.split(' ')).args(["-f", "null", "-"]);
        run(command, frames, cancel).is_ok()
    };
    let black = vec![0; film.pixel_bytes() * film.size[0] as usize * film.size[1] as usize];
    let mut options = video(first_working(container.encoders(), |encoder| {
        works(video(encoder), &mut iter::once(convert(black.clone())))
    }));
    if container == Container::Mp4 {
        options += " -movflags +faststart";
    }

    let mut command = ffmpeg::command();
    if let Some(Soundtrack { file, sample_rate }) = &sound {
        let encoder = first_working(container.sound_encoders(), |encoder| {
            works(format!("-f lavfi -i anullsrc=r=48000 -t 0.1 -c:a {encoder}"), &mut iter::empty())
        });
        options += &format!(" -ar 48000 -c:a {encoder}");
        command.args(["-f", "f32le", "-ac", "2", "-ar", &sample_rate.to_string(), "-i"]);
        command.arg(ffmpeg::file(file));
    }
    command.args(options.split(' ')).arg(ffmpeg::file(file));
    run(command, &mut frames.map(convert), cancel)?;
    sound.map_or(Ok(()), |sound| sound.file.close())
}

/// If no encoder works, the best one's error is the one to report.
fn first_working<'a>(encoders: &[&'a str], works: impl Fn(&str) -> bool) -> &'a str {
    encoders.iter().find(|encoder| works(encoder)).unwrap_or(&encoders[0])
}

/// Pipes `frames` to ffmpeg and waits for it to exit. Cancelling kills it. Warnings are not failures.
fn run(mut command: Command, mut frames: Frames, cancel: &AtomicBool) -> io::Result<()> {
    let (input, mut pipe) = io::pipe()?;
    command.stdin(input).stdout(Stdio::null());
    let mut process = Process::spawn(command)?;
    let written = thread::scope(|scope| {
        let writer =
            scope.spawn(move || (&mut frames).try_for_each(|frame| pipe.write_all(&frame)));
        while let Ok(None) = process.child.try_wait() {
            if cancel.load(Ordering::Relaxed) {
                process.kill();
            }
            thread::sleep(POLL);
        }
        join(writer)
    });
    let (status, log) = process.wait()?;
    if status.success() && !WRITE_ERRORS.iter().any(|error| log.contains(error)) {
        return written;
    }
    let first_lines: String = log.lines().take(4).flat_map(|line| ["\n  ", line]).collect();
    Err(io::Error::other(format!("ffmpeg failed ({status}){first_lines}")))
}
