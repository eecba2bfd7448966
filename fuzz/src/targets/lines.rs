//! SSE and NDJSON, and all that an event passes after them.

use countersign_protocol::{Format, Frame};

use super::stream;
use crate::Target;

pub(crate) const TARGET: Target = Target {
    name: "lines",
    check,
    sample: |rng| {
        let format = if rng.bool() { Format::Sse } else { Format::Ndjson };
        stream::sample(rng, format)
    },
    words: &WORDS,
};

#[rustfmt::skip]
const WORDS: [&str; 42] = [
    "\r", "\n", "\r\n", "\u{feff}", "data:", "data: ", "\ndata: ", ": ping\n", "event: x\n", "[DONE]",
    "null", "[]", "{}", "-0", "1.0", "1e400", "9007199254740993", "\\ud83d", "\\ude00", "\\u0061",
    "~0", "~1", "/-", "/00", "\"later\":1,", "\"type\":\"RAW\",", "\"metadata\":null,",
    "THINKING_START", "THINKING_END", "THINKING_TEXT_MESSAGE_START", "THINKING_TEXT_MESSAGE_CONTENT",
    "THINKING_TEXT_MESSAGE_END", "TEXT_MESSAGE_CHUNK", "TOOL_CALL_CHUNK", "RUN_FINISHED", "RUN_ERROR",
    "binary", "url", "title", "tanstack:client_tool_execution", "tanstack", "subagentRunId",
];

fn check(input: &[u8]) -> bool {
    let format =
        if Format::recognize(input) == Some(Format::Ndjson) { Format::Ndjson } else { Format::Sse };
    let (frames, ending) = stream::frames(format, input);
    let mut expected = payloads(format, input);
    // What was cut off is never delivered.
    if ending.is_err() && expected.len() > frames.len() {
        expected.pop();
    }
    let filled_lines = |frame: &Frame| match frame {
        Frame::Json(text) => join(text.split(|&byte| byte == b'\n')),
        other => panic!("{other:?} is not text"),
    };
    assert_eq!(Vec::from_iter(frames.iter().map(filled_lines)), expected);
    stream::check(&frames)
}

/// The plainest reading of the two formats, with the whole stream at hand.
fn payloads(format: Format, input: &[u8]) -> Vec<Vec<u8>> {
    let input = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input);
    let lines = input.split(|&byte| byte == b'\n');
    let lines = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    let lines = Vec::from_iter(lines.flat_map(|line| line.split(|&byte| byte == b'\r')));
    let data = |event: &[&[u8]]| {
        let values = event.iter().filter_map(|line| line.strip_prefix(b"data:"));
        join(values.map(|value| value.strip_prefix(b" ").unwrap_or(value)))
    };
    let mut payloads: Vec<_> = match format {
        Format::Sse => lines.split(|line| line.is_empty()).map(data).collect(),
        _ => lines.iter().map(|line| line.to_vec()).collect(),
    };
    payloads.retain(|payload| !payload.trim_ascii().is_empty());
    payloads
}

/// An empty line within JSON means nothing.
fn join<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    Vec::from_iter(lines.filter(|line| !line.is_empty())).join(&b'\n')
}
