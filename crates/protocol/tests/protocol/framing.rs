//! Where bytes are cut into frames.

use countersign_protocol::{DecodeError, Decoder, Format, Frame, Pipeline};

use crate::replay::{Replay, decode, decode_with, run, sse, started, text};

fn replay(reads: &[&[u8]]) -> Replay {
    let (frames, ending) = decode(Format::Sse, reads);
    assert_eq!(ending, Ok(()));
    Replay::default().feed(Pipeline::new(), frames)
}

fn json_frames(texts: &[&str]) -> Vec<Frame> {
    texts.iter().map(|text| Frame::Json(text.as_bytes().to_vec())).collect()
}

#[test]
fn a_character_split_between_reads_stays_whole() {
    let stream = sse(&run(&[text("m", "é")]));
    let (first, second) = stream.as_bytes().split_at(stream.find('é').unwrap() + 1);
    assert_eq!(replay(&[first, second]).messages()[0]["content"], "é");
}

#[test]
fn crlf_and_cr_end_lines_too() {
    for ending in ["\r\n", "\r"] {
        let stream = sse(&run(&[text("m", "hi")])).replace('\n', ending);
        let replay = replay(&stream.as_bytes().chunks(1).collect::<Vec<_>>());
        assert!(replay.complete);
        assert_eq!(replay.messages()[0]["content"], "hi");
    }
}

#[test]
fn a_bom_comments_and_other_fields_lose_no_event() {
    let stream = "\u{FEFF}data:{}\n\n: ping\n\n\n\nid: 4\nevent: x\ndata: [1,\r\n: ping\ndata: 2]\nretry: 1\n\ndata:\n\n";
    assert_eq!(
        decode(Format::Sse, &[stream.as_bytes()]),
        (json_frames(&["{}", "[1,\n2]"]), Ok(()))
    );
}

#[test]
fn ndjson_skips_a_bom_and_blank_lines() {
    let stream = "\u{FEFF}{}\r\n\n  \n[]";
    assert_eq!(decode(Format::Ndjson, &[stream.as_bytes()]), (json_frames(&["{}", "[]"]), Ok(())));
}

#[test]
fn done_after_the_end_keeps_the_finished_run() {
    for sentinel in ["data: [DONE]\n\n", "data: [DONE]"] {
        let replay = replay(&[sse(&run(&[])).as_bytes(), sentinel.as_bytes()]);
        assert!(replay.complete);
        assert_eq!(replay.warning_codes(), ["end-sentinel"]);
    }
}

#[test]
fn done_never_stands_in_for_the_end_of_a_run() {
    let replay = replay(&[sse(&[started()]).as_bytes(), b"data: [DONE]\n\n"]);
    assert!(!replay.complete);
    assert_eq!(replay.types(), ["RUN_STARTED"]);
}

#[test]
fn a_last_event_needs_no_blank_line() {
    assert!(replay(&[sse(&run(&[])).trim_end().as_bytes()]).complete);
}

#[test]
fn a_stream_that_stops_inside_a_frame_is_truncated() {
    let event = serde_json::from_value(started()).unwrap();
    for (format, line_ending) in [(Format::Sse, 2), (Format::Ndjson, 1), (Format::Protobuf, 0)] {
        let mut bytes = Vec::new();
        format.encode(&event, &mut bytes);
        for cut in 1..bytes.len() - line_ending {
            let decoded = decode(format, &[&bytes[..cut]]);
            assert_eq!(decoded, (vec![], Err(DecodeError::Truncated)), "{format:?} at {cut}");
        }
    }
}

#[test]
fn a_frame_over_the_limit_fails_before_it_ends() {
    let streams: [(Format, &[u8]); 4] = [
        (Format::Sse, b"data: 1234\n\ndata: 12345678901234567890"),
        (Format::Sse, b"data: 1234\n\ndata: 12\ndata: 34\n"),
        (Format::Ndjson, b"1234\n12345678901234567890"),
        (Format::Protobuf, b"\0\0\0\x041234\xFF\xFF\xFF\xFF"),
    ];
    for (format, bytes) in streams {
        let (frames, ending) = decode_with(Decoder::new(format).limit(4), &[bytes]);
        assert_eq!(frames.len(), 1);
        assert!(ending.unwrap_err().to_string().contains("limit of 4 bytes"));
    }
}

#[test]
fn a_format_is_known_by_its_content_type_or_its_first_bytes() {
    assert_eq!(Format::from_content_type("Text/Event-Stream; charset=utf-8"), Some(Format::Sse));
    assert_eq!(Format::from_content_type(Format::Protobuf.media_type()), Some(Format::Protobuf));
    assert_eq!(Format::from_content_type("text/html"), None);
    assert_eq!(Format::recognize("\u{FEFF}\r\n: ping".as_bytes()), Some(Format::Sse));
    assert_eq!(Format::recognize(b"<!doctype html>"), None);
    assert_eq!(Format::recognize(b""), None);
}
