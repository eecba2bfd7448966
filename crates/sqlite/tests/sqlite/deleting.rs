//! A thread that is deleted leaves no byte behind, and harms no other.

use std::fs;
use std::time::Duration;

use countersign::protocol::ThreadId;
use countersign::{Decision, Grant, Journal, Record, Scope, StoredThread};
use countersign_sqlite::SqliteJournal;
use serde_json::json;

use crate::harness::*;

fn record(text: &str) -> Record {
    serde_json::from_value(json!({"v": 1, "at": 0, "entry": {"state-set": text}})).unwrap()
}

/// Records of many sizes, in an order that mixes the threads on each page.
async fn interleave(store: &SqliteJournal, threads: usize) -> Vec<(ThreadId, Vec<Record>)> {
    let name = |thread| ThreadId::from(format!("name-{thread}."));
    let mut all = Vec::from_iter((0..threads).map(|thread| (name(thread), Vec::new())));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..600 {
        let thread = random.usize(..threads);
        let (id, records) = &mut all[thread];
        let text = format!("text-{thread}.").repeat([1, 3, 20, 60, 200, 1500][random.usize(..6)]);
        store.append(id, records.len() as u64, vec![record(&text)]).await.unwrap();
        records.push(record(&text));
    }
    all
}

/// SQLite's `secure_delete` alone fails this, as it leaves copies of the rows that it moves.
#[tokio::test]
async fn no_file_has_its_text_and_the_room_is_given_back() {
    for place in [Place::new(), Place::of_the_first_format()] {
        let store = place.open();
        let mut threads = interleave(&store, 8).await;
        drop(store);
        // The second connection stands for a chat that is open, with pages in its memory.
        let (store, other) = (place.open(), place.open());
        while let Some((id, _)) = threads.pop() {
            let before = place.size();
            assert_eq!(delete(&store, &id).await, Ok(()));
            assert!(place.size() < before, "{id}");
            for (id, records) in &mut threads {
                assert_eq!(other.read(id, 0).await.as_ref(), Ok(&*records));
                other.append(id, records.len() as u64, vec![record("")]).await.unwrap();
                records.push(record(""));
            }
            assert!(!place.holds(&format!("text-{}.", threads.len())) && !place.holds(id.as_str()));
        }
        assert!(place.size() < 100_000);
        assert_eq!(place.query("PRAGMA integrity_check"), "ok");
    }
}

#[tokio::test]
async fn its_exact_grants_are_erased_and_a_running_client_sees_them_end() {
    let place = Place::new();
    let store = place.open();
    let exact = [Scope::thread().exact_arguments(), Scope::everywhere().exact_arguments()];
    let client = chat(&store, "gone").build().unwrap();
    // The arguments are 1, 5 and 9.
    for scope in [1, 0, 0].map(|at| exact[at].clone()) {
        let turn = client.send("Pay").await.unwrap();
        client.resolve(turn.interrupts()[0].id(), Decision::approve().always(scope)).await.unwrap();
    }
    Grant::list(&store).await.unwrap()[2].revoke(&store, now()).await.unwrap();
    drop(client);
    let running = chat(&store, "running").build().unwrap();
    running.snapshot().await.unwrap();
    let id =
        ask(chat(&store, "kept").messages([countersign::protocol::Message::user("m", "")])).await;
    let kept = chat(&store, "kept").build().unwrap();
    kept.resolve(id, Decision::approve().always(exact[1].clone())).await.unwrap();

    assert_eq!(delete(&store, &"gone".into()).await, Ok(()));
    assert!(![r#"{"n":1}"#, r#"{"n":5}"#, r#"{"n":9}"#, "gone"].iter().any(|it| place.holds(it)));
    let left = Grant::list(&store).await.unwrap();
    assert_eq!(Vec::from_iter(left.iter().map(Grant::arguments)), [Some(&json!({"n": 2}))]);
    assert_eq!(running.send("Pay").await.unwrap().interrupts().len(), 1);
}

#[tokio::test]
async fn a_grant_for_every_thread_and_any_arguments_stays() {
    let place = Place::new();
    let store = place.open();
    let (id, always) =
        (ask(chat(&store, "t")).await, Decision::approve().always(Scope::everywhere()));
    chat(&store, "t").build().unwrap().resolve(id, always).await.unwrap();
    assert_eq!(delete(&store, &"t".into()).await, Ok(()));
    assert_eq!(Grant::list(&store).await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_reader_in_the_way_is_an_error_and_the_job_is_finished_later() {
    for by_deleting_again in [true, false] {
        let (place, thread) = (Place::new(), ThreadId::from("t"));
        place.open().append(&thread, 0, vec![record("private")]).await.unwrap();
        let (store, reader) = (place.open(), rusqlite::Connection::open(place.path()).unwrap());
        reader.execute_batch("BEGIN; SELECT count(*) FROM records").unwrap();
        let error = delete(&store, &thread).await.unwrap_err().to_string();
        assert!(error.contains("its text is not") && error.contains("another program"), "{error}");
        drop(reader);

        assert_eq!(store.threads().await, Ok(vec![]));
        // The name is free, and its new thread gets none of the old records.
        if by_deleting_again {
            assert_eq!(delete(&store, &thread).await, Ok(()));
        } else {
            store.append(&thread, 0, vec![record("new")]).await.unwrap();
            drop(store);
            assert_eq!(place.open().read(&thread, 0).await, Ok(vec![record("new")]));
        }
        assert!(!place.holds("private"));
    }
}

async fn delete_right_after_dropping_the_client() {
    let place = Place::new();
    let store = place.open();
    for _ in 0..25 {
        let client = chat(&store, "t").build().unwrap();
        client.send("Pay").await.unwrap();
        drop(client);
        assert_eq!(delete(&store, &"t".into()).await, Ok(()));
    }
}

#[tokio::test]
async fn a_client_that_was_just_dropped_is_waited_for_on_one_thread() {
    delete_right_after_dropping_the_client().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_that_was_just_dropped_is_waited_for_on_many() {
    delete_right_after_dropping_the_client().await;
}

#[tokio::test]
async fn noting_an_expiry_does_not_move_a_thread_up_even_once_the_store_is_compacted() {
    let (place, hour) = (Place::of_the_first_format(), Duration::from_secs(3600));
    let store = place.open();
    ask(chat(&store, "brief").expiry(hour)).await;
    ask(chat(&store, "last")).await;
    let (mut threads, brief) = (store.threads().await.unwrap(), "brief".into());
    let length = store.read(&brief, 0).await.unwrap().len();
    StoredThread::read(&store, &brief, now() + hour).await.unwrap();
    assert_eq!(store.read(&brief, 0).await.unwrap().len(), length + 1);
    assert_eq!(store.threads().await.unwrap(), threads);

    delete(&store, &threads.pop().unwrap().id).await.unwrap();
    assert_eq!(store.threads().await.unwrap(), threads);
    assert_eq!(fs::metadata(place.path().with_file_name("store.db-wal")).unwrap().len(), 0);
}

#[tokio::test]
async fn an_old_handle_does_not_bring_back_the_messages_that_the_thread_began_from() {
    let place = Place::new();
    let store = place.open();
    let first = countersign::protocol::Message::user("m", "sesame");
    let old = chat(&store, "t").messages([first]).build().unwrap();
    assert_eq!(old.snapshot().await.unwrap().messages.len(), 1);
    old.release().await.unwrap();
    delete(&store, &"t".into()).await.unwrap();
    assert_eq!(old.snapshot().await.unwrap().messages, []);
    assert_eq!((store.threads().await.unwrap(), place.holds("sesame")), (vec![], false));
}
