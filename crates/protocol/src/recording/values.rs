//! The elements of a JSON array, or indented objects one after another, cut apart as they arrive.

use std::mem::take;

use super::{Flaw, Found, Tell, Unreadable, to_blame};
use crate::{Frame, HiddenCharacter};

#[derive(Debug, Default)]
pub(super) struct Values {
    line: u64,
    between: LastToken,
    /// The value that is being read, and the line on which it began.
    value: Vec<u8>,
    value_line: u64,
    /// The characters before it on that line, and those read so far on this one.
    value_column: usize,
    column: usize,
    depth: usize,
    in_string: bool,
    after_backslash: bool,
}

/// What came last, outside the values.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
enum LastToken {
    #[default]
    NoArray,
    Bracket,
    Element,
    Comma,
}

impl Values {
    pub(super) fn new(line: u64) -> Self {
        Self { line, ..Self::default() }
    }

    pub(super) fn push(
        &mut self,
        mut bytes: &[u8],
        limit: usize,
        tell: &mut Tell<'_>,
    ) -> Result<(), Unreadable> {
        while !bytes.is_empty() {
            if self.in_string && !self.after_backslash {
                let plain = memchr::memchr3(b'"', b'\\', b'\n', bytes).unwrap_or(bytes.len());
                self.value.extend_from_slice(&bytes[..plain]);
                self.column += characters(&bytes[..plain]);
                bytes = &bytes[plain..];
            }
            if let Some((&byte, rest)) = bytes.split_first() {
                self.byte(byte, tell);
                self.line += u64::from(byte == b'\n');
                self.column = if byte == b'\n' { 0 } else { self.column + characters(&[byte]) };
                bytes = rest;
            }
            if self.value.len() > limit {
                return Err(Unreadable::TooLarge(limit));
            }
        }
        Ok(())
    }

    pub(super) fn finish(&mut self, tell: &mut Tell<'_>) {
        if self.only_hidden().is_some() {
            self.dispatch(tell);
        }
        if !self.value.is_empty() {
            tell(Found::Cut("an event", &self.value, self.value_line));
        } else if self.between != LastToken::NoArray {
            tell(Found::Cut("its array", b"", self.line));
        }
    }

    fn byte(&mut self, byte: u8, tell: &mut Tell<'_>) {
        if self.in_string {
            // No string spans lines, so a missing quote spoils one line and not the rest.
            self.in_string = byte != b'\n' && (self.after_backslash || byte != b'"');
            self.after_backslash = !self.after_backslash && byte == b'\\';
            return self.value.push(byte);
        }
        if self.depth == 0 && self.punctuation(byte, tell) {
            return;
        }
        if self.value.is_empty() {
            (self.value_line, self.value_column) = (self.line, self.column);
        }
        self.value.push(byte);
        match byte {
            b'"' => self.in_string = true,
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => {
                self.depth = self.depth.saturating_sub(1);
                if self.depth == 0 {
                    self.dispatch(tell);
                }
            }
            _ => {}
        }
    }

    /// Returns whether the byte stands between values.
    fn punctuation(&mut self, byte: u8, tell: &mut Tell<'_>) -> bool {
        let in_array = self.between != LastToken::NoArray;
        let (next, fits): (_, &[_]) = match byte {
            b'[' if !in_array && self.value.is_empty() => {
                (LastToken::Bracket, &[LastToken::NoArray])
            }
            b',' if in_array => (LastToken::Comma, &[LastToken::Element]),
            b']' if in_array => (LastToken::NoArray, &[LastToken::Bracket, LastToken::Element]),
            b'\n' => {
                self.dispatch(tell);
                return true;
            }
            _ => return self.value.is_empty() && byte.is_ascii_whitespace(),
        };
        self.dispatch(tell);
        if !fits.contains(&self.between) {
            let flaw = Flaw::fatal("not-json", "the array has a comma too many", b"");
            tell(Found::Flaw(flaw, self.line));
        }
        self.between = next;
        true
    }

    /// What was read as a value may be a character that cannot be seen, between two values.
    fn only_hidden(&self) -> Option<HiddenCharacter> {
        self.value.first().filter(|first| !first.is_ascii_graphic())?;
        let hidden = to_blame(&self.value, |text| text.trim_ascii().is_empty())?;
        Some(HiddenCharacter { column: self.value_column + hidden.column, ..hidden })
    }

    fn dispatch(&mut self, tell: &mut Tell<'_>) {
        if self.value.is_empty() {
            return;
        }
        if let Some(hidden) = self.only_hidden() {
            let flaw = Flaw::fatal("not-json", &hidden.to_string(), b"");
            self.value.clear();
            return tell(Found::Flaw(flaw, self.value_line));
        }
        if self.between == LastToken::Element {
            let flaw = Flaw::fatal("not-json", "no comma parts this element from the last", b"");
            tell(Found::Flaw(flaw, self.value_line));
        }
        if self.between != LastToken::NoArray {
            self.between = LastToken::Element;
        }
        tell(Found::Frame(Frame::Json(take(&mut self.value)), self.value_line));
    }
}

/// Counts the bytes that begin a character of UTF-8.
fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte & 0xC0 != 0x80).count()
}
