//! Making a store, and refusing what is none.

use std::fs;

use countersign::{Decision, check_journal};
use countersign_sqlite::SqliteJournal;

use crate::harness::*;

#[tokio::test]
async fn it_keeps_the_journals_contract() {
    let place = Place::new();
    check_journal(&place.open(), &place.open()).await.unwrap();
}

#[test]
fn many_can_make_the_store_at_once() {
    for place in [(); 5].map(|()| Place::new()) {
        std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| place.open()))));
    }
}

#[cfg(unix)]
#[tokio::test]
async fn only_the_owner_can_use_its_files() {
    use std::os::unix::fs::PermissionsExt;
    let place = Place::new();
    ask(chat(&place.open(), "t")).await;
    let home = place.path().parent().unwrap().to_owned();
    let paths = Vec::from_iter(fs::read_dir(&home).unwrap().map(|entry| entry.unwrap().path()));
    assert_eq!(paths.len(), 5, "{paths:?}");
    for path in paths.iter().chain([&home]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_link_to_the_store_leads_to_the_same_leases() {
    use countersign::Journal;
    let place = Place::new();
    let (store, link) = (place.open(), place.path().with_file_name("link"));
    std::os::unix::fs::symlink(place.path(), &link).unwrap();
    let _held = store.lease(&"t".into()).await.unwrap().unwrap();
    assert!(SqliteJournal::open(link).unwrap().lease(&"t".into()).await.unwrap().is_none());
}

#[test]
fn a_newer_store_and_any_other_file_are_refused_untouched() {
    type Change = fn(&Place);
    let cases: [(Change, &str); 3] = [
        (|place| place.alter("PRAGMA user_version = 3"), "upgrade Countersign"),
        (|place| place.alter("PRAGMA application_id = 0"), "another program"),
        (|place| fs::write(place.path(), "text ".repeat(100)).unwrap(), "not a database"),
    ];
    for (change, cause) in cases {
        let (made, place) = (Place::new(), Place::new());
        let _open = made.open();
        fs::create_dir(place.path().parent().unwrap()).unwrap();
        made.alter(&format!("VACUUM INTO '{}'", place.path().display()));
        change(&place);
        let before = fs::read(place.path()).unwrap();
        let error = SqliteJournal::open(place.path()).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("store.db"), "{error}");
        assert_eq!(fs::read(place.path()).unwrap(), before);
    }
}

#[tokio::test]
async fn a_store_that_lost_its_latest_steps_is_refused_until_that_is_accepted() {
    let made = Place::new();
    let store = made.open();
    let id = ask(chat(&store, "t")).await;
    let file = |place: &Place, suffix| place.path().with_file_name(format!("store.db{suffix}"));
    let before = file(&made, "-wal").metadata().unwrap().len() as usize;
    chat(&store, "t").build().unwrap().resolve(id, Decision::approve()).await.unwrap();

    type Spoil<'a> = &'a dyn Fn(&mut Vec<u8>);
    let cases: [(&str, Spoil); 4] = [
        ("-wal", &|log| log[before + 100] ^= 1),
        ("-wal", &|log| log.truncate(before)),
        ("-wal", &|log| log.clear()),
        ("", &|database| database.clear()),
    ];
    for (spoilt, spoil) in cases {
        let place = Place::new();
        fs::create_dir(place.path().parent().unwrap()).unwrap();
        for suffix in ["", "-wal", "-mark"] {
            let mut bytes = fs::read(file(&made, suffix)).unwrap();
            if suffix == spoilt {
                spoil(&mut bytes);
            }
            fs::write(file(&place, suffix), bytes).unwrap();
        }
        let error = SqliteJournal::open(place.path()).unwrap_err().to_string();
        assert!(error.contains("may have run") && error.contains("store.db-mark"), "{error}");
        fs::remove_file(file(&place, "-mark")).unwrap();
        place.open();
    }
}

#[tokio::test]
async fn a_copy_that_sqlite_made_is_a_working_store() {
    let (made, copy) = (Place::new(), Place::new());
    let id = ask(chat(&made.open(), "t")).await;
    fs::create_dir(copy.path().parent().unwrap()).unwrap();
    made.alter(&format!("VACUUM INTO '{}'", copy.path().display()));
    let chat = chat(&copy.open(), "t").build().unwrap();
    assert_eq!(chat.resolve(id, Decision::approve()).await.unwrap().text(), "paid 1");
}
