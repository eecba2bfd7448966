//! What happens to a turn, a stored thread and a subscriber past a limit.

use countersign::protocol::{Event, Limit, Limits};
use countersign::*;
use serde_json::{Value, json};

use crate::harness::*;

fn limited(h: &Harness, limit: Limit, most: usize) -> ChatClient {
    h.chat_set(|builder| builder.limits(Limits::new().with(limit, most)))
}

fn chunk(id: impl ToString, delta: &str) -> Value {
    json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": id.to_string(), "delta": delta})
}

fn snapshot(state: Value) -> Value {
    json!({"type": "STATE_SNAPSHOT", "snapshot": state})
}

fn doubling(times: usize) -> Vec<Value> {
    let copies = vec![json!({"op": "copy", "from": "/a", "path": "/a/-"}); times];
    vec![snapshot(json!({"a": [0]})), json!({"type": "STATE_DELTA", "delta": copies})]
}

#[tokio::test(start_paused = true)]
async fn past_a_limit_the_turn_fails_nothing_runs_and_no_call_dangles() {
    let long = "x".repeat(20_000);
    let cases = [
        (Limit::Arguments, 100, call("c2", "look", &long)),
        (Limit::Expansion, 10_000, call("c2", "look", &"{}".repeat(20))),
        (Limit::OpenCalls, 1, call("c2", "look", "{}")),
        (Limit::Id, 100, vec![chunk(&long, "a")]),
        (Limit::State, 10_000, vec![snapshot(json!(long))]),
        (Limit::State, 10_000, doubling(10)),
        (Limit::Messages, 5, (0..9).map(|n| chunk(n, "a")).collect()),
        (Limit::History, 10_000, vec![chunk("m", &long)]),
    ];
    for (limit, most, events) in cases {
        let h = Harness::default();
        h.plays(run([call("c1", "look", "{}"), events].concat(), Value::Null));
        let chat = limited(&h, limit, most);
        let turn = chat.send("go").await.unwrap();
        let (kind, message) = failure(&turn);
        assert_eq!(kind, FailureKind::Limit, "{message}");
        assert_holds(&message, &format!("{} limit of {most}", limit.name()));
        assert_holds(&message, &format!("raise it with Limit::{limit:?}"));
        assert_eq!(h.ran(), json!([]));
        assert!(!turn.calls().is_empty());
        assert_eq!(outcomes(&turn), vec![Outcome::NotRun; turn.calls().len()]);

        let live = chat.snapshot().await.unwrap();
        chat.release().await.unwrap();
        let reopened = h.chat();
        assert_eq!(reopened.snapshot().await.unwrap(), live, "what was refused is not stored");
        assert_eq!(reopened.retry().await.unwrap().status(), &Status::Idle);
    }
}

#[tokio::test(start_paused = true)]
async fn questions_that_come_as_events_are_limited_in_number_and_in_size() {
    let question = |n: usize| {
        let value = n.to_string().repeat(4000);
        json!({"type": "CUSTOM", "name": "on_interrupt", "value": value, "rawEvent": {"id": n.to_string()}})
    };
    for (limit, most) in [(Limit::OpenCalls, 2), (Limit::History, 10_000)] {
        let asking = async |count| {
            let h = Harness::default();
            h.plays(run((0..count).map(question), Value::Null));
            limited(&h, limit, most).send("go").await.unwrap()
        };
        assert_eq!(asking(2).await.interrupts().len(), 2);
        let (kind, message) = failure(&asking(3).await);
        assert_eq!(kind, FailureKind::Limit);
        assert_holds(
            &message,
            &format!("questions would pass the {} limit of {most}", limit.name()),
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_stored_thread_opens_whole_under_any_limits() {
    let h = Harness::default();
    let events = [doubling(10), vec![chunk("m", "Hello")], call("c1", "pay", r#"{"n":1}"#)];
    let chat = h.plays(run(events.concat(), Value::Null)).chat();
    let turn = chat.send("go").await.unwrap();
    let before = chat.snapshot().await.unwrap();
    chat.release().await.unwrap();

    let least = Limit::ALL.iter().fold(Limits::new(), |limits, &limit| limits.with(limit, 1));
    let chat = h.chat_set(|builder| builder.limits(least));
    assert_eq!(chat.snapshot().await.unwrap(), before);
    decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(h.ran(), json!([{"pay": {"n": 1}}]));
}

#[tokio::test(start_paused = true)]
async fn replacing_data_does_not_count_as_adding_it() {
    let h = Harness::default();
    let value = "x".repeat(1000);
    let patch = json!([{"op": "replace", "path": "/a", "value": value}, {"op": "copy", "from": "/a", "path": "/b"}]);
    let deltas = vec![json!({"type": "STATE_DELTA", "delta": patch}); 200];
    h.plays(run([vec![snapshot(json!({"a": ""}))], deltas].concat(), Value::Null));
    let chat = limited(&h, Limit::State, 10_000);
    assert_eq!(chat.send("go").await.unwrap().status(), &Status::Idle);
    assert_eq!(chat.snapshot().await.unwrap().state, json!({"a": value, "b": value}));
}

#[tokio::test(start_paused = true)]
async fn a_slow_subscriber_is_told_of_a_gap_and_misses_no_question() {
    let h = Harness::default();
    let flood = Vec::from_iter((0..100).map(|n| chunk(n, "a")));
    h.plays(run([flood, call("c1", "pay", "{}")].concat(), Value::Null));
    let chat = limited(&h, Limit::Updates, 10_000);
    let mut updates = chat.updates();
    let turn = chat.send("go").await.unwrap();
    let seen = queued(&mut updates);
    let [.., Update::Notice(gap), Update::Asked(question), Update::Status(Status::Waiting)] =
        &*seen
    else {
        panic!("{seen:#?}")
    };
    assert_holds(gap, "updates limit of 10000");
    assert!(question == asked(&turn) && seen.len() < 30);

    decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(text_of(&queued(&mut updates)), "ok", "events come again once it has caught up");
}

#[tokio::test(start_paused = true)]
async fn a_slow_subscriber_gets_deltas_joined_before_any_is_skipped() {
    let h = Harness::default();
    h.plays(run((0..2000).map(|n| chunk("m", &format!("{n} "))), Value::Null));
    let chat = limited(&h, Limit::Updates, 40_000);
    let mut updates = chat.updates();
    let turn = chat.send("go").await.unwrap();
    let seen = queued(&mut updates);
    assert!(text_of(&seen) == turn.text() && seen.len() < 100);
}

fn text_of(updates: &[Update]) -> String {
    let pieces = updates.iter().map(|update| match update {
        Update::Event(Event::TextMessageContent(text)) => &*text.delta,
        _ => "",
    });
    pieces.collect()
}

#[tokio::test(start_paused = true)]
async fn no_call_starts_once_the_threads_results_have_reached_their_limit() {
    let h = Harness::default();
    let within = |most| h.chat_set(|it| it.limits(Limits::new().with(Limit::Results, most)));
    // What the client itself tells the model is no result of a tool.
    h.proposes(&[("missing", "{}")]);
    h.proposes(&[("look", r#"{"n":1}"#), ("look", r#"{"n":2}"#), ("look", r#"{"n":3}"#)]);
    let turn = within("look 1look 2".len()).send("go").await.unwrap();
    assert_eq!((failure(&turn).0, outcomes(&turn).len()), (FailureKind::Limit, 3));
    assert_holds(&failure(&turn).1, "Limit::Results");
    assert_eq!(outcomes(&within(100).retry().await.unwrap())[1..], [Outcome::Done; 3]);
}
