//! Video, by piping raw frames to ffmpeg.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::Sink;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Codec {
    H264,
    Vp9,
}

/// 4:2:0, which every player takes, needs even sides: an odd one repeats its last row or column.
const TO_YUV: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,fillborders=right={x}:bottom={y}:mode=smear,\
                      scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,format=yuv420p";
/// The frames are sRGB.
const TAGS: &str =
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

pub struct Ffmpeg {
    process: Child,
    /// A file, because a pipe that nobody reads could stall it.
    complaints: File,
}

impl Ffmpeg {
    pub fn start(
        file: &Path,
        codec: Codec,
        [width, height]: [u32; 2],
        fps: u32,
    ) -> io::Result<Self> {
        let filters = TO_YUV
            .replace("{x}", &(width % 2).to_string())
            .replace("{y}", &(height % 2).to_string());
        let encoding = match codec {
            Codec::H264 => "-c:v libx264 -crf 16 -movflags +faststart",
            Codec::Vp9 => "-c:v libvpx-vp9 -crf 22 -b:v 0 -row-mt 1 -cpu-used 4",
        };
        let options = format!(
            "-v error -xerror -f rawvideo -pixel_format rgba -video_size {width}x{height} -framerate {fps} -i - \
             -vf {filters} {TAGS} {encoding}"
        );
        // With the prefix, no name can be taken for an option or a protocol.
        let mut output = OsString::from("file:");
        output.push(file);
        let complaints = tempfile::tempfile_in(file.parent().unwrap_or(file))?;
        let mut command = Command::new("ffmpeg");
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        command.stdout(Stdio::null());
        command
            .args(options.split(' '))
            .arg(output)
            .stdin(Stdio::piped())
            .stderr(complaints.try_clone()?);
        Ok(Self { process: command.spawn()?, complaints })
    }

    /// Waits for it to end. It can complain of a full disk and still exit with 0, so any complaint fails.
    fn wait(&mut self) -> io::Result<()> {
        let status = self.process.wait()?;
        let mut complaints = Vec::new();
        self.complaints.rewind()?;
        self.complaints.read_to_end(&mut complaints)?;
        match String::from_utf8_lossy(&complaints).lines().next() {
            None if status.success() => Ok(()),
            None => Err(io::Error::other(format!("ffmpeg failed ({status}): is the disk full?"))),
            Some(complaint) => Err(io::Error::other(format!("ffmpeg says: {complaint}"))),
        }
    }
}

impl Sink for Ffmpeg {
    fn add(&mut self, frame: Vec<u8>) -> io::Result<()> {
        let pipe = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        pipe.write_all(&frame).or_else(|broken| self.wait().and(Err(broken)))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.wait()
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
