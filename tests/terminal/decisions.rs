//! `send`, the four decisions and `resume`, as a script uses them.

use std::fs;

use serde_json::{Value, json};

use crate::harness::*;

fn code(turn: &Value) -> &str {
    turn["error"]["code"].as_str().unwrap_or("none")
}

#[test]
fn a_question_outlasts_its_process_and_needs_only_its_id() {
    let place = Place::new();
    let list = json!({"type": "TOOL_CALL_CHUNK", "toolCallId": "l", "toolCallName": "list_files", "delta": "{}"});
    let script = place.script(&[
        run(&[text("m1", "Writing."), list, write("c", "a.txt", "hi")]),
        run(&[text("m2", "Done.")]),
    ]);
    let (status, turn) = place.json(&["send", "go", "--thread", "t", "--replay", &script]);
    let id = &ids(&turn["interrupts"])[0];
    let digest = turn["interrupts"][0]["preview"]["digest"].as_str().unwrap();
    let question = json!({
        "preview": {"lines": [{"kind": "note", "text": "This makes a new file."}], "digest": digest},
        "id": id, "thread": "t", "kind": "tool-approval", "message": "Write a.txt?", "toolCallId": "c",
        "tool": "write_file", "arguments": {"path": "a.txt", "content": "hi"},
        "remote": false, "grantable": true, "live": false,
        "target": place.file("").canonicalize().unwrap(),
    });
    let listed = json!({"tool": "list_files", "arguments": {}, "outcome": "done"});
    let expected = json!({"thread": "t", "status": "waiting", "text": "Writing.", "calls": [listed], "interrupts": [question]});
    assert_eq!((status, turn), (3, expected));
    assert_eq!(place.json(&["pending"]), (0, json!([question])));

    let from_elsewhere = place.command(&["approve", id]).current_dir("/").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&from_elsewhere.stdout), "✓ write_file a.txt\nDone.\n");
    assert_eq!((from_elsewhere.status.code(), place.read("a.txt")), (Some(0), Some("hi".into())));
    assert_eq!(place.json(&["pending"]), (0, json!([])));
}

#[test]
fn an_unknown_or_decided_id_is_refused() {
    let place = Place::new();
    let id = &place.ask("t", &one_write("a.txt"), &[])[0];
    for wrong in [&["approve", "nope"][..], &["approve", id, "--thread", "other"], &["deny", ""]] {
        let (status, turn) = place.json(wrong);
        assert_eq!((status, code(&turn)), (1, "unknown-interrupt"), "{wrong:?}");
    }
    assert_eq!(place.json(&["deny", id, "--reason", "-- too much"]).0, 0);
    let (status, turn) = place.json(&["approve", id]);
    assert_eq!((status, code(&turn), &turn["status"]), (1, "already-decided", &json!("idle")));
    assert_eq!(place.read("a.txt"), None);
    assert!(place.pipe(&["show", "--messages"], "").out.contains("-- too much"));
}

#[test]
fn an_id_that_a_model_quotes_in_another_thread_still_means_its_own() {
    let place = Place::new();
    let id = &place.ask("z", &one_write("a.txt"), &[])[0];
    let mut asks = run(&[]);
    let question = json!({"id": "i", "reason": "input", "responseSchema": {"default": {"id": id}}});
    asks[1]["outcome"] = json!({"type": "interrupt", "interrupts": [question]});
    place.ask("a", &[asks], &[]);
    assert_eq!(place.json(&["approve", id]).1["thread"], "z");
}

#[test]
fn calls_are_decided_in_any_order_and_a_bad_edit_keeps_the_question() {
    let place = Place::new();
    let calls = ["a", "b", "c", "d"].map(|name| write(name, name, "hi"));
    let ids = place.ask("t", &[run(&calls), run(&[text("m", "Done.")])], &[]);
    for bad in ["{", r#"{"path": 5}"#, r#"{"path": "x", "path": "y", "content": ""}"#] {
        let (status, turn) = place.json(&["approve", &ids[2], "--args", bad]);
        assert_eq!((status, code(&turn)), (1, "invalid-decision"), "{bad}");
    }
    assert_eq!(
        place.json(&["approve", &ids[2], "--args", r#"{"path":"e","content":"mine"}"#]).0,
        3
    );
    assert_eq!(place.read("e"), None, "it runs only after those before it");
    assert_eq!(place.json(&["cancel", &ids[3]]).0, 3);
    assert_eq!(place.json(&["deny", &ids[1]]).0, 3);
    let (status, turn) = place.json(&["answer", &ids[0], r#"{"approved": true}"#]);
    let outcomes =
        Vec::from_iter(turn["calls"].as_array().unwrap().iter().map(|it| &it["outcome"]));
    assert_eq!((status, json!(outcomes)), (0, json!(["done", "denied", "done", "denied"])));
    let written = ["a", "b", "c", "d", "e"].map(|name| place.read(name).unwrap_or_default());
    assert_eq!(written, ["hi", "", "", "", "mine"]);
}

#[test]
fn an_agents_question_takes_an_answer_that_fits() {
    let place = Place::new();
    let mut asks = run(&[]);
    let question = json!({"id": "i", "reason": "input", "responseSchema": {"type": "integer"}});
    asks[1]["outcome"] = json!({"type": "interrupt", "interrupts": [question]});
    let id = &place.ask("t", &[asks, run(&[text("m", "Done.")])], &[])[0];
    assert!(place.pipe(&["pending"], "").out.contains(&format!("countersign answer {id} JSON")));
    assert_eq!(code(&place.json(&["answer", id, "\"three\""]).1), "invalid-decision");
    assert_eq!(place.json(&["answer", id, "-3"]).1["text"], "Done.");
}

#[test]
fn resume_sends_the_saved_result_and_runs_nothing_again() {
    let place = Place::new();
    let mut fails = run(&[]);
    fails[1] = json!({"type": "RUN_ERROR", "message": "overloaded"});
    let runs = [run(&[write("c", "a.txt", "hi")]), fails, run(&[text("m", "Done.")])];
    let (status, turn) = place.json(&["approve", &place.ask("t", &runs, &[])[0]]);
    assert_eq!((status, code(&turn), &turn["status"]), (1, "run-error", &json!("failed")));
    fs::remove_file(place.file("a.txt")).unwrap();
    for _ in 0..2 {
        let (status, turn) = place.json(&["resume"]);
        assert_eq!((status, &turn["text"], place.read("a.txt")), (0, &json!("Done."), None));
    }
    assert_eq!(code(&place.json(&["resume", "--thread", "other"]).1), "unknown-thread");
}

#[test]
fn writing_on_declines_what_waits() {
    let place = Place::new();
    let id = &place.ask("t", &one_write("a.txt"), &[])[0];
    assert_eq!(place.pipe(&["--continue", "send", "-"], "never mind\n").status, 0);
    assert_eq!(code(&place.json(&["approve", id]).1), "already-decided");
    assert_eq!(place.read("a.txt"), None);
}

#[test]
fn an_expired_approval_is_a_denial_that_says_so() {
    let place = Place::new();
    let script = place.script(&one_write("a.txt"));
    // It expires either in this process or before the next one.
    place.json(&["send", "go", "--replay", &script, "--expiry", "1ms"]);
    let call = place.json(&["audit"]).1[0].clone();
    assert_eq!(call["decisions"].as_array().unwrap().last().unwrap()["by"]["kind"], "expiry");
    assert_eq!(place.json(&["pending"]).1, json!([]));
    let (status, turn) = place.json(&["approve", call["shown"][0]["id"].as_str().unwrap()]);
    assert_eq!((status, code(&turn), place.read("a.txt")), (1, "expired", None));
    assert_eq!(place.json(&["resume"]).1["calls"][0]["outcome"], "denied");
    assert!(place.pipe(&["show", "--messages"], "").out.contains("approval expired"));

    place.ask("long", &one_write("a.txt"), &["--expiry", "2d"]);
    assert!(place.json(&["pending"]).1[0]["expiresAt"].is_string());
}

#[test]
fn a_consent_does_not_follow_the_thread_to_another_folder() {
    let place = Place::new();
    fs::create_dir(place.file("other")).unwrap();
    let id = &place.ask("t", &one_write("a.txt"), &[])[0];
    let (status, turn) = place.json(&["approve", id, "--dir", "other"]);
    assert_eq!((status, place.read("a.txt"), place.read("other/a.txt")), (3, None, None), "{turn}");
}

#[test]
fn the_model_is_loaded_only_for_a_run() {
    let place = Place::new();
    let ids = place.ask("t", &[run(&[write("a", "a", "hi"), write("b", "b", "hi")])], &[]);
    assert_eq!(place.json(&["approve", &ids[0], "--model", "./missing.gguf"]).0, 3);
    assert_eq!(place.json(&["resume"]).0, 3);
    let (status, turn) = place.json(&["approve", &ids[1]]);
    assert_eq!((status, code(&turn), place.read("b")), (1, "connection", Some("hi".into())));
    assert!(turn["error"]["message"].as_str().unwrap().contains("missing.gguf"), "{turn}");
}

#[test]
fn a_thread_stores_no_secret_and_says_when_it_lacks_one() {
    let place = Place::new();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let url = format!("http://user:hunter2@{closed}/run?key=hunter2");
    let send = ["send", "hi", "--thread", "t", "--agent", &url, "--header", "X-Key: hunter2"];
    assert_eq!(code(&place.json(&send).1), "connection");
    for file in ["store.db", "store.db-wal"] {
        let bytes = fs::read(place.store().with_file_name(file)).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("hunter2"));
    }
    assert_eq!(code(&place.json(&["resume"]).1), "credentials-needed");
    assert_eq!(code(&place.json(&["resume", "--agent", &url]).1), "connection");
}

#[test]
fn a_locked_store_runs_nothing_and_keeps_the_question() {
    let place = Place::new();
    let id = &place.ask("t", &one_write("a.txt"), &[])[0];
    let other = rusqlite::Connection::open(place.store()).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(&ids(&place.json(&["pending"]).1)[0], id);
    let (status, turn) = place.json(&["approve", id]);
    assert_eq!((status, code(&turn), place.read("a.txt")), (1, "journal", None));
    assert!(turn["error"]["message"].as_str().unwrap().contains("locked"), "{turn}");
    drop(other);
    assert_eq!(place.json(&["approve", id]).0, 0);
}

#[test]
fn with_its_folder_gone_a_no_is_recorded_and_a_yes_is_kept_for_later() {
    let place = Place::new();
    fs::create_dir(place.file("drive")).unwrap();
    let calls = ["a", "b"].map(|name| write(name, name, "hi"));
    let ids = place.ask("t", &[run(&calls), run(&[text("m", "Done.")])], &["--dir", "drive"]);
    let queued = place.pipe(&["approve", &ids[1]], "").out;
    assert!(
        queued.contains(r#"Allowed, and runs in its turn: write_file {"path":"b""#),
        "{queued}"
    );
    fs::remove_dir(place.file("drive")).unwrap();

    let (status, turn) = place.json(&["approve", &ids[0]]);
    assert_eq!((status, code(&turn), &turn["status"]), (1, "cannot-start", &json!("waiting")));
    let (status, turn) = place.json(&["deny", &ids[0]]);
    assert_eq!(
        (status, code(&turn), &turn["calls"][0]["outcome"]),
        (1, "cannot-start", &json!("denied"))
    );

    fs::create_dir(place.file("drive")).unwrap();
    assert_eq!(place.json(&["resume"]).1["text"], "Done.");
    assert_eq!((place.read("drive/a"), place.read("drive/b")), (None, Some("hi".into())));
}

#[test]
fn a_question_can_be_decided_while_an_application_with_no_stored_options_holds_its_thread() {
    use countersign::{ChatClient, Outcome, Replay, Tool};

    for (command, outcome) in [("approve", Outcome::Done), ("deny", Outcome::Denied)] {
        let (place, runtime) = (Place::new(), tokio::runtime::Runtime::new().unwrap());
        let script =
            place.script(&[run(&[propose("c", "pay", &json!({}))]), run(&[text("m", "Done.")])]);
        let pay = Tool::from_schema("pay", "Pay", json!({}), |_, _| async { Ok("paid") });
        let chat = ChatClient::builder(Replay::new(fs::read(script).unwrap()).unwrap())
            .thread("t", countersign_sqlite::SqliteJournal::open(place.store()).unwrap())
            .tool(pay.needs_approval());
        let chat = runtime.block_on(async { chat.build() }).unwrap();
        let turn = runtime.block_on(chat.send("Pay")).unwrap();

        let (_, report) = place.json(&[command, turn.interrupts()[0].id().as_str()]);
        assert_eq!(code(&report), "none", "{report}");
        assert_eq!(runtime.block_on(chat.settled()).unwrap().calls()[0].outcome, Some(outcome));
    }
}
