//! The two formats that are made of lines.

use serde::de::IgnoredAny;

use super::{DecodeError, Deliver};
use crate::Frame;

pub(super) const BOM: &[u8] = b"\xEF\xBB\xBF";

#[derive(Debug, Default)]
pub(super) struct Sse {
    lines: Lines,
    data: Vec<u8>,
}

impl Sse {
    pub(super) fn push(
        &mut self,
        bytes: &[u8],
        limit: usize,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), DecodeError> {
        self.lines.push(bytes, limit, |line| {
            if !line.is_empty() {
                add_data(&mut self.data, line);
                return within(self.data.len(), limit);
            }
            emit(std::mem::take(&mut self.data), deliver);
            Ok(())
        })
    }

    pub(super) fn finish(&mut self, deliver: &mut Deliver<'_>) -> Result<(), DecodeError> {
        let line = self.lines.rest();
        add_data(&mut self.data, &line);
        emit_if_whole(std::mem::take(&mut self.data), deliver)?;
        let cut_before_payload = !line.is_empty() && b"data: ".starts_with(&line);
        if cut_before_payload {
            return Err(DecodeError::Truncated);
        }
        Ok(())
    }
}

/// Comments, and all fields but `data`, mean nothing in AG-UI.
fn add_data(data: &mut Vec<u8>, line: &[u8]) {
    let Some(value) = line.strip_prefix(b"data:") else {
        return;
    };
    if !data.is_empty() {
        data.push(b'\n');
    }
    data.extend_from_slice(value.strip_prefix(b" ").unwrap_or(value));
}

#[derive(Debug, Default)]
pub(super) struct Ndjson {
    lines: Lines,
}

impl Ndjson {
    pub(super) fn push(
        &mut self,
        bytes: &[u8],
        limit: usize,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), DecodeError> {
        self.lines.push(bytes, limit, |line| {
            within(line.len(), limit)?;
            emit(line.to_vec(), deliver);
            Ok(())
        })
    }

    pub(super) fn finish(&mut self, deliver: &mut Deliver<'_>) -> Result<(), DecodeError> {
        emit_if_whole(self.lines.rest(), deliver)
    }
}

fn emit(text: Vec<u8>, deliver: &mut Deliver<'_>) {
    if !text.trim_ascii().is_empty() {
        deliver(Frame::Json(text));
    }
}

/// No proper prefix of a JSON object is JSON, so a last frame that parses was not cut.
fn emit_if_whole(text: Vec<u8>, deliver: &mut Deliver<'_>) -> Result<(), DecodeError> {
    let nothing_to_parse = matches!(text.trim_ascii(), b"" | b"[DONE]");
    if !nothing_to_parse && serde_json::from_slice::<IgnoredAny>(&text).is_err() {
        return Err(DecodeError::Truncated);
    }
    emit(text, deliver);
    Ok(())
}

fn within(size: usize, limit: usize) -> Result<(), DecodeError> {
    if size > limit {
        return Err(DecodeError::TooLarge { limit });
    }
    Ok(())
}

/// Splits at LF, CR and CRLF, and looks at each byte once.
#[derive(Debug, Default)]
struct Lines {
    partial: Vec<u8>,
    after_cr: bool,
    past_first: bool,
}

impl Lines {
    /// What a line may hold besides its frame.
    const OVERHEAD: usize = BOM.len() + "data: ".len();

    fn push(
        &mut self,
        mut bytes: &[u8],
        limit: usize,
        mut each: impl FnMut(&[u8]) -> Result<(), DecodeError>,
    ) -> Result<(), DecodeError> {
        while let Some(&first) = bytes.first() {
            if std::mem::take(&mut self.after_cr) && first == b'\n' {
                bytes = &bytes[1..];
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let piece = &bytes[..end.unwrap_or(bytes.len())];
            let size = self.partial.len() + piece.len();
            within(size.saturating_sub(Self::OVERHEAD), limit)?;
            let Some(end) = end else {
                self.partial.extend_from_slice(piece);
                break;
            };
            if self.partial.is_empty() && self.past_first {
                each(piece)?;
            } else {
                self.partial.extend_from_slice(piece);
                each(&self.rest())?;
            }
            self.after_cr = bytes[end] == b'\r';
            bytes = &bytes[end + 1..];
        }
        Ok(())
    }

    fn rest(&mut self) -> Vec<u8> {
        let mut line = std::mem::take(&mut self.partial);
        if !std::mem::replace(&mut self.past_first, true) && line.starts_with(BOM) {
            line.drain(..BOM.len());
        }
        line
    }
}
