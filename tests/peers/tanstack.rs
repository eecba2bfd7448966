//! Our client against TanStack AI's `chat()`.
//!
//! On the server, `pay` needs approval and `statement` does not. It asks approval for our `tip`,
//! and knows our `deposit` only from the input.

use countersign::protocol::{Dialect, Message, Stages};
use countersign::{Decision, Status};
use serde_json::json;

use crate::chat::Chat;
use crate::process::node;

fn chat() -> Option<Chat> {
    Some(Chat::with(node("tanstack.js")?, Stages::new().dialect(Dialect::TanStack)))
}

async fn statement(chat: &mut Chat) -> String {
    let turn = chat.call(&[("statement", 0)]).await;
    chat.reply(&turn)
}

#[tokio::test]
async fn a_server_tool_that_needs_no_approval_runs_within_one_run() {
    let Some(mut chat) = chat() else { return };
    assert_eq!(statement(&mut chat).await, r#"{"payments":[]}"#);
    let messages = chat.client.snapshot().await.unwrap().messages;
    let is_in_order = matches!(
        messages[..],
        [Message::User(_), Message::Assistant(_), Message::Tool(_), Message::Assistant(_)]
    );
    assert!(is_in_order, "{messages:#?}");
}

#[tokio::test]
async fn an_approved_server_tool_runs_once() {
    let Some(mut chat) = chat() else { return };
    let turn = chat.call(&[("pay", 5)]).await;
    assert_eq!(turn.interrupts()[0].arguments(), Some(&json!({ "amount": 5 })));
    let turn = chat.decide(&turn, "pay", Decision::approve()).await;
    assert_eq!(chat.reply(&turn), r#"{"paid":{"amount":5}}"#);
    assert_eq!(statement(&mut chat).await, r#"{"payments":[{"amount":5}]}"#);
}

#[tokio::test]
async fn an_edited_server_tool_runs_with_the_edit() {
    let Some(mut chat) = chat() else { return };
    let turn = chat.call(&[("pay", 5)]).await;
    let turn = chat.decide(&turn, "pay", Decision::edit(json!({ "amount": 2 }))).await;
    assert_eq!(chat.reply(&turn), r#"{"paid":{"amount":2}}"#);
    assert_eq!(statement(&mut chat).await, r#"{"payments":[{"amount":2}]}"#);
}

#[tokio::test]
async fn a_denied_server_tool_does_not_run_and_the_model_hears_why() {
    let Some(mut chat) = chat() else { return };
    for (decision, told) in [
        (
            Decision::deny("Too much"),
            r#"{"error":"The user declined this call.","reason":"Too much"}"#,
        ),
        (Decision::deny(""), r#"{"error":"User declined tool execution"}"#),
        (Decision::cancel(), r#"{"error":"Tool execution cancelled"}"#),
    ] {
        let turn = chat.call(&[("pay", 5)]).await;
        let turn = chat.decide(&turn, "pay", decision).await;
        assert_eq!(chat.reply(&turn), told);
    }
    assert_eq!(statement(&mut chat).await, r#"{"payments":[]}"#);
}

#[tokio::test]
async fn writing_on_abandons_an_approval() {
    let Some(mut chat) = chat() else { return };
    assert_eq!(*chat.call(&[("pay", 5)]).await.status(), Status::Waiting);
    let turn = chat.call(&[("statement", 0)]).await;
    assert!(!chat.reply(&turn).contains("paid"));
    assert_eq!(statement(&mut chat).await, r#"{"payments":[]}"#);
}

#[tokio::test]
async fn a_client_tool_asks_once_whether_or_not_the_server_asks_too() {
    for tool in ["deposit", "tip"] {
        let Some(mut chat) = chat() else { return };
        for (decision, told) in [
            (Decision::approve(), format!(r#"{{"{tool}":5}}"#)),
            (Decision::edit(json!({ "amount": 2 })), format!(r#"{{"{tool}":2}}"#)),
            (Decision::deny("Too much"), "Too much".to_owned()),
        ] {
            let turn = chat.call(&[(tool, 5)]).await;
            assert_eq!(turn.interrupts().len(), 1, "{turn:#?}");
            let turn = chat.decide(&turn, tool, decision).await;
            let reply = chat.reply(&turn);
            assert!(reply.contains(&told), "{reply}");
        }
        assert_eq!(chat.ran(), [5, 2]);
    }
}

#[tokio::test]
async fn one_batch_can_mix_every_kind_of_tool() {
    let Some(mut chat) = chat() else { return };
    let mut turn = chat.call(&[("statement", 0), ("pay", 1), ("deposit", 2), ("tip", 3)]).await;
    assert_eq!(turn.interrupts().len(), 3, "{turn:#?}");
    for tool in ["tip", "pay", "deposit"] {
        turn = chat.decide(&turn, tool, Decision::approve()).await;
    }
    let reply = chat.reply(&turn);
    assert_eq!(reply.lines().count(), 4, "{reply}");
    for result in [r#""payments""#, r#"{"paid":{"amount":1}}"#, r#"{"deposit":2}"#, r#"{"tip":3}"#]
    {
        assert!(reply.contains(result), "{reply}");
    }
    assert_eq!(chat.ran(), [2, 3]);
}

#[tokio::test]
async fn without_the_dialect_each_failure_names_it() {
    let Some(peer) = node("tanstack.js") else { return };
    let chat = Chat::with(peer, Stages::new());
    let turn = chat.call(&[("statement", 0)]).await;
    let Status::Failed(why) = turn.status() else { panic!("{turn:#?}") };
    assert!(why.to_string().contains("TanStack dialect"), "{why}");

    let turn = chat.call(&[("pay", 5)]).await;
    let turn = chat.decide(&turn, "pay", Decision::approve()).await;
    assert!(turn.interrupts()[0].message().contains("TanStack dialect"), "{turn:#?}");
}

#[tokio::test]
async fn a_turn_is_regenerated_while_the_agent_asks_and_after_a_call_has_run() {
    let Some(mut chat) = chat() else { return };
    assert_eq!(chat.regenerate_twice().await, r#"{"paid":{"amount":5}}"#);
}
