//! Decisions from another process that come at the worst moment.

use std::time::Duration;

use countersign::Outcome::{Denied, Done, Unknown};
use countersign::*;
use serde_json::json;

use crate::clock::let_pass;
use crate::harness::*;

const PAY: (&str, &str) = ("pay", r#"{"n":5}"#);

#[tokio::test(start_paused = true)]
async fn an_approval_that_loses_the_race_to_the_journal_has_no_effect() {
    let h = Harness::default();
    let chat = h.proposes(&[PAY]).chat_set(|chat| chat);
    let turn = chat.send("pay").await.unwrap();
    h.journal.race_with(h.relayed(asked(&turn), Decision::deny("")).await);
    let lost = chat.resolve(asked(&turn).id(), Decision::approve()).await;
    assert_eq!(lost.unwrap_err().code(), "already-decided");
    assert_eq!((outcomes(&chat.settled().await.unwrap()), h.ran()), (vec![Denied], json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_stop_that_loses_the_race_starts_over_and_is_announced() {
    let h = Harness::default();
    let chat = h.proposes(&[PAY, ("wipe", "{}")]).chat_set(|chat| chat);
    let (turn, mut updates) = (chat.send("pay").await.unwrap(), chat.updates());
    h.journal.race_with(h.relayed(&turn.interrupts()[0], Decision::approve()).await);
    assert_eq!(outcomes(&chat.stop().await.unwrap()), [Outcome::NotRun, Denied]);
    assert_eq!(queued(&mut updates).pop(), Some(Update::Status(Status::Cancelled)));
}

#[tokio::test(start_paused = true)]
async fn a_call_that_is_approved_elsewhere_has_its_whole_timeout() {
    let h = Harness::default();
    let chat = h.proposes(&[PAY]).chat_set(|chat| chat);
    let turn = chat.send("pay").await.unwrap();
    h.append(h.relayed(asked(&turn), Decision::approve()).await).await;
    h.clock.jump(3600);
    assert_eq!(outcomes(&chat.settled().await.unwrap()), [Done]);
    assert_holds(h.stored().await.audit()[0].started_at.as_ref().unwrap(), "T01:00:00");
}

#[tokio::test(start_paused = true)]
async fn a_decision_whose_holder_has_left_is_acted_on_for_ten_seconds() {
    for (later, goes_on) in [(9, true), (10, false)] {
        let h = Harness::default();
        let turn = h.proposes(&[PAY]).chat_set(|chat| chat).send("pay").await.unwrap();
        let decision = h.relayed(asked(&turn), Decision::approve()).await;
        let at = Duration::from_millis(json!(decision[0])["at"].as_u64().unwrap());
        h.append(decision).await;
        tokio::time::sleep(at + Duration::from_secs(later) - h.clock.now()).await;
        let turn = h.chat_set(|chat| chat).settled().await.unwrap();
        assert_eq!(outcomes(&turn), Vec::from_iter(goes_on.then_some(Done)));
        if !goes_on {
            assert_holds(&failure(&turn).1, "the client ended in the middle of the turn");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_decision_that_was_acted_on_does_not_carry_the_turn_past_a_crash() {
    let h = Harness::default();
    let chat = h.proposes(&[("pay", r#"{"hang":true}"#)]).chat_set(|chat| chat);
    let turn = chat.send("pay").await.unwrap();
    h.append(h.relayed(asked(&turn), Decision::approve()).await).await;
    let_pass(1).await;
    drop(chat);
    let turn = h.chat_set(|chat| chat).settled().await.unwrap();
    assert_eq!((failure(&turn).0, outcomes(&turn)), (FailureKind::Interrupted, vec![Unknown]));
}

#[tokio::test(start_paused = true)]
async fn the_holders_own_decision_does_not_make_the_next_client_go_on_unasked() {
    let h = Harness::default();
    let open = || h.chat_set(|chat| chat.expiry(Duration::from_secs(5)));
    h.proposes(&[("wipe", "{}"), PAY]);
    let turn = open().send("go").await.unwrap();
    decide(&open(), &turn, 1, Decision::approve()).await;
    let_pass(6).await;
    assert_eq!(failure(&open().settled().await.unwrap()).0, FailureKind::Interrupted);
    assert_eq!(h.ran(), json!([]));
}

#[tokio::test(start_paused = true)]
async fn from_elsewhere_only_the_question_that_the_agent_let_expire_is_refused() {
    let h = Harness::default();
    let approval = json!({"id": "i1", "reason": "tool_call", "toolCallId": "c1", "expiresAt": "2030-01-01T00:01:00Z"});
    h.plays(asks([call("c1", "pay", "{}"), call("c2", "wipe", "{}")].concat(), json!([approval])));
    let turn = h.chat_set(|chat| chat).send("go").await.unwrap();
    // With another target the call is asked about again, under a new id.
    let moved = h.builder().tool(h.tool("pay").needs_approval().target("pension"));
    let turn = decide(&h.spawn(moved), &turn, 0, Decision::approve()).await;
    let_pass(60).await;

    let _asleep = h.journal.lease(&"t".into()).await.unwrap().unwrap();
    let ([late, open], chat) = (turn.interrupts(), h.chat_set(|chat| chat)) else {
        panic!("{turn:?}")
    };
    assert_eq!(chat.submit(late.id(), Decision::approve()).await.unwrap_err().code(), "expired");
    assert_eq!(outcomes(&chat.submit(open.id(), Decision::deny("")).await.unwrap()), [Denied]);
}
