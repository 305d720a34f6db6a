//! A canvas as a file: a gzip stream of the sections of `engine/stored.rs`. A take embeds one, and
//! each picture of the gallery is one, with its look and its history.

use std::io::{self, Read, Take};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use crate::engine::stored::{CanvasError, SectionReader, SectionWriter, damaged, too_large};
use crate::engine::{Checkpoint, SavedCanvas};

/// The most bytes that a file may unpack to.
const LARGEST: u64 = 1 << 30;

type Reader<'a> = SectionReader<Take<GzDecoder<&'a [u8]>>>;

/// The canvas must be in RAM.
pub(crate) fn encode(saved: &SavedCanvas) -> Vec<u8> {
    write(|writer| writer.canvas(saved))
}

pub(crate) fn decode(file: &[u8]) -> Result<SavedCanvas, CanvasError> {
    read(file, Reader::canvas)
}

/// A gallery's picture, and the text of its history.
pub(crate) fn decode_picture(file: &[u8]) -> Result<(Checkpoint, String), CanvasError> {
    read(file, |reader| Ok((reader.checkpoint()?, reader.text()?)))
}

pub(super) fn write(add_sections: impl FnOnce(&mut SectionWriter<GzEncoder<Vec<u8>>>)) -> Vec<u8> {
    let gzip = GzEncoder::new(Vec::new(), Compression::fast());
    let mut writer = SectionWriter::new(gzip, |picture| picture.file().into());
    add_sections(&mut writer);
    writer.sink.finish().expect("a Vec takes every write")
}

/// A wrong checksum comes before any error of `take_sections`, which only follows from it.
fn read<'a, T>(
    file: &'a [u8],
    take_sections: impl FnOnce(&mut Reader<'a>) -> Result<T, CanvasError>,
) -> Result<T, CanvasError> {
    let mut reader = SectionReader::new(GzDecoder::new(file).take(LARGEST + 1))?;
    let value = take_sections(&mut reader);
    io::copy(&mut reader.source, &mut io::sink()).map_err(damaged)?;
    if reader.source.limit() == 0 {
        return Err(too_large(&format!("{} GiB once unpacked", LARGEST >> 30)));
    }
    value
}

#[test]
fn a_canvas_over_the_limit_is_called_too_large() {
    let mut saved = SavedCanvas::default();
    saved.fields.fields[0] =
        crate::gpu::SavedTexture::from_texels([8193, 1].into(), vec![0; 8193 * 8]);
    let error = decode(&encode(&saved)).err().unwrap();
    assert_eq!(error.to_string(), "it is too large: the limit is 8192 texels a side");
}
