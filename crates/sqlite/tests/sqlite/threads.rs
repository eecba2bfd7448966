//! Listing, finding and deleting threads, and what damage does.

use std::time::Duration;

use countersign::{Decision, Error, Grant, Journal, JournalError, Scope, StoredThread};

use crate::harness::*;

#[tokio::test]
async fn what_waits_is_the_same_with_or_without_the_summaries() {
    let place = Place::new();
    let store = place.open();
    let first = ask(chat(&store, "first")).await;
    let decided = ask(chat(&store, "decided")).await;
    ask(chat(&store, "brief").expiry(Duration::from_secs(3600))).await;
    chat(&store, "decided").build().unwrap().resolve(&decided, Decision::approve()).await.unwrap();

    let noted = store.waiting(now()).await.unwrap();
    assert_eq!(Vec::from_iter(noted.iter().map(|it| it.thread.as_str())), ["first", "brief"]);
    for loss in ["DELETE FROM summaries", "UPDATE summaries SET body = '{'"] {
        place.alter(loss);
        assert_eq!(store.thread_of(&first).await.unwrap(), Some("first".into()));
        assert_eq!(store.waiting(now()).await.unwrap(), noted);
        assert_eq!(store.thread_of(&first).await.unwrap(), Some("first".into()));
    }
    assert_eq!(store.waiting(now() + Duration::from_secs(3600)).await.unwrap(), noted[..1]);
    assert_eq!(store.waiting(now()).await.unwrap(), noted[..1], "what has expired stays so");
    assert_eq!(store.thread_of(&decided).await.unwrap(), Some("decided".into()));
    assert_eq!(store.thread_of(&"c".into()).await.unwrap(), None, "a call's id is no question's");
}

#[tokio::test]
async fn a_lost_or_spoilt_record_is_damage_to_that_thread_alone() {
    for damage in [
        "DELETE FROM records WHERE thread = 1 AND position = 2",
        "DELETE FROM records WHERE thread = 1 AND position >= (SELECT length - 2 FROM threads WHERE number = 1)",
        "DELETE FROM records WHERE thread = 1",
        "UPDATE threads SET length = 1 WHERE number = 1",
        "UPDATE records SET body = '[]' WHERE thread = 1 AND position = 0",
        r#"UPDATE records SET body = replace(body, '"v":2', '"v":3') WHERE thread = 1"#,
    ] {
        let place = Place::new();
        let store = place.open();
        let (broken, whole) = (ask(chat(&store, "broken")).await, ask(chat(&store, "whole")).await);
        place.alter(damage);
        let approve = async |thread, id| {
            chat(&store, thread).build().unwrap().resolve(id, Decision::approve()).await
        };
        let refusal = approve("broken", broken).await;
        assert!(matches!(refusal, Err(Error::Journal(JournalError::Damaged(_)))), "{damage}");
        assert_eq!(approve("whole", whole).await.unwrap().text(), "paid 1");
    }
}

#[tokio::test]
async fn deleting_needs_the_lease_and_takes_the_threads_grants_and_note() {
    let place = Place::new();
    let (store, thread) = (place.open(), "t".into());
    let id = ask(chat(&store, "t")).await;
    store.set_note(&thread, "settings").await.unwrap();
    let client = chat(&store, "t").build().unwrap();
    client.resolve(id, Decision::approve().always(Scope::thread())).await.unwrap();
    assert_eq!(delete(&store, &thread).await, Err(Error::InUse(thread.clone())));
    assert_eq!(store.note(&thread).await.unwrap().as_deref(), Some("settings"));
    assert_eq!(store.threads().await.unwrap().len(), 1, "the grants are no thread");

    client.release().await.unwrap();
    assert_eq!(delete(&store, &thread).await, Ok(()));
    assert_eq!(delete(&store, &thread).await, Err(Error::UnknownThread(thread.clone())));
    assert_eq!((store.note(&thread).await, Grant::list(&store).await), (Ok(None), Ok(vec![])));
    assert_eq!(store.read(&thread, 0).await, Ok(vec![]));
}

#[tokio::test]
async fn the_log_stays_short_and_nothing_is_lost_when_it_is_folded_in() {
    let place = Place::new();
    let store = place.open();
    let client = chat(&store, "t").build().unwrap();
    for _ in 0..12 {
        client.send("x".repeat(500_000)).await.unwrap();
    }
    let log = place.path().with_file_name("store.db-wal").metadata().unwrap().len();
    assert!(log < 3 << 20, "{log}");
    let stored = StoredThread::read(&place.open(), &"t".into(), now()).await.unwrap();
    assert_eq!(stored.snapshot(), client.snapshot().await.unwrap());
}
