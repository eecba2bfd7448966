//! A new grant settles the open questions that it would have spared.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use countersign::Outcome::{Denied, Done};
use countersign::*;
use serde_json::{Value, json};

use super::{grants, propose};
use crate::clock::let_pass;
use crate::harness::*;

const PAY: (&str, &str) = ("pay", r#"{"n":1}"#);
const PAY_2: (&str, &str) = ("pay", r#"{"n":2}"#);
const PAY_3: (&str, &str) = ("pay", r#"{"n":3}"#);
const WIPE: (&str, &str) = ("wipe", "{}");

fn always() -> Decision {
    Decision::approve().always(Scope::everywhere())
}

async fn asking(h: &Harness, calls: &[(&str, &str)]) -> (ChatClient, Turn) {
    let chat = h.proposes(calls).chat();
    let turn = chat.send("go").await.unwrap();
    (chat, turn)
}

fn open(turn: &Turn) -> Value {
    turn.interrupts().iter().map(|it| json!({ it.tool().unwrap(): it.arguments() })).collect()
}

async fn grant_in_another_thread(h: &Harness) {
    let other = h.chat_set(|chat| chat.thread("u", h.journal.clone()));
    decide(&other, &propose(h, &other, PAY).await, 0, always()).await;
}

#[tokio::test(start_paused = true)]
async fn after_always_on_one_of_eight_calls_no_card_follows_and_the_audit_names_the_grant() {
    for chosen in [0, 5] {
        let h = Harness::default();
        let (chat, turn) = asking(&h, &[PAY; 8]).await;
        let mut updates = chat.updates();
        assert_eq!(outcomes(&decide(&chat, &turn, chosen, always()).await), [Done; 8]);
        let updates = queued(&mut updates);
        assert_eq!(updates.iter().filter(|it| matches!(it, Update::Closed(_))).count(), 8);
        assert!(!updates.iter().any(|it| matches!(it, Update::Asked(_))));

        let by_grant = json!({"kind": "grant", "id": grants(&h).await[0].id()});
        for (at, entry) in h.stored().await.audit().iter().enumerate() {
            let by = json!(entry.decisions.last().unwrap().judgement.by);
            assert_eq!(by, if at == chosen { json!({"kind": "person"}) } else { by_grant.clone() });
        }
    }
}

#[tokio::test(start_paused = true)]
async fn questions_that_the_grant_would_not_have_spared_stay_open() {
    let h = Harness::default();
    let calls =
        [1, 2, 3, 4, 9].map(|n| call(&format!("c{n}"), "pay", &json!({"n": n}).to_string()));
    h.plays(run(
        calls.concat(),
        json!({"type": "success", "pendingToolCallIds": ["c1", "c2", "c3", "c9"]}),
    ));
    let chat = super::ruled(&h, Rule::ask("pay").when("n", Matcher::equals(3)));
    let turn = chat.send("go").await.unwrap();
    let small = Scope::thread().only(Condition::new().when("n", Matcher::max(5)));
    let after = decide(&chat, &turn, 0, Decision::approve().always(small)).await;
    assert_eq!((outcomes(&after), after.interrupts()), (vec![Done, Done], &turn.interrupts()[2..]));
}

#[tokio::test(start_paused = true)]
async fn the_twin_of_a_denied_call_and_a_call_whose_tool_changed_stay_open() {
    let h = Harness::default();
    let (chat, turn) = asking(&h, &[PAY, PAY, PAY_2]).await;
    decide(&chat, &turn, 0, Decision::deny("")).await;
    assert_eq!(open(&decide(&chat, &turn, 2, always()).await), json!([{"pay": {"n": 1}}]));

    let h = Harness::default();
    let turn = asking(&h, &[PAY]).await.1;
    let changed = || h.builder().tool(h.tool("pay").needs_approval().target("other bank"));
    let other = h.spawn(changed().thread("u", h.journal.clone()));
    decide(&other, &propose(&h, &other, PAY_2).await, 0, always()).await;
    assert_eq!(h.spawn(changed()).resume().await.unwrap(), turn);
}

#[tokio::test(start_paused = true)]
async fn no_grant_settles_a_call_that_has_run_on_another_branch() {
    for has_preview in [false, true] {
        let h = Harness::default();
        let pay = h.tool("pay").needs_approval();
        let pay =
            if has_preview { pay.preview(|_: Value| async { Ok(Preview::new()) }) } else { pay };
        let chat = h.proposes(&[PAY]).chat_with([pay]);
        decide(&chat, &chat.send("go").await.unwrap(), 0, always()).await;
        h.proposes(&[PAY]);
        chat.execute(Command::Regenerate { message: None }).await.unwrap();
        assert_holds(asked(&chat.resume().await.unwrap()).message(), "has run before");
        assert_eq!(h.ran(), json!([{"pay": {"n": 1}}]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_changed_preview_asks_again_only_for_the_call_that_the_person_approved() {
    let (h, world) = (Harness::default(), Arc::new(AtomicU8::new(0)));
    let seen = world.clone();
    let preview =
        move |_: Value| std::future::ready(Ok(Preview::new().state([seen.load(Ordering::SeqCst)])));
    let chat =
        h.proposes(&[PAY, PAY_2]).chat_with([h.tool("pay").needs_approval().preview(preview)]);
    let turn = chat.send("go").await.unwrap();
    world.store(1, Ordering::SeqCst);
    let turn = decide(&chat, &turn, 0, always()).await;
    assert_holds(asked(&turn).message(), "has changed since it was shown");
    assert_eq!(chat.settled().await.unwrap(), turn);
    assert_eq!(outcomes(&decide(&chat, &turn, 0, Decision::approve()).await), [Done, Done]);
}

#[tokio::test(start_paused = true)]
async fn a_relayed_always_settles_even_if_its_process_ends_before_it_saves_the_grant() {
    let h = Harness::default();
    let (chat, turn) = asking(&h, &[PAY, PAY_2, PAY_3]).await;
    h.append(h.relayed(&turn.interrupts()[0], always()).await).await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    assert_eq!((h.ran().as_array().unwrap().len(), grants(&h).await.len()), (3, 1));
    assert_eq!(outcomes(&chat.settled().await.unwrap()), [Done; 3]);

    let h = Harness::default();
    let (chat, turn) = asking(&h, &[PAY, PAY_2]).await;
    h.chat().submit(turn.interrupts()[1].id(), always()).await.unwrap();
    assert_eq!(outcomes(&chat.settled().await.unwrap()), [Done; 2]);
    assert_eq!(h.journal.read(&Grant::THREAD.into(), 0).await.unwrap().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_grant_that_a_crash_kept_from_being_saved_is_saved_but_a_revoked_one_is_not() {
    let (old, h) = (Harness::default(), Harness::default());
    let (chat, turn) = asking(&old, &[WIPE, PAY, PAY_2, WIPE]).await;
    decide(&chat, &turn, 1, always()).await;
    // The end of another call has no bearing on the grant.
    decide(&chat, &turn, 3, Decision::deny("")).await;
    h.append(old.records().await).await;
    assert_eq!(open(&h.chat().settled().await.unwrap()), json!([{"wipe": {}}]));
    assert_eq!(grants(&h).await, grants(&old).await);

    grants(&h).await[0].revoke(&h.journal, h.clock.now()).await.unwrap();
    assert_eq!(open(&h.chat().settled().await.unwrap()), json!([{"wipe": {}}, {"pay": {"n": 2}}]));
    assert_eq!(grants(&h).await, []);
}

#[tokio::test(start_paused = true)]
async fn a_grant_from_another_thread_settles_a_waiting_one_unprompted() {
    let h = Harness::default();
    let (_chat, _) = asking(&h, &[PAY_2]).await;
    grant_in_another_thread(&h).await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    assert_eq!(h.ran(), json!([{"pay": {"n": 1}}, {"pay": {"n": 2}}]));
}

#[tokio::test(start_paused = true)]
async fn a_thread_that_was_closed_meanwhile_runs_a_settled_call_only_when_told_to_go_on() {
    let closed = async || {
        let h = Harness::default();
        let (chat, turn) = asking(&h, &[PAY_2]).await;
        chat.release().await.unwrap();
        grant_in_another_thread(&h).await;
        (h, chat, turn)
    };
    let (h, chat, _) = closed().await;
    assert_holds(&failure(&chat.snapshot().await.unwrap().turn).1, "a grant has allowed a call");
    assert_eq!(h.ran(), json!([{"pay": {"n": 1}}]));
    assert_eq!(outcomes(&chat.retry().await.unwrap()), [Done]);

    assert_eq!(outcomes(&closed().await.1.resume().await.unwrap()), [Done]);
    for (decision, outcome) in [(Decision::approve(), Done), (Decision::deny(""), Denied)] {
        let (_h, chat, turn) = closed().await;
        assert_eq!(outcomes(&decide(&chat, &turn, 0, decision).await), [outcome]);
    }
}

#[tokio::test(start_paused = true)]
async fn withdrawing_the_approval_asks_again_about_all_that_its_grant_settled() {
    let h = Harness::default();
    let (chat, turn) = asking(&h, &[WIPE, PAY, PAY_2, PAY_3]).await;
    assert_eq!(open(&decide(&chat, &turn, 1, always()).await), json!([{"wipe": {}}]));
    let after = decide(&chat, &turn, 1, Decision::cancel()).await;
    assert_eq!(open(&after), json!([{"wipe": {}}, {"pay": {"n": 2}}, {"pay": {"n": 3}}]));
    assert_eq!((h.ran(), grants(&h).await), (json!([]), vec![]));
}

#[tokio::test(start_paused = true)]
async fn a_late_yes_names_the_grant_and_a_late_no_stops_a_call_that_has_not_started() {
    let h = Harness::default();
    let (chat, turn) = asking(&h, &[WIPE, PAY, PAY_2, PAY_3]).await;
    decide(&chat, &turn, 1, always()).await;
    let (late, grant) = (turn.interrupts()[2].id(), grants(&h).await.remove(0));
    for decision in [Decision::approve(), Decision::edit(json!({"n": 7}))] {
        let refusal = chat.resolve(late, decision).await.unwrap_err();
        assert_eq!(refusal.code(), "already-decided");
        assert_holds(&refusal.to_string(), &format!("already settled by grant {}", grant.id()));
    }
    h.chat().submit(late, Decision::deny("not that one")).await.unwrap();
    assert_eq!(
        outcomes(&decide(&chat, &turn, 0, Decision::approve()).await),
        [Done, Done, Denied, Done]
    );
    let too_late = chat.resolve(turn.interrupts()[3].id(), Decision::deny("")).await;
    assert!(matches!(too_late, Err(Error::AlreadyGranted { .. })));
    assert_eq!(grants(&h).await, [grant]);
}

#[tokio::test(start_paused = true)]
async fn what_a_grant_settled_is_asked_again_if_the_grant_cannot_be_saved() {
    let h = Harness::default();
    let (chat, turn) = asking(&h, &[PAY, PAY_2]).await;
    h.journal.fail_on(Some(r#""granted""#));
    assert_eq!(open(&decide(&chat, &turn, 0, always()).await), json!([{"pay": {"n": 2}}]));
}

#[tokio::test(start_paused = true)]
async fn an_always_from_elsewhere_is_saved_and_settles_while_the_holder_is_asleep() {
    let h = Harness::default();
    let (holder, turn) = asking(&h, &[WIPE, PAY, PAY_2]).await;
    holder.release().await.unwrap();
    let _asleep = h.journal.lease(&"t".into()).await.unwrap().unwrap();
    let left = h.chat().submit(turn.interrupts()[1].id(), always()).await.unwrap();
    assert_eq!((open(&left), grants(&h).await.len()), (json!([{"wipe": {}}]), 1));
}

#[tokio::test(start_paused = true)]
async fn a_grant_settles_a_question_only_before_its_deadline_though_no_timer_has_fired() {
    for (seconds, outcome) in [(59, Done), (60, Denied)] {
        let h = Harness::default();
        let chat = h.proposes(&[PAY_2]).chat_set(|chat| chat.expiry(Duration::from_secs(60)));
        chat.send("go").await.unwrap();
        grant_in_another_thread(&h).await;
        h.clock.jump(seconds);
        chat.settled().await.unwrap();
        let_pass(61).await;
        assert_eq!(outcomes(&chat.settled().await.unwrap()), [outcome], "after {seconds} s");
    }
}

#[tokio::test(start_paused = true)]
async fn revoking_a_grant_asks_again_about_what_it_settled_whatever_other_grants_remain() {
    let h = Harness::default();
    let (chat, turn) = asking(&h, &[PAY_3]).await;
    decide(&chat, &turn, 0, Decision::approve().always(Scope::thread().exact_arguments())).await;
    h.proposes(&[WIPE, PAY, PAY_2]);
    let turn = chat.send("go").await.unwrap();
    assert_eq!(open(&decide(&chat, &turn, 1, always()).await), json!([{"wipe": {}}]));

    grants(&h).await[1].revoke(&h.journal, h.clock.now()).await.unwrap();
    assert_eq!(open(&chat.settled().await.unwrap()), json!([{"wipe": {}}, {"pay": {"n": 2}}]));
}

#[tokio::test(start_paused = true)]
async fn a_grant_settles_nothing_until_a_broken_policy_is_repaired() {
    let (h, file) = (Harness::default(), Arc::new(Mutex::new("")));
    let read = file.clone();
    let policy = move || Ok(Policy::from_toml(&read.lock().unwrap())?);
    let chat = h.proposes(&[PAY_2]).chat_set(|chat| chat.policy_from(policy));
    let turn = chat.send("go").await.unwrap();
    *file.lock().unwrap() = "[[rule";
    grant_in_another_thread(&h).await;
    assert_eq!(chat.settled().await.unwrap(), turn);

    *file.lock().unwrap() = "";
    assert_eq!(outcomes(&chat.settled().await.unwrap()), [Done]);
}
