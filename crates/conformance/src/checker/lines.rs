//! SSE and NDJSON, with line numbers, and with the faults that a consumer's decoder passes over.

use std::mem::take;

use countersign::protocol::{Format, Frame, LineReader};
use serde::de::IgnoredAny;

use super::CheckError;
use crate::findings::Breach;
use crate::judge::Judge;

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
        judge: &mut Judge,
    ) -> Result<(), CheckError> {
        loop {
            // The limit is on an event, so its earlier lines count.
            let most = limit.saturating_add("data: ".len()).saturating_sub(self.data.len());
            let line = self.reader.next_line(&mut bytes, most);
            let Some(line) = line.map_err(|_| CheckError::TooLarge(limit))? else { break };
            if self.is_sse && self.reader.ended_in_cr() {
                let breach = Breach::new("sse-line-ending", "a line ends in CR or CRLF");
                judge.framing(&breach, b"", self.number);
            }
            self.line(&line, judge);
            self.number += 1;
        }
        Ok(())
    }

    pub(super) fn finish(&mut self, judge: &mut Judge) {
        let last = self.reader.take_rest();
        if !self.is_sse {
            (self.data, self.data_line) = (last, self.number);
        } else if !last.is_empty() && b"data: ".starts_with(&last) && self.data.is_empty() {
            return judge.cut("an event", &last, self.number);
        } else if !last.is_empty() {
            self.line(&last, judge);
        }
        let text = self.data.trim_ascii();
        if text.is_empty() {
            return;
        }
        if text != b"[DONE]" && !is_json(text) {
            return judge.cut("an event", text, self.data_line);
        }
        self.dispatch(judge);
        if self.is_sse {
            let breach = Breach::new("sse-unterminated", "no blank line follows the last event");
            judge.framing(&breach, b"", self.data_line);
        }
    }

    fn line(&mut self, line: &[u8], judge: &mut Judge) {
        if !self.is_sse {
            (self.data, self.data_line) = (line.to_vec(), self.number);
            return self.dispatch(judge);
        }
        if line.is_empty() {
            return self.dispatch(judge);
        }
        let Some(value) = line.strip_prefix(b"data:") else {
            let field = line.split(|byte| *byte == b':').next().unwrap_or_default();
            if !matches!(field, b"" | b"data" | b"event" | b"id" | b"retry") {
                let breach = Breach::new("sse-stray-line", "a line is no part of any event");
                judge.framing(&breach, line, self.number);
            }
            return;
        };
        let value = value.strip_prefix(b" ").unwrap_or(value);
        let follows_one_line = self.data_line + 1 == self.number && !self.data.is_empty();
        if follows_one_line && !value.trim_ascii().is_empty() && is_json(&self.data) {
            self.dispatch(judge);
            let breach =
                Breach::new("sse-one-event", "no blank line parts this event from the last");
            judge.framing(&breach, line, self.number);
        }
        if self.data.is_empty() {
            self.data_line = self.number;
        } else {
            self.data.push(b'\n');
        }
        self.data.extend_from_slice(value);
    }

    fn dispatch(&mut self, judge: &mut Judge) {
        let data = take(&mut self.data);
        if !data.trim_ascii().is_empty() {
            judge.push(&Frame::Json(data), self.data_line);
        }
    }
}

fn is_json(text: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(text).is_ok()
}
