//! HEIC and AVIF, decoded by running ffmpeg.

mod header;

use std::io::{BufRead, Cursor, Read};
use std::path::Path;

use image::ImageFormat;

use super::{Cause, Source, decode};
use crate::media::ffmpeg;
use header::Header;

/// Bytes at the start of a file in which its description is looked for.
const LONGEST_HEADER: u64 = 4 << 20;

/// `None`, with nothing consumed from `file`, if it is in another format.
pub fn read(path: &Path, file: &mut impl BufRead) -> Result<Option<Source<'static>>, Cause> {
    let Some(format) = header::format_name(file.fill_buf()?) else { return Ok(None) };
    let mut start = Vec::new();
    file.take(LONGEST_HEADER).read_to_end(&mut start)?;
    if declared_length(&start) > path.metadata()?.len() {
        return Err(format!("it is {format} that is cut short").into());
    }
    let header = Header::parse(&start).unwrap_or_default();
    // The size is zero if the header could not be read. ffmpeg then decides.
    decode::check_size(header.size.map(|side| side.max(1)))?;

    let mut command = ffmpeg::command();
    // Older versions ignore the orientation and the profile, so both are applied here.
    command.args(["-nostdin", "-noautorotate", "-f", "mov", "-i"]).arg(ffmpeg::file(path));
    if header.has_alpha {
        command.args(["-filter_complex", "[0:v:0][0:v:1]alphamerge"]);
    }
    command.args("-frames:v 1 -c:v png -compression_level 0 -f image2pipe -".split(' '));
    let remedy = "or save the picture as JPEG or PNG";
    let output = command.output().map_err(|_| {
        format!("it is {format}, and ffmpeg could not be run to read it: install ffmpeg, {remedy}")
    })?;
    // Some versions return one tile of a tiled picture. Chroma subsampling may cost one pixel.
    let is_whole = |source: &Source<'_>| {
        source.size.into_iter().zip(header.size).all(|(side, whole)| side + 1 >= whole)
    };
    let png = Source::open(Cursor::new(output.stdout)).ok().filter(|_| output.status.success());
    let mut source = png.filter(is_whole).ok_or_else(|| {
        format!("it is {format} that is cut short, or that this ffmpeg cannot read: install a newer ffmpeg, {remedy}")
    })?;
    // `image` has no name for HEIC. What matters later is that both formats are lossy.
    source.format = ImageFormat::Avif;
    (source.orientation, source.to_srgb) = (header.orientation(), header.to_srgb);
    Ok(Some(source))
}

/// Bytes up to the end of the box that holds the pixels, by the lengths of the boxes in `start`.
/// Whatever a phone has appended after that box is not counted.
fn declared_length(start: &[u8]) -> u64 {
    let mut end = 0;
    while let Some(head) = start.get(end as usize..).and_then(<[u8]>::first_chunk::<8>) {
        let [length, name] = bytemuck::cast::<_, [[u8; 4]; 2]>(*head);
        let length = u32::from_be_bytes(length);
        // A length of 0 or 1 is a code for "to the end" or for a 64-bit length. ffmpeg then decides.
        if length < 8 {
            break;
        }
        end += u64::from(length);
        if name == *b"mdat" {
            break;
        }
    }
    end
}
