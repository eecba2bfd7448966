//! Cuts a reply's bytes into JSON values.
//!
//! Servers mix their framings: events, lines, one value over many lines, or a bare error in the
//! middle of events. So this goes by each line's start, and not by the media type.

use std::collections::VecDeque;

use countersign::protocol::{Limit, Limits, LineReader};
use serde::de::IgnoredAny;

use super::error::Problem;

pub(super) enum Frame {
    /// Valid JSON.
    Json(String),
    /// What came under the event or field `error`, which need not be JSON.
    Error(String),
    Done,
    /// Neither JSON nor part of an event.
    Junk(String),
}

pub(super) struct Frames {
    lines: LineReader,
    limits: Limits,
    /// The start of a value that has more lines.
    partial: String,
    is_error_event: bool,
    ready: VecDeque<Frame>,
}

impl Frames {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            lines: LineReader::default(),
            limits,
            partial: String::new(),
            is_error_event: false,
            ready: VecDeque::new(),
        }
    }

    pub(super) fn push(&mut self, mut bytes: &[u8]) -> Result<(), Problem> {
        let most = self.limits.get(Limit::Frame);
        while let Some(line) =
            self.lines.next_line(&mut bytes, most).map_err(|_| self.refusal(Limit::Frame))?
        {
            if !line.trim_ascii().is_empty() {
                self.take_line(&String::from_utf8_lossy(&line))?;
            }
        }
        if self.partial.len() > most {
            return Err(self.refusal(Limit::Frame));
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Result<(), Problem> {
        self.push(b"\n")?;
        if self.partial.is_empty() {
            return Ok(());
        }
        Err(Problem::Cut("it ends in the middle of a value".into()))
    }

    pub(super) fn pop(&mut self) -> Option<Frame> {
        self.ready.pop_front()
    }

    fn take_line(&mut self, line: &str) -> Result<(), Problem> {
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let frame = match (field, value.trim()) {
            ("" | "id" | "retry", _) | ("data", "") => None,
            ("event", name) => {
                self.is_error_event = name == "error";
                None
            }
            ("data", "[DONE]") if self.partial.is_empty() => Some(Frame::Done),
            ("data", text) if !self.is_error_event => self.take_json(text),
            ("data" | "error", text) => Some(Frame::Error(text.to_owned())),
            _ => self.take_json(line.trim()),
        };
        if let Some(Frame::Json(text) | Frame::Error(text)) = &frame
            && !self.limits.admits_json(text.as_bytes())
        {
            return Err(self.refusal(Limit::Expansion));
        }
        self.ready.extend(frame);
        Ok(())
    }

    fn refusal(&self, limit: Limit) -> Problem {
        Problem::TooLarge(self.limits.explain(limit, "one piece of it"))
    }

    fn take_json(&mut self, line: &str) -> Option<Frame> {
        let is_first = self.partial.is_empty();
        self.partial.push_str(line);
        // Only the first and the last line can decide, so a long value is not read over and over.
        if is_first || line.starts_with('{') || line.ends_with('}') {
            match serde_json::from_str::<IgnoredAny>(&self.partial) {
                Err(error) if error.is_eof() => {}
                parsed => {
                    let text = std::mem::take(&mut self.partial);
                    return Some(if parsed.is_ok() {
                        Frame::Json(text)
                    } else {
                        Frame::Junk(text)
                    });
                }
            }
        }
        self.partial.push('\n');
        None
    }
}
