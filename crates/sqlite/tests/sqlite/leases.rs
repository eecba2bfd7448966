//! Who may drive a thread.

#[cfg(unix)]
use std::fs;

#[cfg(unix)]
use countersign::Journal;

use crate::harness::*;

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_thousand_leases_keep_one_file_open_and_leave_none_behind() {
    let place = Place::new();
    let (store, other) = (place.open(), place.open());
    let mut leases = Vec::new();
    for thread in 0..1000 {
        leases.push(store.lease(&thread.to_string().into()).await.unwrap().unwrap());
    }
    let locks = place.path().with_file_name("store.db-locks").canonicalize().unwrap();
    let open = fs::read_dir("/proc/self/fd").unwrap().flat_map(|file| file?.path().read_link());
    assert_eq!(open.filter(|file| file.starts_with(&locks)).count(), 1);

    leases.pop();
    assert!(other.lease(&"999".into()).await.unwrap().is_some());
    assert!(other.lease(&"998".into()).await.unwrap().is_none());
    drop(leases);
    assert_eq!(fs::read_dir(locks).unwrap().count(), 0);
}

#[cfg(unix)]
#[tokio::test]
async fn the_files_of_a_process_that_died_hold_no_lease() {
    let (place, copy) = (Place::new(), Place::new());
    let (store, survivor) = (place.open(), copy.open());
    let _held = [store.lease(&"a".into()).await, store.lease(&"b".into()).await];
    let locks = |place: &Place| place.path().with_file_name("store.db-locks");
    for file in fs::read_dir(locks(&place)).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), locks(&copy).join(file.file_name())).unwrap();
    }
    for thread in ["a", "b"] {
        assert!(survivor.lease(&thread.into()).await.unwrap().is_some());
    }
    assert_eq!(fs::read_dir(locks(&copy)).unwrap().count(), 0);
}

/// These are the statements by which commit 353358a appends, keeps options and deletes.
#[test]
fn a_process_of_the_first_format_cannot_write_once_the_store_is_migrated() {
    let place = Place::of_the_first_format();
    let old = rusqlite::Connection::open(place.path()).unwrap();
    let writes = [
        "UPDATE threads SET length = 1, updated = 1, questions = '' WHERE number = 1",
        "INSERT INTO threads (id, note) VALUES ('t', '') ON CONFLICT DO UPDATE SET note = ''",
        "DELETE FROM threads WHERE number = 1",
    ];
    let attempt = |write| {
        let _undone = old.unchecked_transaction().unwrap();
        old.prepare_cached(write).and_then(|mut write| write.execute([])).ok()
    };
    assert_eq!(writes.map(attempt), [Some(1); 3]);
    let _new = place.open();
    assert_eq!(writes.map(attempt), [None; 3]);
}
