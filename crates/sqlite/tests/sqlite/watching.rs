//! Hearing of changes. A second connection shares nothing with the first, like another process.

use countersign::protocol::ThreadId;
use countersign::{Decision, Journal, Record, StoredThread};
use countersign_sqlite::SqliteJournal;
use futures::{FutureExt, StreamExt};
use serde_json::json;

use crate::harness::*;

async fn append(store: &SqliteJournal, thread: &str, position: u64) {
    // This kind of record is not synced.
    let record: Record =
        serde_json::from_value(json!({"v": 2, "at": 0, "entry": "finished"})).unwrap();
    store.append(&thread.into(), position, vec![record]).await.unwrap();
}

#[tokio::test]
async fn each_append_and_deletion_is_told_whoever_made_it_and_can_then_be_read() {
    let place = Place::new();
    let (store, other) = (place.open(), place.open());
    append(&other, "before", 0).await;
    let mut all = store.watch(None).unwrap();
    let mut untouched = store.watch(Some(&"before".into())).unwrap();
    assert_eq!(store.list().await.unwrap().len(), 1);
    for (writer, name) in [(&store, "own"), (&other, "other")] {
        let thread = ThreadId::from(name);
        let mut one = store.watch(Some(&thread)).unwrap();
        let mut hear = async |length| {
            assert_eq!(
                [all.next().await, one.next().await],
                [(); 2].map(|()| Some(thread.clone()))
            );
            assert_eq!(store.read(&thread, 0).await.unwrap().len() as u64, length);
        };
        for position in 0..20 {
            append(writer, name, position).await;
            hear(position + 1).await;
        }
        writer.erase(&thread, now()).await.unwrap();
        hear(0).await;
    }
    assert_eq!(untouched.next().now_or_never(), None);
    other.erase(&"before".into(), now()).await.unwrap();
    assert_eq!(untouched.next().await, Some("before".into()));
}

#[tokio::test]
async fn a_change_before_the_watcher_has_started_is_not_missed() {
    let place = Place::new();
    let (store, other) = (place.open(), place.open());
    let mut changes = store.watch(Some(&"t".into())).unwrap();
    for position in 0..2 {
        append(&other, "t", position).await;
        assert_eq!(changes.next().await, Some("t".into()));
        assert_eq!(store.read(&"t".into(), position).await.unwrap().len(), 1);
    }
}

#[tokio::test]
async fn a_waiting_client_acts_on_a_denial_from_elsewhere_even_with_no_watcher() {
    for is_refused in [false, true] {
        let place = Place::new();
        let store = place.open();
        if is_refused {
            // A folder is in the way of the file that would be watched.
            std::fs::create_dir(place.path().with_file_name("store.db-locks/changed")).unwrap();
        }
        let client = chat(&store, "t").build().unwrap();
        let question = client.send("Pay").await.unwrap().interrupts()[0].id().clone();
        let mut updates = client.updates();
        let (other, no) = (place.open(), Decision::deny("Too much"));
        StoredThread::decline(&other, (&"t".into(), &question), &no, None, now()).await.unwrap();
        while !matches!(updates.next().await.unwrap(), countersign::Update::Event(_)) {}
        assert_eq!(store.watch(None).is_none(), is_refused);
    }
}

#[tokio::test]
async fn a_stream_does_not_keep_the_store_open() {
    let place = Place::new();
    let store = place.open();
    let _streams = [store.watch(Some(&"t".into())), store.watch(None)];
    append(&store, "t", 0).await;
    drop(store);
    assert_eq!(place.file_alone().open().list().await.unwrap().len(), 1);
}
