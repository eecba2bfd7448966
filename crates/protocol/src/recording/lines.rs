//! SSE and NDJSON, with line numbers, and with the faults that a consumer's decoder passes over.

use std::mem::take;

use super::{Flaw, Found, Tell, Unreadable, is_json, to_blame};
use crate::{Format, Frame, LineReader};

#[derive(Debug)]
pub(super) struct Lines {
    is_sse: bool,
    /// The number of the line that is being read.
    number: u64,
    reader: LineReader,
    /// The SSE event that is being read, and the line on which it began.
    data: Vec<u8>,
    data_line: u64,
}

impl Lines {
    pub(super) fn new(format: Format, number: u64) -> Self {
        let is_sse = format == Format::Sse;
        Self { is_sse, number, reader: LineReader::default(), data: Vec::new(), data_line: 0 }
    }

    pub(super) fn push(
        &mut self,
        mut bytes: &[u8],
        limit: usize,
        tell: &mut Tell<'_>,
    ) -> Result<(), Unreadable> {
        loop {
            // The limit is on an event, so its earlier lines count.
            let most = limit.saturating_add("data: ".len()).saturating_sub(self.data.len());
            let line = self.reader.next_line(&mut bytes, most);
            let Some(line) = line.map_err(|_| Unreadable::TooLarge(limit))? else { break };
            if self.is_sse && self.reader.ended_in_cr() {
                let flaw = Flaw::harmless("sse-line-ending", "a line ends in CR or CRLF", b"");
                tell(Found::Flaw(flaw, self.number));
            }
            self.line(&line, tell);
            self.number += 1;
        }
        Ok(())
    }

    pub(super) fn finish(&mut self, tell: &mut Tell<'_>) {
        let last = self.reader.take_rest();
        if !self.is_sse {
            (self.data, self.data_line) = (last, self.number);
        } else if !last.is_empty() && b"data: ".starts_with(&last) && self.data.is_empty() {
            return tell(Found::Cut("an event", &last, self.number));
        } else if !last.is_empty() {
            self.line(&last, tell);
        }
        let text = self.data.trim_ascii();
        if text.is_empty() {
            return;
        }
        if text != b"[DONE]" && !is_json(text) && to_blame(text, is_json).is_none() {
            return tell(Found::Cut("an event", text, self.data_line));
        }
        self.dispatch(tell);
        if self.is_sse {
            let flaw =
                Flaw::harmless("sse-unterminated", "no blank line follows the last event", b"");
            tell(Found::Flaw(flaw, self.data_line));
        }
    }

    fn line(&mut self, line: &[u8], tell: &mut Tell<'_>) {
        if !self.is_sse {
            (self.data, self.data_line) = (line.to_vec(), self.number);
            return self.dispatch(tell);
        }
        if line.is_empty() {
            return self.dispatch(tell);
        }
        let Some(value) = line.strip_prefix(b"data:") else {
            return other_line(line, self.number, tell);
        };
        let value = value.strip_prefix(b" ").unwrap_or(value);
        let follows_one_line = self.data_line + 1 == self.number && !self.data.is_empty();
        if follows_one_line && !value.trim_ascii().is_empty() && is_json(&self.data) {
            self.dispatch(tell);
            let flaw =
                Flaw::fatal("sse-one-event", "no blank line parts this event from the last", line);
            tell(Found::Flaw(flaw, self.number));
        }
        if self.data.is_empty() {
            self.data_line = self.number;
        } else {
            self.data.push(b'\n');
        }
        self.data.extend_from_slice(value);
    }

    fn dispatch(&mut self, tell: &mut Tell<'_>) {
        let data = take(&mut self.data);
        if !data.trim_ascii().is_empty() {
            tell(Found::Frame(Frame::Json(data), self.data_line));
        }
    }
}

/// A line of SSE that is not data. One that only looks like data has lost its event.
fn other_line(line: &[u8], number: u64, tell: &mut Tell<'_>) {
    let flaw = match line.split(|byte| *byte == b':').next().unwrap_or_default() {
        b"" => return tell(Found::Comment(line, number)),
        b"data" | b"event" | b"id" | b"retry" => return,
        _ => match to_blame(line, |line| line.trim_ascii_start().starts_with(b"data:")) {
            Some(hidden) => Flaw::fatal("sse-stray-line", &hidden.to_string(), line),
            None => Flaw::harmless("sse-stray-line", "a line is no part of any event", line),
        },
    };
    tell(Found::Flaw(flaw, number));
}
