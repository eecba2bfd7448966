//! The short way for nearly all events: deltas with only their required members, in the
//! specification's order. Whatever it declines is read the long way.

use crate::Event;
use crate::event::{ReasoningMessageContent, TextMessageContent, ToolCallArgs};

/// Past this many bytes, serde_json's wider scan makes up for its scratch buffer.
const SHORT: usize = 64;

pub(crate) fn bare_delta(text: &[u8]) -> Option<Event> {
    if let Some(rest) = text.strip_prefix(br#"{"type":"TEXT_MESSAGE_CONTENT","messageId":""#) {
        return members(rest).map(|(id, delta)| TextMessageContent::new(id, delta).into());
    }
    if let Some(rest) = text.strip_prefix(br#"{"type":"TOOL_CALL_ARGS","toolCallId":""#) {
        return members(rest).map(|(id, delta)| ToolCallArgs::new(id, delta).into());
    }
    let rest = text.strip_prefix(br#"{"type":"REASONING_MESSAGE_CONTENT","messageId":""#)?;
    members(rest).map(|(id, delta)| ReasoningMessageContent::new(id, delta).into())
}

/// Reads `ID","delta":"TEXT"}`.
fn members(text: &[u8]) -> Option<(&str, String)> {
    let end = text.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?;
    let (id, rest) = text.split_at(end);
    let literal = rest.strip_prefix(br#"","delta":"#)?.strip_suffix(b"}")?;
    let delta = short_string(literal).or_else(|| serde_json::from_slice(literal).ok())?;
    Some((str::from_utf8(id).ok()?, delta))
}

/// A short JSON string with only the commonest escapes.
fn short_string(literal: &[u8]) -> Option<String> {
    let inner = literal.strip_prefix(b"\"")?.strip_suffix(b"\"").filter(|it| it.len() <= SHORT)?;
    let (mut text, mut bytes) = (Vec::with_capacity(inner.len()), inner.iter());
    while let Some(&byte) = bytes.next() {
        text.push(match byte {
            b'"' | ..b' ' => return None,
            b'\\' => match *bytes.next()? {
                b'n' => b'\n',
                same @ (b'"' | b'\\') => same,
                _ => return None,
            },
            plain => plain,
        });
    }
    String::from_utf8(text).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_delta_of_up_to_five_awkward_bytes_reads_as_serde_json_reads_it() {
        const BYTES: &[u8; 8] = b"\"\\nt\n}\xC3\xA9";
        for length in 0..=5 {
            for number in 0..8_usize.pow(length) {
                let inner = Vec::from_iter((0..length).map(|at| BYTES[number >> (3 * at) & 7]));
                let literal = [b"\"", &inner[..], b"\""].concat();
                let rest = [br#"id","delta":"#, &literal[..], b"}"].concat();
                let long_way = serde_json::from_slice(&literal).ok().map(|delta| ("id", delta));
                assert_eq!(members(&rest), long_way, "{}", literal.escape_ascii());
            }
        }
    }

    #[test]
    fn the_short_way_takes_only_what_the_long_way_reads_alike() {
        let frame = |rest| format!(r#"{{"type":"TOOL_CALL_ARGS","toolCallId":"{rest}"#);
        for rest in [r#"é","delta":"\"}\n"}"#, r#"","delta": "" }"#] {
            let long_way = serde_json::from_str(&frame(rest)).unwrap();
            assert_eq!(bare_delta(frame(rest).as_bytes()), Some(long_way));
        }
        for rest in [
            r#"a\","delta":"b"}"#,
            "\t\",\"delta\":\"b\"}",
            r#"a","delta":"b","timestamp":1}"#,
            r#"a","delta":"b"}}"#,
            r#"a","delta":"\ud83d"}"#,
            r#"a","delta":null}"#,
        ] {
            assert_eq!(bare_delta(frame(rest).as_bytes()), None, "{rest}");
        }
    }
}
