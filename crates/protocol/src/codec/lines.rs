//! The two formats that are made of lines.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::line_reader::{BOM, LineReader};
use super::{DecodeError, Deliver};
use crate::Frame;

/// What a line may hold besides its frame.
const OVERHEAD: usize = BOM.len() + "data: ".len();

#[derive(Debug, Default)]
pub(super) struct Sse {
    lines: LineReader,
    data: Vec<u8>,
}

impl Sse {
    pub(super) fn push(
        &mut self,
        mut bytes: &[u8],
        limit: usize,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), DecodeError> {
        while let Some(line) = next_line(&mut self.lines, &mut bytes, limit)? {
            if line.is_empty() {
                emit(std::mem::take(&mut self.data), deliver);
            } else {
                add_data(&mut self.data, &line);
                within(self.data.len(), limit)?;
            }
        }
        Ok(())
    }

    pub(super) fn finish(&mut self, deliver: &mut Deliver<'_>) -> Result<(), DecodeError> {
        let line = self.lines.take_rest();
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
    lines: LineReader,
}

impl Ndjson {
    pub(super) fn push(
        &mut self,
        mut bytes: &[u8],
        limit: usize,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), DecodeError> {
        while let Some(line) = next_line(&mut self.lines, &mut bytes, limit)? {
            within(line.len(), limit)?;
            emit(line.into_owned(), deliver);
        }
        Ok(())
    }

    pub(super) fn finish(&mut self, deliver: &mut Deliver<'_>) -> Result<(), DecodeError> {
        emit_if_whole(self.lines.take_rest(), deliver)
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

#[inline]
fn next_line<'a>(
    lines: &mut LineReader,
    bytes: &mut &'a [u8],
    limit: usize,
) -> Result<Option<Cow<'a, [u8]>>, DecodeError> {
    lines
        .next_line(bytes, limit.saturating_add(OVERHEAD))
        .map_err(|_| DecodeError::TooLarge { limit })
}
