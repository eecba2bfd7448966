//! Unknown, retired and malformed material.

use countersign_protocol::event::{RunFinished, RunStarted};
use countersign_protocol::{Event, Frame, Pipeline, RunOutcome, TokenUsage};
use serde_json::{Value, json};

use crate::replay::{Replay, finished, run, started, text, with};

fn pointers(replay: &Replay) -> Vec<&str> {
    replay.warnings.iter().filter_map(|warning| warning.pointer()).collect()
}

fn of_texts(texts: &[&str]) -> Replay {
    let mut frames = vec![Frame::from(RunStarted::new("t", "r"))];
    frames.extend(texts.iter().map(|text| Frame::Json(text.as_bytes().to_vec())));
    Replay::default().feed(Pipeline::new(), frames)
}

#[test]
fn retired_nulls_read_as_absent_with_a_warning() {
    let call = json!({"type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "f", "parentMessageId": null});
    let replay = Replay::of(&[started(), call, with(finished(), "outcome", Value::Null)]);
    assert!(replay.complete);
    assert_eq!(replay.warning_codes(), ["retired-shape"; 2]);
    assert_eq!(pointers(&replay), ["/parentMessageId", "/outcome"]);
}

#[test]
fn any_other_optional_null_is_fatal_but_a_required_one_is_data() {
    let replay = Replay::of(&[with(started(), "timestamp", Value::Null)]);
    assert_eq!(replay.error(), "RUN_STARTED: /timestamp is null; leave the field out instead");
    let replay = Replay::in_run(&[json!({"type": "CUSTOM", "name": "x", "value": null})]);
    assert!(replay.complete && replay.warnings.is_empty());
}

#[test]
fn snake_case_is_fatal_and_named() {
    let replay = Replay::of(&[json!({"type": "RUN_STARTED", "thread_id": "t", "run_id": "r"})]);
    assert_eq!(replay.code(), Some("missing-field"));
    assert_eq!(replay.violation.as_ref().unwrap().pointer(), Some("/threadId"));
    assert!(replay.error().contains("\"thread_id\"") && replay.error().contains("snake_case"));
}

#[test]
fn a_stream_of_unknown_types_is_no_empty_success() {
    let replay = Replay::of(&[json!({"type": "RunStarted"}), json!({"type": "RunFinished"})]);
    assert!(!replay.complete);
    assert!(replay.warnings[0].to_string().contains("RUN_STARTED"));
}

#[test]
fn ids_are_opaque_and_deltas_may_be_empty() {
    let replay = Replay::in_run(&[text("job:7/a", "")]);
    assert!(replay.complete);
    assert_eq!(replay.ids(), ["job:7/a"]);
}

#[test]
fn an_unknown_member_takes_the_nearest_optional_value_with_it() {
    let image = json!({"type": "image", "source": {"type": "ipfs", "value": "x"}});
    let messages = json!([
        {"id": "n", "role": "narrator"},
        {"id": "u", "role": "user", "content": [image, {"type": "text", "text": "hi", "a/b": 1}]},
    ]);
    let replay = Replay::in_run(&[
        json!({"type": "MESSAGES_SNAPSHOT", "messages": messages}),
        json!({"type": "REASONING_ENCRYPTED_VALUE", "subtype": "step", "entityId": "u", "encryptedValue": ""}),
    ]);
    assert_eq!(
        pointers(&replay),
        ["/messages/0", "/messages/1/content/0", "/messages/1/content/1/a~1b"]
    );
    assert_eq!(replay.messages()[0]["content"], json!([{"type": "text", "text": "hi"}]));
    assert_eq!(replay.types(), ["RUN_STARTED", "MESSAGES_SNAPSHOT", "RUN_FINISHED"]);
    assert_eq!(replay.warnings.len(), 4);
}

#[test]
fn integers_end_where_javascript_stops_being_exact() {
    let max = (1_i64 << 53) - 1;
    let code = |timestamp| Replay::of(&[with(started(), "timestamp", timestamp)]).code();
    assert_eq!([json!(max), json!(-max), json!(1e3)].map(code), [None; 3]);
    assert_eq!([json!(max + 1), json!(-max - 1), json!(0.5)].map(code), [Some("malformed"); 3]);
}

#[test]
fn a_typed_event_gets_the_verdict_of_its_json() {
    let finished = || RunFinished::new("t", "r");
    for event in [
        finished().timestamp(i64::MIN),
        finished().usage([TokenUsage::new().total_tokens(u64::MAX)]),
        finished().outcome(RunOutcome::Interrupt { interrupts: Vec::new() }),
    ] {
        let event = Event::from(event);
        let as_json = Replay::of(&[json!(event)]);
        assert_eq!(as_json.code(), Some("malformed"));
        assert_eq!(
            Replay::default().feed(Pipeline::new(), vec![event.into()]).violation,
            as_json.violation
        );
    }
}

#[test]
fn what_is_no_json_object_with_a_type_is_fatal() {
    let deep = "[".repeat(100_000);
    let codes = ["<html>", &deep, "[]", "{}", r#"{"type":1}"#]
        .map(|text| of_texts(&[text]).code().unwrap());
    assert_eq!(codes, ["not-json", "not-json", "malformed", "missing-field", "malformed"]);
}

#[test]
fn a_surrogate_pair_split_between_deltas_is_joined() {
    let replay = of_texts(&[
        r#"{"type":"TEXT_MESSAGE_START","messageId":"m"}"#,
        r#"{"type":"TEXT_MESSAGE_CONTENT","messageId":"m","delta":"\\ud83d \ud83d"}"#,
        r#"{"type":"TEXT_MESSAGE_CONTENT","messageId":"m","delta":"\ude00 \ud83d\ude00 \ude00!"}"#,
    ]);
    assert_eq!(replay.messages()[0]["content"], "\\ud83d 😀 😀 \u{FFFD}!");
    assert_eq!(replay.warning_codes(), ["split-character"]);
}

#[test]
fn repeated_warnings_do_not_flood_or_crowd_out_others() {
    let same = vec![json!({"type": "PING"}); 100];
    assert_eq!(Replay::in_run(&same).warnings.len(), 1);
    let mut many: Vec<_> = (0..100).map(|n| json!({"type": format!("PING_{n}")})).collect();
    many.push(with(text("m", "hi"), "later", json!(1)));
    let codes = Replay::in_run(&many).warning_codes();
    assert_eq!((codes.len(), codes[20]), (21, "unknown-property"));
}

#[test]
fn thinking_events_of_two_streams_make_two_messages() {
    let thinking = ["START", "CONTENT", "END"]
        .map(|part| json!({"type": format!("THINKING_TEXT_MESSAGE_{part}"), "delta": "hm"}));
    let second = [&[with(started(), "runId", json!("r2"))], &thinking[..]].concat();
    let replay =
        Replay::of(&run(&thinking)).feed(Pipeline::new(), crate::replay::sse_frames(&second));
    assert_eq!(replay.ids(), ["r-thinking-1", "r2-thinking-1"]);
    assert_eq!(Replay::in_run(&thinking[1..]).code(), Some("not-open"));
}
