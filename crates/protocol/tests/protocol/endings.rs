//! The order of events, and the ways in which a stream ends.

use countersign_protocol::Pipeline;
use countersign_protocol::event::{Custom, RunStarted};
use serde_json::{Value, json};

use crate::replay::{Replay, finished, started, text, with};

fn call(part: &str) -> Value {
    match part {
        "START" => json!({"type": "TOOL_CALL_START", "toolCallId": "c1", "toolCallName": "pay"}),
        _ => json!({"type": format!("TOOL_CALL_{part}"), "toolCallId": "c1"}),
    }
}

fn step(part: &str) -> Value {
    json!({"type": format!("STEP_{part}"), "stepName": "plan"})
}

#[test]
fn a_cut_stream_keeps_its_text_and_gets_no_ending() {
    let replay = Replay::of(&[started(), text("m", "Sending 5")]);
    assert_eq!((replay.complete, replay.code()), (false, None));
    assert_eq!(replay.types().last(), Some(&"TEXT_MESSAGE_CONTENT"));
    assert_eq!(replay.messages()[0]["content"], "Sending 5");
    assert!(!Replay::of(&[]).complete);
}

#[test]
fn a_failed_run_cannot_finish() {
    let error = json!({"type": "RUN_ERROR", "message": "out of memory"});
    let replay = Replay::of(&[started(), error.clone(), finished()]);
    assert_eq!(replay.code(), Some("after-run-end"));
    assert_eq!(json!(replay.events.last()), error);
}

#[test]
fn a_second_end_or_an_open_step_is_fatal() {
    assert_eq!(Replay::in_run(&[call("START"), call("END"), call("END")]).code(), Some("not-open"));
    assert_eq!(Replay::in_run(&[call("START"), call("START")]).code(), Some("already-open"));
    assert_eq!(Replay::in_run(&[step("STARTED")]).code(), Some("left-open"));
}

#[test]
fn calls_and_steps_may_lie_inside_a_message() {
    let message = |part| json!({"type": format!("TEXT_MESSAGE_{part}"), "messageId": "m"});
    let events = [
        message("START"),
        call("START"),
        step("STARTED"),
        call("END"),
        step("FINISHED"),
        message("END"),
    ];
    assert!(Replay::in_run(&events).complete);
}

#[test]
fn a_bare_chunk_continues_the_only_lane_that_it_can() {
    let of = |subagent: &str| with(text(subagent, "a"), "subagentRunId", json!(subagent));
    let bare = json!({"type": "TEXT_MESSAGE_CHUNK", "delta": "b"});
    assert_eq!(Replay::in_run(&[of("s1"), bare.clone()]).messages()[0]["content"], "ab");
    assert_eq!(Replay::in_run(&[of("s1"), of("s2"), bare]).code(), Some("chunk-ambiguous"));
}

#[test]
fn a_rejected_stream_stays_rejected() {
    let mut pipeline = Pipeline::new();
    let violation = pipeline.push(Custom::new("x", 1).into(), drop).unwrap_err();
    assert_eq!(pipeline.push(RunStarted::new("t", "r").into(), drop), Err(violation.clone()));
    assert_eq!(pipeline.finish(drop), Err(violation));
}
