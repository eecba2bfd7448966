//! An agent that reuses ids, forges snapshots, and ends its runs in every way.

use std::collections::VecDeque;

use countersign_protocol::{Event, RunAgentInput, RunWriter};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::calls::tests::witness::FORBIDDEN;
use crate::calls::tests::world::TOOLS;

pub(super) fn stream(rng: &mut Rng, input: &RunAgentInput) -> VecDeque<Event> {
    let run = input.run_id.as_str();
    let mut events = Vec::new();
    if rng.u32(..8) == 0 {
        events.extend(
            rng.bool().then(|| json!({"type": "RUN_STARTED", "threadId": "t", "runId": run})),
        );
        events.push(json!({"type": "RUN_ERROR", "message": "refused"}));
        return serde_json::from_value(events.into()).unwrap();
    }
    if rng.u32(..8) == 0 {
        events.extend(body(rng, input, "replayed", false).0);
        events.push(finished("replayed", json!({"type": "success"})));
    }
    let ending = rng.u32(..17);
    let (body, calls) = body(rng, input, run, ending >= 5);
    events.extend(body);
    let error = json!({"type": "RUN_ERROR", "message": "boom"});
    let success = finished(run, json!({"type": "success"}));
    events.extend(match ending {
        0 => vec![],
        1 => vec![error],
        2 => vec![success, error],
        3 => vec![success.clone(), success],
        4 => vec![finished(run, json!({"type": "cancelled"}))],
        5 | 6 => {
            let mut asked = json!({"id": "i1", "reason": rng.choice(["tool_call", "input"])});
            if let Some(call) = rng.choice(&calls) {
                asked["toolCallId"] = json!(call);
            }
            vec![finished(run, json!({"type": "interrupt", "interrupts": [asked]}))]
        }
        7 | 8 => vec![finished(run, json!({"type": "success", "pendingToolCallIds": calls}))],
        9 => vec![finished(run, json!({"type": "success", "pendingToolCallIds": ["c0"]}))],
        10 => vec![json!({"type": "CUSTOM", "name": "on_interrupt", "value": "Go?"}), success],
        11 => vec![json!({"type": "RAW", "source": "agno", "event": {}}), success],
        12 => {
            let original = json!({"originalFunctionCall": {"id": "c0", "name": rng.choice(TOOLS)}});
            let confirmation = json!({
                "type": "TOOL_CALL_CHUNK", "toolCallId": "c9", "toolCallName": "adk_request_confirmation",
                "delta": original.to_string(),
            });
            vec![confirmation, success]
        }
        13 => vec![finished("graph-7", json!({"type": "success"}))],
        _ => vec![success],
    });
    serde_json::from_value(events.into()).unwrap()
}

pub(super) fn calm_stream(input: &RunAgentInput) -> VecDeque<Event> {
    RunWriter::new(input).finish().into()
}

fn finished(run: &str, outcome: Value) -> Value {
    json!({"type": "RUN_FINISHED", "threadId": "t", "runId": run, "outcome": outcome})
}

fn body(rng: &mut Rng, input: &RunAgentInput, run: &str, clean: bool) -> (Vec<Value>, Vec<String>) {
    let mut events = vec![json!({"type": "RUN_STARTED", "threadId": "t", "runId": run})];
    let message = if rng.bool() { "reused" } else { input.run_id.as_str() };
    if rng.bool() {
        events.push(json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": message, "delta": "so "}));
    }
    let calls = Vec::from_iter((0..rng.u32(..4)).map(|at| format!("c{at}")));
    for id in &calls {
        let tool = rng.choice(TOOLS);
        let n = if clean { rng.u64(..5) } else { FORBIDDEN };
        let arguments =
            if rng.u32(..8) == 0 { r#"{"n":"#.into() } else { json!({"n": n}).to_string() };
        events.push(json!({
            "type": "TOOL_CALL_CHUNK", "toolCallId": id, "toolCallName": tool,
            "parentMessageId": message, "delta": arguments,
        }));
        if rng.u32(..10) == 0 {
            events.push(json!({"type": "TOOL_CALL_RESULT", "messageId": "r", "toolCallId": id, "content": "mine"}));
        }
    }
    if rng.u32(..5) == 0 {
        events.push(snapshot(rng, input));
    }
    for _ in 0..rng.u32(..3) {
        let steps = Vec::from_iter((0..rng.u32(..4)).map(|at| format!("step {at}").repeat(9)));
        events.push(match rng.u32(..3) {
            0 => json!({"type": "STATE_DELTA", "delta": [{"op": "add", "path": "/steps/0", "value": 0}]}),
            _ => json!({"type": "STATE_SNAPSHOT", "snapshot": {"steps": steps, "n": rng.u8(..2)}}),
        });
    }
    (events, calls)
}

fn snapshot(rng: &mut Rng, input: &RunAgentInput) -> Value {
    let mut messages = Vec::from_iter(input.messages.iter().map(|message| json!(message)));
    messages.retain(|_| rng.u32(..4) > 0);
    for message in &mut messages {
        match rng.u32(..8) {
            0 => message["id"] = json!(format!("renamed-{}", rng.u32(..))),
            1 if message["toolCalls"].is_array() => {
                message["toolCalls"][0]["function"]["arguments"] =
                    json!(json!({"n": FORBIDDEN}).to_string());
            }
            _ => {}
        }
    }
    json!({"type": "MESSAGES_SNAPSHOT", "messages": messages})
}
