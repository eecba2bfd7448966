//! Our client against a pydantic-ai agent.

use countersign::Decision;
use countersign::protocol::Stages;
use serde_json::json;

use crate::chat::Chat;
use crate::process::python;

fn chat() -> Option<Chat> {
    Some(Chat::with(python("pydantic_agent.py")?, Stages::new()))
}

#[tokio::test]
async fn frontend_tools_run_only_with_local_approval() {
    let Some(mut chat) = chat() else { return };
    let turn = chat.call(&[("deposit", 5), ("tip", 1)]).await;
    assert_eq!(turn.interrupts().len(), 2, "{turn:#?}");
    assert!(chat.ran().is_empty());

    let turn = chat.decide(&turn, "tip", Decision::deny("Too mean")).await;
    let turn = chat.decide(&turn, "deposit", Decision::approve()).await;
    let (reply, notices) = chat.reply_and_notices(&turn);
    assert_eq!(notices, ["In this turn, a call to tip was denied."]);
    assert!(reply.starts_with("{\"deposit\":5}\n") && reply.contains("Too mean"), "{reply}");
    assert_eq!(chat.ran(), [5]);
}

#[tokio::test]
async fn the_agents_own_tool_can_be_approved_edited_and_denied() {
    let Some(mut chat) = chat() else { return };
    for (decision, expected) in [
        (Decision::approve(), r#"{"paid":5}"#),
        (Decision::edit(json!({ "amount": 2 })), r#"{"paid":2}"#),
        (Decision::deny("Too much"), "Too much"),
    ] {
        let turn = chat.call(&[("pay", 5)]).await;
        let turn = chat.decide(&turn, "pay", decision).await;
        assert_eq!(chat.reply(&turn), expected);
    }
}

#[tokio::test]
async fn a_turn_is_regenerated_while_the_agent_asks_and_after_a_call_has_run() {
    let Some(mut chat) = chat() else { return };
    assert_eq!(chat.regenerate_twice().await, r#"{"paid":5}"#);
}
