//! Only a clean ending of the requested run hands calls over.

use countersign::protocol::{Event, RunAgentInput};
use countersign::*;
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use crate::clock::let_pass;
use crate::harness::*;

fn look() -> Vec<Value> {
    call("c1", "look", "{}")
}

fn under_id(id: &str, events: Vec<Value>) -> Vec<Value> {
    serde_json::from_str(&json!(events).to_string().replace("$run", id)).unwrap()
}

#[tokio::test(start_paused = true)]
async fn after_any_other_ending_nothing_runs_and_the_calls_are_answered() {
    let open = [vec![started()], look()].concat();
    let clean = run(look(), Value::Null);
    let cases = [
        (open.clone(), FailureKind::Truncated),
        (open[..3].to_vec(), FailureKind::Truncated),
        ([open.clone(), vec![run_error("boom")]].concat(), FailureKind::RunError),
        ([clean.clone(), vec![run_error("late")]].concat(), FailureKind::RunError),
        ([clean.clone(), look()].concat(), FailureKind::Violation),
        (run(look()[..2].to_vec(), Value::Null), FailureKind::Violation),
        (under_id("another", clean.clone()), FailureKind::Violation),
        ([clean.clone(), under_id("later", run([], Value::Null))].concat(), FailureKind::Violation),
        (
            run([call("c1", "look", ""), call("c1", "wipe", "{}")].concat(), Value::Null),
            FailureKind::Violation,
        ),
    ];
    for (events, kind) in cases {
        let h = Harness::default();
        let chat = h.plays(events).chat();
        let turn = chat.send("go").await.unwrap();
        assert_eq!((failure(&turn).0, outcomes(&turn)), (kind, vec![Outcome::NotRun]));
        assert_eq!(chat.send("again").await.unwrap().status(), &Status::Idle);
        assert_eq!(h.sent()[2], "c1 = This call did not run, because its run did not end cleanly.");
        assert_eq!(h.ran(), json!([]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_run_is_neither_a_success_nor_a_failure() {
    let h = Harness::default();
    let turn = h.plays(run(look(), json!({"type": "cancelled"}))).chat().send("go").await.unwrap();
    assert_eq!((turn.status(), outcomes(&turn)), (&Status::Cancelled, vec![Outcome::NotRun]));
}

#[tokio::test(start_paused = true)]
async fn a_replayed_runs_calls_never_run() {
    let h = Harness::default();
    let replayed = under_id("old", run(call("c0", "look", r#"{"n":0}"#), Value::Null));
    h.plays([replayed, run(look(), Value::Null)].concat()).chat().send("go").await.unwrap();
    assert_eq!(h.ran(), json!([{"look": {}}]));
    assert!(h.sent()[2].starts_with("c0 = The outcome of this call is unknown"));
}

#[tokio::test(start_paused = true)]
async fn a_run_that_finishes_under_another_id_is_the_run_that_started() {
    let finished = |id| json!({"type": "RUN_FINISHED", "threadId": "t", "runId": id});
    let h = Harness::default();
    let chat = h
        .plays([vec![started()], call("c1", "pay", "{}"), vec![finished("graph-7")]].concat())
        .chat();
    let mut updates = chat.updates();
    assert_eq!(asked(&chat.send("go").await.unwrap()).tool(), Some("pay"));
    let is_warned = |it: &Update| matches!(it, Update::Warning(it) if it.code() == "run-mismatch");
    assert!(queued(&mut updates).iter().any(is_warned));

    let replayed = under_id("old", vec![started()]);
    h.plays([replayed, look(), vec![finished("$run")]].concat());
    assert_eq!(
        (failure(&chat.send("go").await.unwrap()).0, h.ran()),
        (FailureKind::Violation, json!([]))
    );
}

#[tokio::test(start_paused = true)]
async fn a_call_that_the_agent_answered_is_not_handed_over() {
    let h = Harness::default();
    let result = json!({"type": "TOOL_CALL_RESULT", "messageId": "r", "toolCallId": "c1", "content": "seen"});
    let chat = h.plays(run([look(), vec![result]].concat(), Value::Null)).chat();
    assert_eq!(chat.send("go").await.unwrap().status(), &Status::Idle);
    chat.send("next").await.unwrap();
    assert_eq!((h.ran(), &*h.sent()[2]), (json!([]), "c1 = seen"));
}

#[tokio::test(start_paused = true)]
async fn a_violation_after_an_error_keeps_the_errors_text() {
    let h = Harness::default();
    let turn =
        h.plays(run([run_error("out of credit")], Value::Null)).chat().send("go").await.unwrap();
    let (kind, message) = failure(&turn);
    assert_eq!(kind, FailureKind::Violation);
    assert!(message.starts_with("out of credit") && message.contains("RUN_FINISHED"), "{message}");
}

#[tokio::test(start_paused = true)]
async fn a_stream_that_never_closes_fails_instead_of_stalling() {
    let h = Harness::default();
    let turn = h.plays_then_hangs(run(look(), Value::Null)).chat().send("go").await.unwrap();
    assert_eq!((failure(&turn).0, h.ran()), (FailureKind::Connection, json!([])));
}

#[tokio::test(start_paused = true)]
async fn an_empty_stream_is_truncated() {
    let turn = Harness::default().plays(Vec::new()).chat().send("go").await.unwrap();
    assert_eq!(failure(&turn).0, FailureKind::Truncated);
}

#[tokio::test(start_paused = true)]
async fn a_connection_that_errs_or_panics_fails_the_turn_and_not_the_client() {
    let erring = |_: RunAgentInput, _| stream::iter([Err::<Event, _>("refused")]);
    let turn = ChatClient::builder(erring).build().unwrap().send("go").await.unwrap();
    assert_eq!(failure(&turn), (FailureKind::Connection, "the connection failed: refused".into()));

    let h = Harness::default();
    let chat = h
        .streams(|_| panic!("at once"))
        .streams(|_| stream::poll_fn(|_| panic!("later")).boxed())
        .chat();
    assert!(failure(&chat.send("go").await.unwrap()).1.ends_with("at once"));
    assert!(failure(&chat.retry().await.unwrap()).1.ends_with("later"));
    assert_eq!(chat.retry().await.unwrap().text(), "ok");
}

#[tokio::test]
async fn a_stream_that_is_always_ready_can_be_stopped_and_its_text_is_kept() {
    let h = Harness::default();
    let chat = h
        .streams(|input| {
            let chunk = json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": "x"});
            let events = typed(input, &[started(), chunk]);
            stream::iter(events.clone()).chain(stream::repeat(events[1].clone())).boxed()
        })
        .chat();
    start(chat.send("go")).await;
    let turn = chat.stop().await.unwrap();
    assert_eq!(turn.status(), &Status::Cancelled);
    chat.send("next").await.unwrap();
    assert!(turn.text().starts_with('x'));
    assert_eq!(h.sent()[1], format!("assistant: {}", turn.text()));
}

#[tokio::test(start_paused = true)]
async fn an_agents_error_names_the_dialect_that_would_avoid_it() {
    let refusal = json!({"type": "RUN_ERROR", "code": "stale", "message": "needs parentRunId"});
    let chat = Harness::default().plays(vec![refusal]).chat();
    let (_, message) = failure(&chat.send("go").await.unwrap());
    assert!(message.starts_with("needs parentRunId") && message.contains("TanStack dialect"));
}

#[tokio::test(start_paused = true)]
async fn a_local_call_under_the_id_of_an_answered_one_is_not_lost_in_silence() {
    let result = json!({"type": "TOOL_CALL_RESULT", "messageId": "r", "toolCallId": "c1", "content": "found"});
    let body = [call("c1", "search", "{}"), vec![result], call("c1", "pay", "{}")].concat();
    let turn = Harness::default().plays(run(body, Value::Null)).chat().send("go").await.unwrap();
    assert!(failure(&turn).1.contains("shares its id"));
}

#[tokio::test(start_paused = true)]
async fn the_agents_own_call_may_have_run_when_its_stream_is_cut() {
    let h = Harness::default();
    let chat = h.plays([vec![started()], call("c1", "deploy", "{}")].concat()).chat();
    assert_eq!(outcomes(&chat.send("go").await.unwrap()), [Outcome::Unknown]);
}

#[tokio::test(start_paused = true)]
async fn a_stream_has_thirty_seconds_by_the_clock_to_close_after_its_run() {
    let h = Harness::default();
    let (sender, events) = futures::channel::mpsc::unbounded();
    let chat = h.streams(|_| Box::pin(events)).chat_set(|chat| chat);
    start(chat.send("go")).await;
    let_pass(100).await;
    for event in typed(&h.input(), &run([], Value::Null)) {
        sender.unbounded_send(event).unwrap();
    }
    let ended = h.clock.now();
    let_pass(1).await;
    h.clock.jump(-10);
    assert_holds(&failure(&chat.settled().await.unwrap()).1, "stayed open");
    assert_eq!((h.clock.now() - ended).as_millis(), 30_000);
}
