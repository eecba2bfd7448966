use serde_json::{Value, json};

use crate::{Dialect, Frame, RunAgentInput, Stages, Violation};

fn tanstack() -> Stages {
    Stages::new().dialect(Dialect::TanStack)
}

#[derive(Debug)]
struct Repaired {
    events: Vec<Value>,
    warnings: Vec<&'static str>,
    is_complete: bool,
}

fn read(stages: &Stages, stream: &[Value]) -> Result<Repaired, Violation> {
    let mut pipeline = stages.pipeline();
    let mut events = Vec::new();
    for event in stream {
        pipeline.push(Frame::Json(event.to_string().into()), |event| events.push(json!(event)))?;
    }
    pipeline.finish(|event| events.push(json!(event)))?;
    let warnings = pipeline.take_warnings().iter().map(|warning| warning.code()).collect();
    Ok(Repaired { events, warnings, is_complete: pipeline.is_complete() })
}

#[track_caller]
fn assert_repairs(stream: &[Value], expected: &[Value]) {
    let repaired = read(&tanstack(), stream).unwrap();
    assert_eq!(repaired.events, expected);
    assert!(repaired.is_complete && repaired.warnings.is_empty(), "{repaired:?}");
}

fn with(mut event: Value, key: &str, value: Value) -> Value {
    event[key] = value;
    event
}

fn started() -> Value {
    json!({ "type": "RUN_STARTED", "threadId": "t", "runId": "r" })
}

fn finished() -> Value {
    json!({ "type": "RUN_FINISHED", "threadId": "t", "runId": "r" })
}

fn failed() -> Value {
    json!({ "type": "RUN_ERROR", "message": "the model is down" })
}

fn result(message: &str) -> Value {
    json!({ "type": "TOOL_CALL_RESULT", "messageId": message, "toolCallId": "c", "content": "ok" })
}

fn snapshot() -> Value {
    json!({ "type": "MESSAGES_SNAPSHOT", "messages": [] })
}

#[test]
fn a_result_before_the_run_moves_into_it_with_an_id_of_its_own() {
    assert_repairs(&[result("m"), started(), finished()], &[started(), result("m-c"), finished()]);
}

#[test]
fn only_the_last_finish_is_kept_and_it_has_the_usage_of_all() {
    let used = |usage| with(finished(), "usage", usage);
    let first = used(json!([{ "inputTokens": 3, "outputTokens": 1 }, { "model": "other" }]));
    let last = used(json!([{ "inputTokens": 5 }]));
    let sum = used(json!([{ "inputTokens": 8 }, { "model": "other" }]));
    assert_repairs(
        &[started(), first, result("m"), snapshot(), last],
        &[started(), result("m-c"), snapshot(), sum],
    );
}

#[test]
fn a_run_may_end_on_a_result_or_an_error() {
    let ran = [started(), finished(), result("m"), failed()];
    assert_repairs(&ran[..3], &[started(), result("m-c"), finished()]);
    assert_repairs(&ran, &[started(), result("m-c"), failed()]);
}

#[test]
fn a_stream_that_is_cut_after_an_inner_finish_is_truncated() {
    let repaired = read(&tanstack(), &[started(), finished(), result("m"), snapshot()]).unwrap();
    assert!(!repaired.is_complete);
}

#[test]
fn a_run_that_ends_before_it_starts_keeps_its_results_if_it_has_ids() {
    assert_repairs(
        &[result("m"), snapshot(), finished()],
        &[started(), result("m-c"), snapshot(), finished()],
    );
    let named =
        with(failed(), "metadata", json!({ "tanstack": { "threadId": "t", "runId": "r" } }));
    assert_repairs(&[result("m"), named.clone()], &[started(), result("m-c"), named]);

    let unnamed = read(&tanstack(), &[result("m"), failed()]).unwrap();
    assert_eq!((unnamed.events, unnamed.warnings), (vec![failed()], vec!["dialect-repair"]));
}

#[test]
fn valid_streams_are_left_alone() {
    for stream in [vec![failed()], vec![started(), finished(), started(), snapshot(), finished()]] {
        assert_repairs(&stream, &stream);
    }
}

#[test]
fn an_interrupt_for_a_client_tool_of_this_run_becomes_a_pending_call() {
    let asks = |id, reason| json!({ "id": id, "reason": reason, "toolCallId": id });
    let client_tool = |id| asks(id, "tanstack:client_tool_execution");
    let interrupt = |interrupts| json!({ "type": "interrupt", "interrupts": interrupts });
    let ending = |outcome| {
        let call = json!({ "type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "add" });
        let stream = [started(), call, with(finished(), "outcome", outcome)];
        read(&tanstack(), &stream).unwrap().events.pop().unwrap()["outcome"].take()
    };

    assert_eq!(ending(interrupt(json!([client_tool("c")]))), json!({ "type": "success" }));
    let others = [asks("d", "tool_call"), client_tool("earlier")];
    let mixed = json!([others[0], client_tool("c"), others[1]]);
    assert_eq!(ending(interrupt(mixed)), interrupt(json!(others)));
}

#[test]
fn malformed_events_are_still_refused() {
    let used = with(finished(), "usage", json!([{ "inputTokens": 1 }]));
    for event in [
        json!(7),
        with(result("m"), "messageId", json!(7)),
        with(finished(), "outcome", json!(7)),
        with(finished(), "outcome", json!({ "type": "interrupt", "interrupts": [] })),
        with(finished(), "usage", json!(7)),
        with(finished(), "usage", json!([7])),
        with(finished(), "usage", json!([{ "inputTokens": "many" }])),
    ] {
        assert!(read(&tanstack(), &[started(), used.clone(), event.clone()]).is_err(), "{event}");
    }
}

#[test]
fn without_the_dialect_the_violation_names_it() {
    for stream in [vec![result("m")], vec![started(), finished(), result("m")]] {
        let violation = read(&Stages::new(), &stream).unwrap_err();
        assert!(violation.to_string().contains("TanStack dialect"), "{violation}");
    }
}

/// The input as it is sent, with one answer about the call `c`.
fn prepared(messages: Value, payload: Value) -> Value {
    let resume = json!([{ "interruptId": "approval_c", "status": "resolved", "payload": payload }]);
    let input = json!({ "threadId": "t", "runId": "r2", "messages": messages, "resume": resume });
    let mut input: RunAgentInput = serde_json::from_value(input).unwrap();
    assert_eq!(tanstack().prepare(&mut input, Some(&"r".into())), []);
    json!(input)
}

#[test]
fn a_resume_names_the_interrupted_run_and_keeps_an_approval_as_it_is() {
    let approval = json!({ "approved": true, "editedArgs": { "reason": 1 } });
    let input = prepared(json!([]), approval.clone());
    assert_eq!(input["parentRunId"], "r");
    assert_eq!(input["resume"][0]["payload"], approval);
}

#[test]
fn a_denial_reaches_the_model_with_its_reason() {
    let denial = json!({ "approved": false, "reason": "Too much" });
    let function = json!({ "name": "pay", "arguments": "{}" });
    let calls = json!([{ "id": "c", "type": "function", "function": function }]);
    let call = json!({ "id": "a", "role": "assistant", "toolCalls": calls });
    let answer = json!({ "id": "b", "role": "tool", "toolCallId": "c", "content": "Declined" });

    let answered = prepared(json!([call, answer]), denial.clone());
    assert_eq!(answered["resume"], json!([{ "interruptId": "approval_c", "status": "cancelled" }]));

    let id_reused = prepared(json!([call, answer, call]), denial);
    let told = json!({ "error": "The user declined this call.", "reason": "Too much" });
    assert_eq!(id_reused["resume"][0]["payload"], json!({ "approved": false, "payload": told }));
}
