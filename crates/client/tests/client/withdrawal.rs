//! An approval can be taken back until its call starts.

use countersign::Outcome::{Denied, Done, NotRun};
use countersign::*;
use serde_json::json;

use crate::clock::let_pass;
use crate::harness::*;

/// Two calls wait, and the second has been approved.
async fn second_approved(h: &Harness, first: &str) -> (ChatClient, Turn) {
    let chat =
        h.proposes(&[("wipe", first), ("pay", r#"{"n":5}"#)]).chat_set(|it| it.person("Ada"));
    let turn = chat.send("go").await.unwrap();
    let later = decide(&chat, &turn, 1, Decision::approve()).await;
    assert_eq!(later.calls()[1].approval.as_ref(), Some(turn.interrupts()[1].id()));
    assert_eq!([0, 1].map(|at| later.calls()[at].allowed), [false, true]);
    (chat, turn)
}

#[tokio::test(start_paused = true)]
async fn denying_or_cancelling_withdraws_it_and_the_audit_has_both_decisions() {
    for no in [Decision::deny("Too much"), Decision::cancel()] {
        let h = Harness::default();
        let (chat, turn) = second_approved(&h, "{}").await;
        let withdrawn = decide(&chat, &turn, 1, no.clone()).await.calls()[1].clone();
        assert_eq!((withdrawn.allowed, withdrawn.approval), (false, None));
        for late in [no, Decision::approve()] {
            let refusal = chat.resolve(turn.interrupts()[1].id(), late).await.unwrap_err();
            assert_eq!(refusal.code(), "already-decided");
        }
        let turn = decide(&chat, &turn, 0, Decision::approve()).await;
        assert_eq!((outcomes(&turn), h.ran()), (vec![Done, Denied], json!([{"wipe": {}}])));
        let decisions = h.stored().await.audit().remove(1).decisions;
        let words =
            decisions.iter().map(|it| format!("{} {}", it.judgement.permission, it.judgement.by));
        assert_eq!(Vec::from_iter(words), ["ask the tool's default", "allow Ada", "deny Ada"]);
    }
}

#[tokio::test(start_paused = true)]
async fn another_process_can_withdraw_it_while_the_call_before_it_runs() {
    let h = Harness::default();
    let (chat, turn) = second_approved(&h, r#"{"hang":true}"#).await;
    start(chat.resolve(turn.interrupts()[0].id(), Decision::approve())).await;
    let [running, queued] = [0, 1].map(|at| turn.interrupts()[at].id());
    let stored = h.stored().await;
    assert_eq!([running, queued].map(|id| stored.can_withdraw(id)), [false, true]);

    let other = h.chat_set(|it| it);
    assert_eq!(
        other.submit(running, Decision::deny("")).await.unwrap_err().code(),
        "already-decided"
    );
    other.submit(queued, Decision::deny("")).await.unwrap();
    let_pass(61).await;
    let turn = chat.settled().await.unwrap();
    assert_eq!((turn.status(), outcomes(&turn)), (&Status::Idle, vec![Outcome::Unknown, Denied]));
    assert_eq!(h.ran(), json!([{"wipe": {"hang": true}}]));
}

#[tokio::test(start_paused = true)]
async fn writing_on_or_stopping_runs_nothing_that_had_not_started() {
    for writes in [true, false] {
        let h = Harness::default();
        let chat = h.proposes(&[("wipe", "{}"), ("pay", "{}"), ("look", "{}")]).chat();
        decide(&chat, &chat.send("go").await.unwrap(), 1, Decision::approve()).await;
        if !writes {
            chat.stop().await.unwrap();
        }
        chat.send("Stop, pay nothing").await.unwrap();
        let audit = h.stored().await.audit();
        assert_eq!(
            Vec::from_iter(audit.iter().filter_map(|it| it.outcome)),
            [Denied, NotRun, NotRun]
        );
        assert_eq!(h.ran(), json!([]));
    }
}

#[tokio::test(start_paused = true)]
async fn one_that_a_crash_left_behind_can_be_withdrawn_in_each_way() {
    for (way, outcome) in [("deny", Denied), ("stop", NotRun), ("send", NotRun)] {
        let h = Harness::default();
        let chat = h.proposes(&[("pay", "{}")]).chat_set(|it| it);
        let turn = chat.send("go").await.unwrap();
        chat.release().await.unwrap();
        h.append(h.relayed(asked(&turn), Decision::approve()).await).await;
        match way {
            "deny" => decide(&chat, &turn, 0, Decision::deny("")).await,
            "stop" => chat.stop().await.unwrap(),
            _ => chat.send("Stop, pay nothing").await.unwrap(),
        };
        assert_eq!((h.stored().await.audit()[0].outcome, h.ran()), (Some(outcome), json!([])));
    }
}

#[tokio::test(start_paused = true)]
async fn a_yes_to_the_agent_that_has_not_gone_out_is_withdrawn_too() {
    for writes in [false, true] {
        let h = Harness::default();
        let interrupts = json!([
            {"id": "i1", "reason": "tool_call", "toolCallId": "c1"},
            {"id": "i2", "reason": "input"},
        ]);
        let chat = h.plays(asks(call("c1", "transfer", "{}"), interrupts)).chat();
        let turn = chat.send("go").await.unwrap();
        decide(&chat, &turn, 0, Decision::approve()).await;
        let expected = if writes {
            chat.send("Stop, pay nothing").await.unwrap();
            json!({"interruptId": "i1", "status": "cancelled"})
        } else {
            decide(&chat, &turn, 0, Decision::deny("")).await;
            decide(&chat, &turn, 1, Decision::cancel()).await;
            json!({"interruptId": "i1", "status": "resolved", "payload": {"approved": false}})
        };
        assert_eq!(h.resume()[0], expected);
        let last = h.stored().await.audit().remove(0).decisions.pop().unwrap();
        assert_eq!(last.judgement.permission, Permission::Deny);
    }
}

#[tokio::test(start_paused = true)]
async fn a_yes_that_may_have_reached_the_agent_is_not_said_to_be_withdrawn() {
    let h = Harness::default();
    let interrupts = json!([{"id": "i1", "reason": "tool_call", "toolCallId": "c1"}]);
    let chat = h.plays(asks(call("c1", "transfer", "{}"), interrupts)).plays(vec![]).chat();
    let turn = chat.send("go").await.unwrap();
    failure(&decide(&chat, &turn, 0, Decision::approve()).await);
    let refusal = chat.resolve(asked(&turn).id(), Decision::deny("")).await.unwrap_err();
    assert_eq!(refusal.code(), "already-decided");
}

#[tokio::test(start_paused = true)]
async fn the_grant_that_came_with_it_is_withdrawn_too() {
    for (way, grants) in [("deny", 0), ("send", 0), ("go on", 1)] {
        let h = Harness::default();
        let chat = h.proposes(&[("wipe", "{}"), ("pay", "{}")]).chat();
        let turn = chat.send("go").await.unwrap();
        decide(&chat, &turn, 1, Decision::approve().always(Scope::everywhere())).await;
        let turn = match way {
            "deny" => decide(&chat, &turn, 1, Decision::deny("")).await,
            "send" => chat.send("Stop, pay nothing").await.unwrap(),
            _ => decide(&chat, &turn, 0, Decision::deny("")).await,
        };
        assert!(turn.calls().iter().all(|call| call.approval.is_none()));
        assert_eq!(Grant::list(&h.journal).await.unwrap().len(), grants, "{way}");
    }
}

fn agents_approval(n: u8) -> serde_json::Value {
    json!({"id": format!("i{n}"), "reason": "tool_call", "toolCallId": format!("c{n}")})
}

#[tokio::test(start_paused = true)]
async fn only_an_answer_that_lets_the_agent_act_is_taken_back() {
    let h = Harness::default();
    let tools = [("c1", "pay"), ("c2", "deploy"), ("c3", "deploy"), ("c4", "deploy")];
    let calls = tools.iter().flat_map(|(id, tool)| call(id, tool, "{}")).collect();
    let others = (5..8).map(|n| json!({"id": format!("i{n}"), "reason": "input"}));
    let chat = h.plays(asks(calls, (1..5).map(agents_approval).chain(others).collect())).chat();
    let turn = chat.send("go").await.unwrap();
    let (yes, no) = (Decision::approve, || Decision::deny(""));
    let answers = [yes(), no(), yes(), yes(), Decision::answer(1), Decision::cancel()];
    for (at, answer) in answers.into_iter().enumerate() {
        decide(&chat, &turn, at, answer).await;
    }
    let stored = h.stored().await;
    let open = Vec::from_iter(turn.interrupts().iter().map(|it| stored.can_withdraw(it.id())));
    assert_eq!(open, [false, false, true, true, true, false, false]);

    decide(&chat, &turn, 3, no()).await;
    decide(&chat, &turn, 4, no()).await;
    chat.send("skip the rest").await.unwrap();
    let approved =
        h.input().resume.unwrap().into_iter().map(|it| json!(it.payload)["approved"].clone());
    assert_eq!(
        json!(Vec::from_iter(approved)),
        json!([true, false, null, false, null, null, null])
    );
}

#[tokio::test(start_paused = true)]
async fn a_yes_to_the_agent_that_waits_for_a_tool_can_be_withdrawn_from_elsewhere_or_stopped() {
    for stops in [false, true] {
        let h = Harness::default();
        let calls = [call("c1", "deploy", "{}"), call("c2", "look", r#"{"hang":true}"#)].concat();
        let chat = h.plays(asks(calls, json!([agents_approval(1)]))).chat_set(|it| it);
        start(chat.send("go")).await;
        let id = asked(&h.stored().await.turn()).id().clone();
        start(chat.resolve(&id, Decision::approve())).await;
        if stops {
            chat.stop().await.unwrap();
        } else {
            h.chat_set(|it| it).submit(&id, Decision::deny("")).await.unwrap();
            assert_eq!(chat.settled().await.unwrap().status(), &Status::Idle);
            assert_eq!(h.resume()[0]["payload"], json!({"approved": false}));
        }
        let remote = h.stored().await.audit().into_iter().find(|it| it.remote).unwrap();
        assert_eq!(remote.decisions.last().unwrap().judgement.permission, Permission::Deny);
    }
}

#[tokio::test(start_paused = true)]
async fn stopping_a_failed_turn_withdraws_what_a_retry_would_have_done() {
    let h = Harness::default();
    let chat = h.proposes(&[("look", "{}")]).chat_set(|it| it.policy_from(|| Err("broken".into())));
    failure(&chat.send("go").await.unwrap());
    assert_eq!(outcomes(&chat.stop().await.unwrap()), [NotRun]);

    let h = Harness::default();
    h.plays(asks(call("c1", "deploy", "{}"), json!([agents_approval(1)])));
    let chat = h.chat_set(|it| it.run_limit(1));
    failure(&decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::approve()).await);
    chat.stop().await.unwrap();
    chat.retry().await.unwrap();
    assert_eq!(h.resume()[0]["status"], "cancelled");
}

#[tokio::test(start_paused = true)]
async fn a_stop_keeps_a_sent_yes_from_going_out_again_and_a_run_takes_no_new_message() {
    let h = Harness::default();
    h.plays(asks(call("c1", "deploy", "{}"), json!([agents_approval(1)]))).plays_then_hangs(vec![]);
    let chat = h.chat();
    start(chat.resolve(asked(&chat.send("go").await.unwrap()).id(), Decision::approve())).await;
    assert_eq!(chat.send("wait").await, Err(Error::Busy));
    chat.stop().await.unwrap();
    chat.retry().await.unwrap();
    assert_eq!(h.resume()[0]["status"], "cancelled");
}

#[tokio::test(start_paused = true)]
async fn a_grant_covers_no_call_from_the_moment_that_its_approval_is_withdrawn() {
    for is_revocation_saved in [true, false] {
        let h = Harness::default();
        let pay = |n| ("pay", ["{}", r#"{"n":1}"#][n]);
        let chat = h.proposes(&[pay(1)]).chat();
        let exactly = Decision::approve().always(Scope::everywhere().exact_arguments());
        decide(&chat, &chat.send("First").await.unwrap(), 0, exactly).await;

        // The last call is allowed by that grant, which is then revoked while the call waits.
        h.proposes(&[("wipe", "{}"), pay(0), pay(1)]);
        let turn = chat.send("Second").await.unwrap();
        Grant::list(&h.journal).await.unwrap()[0].revoke(&h.journal, h.clock.now()).await.unwrap();
        decide(&chat, &turn, 1, Decision::approve().always(Scope::everywhere())).await;
        h.journal.fail_on((!is_revocation_saved).then_some("revoked"));
        decide(&chat, &turn, 1, Decision::deny("No")).await;
        let turn = decide(&chat, &turn, 0, Decision::deny("No")).await;
        assert_eq!(asked(&turn).arguments(), Some(&json!({"n": 1})));
        assert_eq!(h.ran(), json!([{"pay": {"n": 1}}]));

        h.journal.fail_on(None);
        chat.release().await.unwrap();
        chat.settled().await.unwrap();
        assert_eq!(Grant::list(&h.journal).await.unwrap(), []);
    }
}
