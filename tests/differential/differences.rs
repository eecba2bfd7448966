//! Each way in which we and the reference client build different things from one stream. The random
//! streams avoid them; `spec/details/protocol.md` gives the reasons.

use serde_json::{Value, json};

use crate::{reduce, reference};

/// What we build, then what the reference client builds, from one run for each list of events.
fn both(runs: &[&[Value]]) -> Option<[Value; 2]> {
    let mut stream = Vec::new();
    for (n, events) in runs.iter().enumerate() {
        let edge = |name| json!({"type": name, "threadId": "t", "runId": format!("r{n}")});
        stream.extend([&[edge("RUN_STARTED")], *events, &[edge("RUN_FINISHED")]].concat());
    }
    let stream = Value::from(stream);
    Some([reduce(&stream), reference("reduce", &[stream])?.remove(0)])
}

/// Each message's id, followed by the arguments of its calls.
fn outline(built: Value) -> String {
    let mut words = Vec::new();
    for message in built["messages"].as_array().unwrap() {
        words.extend(message["id"].as_str());
        let calls = message["toolCalls"].as_array().into_iter().flatten();
        words.extend(calls.filter_map(|call| call["function"]["arguments"].as_str()));
    }
    words.join(" ")
}

fn call(id: &str, parent: &str, arguments: &str) -> [Value; 3] {
    [
        json!({"type": "TOOL_CALL_START", "toolCallId": id, "toolCallName": "f", "parentMessageId": parent}),
        json!({"type": "TOOL_CALL_ARGS", "toolCallId": id, "delta": arguments}),
        json!({"type": "TOOL_CALL_END", "toolCallId": id}),
    ]
}

#[test]
fn a_reopened_call_keeps_its_earlier_arguments() {
    let Some(built) = both(&[&[call("c", "a", "[1"), call("c", "a", "]")].concat()]) else {
        return;
    };
    assert_eq!(built.map(outline), ["a [1]", "a ]"]);
}

#[test]
fn a_call_id_from_an_earlier_run_names_a_new_call() {
    let Some(built) = both(&[&call("c", "a", "[1]"), &call("c", "b", "[2]")]) else { return };
    assert_eq!(built.map(outline), ["a [1] b [2]", "a [2]"]);
}

#[test]
fn a_new_call_does_not_join_a_message_of_an_earlier_turn() {
    let prompt = json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": "u", "role": "user"});
    let first = [&call("c1", "a", "[1]")[..], &[prompt]].concat();
    let Some(built) = both(&[&first, &call("c2", "a", "[2]")]) else { return };
    assert_eq!(built.map(outline), ["a [1] u c2 [2]", "a [1] [2] u"]);
}

#[test]
fn a_result_that_is_new_in_a_snapshot_goes_to_the_end() {
    let calls =
        json!([{"id": "c", "type": "function", "function": {"name": "f", "arguments": "[]"}}]);
    let snapshot = |result: &str| {
        let messages = [
            json!({"id": "a", "role": "assistant", "toolCalls": calls}),
            json!({"id": result, "role": "tool", "toolCallId": "c", "content": ""}),
            json!({"id": "b", "role": "assistant"}),
        ];
        json!({"type": "MESSAGES_SNAPSHOT", "messages": messages})
    };
    let Some(built) = both(&[&[snapshot("t1"), snapshot("t2")]]) else { return };
    assert_eq!(built.map(outline), ["a [] b t2", "a [] t2 b"]);
}

#[test]
fn a_patch_that_rfc_6902_refuses_changes_nothing() {
    let set_root = |value| json!({"op": "replace", "path": "", "value": value});
    let cases = [
        (json!([{"op": "remove", "path": ""}]), json!(null)),
        (json!([{"op": "copy", "from": "/a", "path": "/a/2"}]), json!({"a": [[]]})),
        (json!([set_root(3), {"op": "add", "path": "/a", "value": 1}]), json!(3)),
        (json!([set_root(3), {"op": "move", "from": "", "path": "/a"}]), json!(3)),
    ];
    for (delta, theirs) in cases {
        let before = json!({"a": []});
        let events = [
            json!({"type": "STATE_SNAPSHOT", "snapshot": before}),
            json!({"type": "STATE_DELTA", "delta": delta}),
        ];
        let Some(built) = both(&[&events]) else { return };
        assert_eq!(built.map(|built| built["state"].clone()), [before, theirs]);
    }
}
