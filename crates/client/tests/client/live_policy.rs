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
