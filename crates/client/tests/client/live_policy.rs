//! A policy that changes while a client runs.

use std::sync::{Arc, Mutex};

use countersign::Outcome::{Denied, Done};
use countersign::*;
use serde_json::json;

use crate::harness::*;

const DENY: &str = "[[rule]]\ntool = '*'\ndecision = 'deny'";

fn chat(h: &Harness) -> (ChatClient, Arc<Mutex<&'static str>>) {
    let file = Arc::new(Mutex::new(""));
    let read = file.clone();
    (h.chat_set(|it| it.policy_from(move || Ok(Policy::from_toml(&read.lock().unwrap())?))), file)
}

#[tokio::test(start_paused = true)]
async fn a_deny_rule_that_is_added_while_a_card_waits_holds() {
    let h = Harness::default();
    let (chat, file) = chat(h.proposes(&[("pay", "{}"), ("look", "{}")]));
    let turn = chat.send("go").await.unwrap();
    *file.lock().unwrap() = DENY;
    let turn = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!((outcomes(&turn), h.ran()), (vec![Denied, Denied], json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_broken_policy_runs_nothing_and_keeps_the_calls_for_the_repaired_one() {
    for (repaired, outcome) in [("", Done), (DENY, Denied)] {
        let h = Harness::default();
        let (chat, file) = chat(h.proposes(&[("look", "{}")]));
        *file.lock().unwrap() = "[[rule";
        let (kind, message) = failure(&chat.send("go").await.unwrap());
        assert_eq!((kind, h.ran()), (FailureKind::InvalidPolicy, json!([])));
        assert_holds(&message, "line 1");
        *file.lock().unwrap() = repaired;
        assert_eq!(outcomes(&chat.retry().await.unwrap()), [outcome]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_change_that_comes_while_a_start_is_being_saved_holds_too() {
    let ask = "[[rule]]\ntool = 'pay'\ndecision = 'ask'";
    // The new policy, the tool's new target, and the outcomes for a person's consent and a rule's.
    let cases = [
        (DENY, Some("bank"), [Outcome::Failed; 2]),
        ("broken", Some("bank"), [Outcome::Failed; 2]),
        ("", Some("other bank"), [Outcome::Failed; 2]),
        ("", None, [Outcome::Failed; 2]),
        (ask, Some("bank"), [Done, Outcome::Failed]),
        ("", Some("bank"), [Done; 2]),
    ];
    for (rules, target, expected) in cases {
        for (is_asked, outcome) in [true, false].into_iter().zip(expected) {
            let (h, toolbox, file) = (Harness::default(), Toolbox::new(), Arc::new(Mutex::new("")));
            let pay = h.tool("pay").needs_approval_if(move |_: serde_json::Value| is_asked);
            assert_eq!(toolbox.replace([pay.clone().target("bank")]), []);
            let (read, tools) = (file.clone(), toolbox.clone());
            h.journal.during(r#""started""#, move || {
                *file.lock().unwrap() = rules;
                drop(tools.replace(target.map(|target| pay.clone().target(target))));
            });
            let builder = h.proposes(&[("pay", "{}")]).builder().toolbox(toolbox);
            let chat =
                h.spawn(builder.policy_from(move || Ok(Policy::from_toml(&read.lock().unwrap())?)));
            let mut turn = chat.send("Pay").await.unwrap();
            if is_asked {
                turn = decide(&chat, &turn, 0, Decision::approve()).await;
            }
            let runs = h.ran().as_array().unwrap().len();
            assert_eq!(
                (outcomes(&turn), runs),
                (vec![outcome], usize::from(outcome == Done)),
                "{rules} {target:?}"
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_cannot_approve_for_another_what_its_own_policy_denies() {
    let h = Harness::default();
    let holder = h.proposes(&[("pay", "{}")]).chat();
    let id = asked(&holder.send("Pay").await.unwrap()).id().clone();
    for (rules, code) in [(DENY, "invalid-decision"), ("broken", "invalid-policy")] {
        for tools in [h.tools().to_vec(), Vec::new()] {
            let other = h
                .spawn(h.builder().tools(tools).policy_from(move || Ok(Policy::from_toml(rules)?)));
            assert_eq!(other.submit(&id, Decision::approve()).await.unwrap_err().code(), code);
        }
    }
    h.spawn(h.builder()).submit(&id, Decision::approve()).await.unwrap();
    assert_eq!(outcomes(&holder.settled().await.unwrap()), [Done]);
}

#[tokio::test(start_paused = true)]
async fn a_deny_rule_that_comes_while_a_start_is_being_saved_stops_an_unchanged_tool() {
    let h = Harness::default();
    let (chat, file) = chat(h.proposes(&[("look", "{}")]));
    h.journal.during(r#""started""#, move || *file.lock().unwrap() = DENY);
    let turn = chat.send("go").await.unwrap();
    assert_eq!((outcomes(&turn), h.ran()), (vec![Outcome::Failed], json!([])));
    assert_holds(&h.sent()[2], "the policy became stricter");
}

#[tokio::test(start_paused = true)]
async fn a_client_can_decline_for_another_whatever_its_own_policy_says() {
    for rules in [DENY, "broken"] {
        let h = Harness::default();
        let holder = h.proposes(&[("pay", "{}")]).chat();
        let turn = holder.send("Pay").await.unwrap();
        let other = h.chat_set(|it| it.policy_from(move || Ok(Policy::from_toml(rules)?)));
        other.submit(asked(&turn).id(), Decision::deny("")).await.unwrap();
        assert_eq!(outcomes(&holder.settled().await.unwrap()), [Denied]);
    }
}
