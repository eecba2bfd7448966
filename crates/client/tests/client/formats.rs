//! What earlier releases stored opens whole.

use countersign::*;
use serde_json::{Value, json};

use crate::harness::*;

async fn holding(sample: &str) -> Harness {
    let h = Harness::default();
    let records: Vec<Record> =
        sample.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (record, line) in records.iter().zip(sample.lines()) {
        assert_eq!(json!(record)["v"], serde_json::from_str::<Value>(line).unwrap()["v"]);
    }
    h.append(records).await;
    h
}

/// For each call: its tool, the arguments that an edit replaced, and its result.
fn calls(snapshot: &Snapshot) -> Value {
    let call = |part: &Part| match part {
        Part::Call(call) => Some(json!([call.tool, call.edited_from, call.result])),
        _ => None,
    };
    snapshot.parts.iter().filter_map(call).collect()
}

#[tokio::test(start_paused = true)]
async fn a_thread_stored_in_format_1_opens_whole_and_goes_on() {
    let h = holding(include_str!("format-1.jsonl")).await;
    let chat = h.chat();
    let snapshot = chat.snapshot().await.unwrap();
    assert_eq!(snapshot.state, json!({"n": 1}));
    let history = [
        "user: earlier",
        "user: one",
        "assistant: [c1 look {}][c2 pay {\"n\":5}][c3 pay {\"n\":6}][c4 pick {}]",
        "c1 = look null",
        "c2 = The user changed the arguments to {\"n\":4} before it ran. Result: pay 4",
        "c3 = The user declined this call, so it did not run. Their reason: no",
        "c4 = red",
        "assistant: [c1 pay {\"n\":6}]",
        "c1 = The user declined this call, so it did not run. They declined the same call before. Do not propose it again.",
        "assistant: ok",
        "user: two",
        "assistant: [c1 deploy {}]",
        "c1 = The user declined this call, so it did not run.",
        "assistant: [c2 pay {}]",
        "c2 = The user declined this call, so it did not run. They stopped the turn.",
        "user: three",
        "assistant: [c1 pay {\"n\":9}]",
    ];
    assert_eq!(outline(&snapshot.messages), history);
    let denied = |cause| json!({"outcome": "denied", "cause": cause});
    let facts = json!([
        ["look", null, {"outcome": "done", "content": "look null"}],
        ["pay", {"n": 5}, {"outcome": "done", "content": "pay 4"}],
        ["pay", null, {"outcome": "denied", "cause": "person", "reason": "no"}],
        ["pick", null, {"outcome": "done", "content": "red"}],
        ["pay", null, denied("repeated")],
        ["deploy", null, denied("person")],
        ["pay", null, denied("stopped")],
        ["pay", null, null],
    ]);
    assert_eq!(calls(&snapshot), facts);
    decide(&chat, &snapshot.turn, 0, Decision::approve()).await;
    assert_eq!(h.ran(), json!([{"pay": {"n": 9}}]));
}

#[tokio::test(start_paused = true)]
async fn a_thread_stored_in_format_2_opens_whole_and_goes_on() {
    let h = holding(include_str!("format-2.jsonl")).await;
    let chat = h.chat();
    let snapshot = chat.snapshot().await.unwrap();
    assert_eq!((&*snapshot.title, &snapshot.state), ("Bills", &json!({"paid": ["rent", "gas"]})));
    assert_eq!(outline(&snapshot.messages)[..2], ["user: one", "assistant: Restated"]);
    let facts = json!([
        ["pay", {"n": 5}, {"outcome": "done", "content": "pay 4"}],
        ["pay", null, {"outcome": "denied", "cause": "person", "reason": "no"}],
        ["missing", null, {"outcome": "failed", "error": "there is no tool named \"missing\"; the tools are: pay, wipe, look"}],
        ["look", null, {"outcome": "unknown", "cause": "stopped"}],
        ["look", null, {"outcome": "not-run", "cause": "stopped"}],
        ["pay", null, null],
    ]);
    assert_eq!(calls(&snapshot), facts);
    decide(&chat, &snapshot.turn, 0, Decision::approve()).await;
    assert_eq!(h.ran(), json!([{"pay": {"n": 9}}]));
}

#[tokio::test(start_paused = true)]
async fn branches_and_a_queue_stored_in_format_2_open_whole_and_go_on() {
    let h = holding(include_str!("format-2-branches.jsonl")).await;
    let chat = h.chat();
    let snapshot = chat.snapshot().await.unwrap();
    let prompts = Value::from_iter(snapshot.branches.iter().map(|it| it.prompt.as_str()));
    assert_eq!(prompts, json!(["two", "uno", "one"]));
    assert_holds(asked(&snapshot.turn).message(), "This call has run before");
    decide(&chat, &snapshot.turn, 0, Decision::deny("")).await;
    chat.settled().await.unwrap();
    assert_eq!((h.sent().last().unwrap().as_str(), h.ran()), ("user: later", json!([])));

    chat.switch_branch(1).await.unwrap();
    let history = outline(&chat.snapshot().await.unwrap().messages);
    assert_eq!(
        history[2..],
        [
            "c1 = pay 5",
            "assistant: ok",
            "user: count",
            "assistant: 7",
            "user: two",
            "assistant: ok"
        ]
    );
}

#[tokio::test(start_paused = true)]
async fn in_format_1_a_result_that_only_reads_like_an_edit_is_kept_whole() {
    let imitation = "The user changed the arguments to {} before it ran. Result: nothing";
    let h = holding(&include_str!("format-1.jsonl").replace("look null", imitation)).await;
    let look = json!(["look", null, {"outcome": "done", "content": imitation}]);
    assert_eq!(calls(&h.chat().snapshot().await.unwrap())[0], look);
}
