//! Summaries and checkpoints.

use std::time::Duration;

use countersign::protocol::{RunAgentInput, RunWriter, ThreadId};
use countersign::{ChatClient, Decision, Journal, Status, ThreadInfo, Tool};
use serde_json::json;

use crate::harness::*;

#[tokio::test]
async fn listing_reads_an_old_thread_once_and_a_new_one_never() {
    let place = Place::of_the_first_format();
    let store = place.open();
    let first = ThreadInfo::list(&store, now()).await.unwrap();
    let rows = Vec::from_iter(first.iter().map(|it| (it.id.as_str(), it.messages, it.cards.len())));
    assert_eq!(rows, [("waiting", 2, 1), ("settled", 12, 0)]);
    ask(chat(&store, "new")).await;

    place.alter("UPDATE records SET body = '{'");
    let listed = ThreadInfo::list(&store, now()).await.unwrap();
    assert_eq!((&listed[0].status, &listed[1..]), (&Status::Waiting, &first[..]));
    assert_eq!(store.waiting(now()).await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_restored_summary_is_the_one_that_was_lost() {
    let place = Place::new();
    let store = place.open();
    ask(chat(&store, "brief").expiry(Duration::from_secs(3600))).await;
    let silent = |_, _| futures::stream::pending::<countersign::protocol::Event>();
    let client = ChatClient::builder(silent).thread("running", store.clone()).build().unwrap();
    let mut changes = store.watch(None).unwrap();
    tokio::select! {
        _ = client.send("Hello") => unreachable!("the agent never answers"),
        _ = futures::StreamExt::next(&mut changes) => {}
    }
    // The copy has no lease, so its running thread is one that crashed.
    place.alter("PRAGMA wal_checkpoint(TRUNCATE)");
    let copy = place.file_alone();
    let kept = copy.open().list().await.unwrap();
    assert!(kept.len() == 2 && kept.iter().all(|(_, summary)| summary.is_some()));
    copy.alter("DELETE FROM summaries");
    assert_eq!(copy.open().list().await.unwrap(), kept);
}

#[tokio::test]
async fn small_appends_do_not_write_a_large_question_or_checkpoint_again() {
    let (place, thread) = (Place::new(), ThreadId::from("t"));
    let store = place.open();
    let agent = |input: RunAgentInput, _| {
        let mut run = RunWriter::new(&input);
        run.call("large", "pay", &json!({ "for": "x".repeat(200_000) })).unwrap();
        run.call("small", "pay", &json!({})).unwrap();
        futures::stream::iter(run.finish())
    };
    let pay = Tool::from_schema("pay", "Pay", json!({"type": "object"}), |_, _| async { Ok("") });
    let client = ChatClient::builder(agent).tool(pay.needs_approval()).thread("t", store.clone());
    let client = client.build().unwrap();
    let turn = client.send("Pay").await.unwrap();
    assert_eq!(store.summary(&thread).await.unwrap().unwrap().interrupts(), turn.interrupts());
    store.save_checkpoint(&thread, "y".repeat(200_000)).await.unwrap();

    let before = place.size();
    client.resolve(turn.interrupts()[1].id(), Decision::deny("No")).await.unwrap();
    assert!((before..before + 100_000).contains(&place.size()), "{before} {}", place.size());
    assert_eq!(
        ThreadInfo::list(&store, now()).await.unwrap()[0].interrupts,
        turn.interrupts()[..1]
    );
}

#[tokio::test]
async fn deleting_leaves_no_summary_and_no_checkpoint_however_old() {
    let (place, thread) = (Place::new(), ThreadId::from("t"));
    let (store, other) = (place.open(), ThreadId::from("other"));
    let client = chat(&store, "t").build().unwrap();
    client.send("private title").await.unwrap();
    client.release().await.unwrap();
    ask(chat(&store, "other")).await;
    for (private, kept) in [(40_000, 10), (300, 9000), (90_000, 300), (2, 1)] {
        store.save_checkpoint(&thread, "private ".repeat(private)).await.unwrap();
        store.save_checkpoint(&other, "kept".repeat(kept)).await.unwrap();
        assert_eq!(store.checkpoint(&thread).await, Ok(Some("private ".repeat(private))));
    }
    assert_eq!(store.erase(&thread, now()).await, Ok(true));
    store.save_checkpoint(&thread, "private, and late".into()).await.unwrap();
    assert!(!place.holds("private"));
    assert_eq!(store.checkpoint(&other).await, Ok(Some("kept".into())));
}
