//! Reading the text of a TOML file, and explaining its syntax errors.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::settings::path::BACKSLASH_ADVICE;

/// A file is binary if it has a zero character within this many bytes of its start.
const BINARY_PROBE: u64 = 4096;

const DOUBLE_QUOTES: [char; 4] = ['"', '“', '”', '„'];
const SINGLE_QUOTES: [char; 4] = ['\'', '‘', '’', '‚'];
const QUOTE_ADVICE: &str = "a curly quote has no partner: type a straight one (\") at both ends";

/// Why a file's text could not be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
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
/// What a chat or a word processor did to its syntax is undone.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String, ReadError> {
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
        (text, _, false) => Ok(with_plain_syntax(&text)),
        (_, _, true) => Err(ReadError::OtherEncoding(path.into())),
    }
}

/// Replaces no-break spaces, curly quotes and typeset minus signs, removes invisible characters,
/// and makes a Markdown fence a comment. Strings, comments and line numbers stay as they are, so
/// valid TOML is unchanged.
fn with_plain_syntax(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((at, stray)) = first_stray(rest) {
        plain += &rest[..at];
        rest = &rest[at + stray.len_utf8()..];
        if let Some((quote, inside, after)) = curly_string(stray, rest) {
            plain += &format!("{quote}{inside}{quote}");
            rest = after;
            continue;
        }
        match stray {
            '`' if rest.starts_with("``") && is_at_line_start(&plain) => {
                let (fence, after) = rest.split_at(rest.find('\n').unwrap_or(rest.len()));
                plain += &format!("# `{fence}");
                rest = after;
            }
            '−' | '–' | '\u{2011}' => plain.push('-'),
            // A soft hyphen, zero-width characters, and marks of the writing direction.
            '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}' => {}
            _ if stray.is_whitespace() => plain.push(' '),
            _ => plain.push(stray),
        }
        // The lexer passes over this character at the start of its text.
        rest = rest.trim_start_matches('\u{feff}');
    }
    plain + rest
}

fn is_at_line_start(before: &str) -> bool {
    matches!(before.trim_end_matches([' ', '\t']).chars().next_back(), None | Some('\n'))
}

/// The first character outside strings and comments that TOML's syntax never has, with its offset.
fn first_stray(text: &str) -> Option<(usize, char)> {
    let mut atoms = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Atom);
    atoms.find_map(|atom| {
        let start = atom.span().start();
        let mut characters = text[start..atom.span().end()].char_indices();
        let (at, stray) =
            characters.find(|&(_, character)| !character.is_ascii() || character == '`')?;
        Some((start + at, stray))
    })
}

/// If `opening` is a quote that `rest` closes on the same line: the straight quote that it stands
/// for, the string, and the text after the string.
fn curly_string(opening: char, rest: &str) -> Option<(char, &str, &str)> {
    let quotes = [DOUBLE_QUOTES, SINGLE_QUOTES].into_iter().find(|kind| kind.contains(&opening))?;
    let mut closings = rest.lines().next()?.match_indices(quotes);
    closings.find_map(|(at, closing)| {
        let after = &rest[at + closing.len()..];
        // An apostrophe has a letter after it.
        (!after.starts_with(char::is_alphanumeric)).then_some((quotes[0], &rest[..at], after))
    })
}

/// Parses `text`, which was read from `path`. An error says where it is not valid TOML, and why.
pub(crate) fn parse_table(path: &Path, text: &str) -> Result<toml::Table, String> {
    text.parse().map_err(|error: toml::de::Error| {
        let line = line_of(text, error.span());
        format!("{}, line {line}: {}", path.display(), toml_problem(text, &error))
    })
}

/// The line, counted from 1, on which a parser's `span` starts.
fn line_of(text: &str, span: Option<Range<usize>>) -> usize {
    let before = text.bytes().take(span.map_or(0, |span| span.start));
    1 + before.filter(|byte| *byte == b'\n').count()
}

/// The parser's message for an error in `text`, or advice if the cause is a Windows path or a
/// curly quote.
pub(crate) fn toml_problem<'a>(text: &str, error: &'a toml::de::Error) -> &'a str {
    let line = text.lines().nth(line_of(text, error.span()) - 1).unwrap_or_default();
    let advice = Source::new(line).lex().find_map(|token| {
        let written = &line[token.span().start()..token.span().end()];
        let is_value = matches!(
            token.kind(),
            TokenKind::BasicString | TokenKind::LiteralString | TokenKind::Atom
        );
        if !is_value || written.parse::<toml::Value>().is_ok() {
            return None;
        }
        if token.kind() == TokenKind::BasicString && written.contains('\\') {
            return Some(BACKSLASH_ADVICE);
        }
        let has_curly =
            written.contains(&DOUBLE_QUOTES[1..]) || written.contains(&SINGLE_QUOTES[1..]);
        has_curly.then_some(QUOTE_ADVICE)
    });
    advice.unwrap_or(error.message())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_text_is_read_as_it_was_meant() {
        for (pasted, meant) in [
            ("a\u{a0}=\u{a0}\"x\u{a0}y z\"\u{202f}", "a = \"x\u{a0}y z\" "),
            ("a = [“#33aaff”, „b“, ‘it’s’]", "a = [\"#33aaff\", \"b\", 'it’s']"),
            ("```toml\r\na = 1\r\n```", "# ```toml\r\na = 1\r\n# ```"),
            ("\u{200b}\u{feff}a\u{2060}b = −1\u{200e}", "ab = -1"),
        ] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, pasted).unwrap();
            assert_eq!(read_text(file.path(), 1000).unwrap(), meant);
        }
    }

    #[test]
    fn strings_and_comments_stay_as_typed() {
        let text = "a = \"“b”\u{a0}\u{200d}\" # ‘c’\nd = '''\n```\n−\n'''\n";
        assert_eq!(with_plain_syntax(text), text);
    }

    #[test]
    fn a_curly_quote_with_no_partner_is_named() {
        for line in ["a = \"zen”", "a = “zen", "a = 'zen’"] {
            let text = with_plain_syntax(line);
            let error = text.parse::<toml::Table>().unwrap_err();
            assert_eq!(toml_problem(&text, &error), QUOTE_ADVICE, "{line}");
        }
    }
}
