//! Several clients on one journal: one drives a thread, and the others read it and decide.

use countersign::Outcome::{Denied, Done, Unknown};
use countersign::*;
use futures::future::join_all;
use serde_json::json;

use crate::clock::let_pass;
use crate::harness::*;

const PAY: (&str, &str) = ("pay", r#"{"n":5}"#);
const HANG: (&str, &str) = ("look", r#"{"hang":true}"#);

/// A client whose own agent and tools show in `own`, and which shares the journal and clock of `h`.
fn elsewhere(h: &Harness, own: &Harness) -> ChatClient {
    h.spawn(own.builder().tools(own.tools()).thread("t", h.journal.clone()).person("bo"))
}

async fn length(h: &Harness) -> usize {
    h.journal.read(&"t".into(), 0).await.unwrap().len()
}

#[tokio::test(start_paused = true)]
async fn a_decision_from_elsewhere_reaches_the_holder_which_alone_runs_the_tool() {
    let (h, other) = (Harness::default(), Harness::default());
    let holder = h.proposes(&[PAY]).chat_set(|chat| chat.person("ada"));
    let (turn, mut updates) = (holder.send("pay").await.unwrap(), holder.updates());
    let id = asked(&turn).id();
    let edit = Decision::edit(json!({"n": 4})).always(Scope::thread());
    assert_eq!(elsewhere(&h, &other).submit(id, edit).await.unwrap().interrupts(), []);

    let_pass(1).await;
    assert_eq!((h.ran(), h.requests()), (json!([{"pay": {"n": 4}}]), 2));
    assert_eq!((other.ran(), other.requests()), (json!([]), 0));
    let updates = queued(&mut updates);
    assert!(updates.contains(&Update::Closed(id.clone())));
    assert_eq!(updates.last(), Some(&Update::Status(Status::Idle)));
    assert_eq!(h.stored().await.audit()[0].decisions[1].judgement.by.to_string(), "bo");
    h.proposes(&[PAY]);
    assert_eq!(outcomes(&holder.send("again").await.unwrap()), [Done]);
}

#[tokio::test(start_paused = true)]
async fn with_no_holder_the_one_who_decides_carries_the_turn_on() {
    let (h, other) = (Harness::default(), Harness::default());
    let holder = h.proposes(&[PAY]).chat();
    let turn = holder.send("pay").await.unwrap();
    assert_eq!(holder.release().await, Ok(Some(turn.clone())));
    assert_eq!(holder.release().await, Ok(None));

    let second = elsewhere(&h, &other);
    let done = second.submit(asked(&turn).id(), Decision::approve()).await.unwrap();
    assert_eq!((done.status(), done.text()), (&Status::Idle, "ok"));
    assert_eq!((h.ran(), other.ran()), (json!([]), json!([{"pay": {"n": 5}}])));
    assert_eq!(holder.send("more").await.unwrap_err().code(), "in-use");
    second.release().await.unwrap();
    assert_eq!(holder.settled().await, Ok(done));
}

#[tokio::test(start_paused = true)]
async fn a_decision_is_carried_on_whenever_its_holder_leaves() {
    for delay in [0, 10, 150, 199, 200, 201, 400] {
        let h = Harness::default();
        let holder = h.proposes(&[PAY]).chat_set(|chat| chat);
        let (turn, second) = (holder.send("pay").await.unwrap(), elsewhere(&h, &h));
        let leaving = async {
            tokio::time::sleep(std::time::Duration::from_millis(delay)).await;
            holder.release().await.unwrap();
        };
        let (decided, ()) =
            tokio::join!(second.submit(asked(&turn).id(), Decision::approve()), leaving);
        assert_eq!(decided.unwrap().status(), &Status::Idle, "after {delay} ms");
        assert_eq!((h.ran(), h.requests()), (json!([{"pay": {"n": 5}}]), 2));
    }
}

#[tokio::test(start_paused = true)]
async fn of_eight_racing_decisions_one_counts_with_or_without_a_holder() {
    for is_held in [true, false] {
        let h = Harness::default();
        let holder = h.proposes(&[PAY]).chat_set(|chat| chat);
        let turn = holder.send("pay").await.unwrap();
        if !is_held {
            holder.release().await.unwrap();
        }
        let racers = Vec::from_iter((0..8).map(|_| elsewhere(&h, &h)));
        let edits = (0..)
            .zip(&racers)
            .map(|(n, racer)| racer.submit(asked(&turn).id(), Decision::edit(json!({"n": n}))));
        let results = join_all(edits).await;
        let lost = Err(Error::AlreadyDecided(asked(&turn).id().clone()));
        assert_eq!(results.iter().filter(|result| **result == lost).count(), 7);
        let_pass(1).await;
        assert_eq!(h.ran(), json!([{"pay": {"n": results.iter().position(Result::is_ok)}}]));
    }
}

#[tokio::test(start_paused = true)]
async fn the_holder_loses_to_a_decision_that_it_has_not_seen_yet() {
    let h = Harness::default();
    let holder = h.proposes(&[PAY, ("wipe", "{}")]).chat_set(|chat| chat);
    let turn = holder.send("pay").await.unwrap();
    let id = turn.interrupts()[0].id();
    let left = elsewhere(&h, &h).submit(id, Decision::deny("too much")).await.unwrap();
    assert_eq!(asked(&left).tool(), Some("wipe"));

    let late = holder.resolve(id, Decision::approve()).await;
    assert_eq!(late.unwrap_err().code(), "already-decided");
    assert_eq!(outcomes(&decide(&holder, &turn, 1, Decision::approve()).await), [Denied, Done]);
    assert_holds(&h.sent()[2], "Their reason: too much");
}

#[tokio::test(start_paused = true)]
async fn a_refused_decision_from_elsewhere_writes_nothing() {
    let h = Harness::default();
    let holder = h.proposes(&[PAY]).chat();
    let (turn, second) = (holder.send("pay").await.unwrap(), elsewhere(&h, &h));
    let (id, before) = (asked(&turn).id().as_str(), length(&h).await);
    for (id, decision, code) in [
        ("nope", Decision::approve(), "unknown-interrupt"),
        (id, Decision::answer(json!({"approved": "false"})), "invalid-decision"),
        (id, Decision::edit(json!({"n": "five"})), "invalid-decision"),
    ] {
        assert_eq!(second.submit(id, decision).await.unwrap_err().code(), code);
    }
    h.journal.fail_on(Some(""));
    assert_eq!(second.submit(id, Decision::approve()).await.unwrap_err().code(), "journal");
    h.journal.fail_on(None);
    assert_eq!((length(&h).await, holder.settled().await.unwrap()), (before, turn));
}

#[tokio::test(start_paused = true)]
async fn the_holders_rules_outweigh_an_approval_from_a_client_that_lacks_them() {
    let h = Harness::default();
    let policy = Policy::new([Rule::deny("pay").when("n", Matcher::min(900))]).unwrap();
    let holder = h.proposes(&[PAY]).chat_set(|chat| chat.policy(policy));
    let turn = holder.send("pay").await.unwrap();
    elsewhere(&h, &h).submit(asked(&turn).id(), Decision::edit(json!({"n": 900}))).await.unwrap();
    assert_eq!((outcomes(&holder.settled().await.unwrap()), h.ran()), (vec![Denied], json!([])));
}

#[tokio::test(start_paused = true)]
async fn releasing_waits_for_the_tool_that_is_at_work() {
    let h = Harness::default();
    let holder = h.proposes(&[HANG]).chat_set(|chat| chat);
    start(holder.send("look")).await;
    let left = holder.release().await.unwrap().unwrap();
    assert_eq!((left.status(), outcomes(&left)), (&Status::Idle, vec![Unknown]));
    assert_holds(&h.sent()[2], "it timed out");
}

#[tokio::test(start_paused = true)]
async fn a_stored_thread_is_what_its_holder_sees_and_reading_it_changes_nothing() {
    let h = Harness::default();
    let empty = h.stored().await;
    assert_eq!((empty.turn().status(), empty.audit()), (&Status::Idle, vec![]));

    let holder = h.proposes(&[("look", "{}"), PAY]).chat();
    let turn = holder.send("pay").await.unwrap();
    let (id, before, stored) = (asked(&turn).id(), length(&h).await, h.stored().await);
    assert_eq!(stored.snapshot(), holder.snapshot().await.unwrap());
    assert_eq!(stored.interrupt(id).as_ref(), Ok(asked(&turn)));
    assert_eq!(stored.interrupt(&"nope".into()).unwrap_err().code(), "unknown-interrupt");
    assert_eq!((length(&h).await, h.requests()), (before, 1));
    decide(&holder, &turn, 0, Decision::cancel()).await;
    assert_eq!(h.stored().await.interrupt(id).unwrap_err().code(), "already-decided");
}

#[tokio::test(start_paused = true)]
async fn a_live_call_reads_as_running_and_a_crashed_one_as_the_next_client_will_find_it() {
    let h = Harness::default();
    let holder = h.proposes(&[HANG]).chat();
    start(holder.send("look")).await;
    let live = h.stored().await.turn();
    assert_eq!((live.status(), outcomes(&live)), (&Status::Running, vec![]));

    drop(holder);
    let_pass(1).await;
    let (before, crashed) = (length(&h).await, h.stored().await.turn());
    assert_eq!(
        (failure(&crashed).0, outcomes(&crashed)),
        (FailureKind::Interrupted, vec![Unknown])
    );
    assert_eq!(length(&h).await, before);
    assert_eq!(h.chat().settled().await, Ok(crashed));
}

#[tokio::test(start_paused = true)]
async fn a_damaged_thread_is_reported_and_the_others_still_open() {
    let h = Harness::default();
    let turn = h.proposes(&[("look", "{}")]).chat().send("look").await.unwrap();
    let records = h.journal.read(&"t".into(), 0).await.unwrap();
    h.journal.append(&"u".into(), 0, [records.clone(), records].concat()).await.unwrap();
    let damaged = StoredThread::read(&h.journal, &"u".into(), h.clock.now()).await;
    assert!(matches!(damaged, Err(JournalError::Damaged(_))), "{damaged:?}");
    assert_eq!(h.stored().await.turn(), turn);
}
