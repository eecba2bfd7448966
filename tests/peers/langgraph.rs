//! Our client against an `ag-ui-langgraph` agent.

use countersign::protocol::Stages;
use countersign::{Decision, Error, InterruptKind};
use serde_json::json;

use crate::chat::Chat;
use crate::process::python;

#[tokio::test]
async fn an_interrupt_is_resumed_and_state_goes_both_ways() {
    let Some(peer) = python("langgraph_agent.py") else { return };
    let mut chat = Chat::with(peer, Stages::new());
    let client = chat.client.clone();
    client.set_state(json!({ "deck": ["Sol Ring"] })).await.unwrap();

    let turn = client.send("Island").await.unwrap();
    let [asked] = turn.interrupts() else { panic!("{turn:#?}") };
    assert_eq!((asked.kind(), asked.message()), (InterruptKind::Agent, "How many Island?"));

    let over_the_schemas_maximum = Decision::answer(json!({ "copies": 9 }));
    let refused = client.resolve(asked.id(), over_the_schemas_maximum).await;
    assert!(matches!(refused, Err(Error::InvalidDecision(_))), "{refused:?}");

    let turn = client.resolve(asked.id(), Decision::answer(json!({ "copies": 2 }))).await.unwrap();
    assert_eq!(chat.reply(&turn), "The deck has 3 cards");
    let state = client.snapshot().await.unwrap().state;
    assert_eq!(state["deck"], json!(["Sol Ring", "Island", "Island"]));

    client.set_state(json!({ "deck": ["Plains"] })).await.unwrap();
    let turn = client.send("Swamp").await.unwrap();
    let turn = client.resolve(turn.interrupts()[0].id(), Decision::cancel()).await.unwrap();
    assert_eq!(chat.reply(&turn), "The deck has 1 cards");
    assert_eq!(client.snapshot().await.unwrap().state["deck"], json!(["Plains"]));
}
