//! Our client against an `ag-ui-langgraph` agent.

use countersign::protocol::Stages;
use countersign::{Decision, Error, InterruptKind, Turn};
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

#[tokio::test]
async fn the_graph_goes_back_with_a_regeneration_or_an_edit_and_a_switch_that_it_misses_is_told() {
    let Some(peer) = python("langgraph_agent.py") else { return };
    let mut chat = Chat::with(peer, Stages::new());
    let client = chat.client.clone();
    let add = async |turn: Result<Turn, Error>, copies: u8| {
        let (turn, answer) = (turn.unwrap(), Decision::answer(json!({ "copies": copies })));
        let [asked] = turn.interrupts() else { panic!("{turn:#?}") };
        (asked.message().to_owned(), client.resolve(asked.id(), answer).await.unwrap())
    };
    client.set_state(json!({ "deck": [] })).await.unwrap();
    add(client.send("Plains").await, 1).await;
    add(client.send("Island").await, 2).await;

    let (question, turn) = add(client.regenerate().await, 3).await;
    assert_eq!((&*question, &*chat.reply(&turn)), ("How many Island?", "The deck has 4 cards"));
    assert_eq!(
        chat.history().await[1..],
        ["The deck has 1 cards", "Island", "The deck has 4 cards"]
    );

    let first = client.snapshot().await.unwrap().messages[0].id().clone();
    let (question, turn) = add(client.edit(first, "Swamp").await, 2).await;
    assert_eq!((&*question, &*chat.reply(&turn)), ("How many Swamp?", "The deck has 2 cards"));
    assert_eq!(chat.history().await, ["Swamp", "The deck has 2 cards"]);

    client.switch_branch(1).await.unwrap();
    client.send("Forest").await.unwrap();
    let notices = chat.notices();
    assert!(notices[0].contains("answered from another branch"), "{notices:?}");
}
