//! Which of a stream's calls and text are the turn's.

use countersign::Outcome::{Done, Failed, Unknown};
use countersign::*;
use serde_json::{Value, json};

use crate::harness::*;

async fn turn_of(events: Vec<Value>) -> Turn {
    Harness::default().plays(events).chat().send("go").await.unwrap()
}

fn as_run(id: &str, events: Vec<Value>) -> Vec<Value> {
    serde_json::from_str(&json!(events).to_string().replace("$run", id)).unwrap()
}

fn result(call: &str) -> Vec<Value> {
    vec![json!({"type": "TOOL_CALL_RESULT", "messageId": "r", "toolCallId": call, "content": "x"})]
}

#[tokio::test(start_paused = true)]
async fn a_call_to_a_tool_that_we_lack_is_the_agents_if_a_snapshot_has_its_result() {
    let holder = holding("m", &[("c1", "deploy")]);
    let cases = [
        (json!([holder, result_of("c1")]), false),
        (json!([holder, result_of("c1"), holding("n", &[("c2", "drop")]), result_of("c2")]), false),
        (json!([result_of("c1"), holder]), true),
        (json!([holder, result_of("c9")]), true),
    ];
    for (messages, is_ours) in cases {
        let body = [call("c1", "deploy", "{}"), vec![snapshot(messages)]].concat();
        let cut_short = turn_of([vec![started()], body.clone()].concat()).await;
        assert_eq!(outcomes(&cut_short), Vec::from_iter(is_ours.then_some(Unknown)));
        let whole = turn_of(run(body, Value::Null)).await;
        assert_eq!(outcomes(&whole), Vec::from_iter(is_ours.then_some(Failed)));
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_may_be_reopened_but_only_the_agents_own_may_reuse_an_answered_id() {
    let twice = |tool, between| {
        turn_of(run([call("c1", tool, "{"), between, call("c1", tool, "}")].concat(), Value::Null))
    };
    assert_eq!(outcomes(&twice("look", Vec::new()).await), [Done]);
    assert_eq!(failure(&twice("look", result("c1")).await).0, FailureKind::Violation);
    assert_eq!(twice("deploy", result("c1")).await.status(), &Status::Idle);
}

#[tokio::test(start_paused = true)]
async fn a_run_under_another_id_may_speak_but_not_ask() {
    let spoken = turn_of(as_run("other", run([chunk("m", "hi")], Value::Null))).await;
    assert_eq!((spoken.status(), spoken.text()), (&Status::Idle, "hi"));
    let question = json!([{"id": "i1", "reason": "input"}]);
    let asking = turn_of(as_run("other", asks(Vec::new(), question))).await;
    assert_eq!(failure(&asking).0, FailureKind::Violation);
}

#[tokio::test(start_paused = true)]
async fn a_later_run_of_the_stream_replaces_the_text_and_calls_of_a_replayed_one() {
    let earlier = run([vec![chunk("m", "old")], call("c1", "look", "{}")].concat(), Value::Null);
    let later = run([chunk("n", "new")], Value::Null);
    for (first, second) in [("old", "$run"), ("old", "other"), ("$run", "$run")] {
        let turn =
            turn_of([as_run(first, earlier.clone()), as_run(second, later.clone())].concat()).await;
        assert_eq!((turn.status(), turn.text(), turn.calls()), (&Status::Idle, "new", &[][..]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_finished_run_does_not_vouch_for_one_that_is_cut_short_after_it() {
    let replayed = as_run("old", run([], Value::Null));
    let turn = turn_of([replayed, vec![started()], call("c1", "look", "{}")].concat()).await;
    assert_eq!(
        (failure(&turn).0, outcomes(&turn)),
        (FailureKind::Truncated, vec![Outcome::NotRun])
    );
}

#[tokio::test(start_paused = true)]
async fn the_turns_text_is_the_assistants_with_a_blank_line_between_messages_and_runs() {
    let h = Harness::default();
    let mut quoted = chunk("u", "not mine");
    quoted["role"] = "user".into();
    let text =
        vec![chunk("a", "one"), quoted, chunk("empty", ""), chunk("b", "tw"), chunk("b", "o")];
    h.plays(run([text, call("c1", "look", "{}")].concat(), Value::Null));
    h.plays(run([chunk("b", "three")], Value::Null));
    assert_eq!(h.chat().send("go").await.unwrap().text(), "one\n\ntwo\n\nthree");
}

#[tokio::test(start_paused = true)]
async fn the_question_says_so_if_an_earlier_call_of_the_tool_may_have_run() {
    let h = Harness::default();
    let chat = h.proposes(&[("pay", r#"{"hang":true}"#)]).proposes(&[("pay", "{}")]).chat();
    let turn = decide(&chat, &chat.send("pay").await.unwrap(), 0, Decision::approve()).await;
    assert_holds(asked(&turn).message(), "gave no result, and may have had its effect");
}

#[tokio::test(start_paused = true)]
async fn a_run_that_shows_nothing_new_gets_a_notice() {
    let state = |value| json!({"type": "STATE_SNAPSHOT", "snapshot": value});
    let step = |kind| json!({"type": kind, "stepName": "think"});
    let prompt = json!({"id": "u", "role": "user", "content": "go"});
    let cases = [
        (vec![state(json!({"a": 1}))], true),
        (vec![state(json!({}))], true),
        (vec![state(json!({"a": 2}))], false),
        (vec![step("STEP_STARTED"), step("STEP_FINISHED")], true),
        (vec![snapshot(json!([prompt, {"id": "m", "role": "assistant", "content": "hi"}]))], false),
    ];
    for (body, is_empty) in cases {
        let h = Harness::default();
        h.plays(run(body.clone(), Value::Null));
        assert_eq!(is_said_to_be_empty(&h).await, is_empty, "{body:?}");
    }

    let h = Harness::default();
    h.streams(|input| {
        let echo = run([snapshot(json!(input.messages))], Value::Null);
        Box::pin(futures::stream::iter(typed(input, &echo)))
    });
    assert!(is_said_to_be_empty(&h).await);
}

/// Plays one turn, from the state `{"a": 1}`.
async fn is_said_to_be_empty(h: &Harness) -> bool {
    let chat = h.chat();
    chat.set_state(json!({"a": 1})).await.unwrap();
    let mut updates = chat.updates();
    chat.send("go").await.unwrap();
    notices(&mut updates).iter().any(|it| it.contains("no text, call or question"))
}

#[tokio::test(start_paused = true)]
async fn an_agent_may_list_a_call_of_its_own_as_pending() {
    let h = Harness::remote();
    let chat = h.proposes(&[("weather", "{}")]).chat();
    let mut updates = chat.updates();
    assert!(asked(&chat.send("go").await.unwrap()).is_remote());
    assert_eq!(notices(&mut updates), [""; 0]);
}
