//! An approval that nobody answers in time is a denial that says so.

use std::time::Duration;

use countersign::Outcome::{Denied, Done};
use countersign::*;
use futures::FutureExt;
use serde_json::json;

use crate::clock::let_pass;
use crate::harness::*;

const PAY: (&str, &str) = ("pay", r#"{"n":5}"#);
const EXPIRED: &str = "c1 = This call did not run, because its approval expired.";

fn within_a_minute(h: &Harness) -> ChatClient {
    h.chat_set(|chat| chat.expiry(Duration::from_secs(60)))
}

#[tokio::test(start_paused = true)]
async fn by_default_an_approval_waits_everywhere() {
    let h = Harness::default();
    let turn = h.proposes(&[PAY]).chat_set(|chat| chat).send("pay").await.unwrap();
    assert_eq!(asked(&turn).expires_at(), None);
    let_pass(400 * 24 * 3600).await;
    let turn = decide(&within_a_minute(&h), &turn, 0, Decision::approve()).await;
    assert_eq!(outcomes(&turn), [Done]);
}

#[tokio::test(start_paused = true)]
async fn an_expired_approval_is_denied_by_itself_and_the_turn_goes_on() {
    let h = Harness::default();
    let chat = within_a_minute(h.proposes(&[PAY, ("look", "{}")]));
    let (turn, mut updates) = (chat.send("pay").await.unwrap(), chat.updates());
    let question = asked(&turn);
    assert_eq!(question.expires_at(), Some("2030-01-01T00:01:00.000Z"));

    let_pass(59).await;
    assert_eq!(h.requests(), 1);
    let_pass(2).await;
    assert_eq!((h.sent()[2].as_str(), h.ran()), (EXPIRED, json!([{"look": {}}])));
    assert!(queued(&mut updates).contains(&Update::Closed(question.id().clone())));
    let late = chat.resolve(question.id(), Decision::approve()).await;
    assert_eq!(late, Err(Error::Expired(question.id().clone())));
    assert_eq!(outcomes(&chat.settled().await.unwrap()), [Denied, Done]);
}

#[tokio::test(start_paused = true)]
async fn a_call_that_was_approved_in_time_runs_however_long_it_waits_for_its_turn() {
    let h = Harness::default();
    let chat = within_a_minute(h.proposes(&[("wipe", "{}"), PAY]));
    let turn = chat.send("pay").await.unwrap();
    let_pass(59).await;
    decide(&chat, &turn, 1, Decision::approve()).await;
    let_pass(2).await;
    assert_eq!((h.sent()[2].as_str(), h.ran()), (EXPIRED, json!([{"pay": {"n": 5}}])));
}

#[tokio::test(start_paused = true)]
async fn the_time_is_the_questions_own_and_runs_out_while_no_client_runs() {
    let h = Harness::default();
    let turn = within_a_minute(h.proposes(&[PAY])).send("pay").await.unwrap();
    let id = asked(&turn).id();
    let_pass(59).await;
    assert_eq!(h.stored().await.interrupt(id).as_ref(), Ok(asked(&turn)));
    let_pass(1).await;
    assert_eq!(h.stored().await.interrupt(id), Err(Error::Expired(id.clone())));

    let chat = h.chat_set(|chat| chat);
    assert_eq!(chat.submit(id, Decision::approve()).await, Err(Error::Expired(id.clone())));
    let turn = chat.settled().await.unwrap();
    assert_holds(&failure(&turn).1, "a question expired");
    assert_eq!((outcomes(&turn), h.requests()), (vec![Denied], 1));
    assert_eq!(chat.retry().await.unwrap().status(), &Status::Idle);
    assert_eq!((h.sent()[2].as_str(), h.ran()), (EXPIRED, json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_late_decision_from_elsewhere_is_refused_even_if_the_holder_is_asleep() {
    let h = Harness::default();
    let turn = within_a_minute(h.proposes(&[PAY])).send("pay").await.unwrap();
    let_pass(60).await;
    let _asleep = h.journal.lease(&"t".into()).await.unwrap().unwrap();
    let late = within_a_minute(&h).submit(asked(&turn).id(), Decision::approve()).await;
    assert_eq!(late.unwrap_err().code(), "expired");
}

#[tokio::test(start_paused = true)]
async fn an_expired_call_may_be_asked_about_again_as_nobody_denied_it() {
    let h = Harness::default();
    let chat = within_a_minute(h.proposes(&[PAY]).proposes(&[PAY]));
    let first = chat.send("pay").await.unwrap();
    let_pass(61).await;
    let second = chat.settled().await.unwrap();
    assert_ne!(asked(&first).id(), asked(&second).id());
    assert_eq!(asked(&second).expires_at(), Some("2030-01-01T00:02:00.000Z"));
}

#[tokio::test(start_paused = true)]
async fn the_shortest_and_the_longest_expiry_work() {
    for (expiry, outcome) in [(Duration::ZERO, Denied), (Duration::MAX, Done)] {
        let h = Harness::default();
        let chat = h.proposes(&[PAY]).chat_set(|chat| chat.expiry(expiry));
        let turn = chat.send("pay").await.unwrap();
        let_pass(100).await;
        if outcome == Done {
            decide(&chat, &turn, 0, Decision::approve()).await;
        }
        assert_eq!(outcomes(&chat.settled().await.unwrap()), [outcome]);
    }
}

#[tokio::test(start_paused = true)]
async fn an_approval_is_late_once_the_clock_says_so_though_no_timer_has_fired() {
    let h = Harness::default();
    let chat = within_a_minute(h.proposes(&[PAY]));
    let turn = chat.send("pay").await.unwrap();
    h.clock.jump(60);
    let late = chat.resolve(asked(&turn).id(), Decision::approve()).await;
    assert_eq!((late.unwrap_err().code(), h.ran()), ("expired", json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_call_that_was_approved_asked_again_and_left_to_expire_was_not_denied() {
    let h = Harness::default();
    let chat = |target| {
        let pay = h.tool("pay").needs_approval().target(target);
        h.spawn(h.builder().tool(pay).expiry(Duration::from_secs(60)))
    };
    h.proposes(&[PAY]).proposes(&[PAY]);
    let turn = chat("savings").send("pay").await.unwrap();
    let chat = chat("pension");
    decide(&chat, &turn, 0, Decision::approve()).await;
    let_pass(61).await;
    assert_eq!(asked(&chat.settled().await.unwrap()).message(), "Run pay?");
}

#[tokio::test(start_paused = true)]
async fn of_two_deadlines_the_earlier_is_shown() {
    let (agents, own) = ("2030-01-01T00:00:30Z", "2030-01-01T00:01:00.000Z");
    let same = "2030-01-01T00:01:00Z";
    for (given, shown) in [(agents, agents), (same, same), ("2030-01-01T00:05:00Z", own)] {
        let h = Harness::default();
        let approval =
            json!({"id": "i1", "reason": "tool_call", "toolCallId": "c1", "expiresAt": given});
        let chat = within_a_minute(h.plays(asks(call("c1", PAY.0, PAY.1), json!([approval]))));
        assert_eq!(asked(&chat.send("pay").await.unwrap()).expires_at(), Some(shown));
    }
}

#[tokio::test(start_paused = true)]
async fn the_time_counts_from_the_end_of_a_slow_run() {
    let h = Harness::default();
    h.streams(|input| {
        let events = typed(input, &run(call("c1", PAY.0, PAY.1), json!(null)));
        Box::pin(let_pass(100).map(|()| futures::stream::iter(events)).flatten_stream())
    });
    let turn = within_a_minute(&h).send("pay").await.unwrap();
    assert_eq!(asked(&turn).expires_at(), Some("2030-01-01T00:02:40.000Z"));
}

#[tokio::test(start_paused = true)]
async fn what_was_reported_as_expired_stays_so_when_the_clock_is_set_back() {
    for (by_reader, seconds) in [(true, 60), (true, 61), (false, 60), (false, 61)] {
        let h = Harness::default();
        let expiring = |it: ChatBuilder| it.expiry(std::time::Duration::from_secs(60));
        let chat = h.proposes(&[("pay", "{}")]).chat_set(expiring);
        let turn = chat.send("go").await.unwrap();
        let id = asked(&turn).id();
        h.clock.jump(seconds);
        let refusal = match by_reader {
            true => h.stored().await.interrupt(id).unwrap_err(),
            false => h.chat_set(expiring).submit(id, Decision::approve()).await.unwrap_err(),
        };
        assert_eq!(refusal.code(), "expired");
        assert!(!h.records().await.last().unwrap().is_activity());

        h.clock.jump(-3600);
        assert_eq!(h.stored().await.interrupt(id).unwrap_err().code(), "expired");
        assert_eq!(chat.resolve(id, Decision::approve()).await.unwrap_err().code(), "expired");
        assert_eq!(h.ran(), json!([]));
    }
}

#[tokio::test(start_paused = true)]
async fn exactly_the_questions_that_were_due_stay_expired() {
    for by_reader in [true, false] {
        let h = Harness::default();
        let until = |id, time| json!({"id": id, "reason": "input", "expiresAt": format!("2030-01-01T00:{time}Z")});
        h.plays(asks(call("c1", "pay", "{}"), json!([until("i1", "01:00"), until("i2", "01:01")])));
        let chat = h.chat_set(|it| it.expiry(std::time::Duration::from_secs(61)));
        let turn = chat.send("go").await.unwrap();
        h.clock.jump(60);
        if by_reader {
            h.stored().await;
        } else {
            let late =
                h.chat_set(|it| it).submit(turn.interrupts()[1].id(), Decision::cancel()).await;
            assert_eq!(late.unwrap_err().code(), "expired");
        }
        h.clock.jump(-60);
        let stored = h.stored().await;
        let is_open = turn.interrupts().iter().map(|it| stored.interrupt(it.id()).is_ok());
        assert_eq!(Vec::from_iter(is_open), [true, false, true]);
    }
}
