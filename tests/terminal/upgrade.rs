//! Stores that earlier builds wrote. Every later version must open them, so never change one.
//!
//! `stores/format-1` is a home as the program of commit 353358a left it, with everything still in
//! its log. Beside each store, `expected.json` has what the program that made it printed for each
//! command. `stores/make.py` makes the sample of a new format.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::harness::*;

const FORMATS: [&str; 2] = ["format-1", "format-2"];

/// Where the samples were made.
const MADE_IN: &str = "/tmp/countersign-sample";

/// Gives a home with a copy of the sample, and what each command printed there.
fn sample(name: &str) -> (Place, Value) {
    let source =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/terminal/stores").join(name);
    let place = Place::new();
    fs::create_dir(place.store().parent().unwrap()).unwrap();
    for file in fs::read_dir(&source).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), place.store().with_file_name(file.file_name())).unwrap();
    }
    (place, serde_json::from_slice(&fs::read(source.join("expected.json")).unwrap()).unwrap())
}

fn assert_whole(place: &Place, expected: &Value) {
    for (command, mut expected) in expected.as_object().unwrap().clone() {
        let (status, mut printed) = place.json(&Vec::from_iter(command.split(' ')));
        assert_eq!(status, 0, "{command}: {printed}");
        if command == "threads" {
            // Format 1 gave the time at which a record was stored, a millisecond or so after its own.
            for row in
                [&mut printed, &mut expected].into_iter().flat_map(Value::as_array_mut).flatten()
            {
                row["updatedAt"] = row["updatedAt"].as_str().unwrap().split('.').next().into();
            }
        }
        assert_eq!(without_new_members(&printed, &expected), expected, "{command}");
    }
}

/// A later version may add members to an object, and change nothing else.
fn without_new_members(new: &Value, old: &Value) -> Value {
    match new {
        Value::Object(members) => {
            let known =
                |(name, new)| Some((name, without_new_members(new, old.get::<&String>(name)?)));
            members.iter().filter_map(known).collect()
        }
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, new)| without_new_members(new, &old[at])).collect()
        }
        _ => new.clone(),
    }
}

fn format(place: &Place) -> i64 {
    let store = Connection::open(place.store()).unwrap();
    store.query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap()
}

#[test]
fn each_format_opens_with_its_threads_questions_grants_and_audit() {
    for (place, expected) in FORMATS.map(sample) {
        // The second time, the threads are listed from the summaries that the first time left.
        assert_whole(&place, &expected);
        assert_whole(&place, &expected);
        assert_eq!(format(&place), 2);
    }
}

#[test]
fn each_format_goes_on_with_its_options_and_holds_its_consents_to_their_folder() {
    for (place, expected) in FORMATS.map(sample) {
        assert_eq!(place.json(&["threads"]).0, 0);
        // The threads remember their folder and their recording, which are here now.
        let here = place.file("").canonicalize().unwrap();
        let (store, here) = (Connection::open(place.store()).unwrap(), here.parent().unwrap());
        let relocate = "UPDATE notes SET body = replace(body, ?, ?)";
        store.execute(relocate, [MADE_IN, here.to_str().unwrap()]).unwrap();
        let record = |name, played, runs: &[Vec<Value>]| {
            let script = place.script(&[&vec![run(&[]); played], runs].concat());
            fs::rename(script, here.join(name)).unwrap();
        };

        record("waiting", 1, &[run(&[text("m2", "Written.")])]);
        let (status, again) = place.json(&["approve", &ids(&expected["pending"])[0]]);
        assert_eq!(status, 3, "the folder has moved, so it asks again: {again}");
        let (status, turn) = place.json(&["approve", &ids(&again["interrupts"])[0]]);
        assert_eq!((status, &turn["text"]), (0, &json!("Writing.\n\nWritten.")), "{turn}");
        assert_eq!(place.read("w.txt").as_deref(), Some("waited for"));

        record("decided", 5, &one_write("new.txt"));
        let (status, turn) = place.json(&["send", "Again", "--thread", "decided"]);
        let asked = turn["interrupts"][0]["message"].as_str().unwrap_or_default();
        assert!(
            status == 3 && asked.contains("always allow"),
            "its grant is for the old folder: {turn}"
        );
    }
}

/// The system kills a process that writes past its limit on a file's size. Raising the limit a
/// little at a time kills it in the middle of each page that it adds to the log.
#[test]
fn a_kill_while_migrating_loses_nothing() {
    let (original, expected) = sample("format-1");
    let log = original.store().with_file_name("store.db-wal").metadata().unwrap().len();
    let expected = json!({"audit": expected["audit"], "grants": expected["grants"], "pending": expected["pending"]});
    let mut formats_at_kill = Vec::new();
    for blocks in (log / 512 + 1..).step_by(8) {
        let (place, _) = sample("format-1");
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"ulimit -c 0; ulimit -f {blocks}; exec "$0" pending"#)]);
        shell.arg(env!("CARGO_BIN_EXE_countersign")).env("POSIXLY_CORRECT", "1");
        let ended =
            shell.env("COUNTERSIGN_HOME", place.store().parent().unwrap()).output().unwrap();
        if ended.status.success() {
            break;
        }
        assert_eq!(ended.status.signal(), Some(libc::SIGXFSZ), "{ended:?}");

        // On a copy, so that the program is the first to meet what the kill left.
        let (copy, _) = sample("format-1");
        for name in ["store.db", "store.db-wal"] {
            fs::copy(place.store().with_file_name(name), copy.store().with_file_name(name))
                .unwrap();
        }
        formats_at_kill.push(format(&copy));
        assert_whole(&place, &expected);
    }
    formats_at_kill.dedup();
    assert_eq!(formats_at_kill, [1, 2], "it was killed both before and after the commit");
}

#[test]
fn an_old_store_that_lost_its_log_is_refused() {
    let (place, _) = sample("format-1");
    fs::remove_file(place.store().with_file_name("store.db-wal")).unwrap();
    let refused = place.pipe(&["pending"], "");
    assert!(refused.status == 1 && refused.err.contains("without its log"), "{refused:?}");
}
