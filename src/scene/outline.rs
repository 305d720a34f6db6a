//! Splits a scene's text into small TOML documents that are parsed one at a time.
//!
//! A TOML parser needs about 30 times a document's size in memory, and a take can be 256 MiB.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::settings::toml_problem;

/// Bytes of a long array that are parsed at a time.
const BATCH: usize = 1 << 16;

/// The text from one `[header]` to the next.
struct Section<'a> {
    range: Range<usize>,
    /// The first key of its header.
    key: &'a str,
    /// Whether its header is like `[[event]]`, and not like `[event.settings]`.
    starts_table: bool,
}

/// Ranges of the scene's text that make up a TOML document.
pub(crate) struct Part<'a> {
    text: &'a str,
    ranges: Vec<Range<usize>>,
}

/// Only the lexer runs: errors are found by [`Part::parse`].
fn sections(text: &str) -> impl Iterator<Item = Section<'_>> {
    let (mut start, mut previous) = (0, TokenKind::Newline);
    let headers = tokens(text, 0..text.len()).filter_map(move |Token { kind, range, depth }| {
        let starts_line = std::mem::replace(&mut previous, kind) == TokenKind::Newline;
        (starts_line && kind == TokenKind::LeftSquareBracket && depth == 0).then_some(range.start)
    });
    headers.chain([text.len()]).map(move |end| {
        let range = std::mem::replace(&mut start, end)..end;
        let header = text[range.clone()].strip_prefix('[').and_then(|text| text.split(']').next());
        let header = header.unwrap_or_default();
        let key = header.split('.').next().unwrap_or_default();
        let starts_table = key == header && header.starts_with('[');
        Section { range, key: key.trim_matches(['[', ' ', '\t', '"', '\'']), starts_table }
    })
}

/// All that is neither a stroke nor an event.
pub(crate) fn head(text: &str) -> Part<'_> {
    let head = sections(text).filter(|section| !["stroke", "event"].contains(&section.key));
    Part { text, ranges: head.map(|section| section.range).collect() }
}

/// Each `[[key]]` table, with its sub-tables.
pub(crate) fn tables<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = Part<'a>> {
    let mut sections = sections(text).filter(move |section| section.key == key).peekable();
    std::iter::from_fn(move || {
        let mut ranges = vec![sections.next()?.range];
        while let Some(inner) = sections.next_if(|section| !section.starts_table) {
            ranges.push(inner.range);
        }
        Some(Part { text, ranges })
    })
}

impl Part<'_> {
    /// One or more copies of this document. Each has all the keys, but only one batch of rows from
    /// its arrays of arrays or tables, such as `points` and `steps`. The batches are in order.
    pub(crate) fn batches(&self) -> impl Iterator<Item = Self> {
        let (mut common, mut batches) = (Vec::new(), Vec::new());
        for range in &self.ranges {
            let mut start = range.start;
            for batch in row_batches(self.text, range.clone()) {
                common.push(start..batch.start);
                start = batch.end;
                batches.push(batch);
            }
            common.push(start..range.end);
        }
        common.retain(|range| !range.is_empty());
        if batches.is_empty() {
            batches.push(0..0);
        }
        batches.into_iter().map(move |batch| {
            let mut ranges = common.clone();
            ranges.insert(ranges.partition_point(|range| range.start < batch.start), batch);
            Self { text: self.text, ranges }
        })
    }

    /// An error quotes its line of the whole scene.
    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        let document: String = self.ranges.iter().map(|range| &self.text[range.clone()]).collect();
        toml::from_str(&document).map_err(|error| {
            let Some(span) = error.span().filter(|span| span.end > 0) else {
                return error.message().into();
            };
            let offsets = self.ranges.iter().cloned().flatten().take(span.start + 1);
            let before = &self.text[..self.text.floor_char_boundary(offsets.last().unwrap_or(0))];
            let line =
                self.text[before.rfind('\n').map_or(0, |end| end + 1)..].split(['\r', '\n']).next();
            let excerpt: String = line.unwrap_or_default().trim().chars().take(40).collect();
            let problem = toml_problem(&document, &error);
            format!("line {} ({excerpt}): {problem}", before.matches('\n').count() + 1)
        })
    }
}

/// The contents of each array of arrays or tables in `range`, cut after a comma every [`BATCH`] bytes.
fn row_batches(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    use TokenKind::*;

    let (mut batches, mut previous) = (Vec::new(), Newline);
    // Where the open array's batch starts, and whether a row has been seen in that array.
    let mut open: Option<(usize, bool)> = None;
    for Token { kind, range, depth } in tokens(text, range) {
        match (kind, depth, open) {
            (LeftSquareBracket, 0, _) if previous == Equals => open = Some((range.end, false)),
            (LeftSquareBracket | LeftCurlyBracket, 1, Some((start, _))) => {
                open = Some((start, true));
            }
            (Comma, 1, Some((start, true))) if range.end - start > BATCH => {
                batches.push(start..range.end);
                open = Some((range.end, true));
            }
            (_, 0, Some((start, has_rows))) => {
                if has_rows {
                    batches.push(start..range.start);
                }
                open = None;
            }
            _ => {}
        }
        previous = kind;
    }
    batches
}

struct Token {
    kind: TokenKind,
    range: Range<usize>,
    /// How many pairs of brackets enclose it.
    depth: usize,
}

/// All tokens but spaces.
fn tokens(text: &str, range: Range<usize>) -> impl Iterator<Item = Token> {
    use TokenKind::*;

    let (offset, mut depth) = (range.start, 0_usize);
    Source::new(&text[range]).lex().filter(|token| token.kind() != Whitespace).map(move |token| {
        let (kind, span) = (token.kind(), token.span());
        depth = depth.saturating_sub(matches!(kind, RightSquareBracket | RightCurlyBracket).into());
        let token = Token { kind, range: offset + span.start()..offset + span.end(), depth };
        depth += usize::from(matches!(kind, LeftSquareBracket | LeftCurlyBracket));
        token
    })
}
