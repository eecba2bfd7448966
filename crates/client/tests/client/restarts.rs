//! What survives when a client is dropped, or its journal fails.

use countersign::Outcome::{Done, NotRun, Unknown};
use countersign::*;
use serde_json::{Value, json};

use crate::harness::*;

const PAY: (&str, &str) = ("pay", r#"{"n":5}"#);
const PAY_AND_HANG: (&str, &str) = ("pay", r#"{"hang":true}"#);

#[tokio::test(start_paused = true)]
async fn a_waiting_approval_returns_with_its_id_and_no_request() {
    let h = Harness::default();
    let before = h.proposes(&[("look", "{}"), PAY]).chat().send("go").await.unwrap();
    let chat = h.chat();
    assert_eq!((chat.settled().await.unwrap(), h.requests()), (before.clone(), 1));
    decide(&chat, &before, 0, Decision::approve()).await;
    assert_eq!(h.ran(), json!([{"look": {}}, {"pay": {"n": 5}}]));
}

#[tokio::test(start_paused = true)]
async fn a_second_client_cannot_approve_what_the_first_is_driving() {
    let h = Harness::default();
    let (first, second) = (h.proposes(&[PAY]).chat(), h.chat());
    let turn = first.send("pay").await.unwrap();
    let id = turn.interrupts()[0].id();
    assert_eq!(second.resolve(id, Decision::approve()).await.unwrap_err().code(), "in-use");
    first.resolve(id, Decision::approve()).await.unwrap();
    drop(first);
    assert_eq!(
        second.resolve(id, Decision::approve()).await.unwrap_err().code(),
        "already-decided"
    );
    assert_eq!(h.ran(), json!([{"pay": {"n": 5}}]));
}

#[tokio::test(start_paused = true)]
async fn a_call_cut_off_by_a_crash_is_unknown_and_needs_a_new_approval() {
    let h = Harness::default();
    let chat = h.proposes(&[PAY_AND_HANG]).proposes(&[PAY_AND_HANG]).chat();
    let turn = chat.send("pay").await.unwrap();
    start(chat.resolve(turn.interrupts()[0].id(), Decision::approve())).await;
    drop(chat);

    let chat = h.chat();
    let turn = chat.settled().await.unwrap();
    assert_eq!(
        (failure(&turn).0, outcomes(&turn), h.requests()),
        (FailureKind::Interrupted, vec![Unknown], 1)
    );
    assert_eq!(chat.retry().await.unwrap().status(), &Status::Waiting);
    assert!(h.sent()[2].contains("outcome of this call is unknown"));
    assert_eq!(h.ran(), json!([{"pay": {"hang": true}}]));
}

#[tokio::test(start_paused = true)]
async fn a_call_left_ready_by_a_crash_runs_on_a_retry_and_not_on_a_new_message() {
    for retries in [true, false] {
        let h = Harness::default();
        let tools = || [h.tool("slow"), h.tool("look")];
        start(
            h.proposes(&[("slow", PAY_AND_HANG.1), ("look", "{}")]).chat_with(tools()).send("go"),
        )
        .await;
        let chat = h.chat_with(tools());
        assert_eq!(outcomes(&chat.settled().await.unwrap()), [Unknown]);
        if retries {
            assert_eq!(outcomes(&chat.retry().await.unwrap()), [Unknown, Done]);
        } else {
            chat.send("never mind").await.unwrap();
            assert!(h.sent()[3].starts_with("c2 = This call did not run"));
        }
        assert_eq!(h.ran().as_array().unwrap().len(), 1 + usize::from(retries));
    }
}

#[tokio::test(start_paused = true)]
async fn a_retry_sends_the_saved_result_and_does_not_run_the_tool() {
    let h = Harness::default();
    let chat = h.proposes(&[PAY]).plays(vec![run_error("overloaded")]).chat();
    let turn = decide(&chat, &chat.send("pay").await.unwrap(), 0, Decision::approve()).await;
    assert_eq!(failure(&turn), (FailureKind::RunError, "overloaded".into()));
    let failed = h.input();
    assert_eq!(chat.retry().await.unwrap().status(), &Status::Idle);
    assert_eq!((h.input().messages, h.ran()), (failed.messages, json!([{"pay": {"n": 5}}])));
    assert_ne!(h.input().run_id, failed.run_id);
}

#[tokio::test(start_paused = true)]
async fn a_denial_and_its_reason_survive_a_restart() {
    let h = Harness::default();
    let chat = h.proposes(&[PAY]).plays_then_hangs(Vec::new()).chat();
    let turn = chat.send("pay").await.unwrap();
    start(chat.resolve(turn.interrupts()[0].id(), Decision::deny("too much"))).await;
    drop(chat);

    let chat = h.chat();
    assert_eq!(chat.settled().await.unwrap().interrupts(), []);
    chat.retry().await.unwrap();
    assert!(h.sent()[2].ends_with("Their reason: too much"));
}

#[tokio::test(start_paused = true)]
async fn a_run_cut_off_by_a_crash_keeps_its_text_and_runs_nothing() {
    let h = Harness::default();
    let text = json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": "Sending 5"});
    start(
        h.plays_then_hangs([vec![started(), text], call("c1", "look", "{}")].concat())
            .chat()
            .send("go"),
    )
    .await;
    let turn = h.chat().settled().await.unwrap();
    assert_eq!((turn.text(), outcomes(&turn), h.ran()), ("Sending 5", vec![NotRun], json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_consent_does_not_hold_once_the_tool_or_its_target_changes() {
    for decision in [Decision::approve(), Decision::edit(json!({"n": 4}))] {
        let h = Harness::default();
        let pay = h.tool("pay").needs_approval();
        let turn = h
            .proposes(&[PAY])
            .chat_with([pay.clone().target("savings")])
            .send("pay")
            .await
            .unwrap();
        let chat = h.chat_with([pay.target("checking")]);
        let turn = decide(&chat, &turn, 0, decision).await;
        assert_eq!(
            turn.interrupts()[0].message(),
            "The tool has changed since this call was shown. Run pay?"
        );
        assert_eq!(h.ran(), json!([]));
        assert_eq!(outcomes(&decide(&chat, &turn, 0, Decision::approve()).await), [Done]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_free_call_asks_if_its_tool_has_come_to_need_approval() {
    let h = Harness::default();
    let turn = h.proposes(&[PAY, ("look", "{}")]).chat().send("go").await.unwrap();
    let chat = h.chat_with([h.tool("pay").needs_approval(), h.tool("look").needs_approval()]);
    let turn = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(turn.interrupts()[0].tool(), Some("look"));
    let turn = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(outcomes(&turn), [Done, Done]);
}

#[tokio::test(start_paused = true)]
async fn a_consent_is_kept_while_its_tool_is_missing_and_spent_once_it_is_back() {
    let h = Harness::default();
    let chat = h.proposes(&[PAY, ("wipe", "{}")]).chat();
    let turn = chat.send("go").await.unwrap();
    decide(&chat, &turn, 1, Decision::approve()).await;

    chat.reconfigure(h.builder().tool(h.tool("pay").needs_approval())).await.unwrap();
    let stuck = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!((failure(&stuck).0, outcomes(&stuck)), (FailureKind::ToolUnavailable, vec![Done]));

    chat.reconfigure(h.builder().tools(h.tools())).await.unwrap();
    assert_eq!(outcomes(&chat.resume().await.unwrap()), [Done, Done]);
    assert_eq!(h.ran(), json!([{"pay": {"n": 5}}, {"wipe": {}}]));
}

#[tokio::test(start_paused = true)]
async fn a_tool_does_not_start_unless_that_is_recorded() {
    let h = Harness::default();
    let chat = h.proposes(&[PAY]).chat();
    let turn = chat.send("pay").await.unwrap();
    h.journal.fail_on(Some(r#""started""#));
    let refusal = chat.resolve(turn.interrupts()[0].id(), Decision::approve()).await.unwrap_err();
    assert_eq!((refusal.code(), h.ran()), ("journal", json!([])));
    assert_eq!(chat.settled().await.unwrap(), turn);

    h.journal.fail_on(None);
    assert_eq!(outcomes(&decide(&chat, &turn, 0, Decision::approve()).await), [Done]);
}

#[tokio::test(start_paused = true)]
async fn a_result_that_cannot_be_recorded_leaves_the_outcome_unknown() {
    let h = Harness::default();
    let chat = h.proposes(&[("look", "{}")]).chat();
    h.journal.fail_on(Some(r#""ended""#));
    assert!(chat.send("go").await.is_err());
    h.journal.fail_on(None);
    assert_eq!(
        (outcomes(&chat.retry().await.unwrap()), h.ran()),
        (vec![Unknown], json!([{"look": {}}]))
    );
}

#[tokio::test(start_paused = true)]
async fn a_journal_that_would_start_a_call_twice_is_reported_as_damaged() {
    let h = Harness::default();
    h.proposes(&[("look", "{}")]).chat().send("go").await.unwrap();
    let (thread, again) = ("t".into(), json!({"v": 1, "at": 0, "entry": {"started": {"call": 0}}}));
    let length = h.journal.read(&thread, 0).await.unwrap().len() as u64;
    let again = vec![serde_json::from_value(again).unwrap()];
    assert_eq!(h.journal.append(&thread, 0, again.clone()).await, Err(JournalError::Conflict));
    h.journal.append(&thread, length, again).await.unwrap();
    assert!(matches!(h.chat().settled().await, Err(Error::Journal(JournalError::Damaged(_)))));
}

#[test]
fn a_record_from_a_newer_version_is_refused() {
    let refusal = serde_json::from_value::<Record>(json!({"v": 3, "at": 0, "entry": "finished"}))
        .unwrap_err();
    assert!(refusal.to_string().contains("upgrade"));
}

#[tokio::test(start_paused = true)]
async fn the_journal_holds_messages_and_not_their_deltas() {
    let h = Harness::default();
    let delta =
        json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": "x", "rawEvent": "bulky"});
    h.plays(run(vec![delta; 1000], Value::Null)).chat().send("go").await.unwrap();
    let stored = json!(h.journal.read(&"t".into(), 0).await.unwrap()).to_string();
    assert!(stored.contains(&"x".repeat(1000)) && stored.len() < 2000, "{stored}");
}

#[tokio::test(start_paused = true)]
async fn nothing_enters_the_journal_that_could_not_be_read_back() {
    let deep = nested(124);
    let h = Harness::default();
    let chat =
        h.plays(run([json!({"type": "STATE_SNAPSHOT", "snapshot": deep})], Value::Null)).chat();
    assert!(failure(&chat.send("go").await.unwrap()).1.contains("limit"));
    assert_eq!(chat.set_state(&deep).await.unwrap_err().code(), "invalid-input");
    drop(chat);
    assert_eq!(h.chat().retry().await.unwrap().text(), "ok");
}

#[tokio::test(start_paused = true)]
async fn listeners_learn_the_real_status_once_a_failed_journal_works_again() {
    let h = Harness::default();
    let chat = h.chat();
    h.journal.fail_on(Some("said"));
    assert!(chat.send("go").await.is_err());
    let mut updates = chat.updates();
    chat.settled().await.unwrap();
    assert_eq!(queued(&mut updates), [Update::Status(Status::Idle)]);
}

#[tokio::test(start_paused = true)]
async fn a_decision_carries_on_a_turn_that_a_crash_cut_off() {
    let h = Harness::default();
    let calls = [("look", PAY_AND_HANG.1), ("look", "{}"), PAY];
    start(h.proposes(&calls).chat().send("go")).await;
    let chat = h.chat();
    let mut turn = chat.settled().await.unwrap();
    while !turn.interrupts().is_empty() {
        turn = decide(&chat, &turn, 0, Decision::approve()).await;
    }
    assert_eq!((turn.status(), outcomes(&turn)), (&Status::Idle, vec![Unknown, Done, Done]));
}
