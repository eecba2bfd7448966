//! Protobuf frames that no JSON event corresponds to.

use countersign_protocol::event::{RunStarted, TextMessageStart};
use countersign_protocol::{Event, Format, Frame, Stages};
use serde_json::json;

use crate::properties::unverified;

/// A field that holds bytes or a message of fewer than 128 bytes.
fn field(number: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let key = u16::from(number) << 3 | 2;
    let key = if key < 128 { vec![key as u8] } else { vec![key as u8 | 128, (key >> 7) as u8] };
    [key, vec![body.len() as u8], body].concat()
}

fn snapshot_of(message: &[&[u8]]) -> Vec<u8> {
    field(9, &[&field(1, &[b"\x08\x08"]), &field(2, message)])
}

#[test]
fn frames_have_the_bytes_that_the_reference_encoder_writes() {
    let cases: [(Event, &[u8]); 2] = [
        (TextMessageStart::new("m").into(), b"\0\0\0\x07\x0a\x05\x0a\x00\x12\x01m"),
        (RunStarted::new("t", "r").into(), b"\0\0\0\x0c\x62\x0a\x0a\x02\x08\x0b\x12\x01t\x1a\x01r"),
    ];
    for (event, expected) in cases {
        let mut bytes = Vec::new();
        Format::Protobuf.encode(&event, &mut bytes);
        assert_eq!(bytes, expected);
    }
}

#[test]
fn unknown_events_and_parts_are_dropped_with_a_warning() {
    let parts = [field(8, &[&field(9, &[])]), field(8, &[&field(1, &[&field(1, &[b"hi"])])])];
    let frames = [field(99, &[]), snapshot_of(&[&field(2, &[b"user"]), &parts.concat()])];
    let (events, warnings, violation) =
        unverified(Stages::new(), frames.map(Frame::Protobuf).into());
    assert_eq!(violation, None);
    assert_eq!(
        Vec::from_iter(warnings.iter().map(|w| w.code())),
        ["unknown-event", "unknown-member"]
    );
    assert_eq!(json!(events)[0]["messages"][0]["content"], json!([{"type": "text", "text": "hi"}]));
}

#[test]
fn frames_that_are_no_single_event_are_fatal() {
    let text_start = field(1, &[&field(1, &[])]);
    let two_contents = snapshot_of(&[&field(2, &[b"user"]), &field(3, &[b"a"]), &field(8, &[])]);
    for bytes in [
        vec![],
        vec![0xFF],
        field(1, &[]),
        field(2, &[&field(1, &[])]),
        [text_start, snapshot_of(&[])].concat(),
        two_contents,
    ] {
        let (_, _, violation) = unverified(Stages::new(), vec![Frame::Protobuf(bytes.clone())]);
        assert_eq!(violation.map(|v| v.code()), Some("not-protobuf"), "{bytes:?}");
    }
}
