//! A stored canvas as a file, which a take embeds and the kept canvas is: a gzip stream of the
//! sections of `engine/stored/`.

use std::io::{self, Read, Take};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use crate::engine::SavedCanvas;
use crate::engine::stored::{CanvasError, PictureForm, SectionReader, SectionWriter, damaged};

/// The most bytes that a file may unpack to.
const LARGEST: u64 = 1 << 30;

type Reader<'a> = SectionReader<Take<GzDecoder<&'a [u8]>>>;

/// The canvas must be in RAM.
pub fn encode(saved: &SavedCanvas) -> Vec<u8> {
    write(|writer| writer.canvas(saved))
}

pub fn decode(file: &[u8]) -> Result<SavedCanvas, CanvasError> {
    read(file, Reader::canvas)
}

pub fn write(add_sections: impl FnOnce(&mut SectionWriter<GzEncoder<Vec<u8>>>)) -> Vec<u8> {
    let gzip = GzEncoder::new(Vec::new(), Compression::fast());
    let mut writer = SectionWriter::new(gzip, PictureForm::File);
    add_sections(&mut writer);
    writer.sink.finish().expect("a Vec takes every write")
}

/// It unpacks only as much as is read, and so does not check the checksum.
pub fn open(file: &[u8]) -> Result<Reader<'_>, CanvasError> {
    SectionReader::new(GzDecoder::new(file).take(LARGEST))
}

/// A wrong checksum comes before any error of `take_sections`, which only follows from it.
pub fn read<'a, T>(
    file: &'a [u8],
    take_sections: impl FnOnce(&mut Reader<'a>) -> Result<T, CanvasError>,
) -> Result<T, CanvasError> {
    let mut reader = open(file)?;
    let value = take_sections(&mut reader);
    io::copy(&mut reader.source, &mut io::sink()).map_err(damaged)?;
    value
}
