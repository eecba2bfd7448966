//! What events build.

use countersign_protocol::SubagentStatus;
use serde_json::{Value, json};

use crate::replay::{Replay, finished, run, started, with};

/// The first letter of each id gives the message's role.
fn snapshot(ids: &[&str]) -> Value {
    let message = |id: &&str| match &id[..1] {
        "u" => json!({"id": id, "role": "user", "content": ""}),
        "r" => json!({"id": id, "role": "reasoning", "content": ""}),
        "t" => json!({"id": id, "role": "tool", "content": "", "toolCallId": "c"}),
        _ => json!({"id": id, "role": "assistant"}),
    };
    json!({"type": "MESSAGES_SNAPSHOT", "messages": Value::from_iter(ids.iter().map(message))})
}

fn call(id: &str, parent: &str, arguments: &str) -> Value {
    json!({"type": "TOOL_CALL_CHUNK", "toolCallId": id, "toolCallName": "f", "parentMessageId": parent, "delta": arguments})
}

fn result(id: &str, call: &str) -> Value {
    json!({"type": "TOOL_CALL_RESULT", "messageId": id, "toolCallId": call, "content": ""})
}

#[test]
fn reasoning_survives_a_snapshot_that_has_none() {
    let held = snapshot(&["u", "r", "a"]);
    assert_eq!(Replay::in_run(&[held.clone(), snapshot(&["u", "a"])]).ids(), ["u", "r", "a"]);
    assert_eq!(Replay::in_run(&[held, snapshot(&["u", "r2", "a"])]).ids(), ["u", "a", "r2"]);
}

#[test]
fn a_message_restated_under_a_new_id_goes_to_the_end() {
    let replay = Replay::in_run(&[snapshot(&["u", "t1", "a"]), snapshot(&["u", "t2", "a"])]);
    assert_eq!(replay.ids(), ["u", "a", "t2"]);
}

#[test]
fn results_follow_the_message_that_holds_their_call() {
    let calls = [call("c1", "a1", ""), call("c2", "a1", ""), call("c3", "a2", "")];
    let results = [result("t1", "c1"), result("t3", "c3"), result("t2", "c2"), result("t0", "c0")];
    assert_eq!(
        Replay::in_run(&[&calls[..], &results].concat()).ids(),
        ["a1", "t1", "t2", "a2", "t3", "t0"]
    );
}

#[test]
fn a_call_id_reopens_in_its_run_and_is_new_in_a_later_one() {
    let first = run(&[call("c", "a", "{"), result("t", "c"), call("c", "a", "}")]);
    let replay = Replay::of(&[first, run(&[call("c", "a", "[]")])].concat());
    let calls = replay.conversation.messages().iter().flat_map(|message| message.tool_calls());
    assert_eq!(Vec::from_iter(calls.map(|call| call.function.arguments.as_str())), ["{}", "[]"]);
}

#[test]
fn steps_and_subagents_show_how_far_a_failed_run_got() {
    let step = |part: &str, name: &str| json!({"type": format!("STEP_{part}"), "stepName": name});
    let announce = |id: &str| json!({"type": "SUBAGENT_STARTED", "subagentRunId": id, "name": "n"});
    let failed = [
        started(),
        step("STARTED", "plan"),
        step("STARTED", "act"),
        step("FINISHED", "plan"),
        announce("s1"),
        announce("s2"),
        json!({"type": "SUBAGENT_FINISHED", "subagentRunId": "s1"}),
        json!({"type": "RUN_ERROR", "message": "no"}),
    ];
    let conversation = Replay::of(&failed).conversation;
    let steps = conversation.steps().iter().map(|step| (step.name.as_str(), step.finished));
    assert_eq!(Vec::from_iter(steps), [("plan", true), ("act", false)]);
    assert!(matches!(conversation.subagents()[0].status, SubagentStatus::Finished(_)));
    assert_eq!(conversation.subagents()[1].status, SubagentStatus::Abandoned);

    let resumed = Replay::of(&[&failed[..], &[started(), announce("s1")]].concat()).conversation;
    assert_eq!((resumed.steps().len(), resumed.subagents().len()), (0, 2));
    assert_eq!(resumed.subagents()[0].status, SubagentStatus::Running);
}

#[test]
fn usage_counts_each_run_once_and_never_reads_unknown_as_zero() {
    let using = |id: &str, usage: Value| {
        [started(), with(finished(), "usage", usage)].map(|event| with(event, "runId", json!(id)))
    };
    let first = using("r1", json!([{"model": "a", "inputTokens": 3, "outputTokens": 1}]));
    let second =
        using("r2", json!([{"model": "b", "inputTokens": 9}, {"model": "a", "inputTokens": 4}]));
    let usage = Replay::of(&[first.clone(), second, first].concat()).conversation.usage();
    assert_eq!(
        json!(usage),
        json!([{"model": "a", "inputTokens": 7}, {"model": "b", "inputTokens": 9}])
    );
}
