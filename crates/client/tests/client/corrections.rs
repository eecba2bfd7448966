//! A reply that claims a change is set against the turn's calls.

mod claims;

use countersign::*;
use futures::{FutureExt, StreamExt};
use serde_json::{Value, json};

use crate::harness::*;

const CLAIM: &str = "I have paid it.";

/// The next run is a bare model's.
fn model(h: &Harness, body: Vec<Value>) {
    let mut events = run(body, Value::Null);
    events[0]["metadata"] = json!({"countersign.bridge": true});
    h.plays(events);
}

fn words(id: &str, text: &str) -> Vec<Value> {
    vec![json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": id, "delta": text})]
}

fn calls(calls: &[(&str, &str, &str)]) -> Vec<Value> {
    calls.iter().flat_map(|(id, tool, arguments)| call(id, tool, arguments)).collect()
}

fn chat(h: &Harness) -> ChatClient {
    let broken =
        Tool::from_schema("break", "", json!({}), |_, _| async { Err::<(), _>("no".into()) });
    let look = h.tool("look").read_only();
    h.chat_with([h.tool("pay").needs_approval(), h.tool("other"), look, broken])
}

fn message(turn: &Turn) -> Option<&str> {
    turn.correction().map(|correction| correction.message.as_str())
}

async fn after(runs: &[&[(&str, &str, &str)]], reply: &str) -> Option<String> {
    let h = Harness::default();
    runs.iter().for_each(|run| model(&h, calls(run)));
    model(&h, words("m", reply));
    let chat = chat(&h);
    let mut turn = chat.send("go").await.unwrap();
    if let Some(question) = turn.interrupts().first() {
        turn = chat.resolve(question.id(), Decision::deny("")).await.unwrap();
    }
    assert_eq!(turn.text(), reply);
    message(&turn).map(str::to_owned)
}

#[tokio::test(start_paused = true)]
async fn a_claim_after_no_call_a_read_or_a_denial_is_told_that_nothing_changed() {
    for runs in [&[][..], &[&[("a", "look", "{}")][..]], &[&[("a", "pay", "{}")][..]]] {
        assert_eq!(after(runs, CLAIM).await.unwrap(), "No tool changed anything in this turn.");
        assert_eq!(after(runs, "The sum is due on Friday.").await, None);
    }
}

#[tokio::test(start_paused = true)]
async fn a_tool_of_unknown_kind_may_have_changed_something_even_if_it_failed() {
    assert_eq!(after(&[&[("a", "other", "{}")]], CLAIM).await, None);
    let failed = after(&[&[("a", "break", "{}")]], CLAIM).await;
    assert_eq!(failed.unwrap(), "In this turn, a call to break failed.");
}

#[tokio::test(start_paused = true)]
async fn a_change_that_ran_does_not_cover_one_that_did_not_unless_it_mends_an_invalid_call() {
    let (done, invalid) = (("a", "other", "{}"), ("b", "other", r#"{"n": "x"}"#));
    let denied = after(&[&[done, ("b", "pay", "{}")]], CLAIM).await;
    assert_eq!(denied.unwrap(), "In this turn, a call to pay was denied.");
    assert_eq!(after(&[&[invalid], &[done]], CLAIM).await, None);
    assert!(after(&[&[done], &[invalid]], CLAIM).await.is_some());
}

#[tokio::test(start_paused = true)]
async fn a_reply_that_disowns_every_change_is_told_which_one_did_not_run() {
    let (done, denied) = (("a", "other", "{}"), ("b", "pay", "{}"));
    let reply = "You declined, so I did not run other.";
    assert_eq!(
        after(&[&[done, denied]], reply).await.unwrap(),
        "In this turn, a call to pay was denied."
    );
    assert_eq!(after(&[&[("a", "look", "{}"), denied]], reply).await, None);
}

#[tokio::test(start_paused = true)]
async fn an_agent_is_never_said_to_have_changed_nothing() {
    let h = Harness::remote();
    h.plays(run(words("m1", CLAIM), Value::Null));
    let turn = chat(&h).send("go").await.unwrap();
    assert_eq!(turn.correction().unwrap().kind, CorrectionKind::NothingChangedHere);

    let h = Harness::remote();
    let result =
        json!({"type": "TOOL_CALL_RESULT", "messageId": "r", "toolCallId": "a", "content": "ok"});
    h.plays(run(
        [calls(&[("a", "own", "{}")]), vec![result], words("m", CLAIM)].concat(),
        Value::Null,
    ));
    assert_eq!(message(&chat(&h).send("go").await.unwrap()), None);

    let h = Harness::remote();
    h.plays(run(words("m", CLAIM), Value::Null));
    assert_eq!(message(&h.chat_with([]).send("go").await.unwrap()), None);
}

/// The next run shows `body`, restates the conversation with `more` after it, and claims a change.
fn restates(h: &Harness, body: Vec<Value>, more: Vec<Value>) {
    h.streams(move |input| {
        let messages = input.messages.iter().map(|it| json!(it)).chain(more).collect();
        let body = [body, vec![snapshot(messages)], words("claim", CLAIM)].concat();
        futures::stream::iter(typed(input, &run(body, Value::Null))).boxed()
    });
}

#[tokio::test(start_paused = true)]
async fn an_agents_call_that_only_a_snapshot_shows_bears_out_a_claim_in_that_turn_alone() {
    let h = Harness::remote();
    restates(&h, vec![], vec![holding("m", &[("a", "own")]), result_of("a")]);
    let chat = chat(&h);
    let turn = chat.send("go").await.unwrap();
    assert_eq!((turn.text(), message(&turn)), (CLAIM, None));

    h.plays(run(words("m2", CLAIM), Value::Null));
    let turn = chat.send("again").await.unwrap();
    assert_eq!(turn.correction().unwrap().kind, CorrectionKind::NothingChangedHere);
}

#[tokio::test(start_paused = true)]
async fn an_agents_call_bears_out_a_claim_even_after_a_snapshot_has_erased_it() {
    let h = Harness::remote();
    let result =
        json!({"type": "TOOL_CALL_RESULT", "messageId": "r", "toolCallId": "a", "content": "ok"});
    restates(&h, [call("a", "own", "{}"), vec![result]].concat(), vec![]);
    let turn = chat(&h).send("go").await.unwrap();
    assert_eq!((turn.text(), message(&turn)), (CLAIM, None));
}

#[tokio::test(start_paused = true)]
async fn a_call_of_a_run_that_broke_off_is_said_not_to_have_run() {
    let h = Harness::default();
    model(&h, call("a", "other", "{}"));
    h.plays([vec![started()], call("b", "pay", "{}"), vec![run_error("overloaded")]].concat());
    model(&h, words("m", CLAIM));
    let chat = chat(&h);
    chat.send("go").await.unwrap();
    let turn = chat.retry().await.unwrap();
    assert_eq!(message(&turn), Some("In this turn, a call to pay did not run."), "{turn:#?}");
}

#[tokio::test(start_paused = true)]
async fn a_change_by_an_earlier_version_of_the_turn_still_counts() {
    let h = Harness::default();
    model(&h, calls(&[("a", "other", "{}")]));
    model(&h, words("m1", CLAIM));
    model(&h, words("m2", CLAIM));
    let chat = chat(&h);
    chat.send("go").await.unwrap();
    let turn = chat.regenerate().await.unwrap();
    assert_eq!((turn.text(), message(&turn)), (CLAIM, None));
}

#[tokio::test(start_paused = true)]
async fn a_correction_is_announced_and_stays_after_its_reply_through_a_restart() {
    let h = Harness::default();
    model(&h, calls(&[("a", "pay", "{}")]));
    model(&h, words("m", CLAIM));
    let first = chat(&h);
    let asked = first.send("go").await.unwrap();
    first.release().await.unwrap();

    let chat = chat(&h);
    let mut subscription = chat.subscribe().await.unwrap();
    let turn = chat.resolve(asked.interrupts()[0].id(), Decision::deny("")).await.unwrap();
    let correction = turn.correction().unwrap();
    assert_eq!(
        (correction.kind, &correction.calls[..]),
        (CorrectionKind::NothingChanged, &[0][..])
    );
    let mut notices = Vec::new();
    while let Some(Some(Numbered { update, .. })) = subscription.updates.next().now_or_never() {
        subscription.snapshot.apply(&update).unwrap();
        if let Update::Notice(notice) = update {
            notices.push(notice);
        }
    }
    assert_eq!((notices, subscription.snapshot.turn), (vec![correction.to_string()], turn.clone()));

    assert_eq!(message(&chat.send("thanks").await.unwrap()), None);
    let parts = json!(h.stored().await.snapshot().parts);
    let kinds = Vec::from_iter(parts.as_array().unwrap().iter().map(|part| &part["type"]));
    assert_eq!(kinds, ["text", "call", "text", "correction", "text", "text"]);
}
