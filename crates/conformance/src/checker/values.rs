//! The elements of a JSON array, or indented objects one after another, cut apart as they arrive.

use std::mem::take;

use countersign::protocol::Frame;

use super::CheckError;
use crate::findings::Breach;
use crate::judge::Judge;

#[derive(Debug, Default)]
pub(super) struct Values {
    line: u64,
    between: LastToken,
    /// The value that is being read, and the line on which it began.
    value: Vec<u8>,
    value_line: u64,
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
        judge: &mut Judge,
    ) -> Result<(), CheckError> {
        while !bytes.is_empty() {
            if self.in_string && !self.after_backslash {
                let plain = memchr::memchr3(b'"', b'\\', b'\n', bytes).unwrap_or(bytes.len());
                self.value.extend_from_slice(&bytes[..plain]);
                bytes = &bytes[plain..];
            }
            if let Some((&byte, rest)) = bytes.split_first() {
                self.byte(byte, judge);
                self.line += u64::from(byte == b'\n');
                bytes = rest;
            }
            if self.value.len() > limit {
                return Err(CheckError::TooLarge(limit));
            }
        }
        Ok(())
    }

    pub(super) fn finish(&mut self, judge: &mut Judge) {
        if !self.value.is_empty() {
            judge.cut("an event", &self.value, self.value_line);
        } else if self.between != LastToken::NoArray {
            judge.cut("its array", b"", self.line);
        }
    }

    fn byte(&mut self, byte: u8, judge: &mut Judge) {
        if self.in_string {
            // No string spans lines, so a missing quote spoils one line and not the rest.
            self.in_string = byte != b'\n' && (self.after_backslash || byte != b'"');
            self.after_backslash = !self.after_backslash && byte == b'\\';
            return self.value.push(byte);
        }
        if self.depth == 0 && self.punctuation(byte, judge) {
            return;
        }
        if self.value.is_empty() {
            self.value_line = self.line;
        }
        self.value.push(byte);
        match byte {
            b'"' => self.in_string = true,
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => {
                self.depth = self.depth.saturating_sub(1);
                if self.depth == 0 {
                    self.dispatch(judge);
                }
            }
            _ => {}
        }
    }

    /// Returns whether the byte stands between values.
    fn punctuation(&mut self, byte: u8, judge: &mut Judge) -> bool {
        let in_array = self.between != LastToken::NoArray;
        let (next, fits): (_, &[_]) = match byte {
            b'[' if !in_array && self.value.is_empty() => {
                (LastToken::Bracket, &[LastToken::NoArray])
            }
            b',' if in_array => (LastToken::Comma, &[LastToken::Element]),
            b']' if in_array => (LastToken::NoArray, &[LastToken::Bracket, LastToken::Element]),
            b'\n' => {
                self.dispatch(judge);
                return true;
            }
            _ => return self.value.is_empty() && byte.is_ascii_whitespace(),
        };
        self.dispatch(judge);
        if !fits.contains(&self.between) {
            judge.framing(
                &Breach::new("not-json", "the array has a comma too many"),
                b"",
                self.line,
            );
        }
        self.between = next;
        true
    }

    fn dispatch(&mut self, judge: &mut Judge) {
        if self.value.is_empty() {
            return;
        }
        if self.between == LastToken::Element {
            let breach = Breach::new("not-json", "no comma parts this element from the last");
            judge.framing(&breach, b"", self.value_line);
        }
        if self.between != LastToken::NoArray {
            self.between = LastToken::Element;
        }
        judge.push(&Frame::Json(take(&mut self.value)), self.value_line);
    }
}
