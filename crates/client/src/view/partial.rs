//! Arguments that are still streaming, parsed as far as they go.

use countersign_protocol::compact;
use serde_json::Value;

use crate::depth::check_argument_depth;

/// How many of the bytes so far are parsed. That grows in steps, as each parse starts from the
/// beginning: of up to a sixteenth from 256 bytes on, and a quarter from 16 KiB on.
pub(crate) fn parsed_length(bytes: usize) -> usize {
    let step = match bytes {
        ..256 => 1,
        256..16_384 => 1 << (bytes.ilog2() - 4),
        _ => 1 << (bytes.ilog2() - 2),
    };
    bytes - bytes % step
}

/// The start of some JSON, with its open strings, arrays and objects closed. A key with no value yet
/// is left out, and so is a number or a word that may go on.
pub(crate) fn parse_partial(text: &str) -> Option<Value> {
    let text = &text[..text.floor_char_boundary(parsed_length(text.len()))];
    let mut closers = Vec::new();
    // Where the text can be cut, and whether a string is open there.
    let mut cut = (0, false);
    let (mut in_string, mut in_key, mut escape_ends) = (false, false, 0);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if at < escape_ends => {}
            b'\\' if in_string => escape_ends = at + escape_length(&text.as_bytes()[at..]),
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' => {
                closers.push(if byte == b'{' { '}' } else { ']' });
                (cut, in_key) = ((at + 1, false), byte == b'{');
            }
            b'}' | b']' => {
                closers.pop();
                (cut, in_key) = ((at + 1, false), false);
            }
            b',' => (cut, in_key) = ((at, false), closers.last() == Some(&'}')),
            b':' => in_key = false,
            _ => {}
        }
        if (in_string || byte == b'"') && !in_key && at + 1 >= escape_ends {
            cut = (at + 1, in_string);
        }
    }
    let mut closed = text.get(..cut.0)?.to_owned();
    closed.extend(cut.1.then_some('"').into_iter().chain(closers.into_iter().rev()));
    let value = compact::parse(&closed).ok()?;
    check_argument_depth(&value).ok().map(|()| value)
}

/// The first half of a surrogate pair means nothing without the second.
fn escape_length(escape: &[u8]) -> usize {
    match escape {
        [_, b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => 12,
        [_, b'u', ..] => 6,
        _ => 2,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_has_come_is_parsed_and_what_may_change_is_left_out() {
        let cases = [
            ("", None),
            (r#"{"pa"#, Some(json!({}))),
            (r#"{"path": "#, Some(json!({}))),
            (r#"{"path": "no"#, Some(json!({"path": "no"}))),
            (r#"{"a": "x\"#, Some(json!({"a": "x"}))),
            (r#"{"a": "x\ud83d\ud"#, Some(json!({"a": "x"}))),
            (r#"{"a": [1, 2, 3"#, Some(json!({"a": [1, 2]}))),
            (r#"{"a": [{"b": "}"}], "c": tr"#, Some(json!({"a": [{"b": "}"}]}))),
            (r#"{"a": 1}}"#, None),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_partial(text), expected, "{text}");
        }
    }

    #[test]
    fn every_start_of_an_object_parses_and_the_whole_is_exact() {
        let text = r#"{"k\"": ["é\u00e9\ud83d\ude00\\", {"n": -1.5e3, "": [[], {}]}], "t": true}"#;
        for (end, _) in text.char_indices().skip(1) {
            assert!(parse_partial(&text[..end]).is_some(), "{}", &text[..end]);
        }
        assert_eq!(parse_partial(text), serde_json::from_str(text).ok());
    }

    #[test]
    fn a_long_argument_is_parsed_seldom_and_never_far_behind() {
        let parsed: usize = (1..=1 << 20).filter(|&bytes| parsed_length(bytes) == bytes).sum();
        assert!(parsed < 8 << 20, "{parsed} bytes are parsed for 1 MiB");
        assert!((1..1 << 20).all(|bytes| (bytes - parsed_length(bytes)) * 5 <= bytes));
    }
}
