//! Writes a body without its credentials, in such a way that it is judged as the real one is.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::Range;

use countersign::protocol::{Format, Limit, Limits};

use super::Credentials;
use super::index::{Found, Index, Spelling, UNMISTAKABLE};

/// It holds the last line back until it is [finished](Self::finish), since that may end in half a
/// credential.
pub(crate) struct Masked<W> {
    credentials: Credentials,
    out: W,
    /// Known from the first byte.
    is_protobuf: Option<bool>,
    last_line: Vec<u8>,
    pub(super) longest_line: usize,
}

impl<W: Write> Masked<W> {
    pub(crate) fn new(credentials: &Credentials, out: W) -> Self {
        let (credentials, longest_line) = (credentials.clone(), Limits::new().get(Limit::Frame));
        Self { credentials, out, is_protobuf: None, last_line: Vec::new(), longest_line }
    }

    pub(crate) fn finish(mut self) -> io::Result<W> {
        self.out.write_all(&self.mask(&self.last_line))?;
        Ok(self.out)
    }

    fn mask(&self, lines: &[u8]) -> Vec<u8> {
        let (index, mut masked) = (self.credentials.index(), Vec::with_capacity(lines.len()));
        let is_protobuf = self.is_protobuf == Some(true);
        for line in lines.split_inclusive(|byte| *byte == b'\n') {
            let mut found = index.find(line);
            if !found.is_empty() && !is_protobuf {
                found = find_in_json(&index, line).unwrap_or(found);
            }
            replace(line, found, is_protobuf, &mut masked);
        }
        masked
    }
}

impl<W: Write> Write for Masked<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !bytes.is_empty() {
            self.is_protobuf
                .get_or_insert(Format::recognize(&bytes[..1]) == Some(Format::Protobuf));
        }
        let held = self.last_line.len();
        self.last_line.extend_from_slice(bytes);
        if let Some(end) = bytes.iter().rposition(|byte| *byte == b'\n') {
            self.out.write_all(&self.mask(&self.last_line[..=held + end]))?;
            self.last_line.drain(..=held + end);
        } else if self.last_line.len() > self.longest_line {
            let mut masked = self.mask(&self.last_line);
            let reach = self.credentials.index().reach();
            self.last_line = masked.split_off(masked.len().saturating_sub(reach));
            self.out.write_all(&masked)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Within the strings, and in numbers that are too long for chance. `None` if the line is not JSON.
fn find_in_json<'a>(index: &'a Index, line: &[u8]) -> Option<Found<&'a Spelling>> {
    let pieces = between_quotes(line);
    let is_json = |piece: &Range<usize>| {
        let piece = &line[piece.clone()];
        let piece = piece.strip_prefix(b"data:").unwrap_or(piece);
        piece.split(|byte| !byte.is_ascii_alphanumeric()).all(|word| {
            matches!(word, b"" | b"null" | b"true" | b"false")
                || word.iter().all(|byte| b"0123456789eE".contains(byte))
        })
    };
    let is_indented = line.first().is_some_and(u8::is_ascii_whitespace);
    if !(pieces.len() > 1 || is_indented) || !pieces.iter().step_by(2).all(is_json) {
        return None;
    }
    let mut found = Vec::new();
    for (piece, is_string) in pieces.into_iter().zip([false, true].into_iter().cycle()) {
        for (span, spelling) in index.find(&line[piece.clone()]) {
            let span = piece.start + span.start..piece.start + span.end;
            let is_number = line[span.clone()].iter().all(u8::is_ascii_digit);
            if is_string || is_number && span.len() >= UNMISTAKABLE {
                found.push((span, spelling));
            }
        }
    }
    Some(found)
}

/// What is outside and inside strings, by turns.
fn between_quotes(line: &[u8]) -> Vec<Range<usize>> {
    let (mut pieces, mut start, mut is_escaped) = (Vec::new(), 0, false);
    for (at, byte) in line.iter().enumerate() {
        if *byte == b'"' && !is_escaped {
            pieces.push(start..at);
            start = at + 1;
        }
        is_escaped = *byte == b'\\' && !is_escaped;
    }
    pieces.push(start..line.len());
    pieces
}

/// In JSON, each way to escape a credential gets the same stand-in. In protobuf the lengths must hold.
fn replace(line: &[u8], mut found: Found<&Spelling>, keeps_lengths: bool, out: &mut Vec<u8>) {
    found.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
    let mut done = 0;
    for (span, Spelling { stand_in, .. }) in found {
        if span.start >= done {
            out.extend_from_slice(&line[done..span.start]);
        }
        if span.start < done || keeps_lengths && span.len() != stand_in.len() {
            out.resize(out.len() + span.end.saturating_sub(done.max(span.start)), b'*');
        } else {
            out.extend_from_slice(stand_in.as_bytes());
        }
        done = done.max(span.end);
    }
    out.extend_from_slice(&line[done..]);
}
