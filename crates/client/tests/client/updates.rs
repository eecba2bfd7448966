//! What a subscriber is told.

use countersign::*;
use serde_json::{Value, json};

use crate::clock::let_pass;
use crate::harness::*;

#[tokio::test(start_paused = true)]
async fn a_violation_in_the_middle_of_a_stream_is_announced() {
    let h = Harness::default();
    let stray = json!({"type": "TEXT_MESSAGE_END", "messageId": "m"});
    let chat = h.plays_then_hangs(vec![started(), stray]).chat();
    let mut updates = chat.updates();
    let status = chat.send("go").await.unwrap().status().clone();
    assert_eq!(queued(&mut updates).pop(), Some(Update::Status(status)));
}

#[tokio::test(start_paused = true)]
async fn an_agents_question_is_announced_and_closed_whether_answered_or_expired() {
    let h = Harness::default();
    let expiring = json!({"id": "i2", "reason": "input", "expiresAt": "2030-01-01T00:00:10Z"});
    h.plays(asks(Vec::new(), json!([{"id": "i1", "reason": "input"}, expiring])));
    let chat = h.chat_set(|chat| chat);
    let mut updates = chat.updates();
    let turn = chat.send("go").await.unwrap();
    decide(&chat, &turn, 0, Decision::answer(1)).await;
    let_pass(11).await;

    let [first, second] = turn.interrupts() else { panic!("{turn:?}") };
    assert!(first.is_remote() && !first.is_live() && !first.is_grantable());
    let mut told = queued(&mut updates);
    told.retain(|update| !matches!(update, Update::Event(_) | Update::Status(_)));
    let expected = [
        Update::Asked(first.clone()),
        Update::Asked(second.clone()),
        Update::Closed(first.id().clone()),
        Update::Closed(second.id().clone()),
        Update::Notice(format!("question {} expired, and counts as cancelled", second.id())),
    ];
    assert_eq!(told, expected);
}

#[tokio::test(start_paused = true)]
async fn a_lapsed_approval_is_a_notice() {
    let h = Harness::default();
    let chat =
        h.proposes(&[("pay", "{}")]).chat_set(|c| c.expiry(std::time::Duration::from_secs(1)));
    let (turn, mut updates) = (chat.send("go").await.unwrap(), chat.updates());
    let_pass(2).await;
    assert_eq!(
        notices(&mut updates),
        [format!("question {} expired unanswered", asked(&turn).id())]
    );
}

#[tokio::test(start_paused = true)]
async fn a_failed_patch_is_a_warning_and_another_custom_event_is_no_notice_and_is_not_stored() {
    let h = Harness::default();
    let patch = json!({"type": "STATE_DELTA", "delta": [{"op": "remove", "path": "/none"}]});
    let custom = json!({"type": "CUSTOM", "name": "mine", "value": "passing"});
    let chat = h.plays(run([patch, custom], Value::Null)).chat();
    let mut updates = chat.updates();
    chat.send("go").await.unwrap();
    let mut told = queued(&mut updates);
    assert!(told.iter().any(|it| matches!(it, Update::Event(protocol::Event::Custom(_)))));
    told.retain(|update| !matches!(update, Update::Event(_) | Update::Status(_)));
    assert!(matches!(&told[..], [Update::Warning(it)] if it.code() == "patch-failed"), "{told:?}");
    assert!(!json!(h.records().await).to_string().contains("passing"));
}

#[tokio::test(start_paused = true)]
async fn a_subscriber_gets_the_raw_event_that_the_journal_leaves_out() {
    let h = Harness::default();
    let state = json!({"type": "STATE_SNAPSHOT", "snapshot": 1, "rawEvent": "bulky"});
    let chat = h.plays(run([state.clone()], Value::Null)).chat();
    let mut updates = chat.updates();
    chat.send("go").await.unwrap();
    assert!(queued(&mut updates).contains(&Update::Event(serde_json::from_value(state).unwrap())));
}
