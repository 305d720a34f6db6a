//! Reading the text of a TOML file, and explaining its syntax errors.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::path::BACKSLASH_ADVICE;

/// A file is binary if it has a zero character within this many bytes of its start.
const BINARY_PROBE: u64 = 4096;

/// Why a file's text could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} is larger than the limit of {}", path.display(), size_text(*limit))]
    TooLarge { path: PathBuf, limit: u64 },
    #[error("{} is not a text file: it holds binary data, as a song or a picture does", .0.display())]
    Binary(PathBuf),
    #[error("{} is not UTF-8 or UTF-16 text: save it as UTF-8", .0.display())]
    OtherEncoding(PathBuf),
}

fn size_text(bytes: u64) -> String {
    if bytes < 1 << 20 { format!("{} KiB", bytes >> 10) } else { format!("{} MiB", bytes >> 20) }
}

/// The text of a file of at most `limit` bytes. It is UTF-8, unless a byte-order mark says UTF-16.
pub fn read_text(path: &Path, limit: u64) -> Result<String, ReadError> {
    let unreadable = |cause| ReadError::Io { path: path.into(), cause };
    let file = File::open(path).map_err(unreadable)?;
    let mut bytes = Vec::new();
    (&file).take(BINARY_PROBE).read_to_end(&mut bytes).map_err(unreadable)?;
    if UTF_8.decode(&bytes).0.contains('\0') {
        return Err(ReadError::Binary(path.into()));
    }
    (&file).take(limit).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        return Err(ReadError::TooLarge { path: path.into(), limit });
    }
    match UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err(ReadError::OtherEncoding(path.into())),
    }
}

/// The line, counted from 1, on which a parser's `span` starts.
pub(super) fn line_of(text: &str, span: Option<Range<usize>>) -> usize {
    let before = text.bytes().take(span.map_or(0, |span| span.start));
    1 + before.filter(|byte| *byte == b'\n').count()
}

/// The parser's message for an error in `text`, or advice if the cause is a Windows path.
pub fn toml_problem<'a>(text: &str, error: &'a toml::de::Error) -> &'a str {
    let line = text.lines().nth(line_of(text, error.span()) - 1).unwrap_or_default();
    let has_bad_escape = Source::new(line).lex().any(|token| {
        let written = &line[token.span().start()..token.span().end()];
        token.kind() == TokenKind::BasicString
            && written.contains('\\')
            && written.parse::<toml::Value>().is_err()
    });
    if has_bad_escape { BACKSLASH_ADVICE } else { error.message() }
}
