//! Reading the text of a settings file or a scene.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const LARGEST_MIB: u64 = 64;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Why a file's text could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} is larger than the limit of {LARGEST_MIB} MiB", .0.display())]
    TooLarge(PathBuf),
    #[error("{} is not UTF-8 text: save it as UTF-8", .0.display())]
    NotUtf8(PathBuf),
}

/// A file's text, without any byte-order mark.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    let limit = LARGEST_MIB << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|cause| ReadError::Io { path: path.into(), cause })?;
    if bytes.len() as u64 > limit {
        return Err(ReadError::TooLarge(path.into()));
    }
    if bytes.starts_with(BYTE_ORDER_MARK) {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    String::from_utf8(bytes).map_err(|_| ReadError::NotUtf8(path.into()))
}

/// The line, counted from 1, on which a parser's `span` starts.
pub fn line_of(text: &str, span: Option<std::ops::Range<usize>>) -> usize {
    let before = text.bytes().take(span.map_or(0, |span| span.start));
    1 + before.filter(|byte| *byte == b'\n').count()
}
