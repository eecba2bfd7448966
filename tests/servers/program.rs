//! The program with `--openai` and `--ollama`, one process for each command.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{assert_says, call};
use crate::mock::{Mock, Response};

const KEY: &str = "open-sesame";

/// The exit status and the JSON of a command, with `place` as its store's and its tools' folder.
fn run(place: &Path, line: &str, variables: &[(&str, &str)]) -> (i32, Value) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_countersign"));
    command.args(line.split_whitespace()).arg("--json").current_dir(place);
    command.env_remove("COUNTERSIGN_API_KEY").env("COUNTERSIGN_HOME", place.join("home"));
    let output = command.envs(variables.iter().copied()).output().unwrap();
    let value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    (output.status.code().unwrap(), value)
}

#[test]
fn a_write_waits_and_its_approval_needs_no_option_again() {
    let write = || call(json!({}), "write_file", json!({ "path": "a.txt", "content": "hi" }));
    let done = json!({ "content": "Done" });
    let cases = [
        ("--openai", [Response::deltas([write()], "tool_calls"), Response::words(&["Done"])]),
        ("--ollama", [Response::lines([write()]).done(9), Response::lines([done]).done(9)]),
    ];
    for (option, script) in cases {
        let (mock, place, key) = (Mock::playing(script), TempDir::new().unwrap(), [("MINE", KEY)]);
        let place = place.path();
        let send = format!("send go {option} {} --model small --seed 7 --key-env MINE", mock.url);
        let (status, turn) = run(place, &send, &key);
        assert_eq!((status, place.join("a.txt").exists()), (3, false), "{turn}");

        let approve = format!("approve {}", turn["interrupts"][0]["id"].as_str().unwrap());
        let (status, refused) = run(place, &approve, &[]);
        assert_eq!((status, place.join("a.txt").exists()), (1, false), "{refused}");
        assert_says(refused["error"]["message"].as_str().unwrap(), "MINE is unset");

        let (status, turn) = run(place, &approve, &key);
        assert_eq!((status, &turn["text"]), (0, &json!("Done")), "{turn}");
        assert_eq!(fs::read_to_string(place.join("a.txt")).unwrap(), "hi");
        let last = &mock.requests()[1];
        assert_says(&last.head, &format!("authorization: Bearer {KEY}\r\n"));
        assert_says(&last.body.to_string(), r#""seed":7"#);

        let stored = fs::read_dir(place.join("home")).unwrap().flatten();
        let stored = Vec::from_iter(stored.filter_map(|file| fs::read(file.path()).ok())).concat();
        let stored = String::from_utf8_lossy(&stored);
        assert!(stored.contains("MINE") && !stored.contains(KEY));
    }
}

#[test]
fn ollama_is_found_by_its_own_variable_and_shown_an_image() {
    let mock = Mock::playing([
        Response::raw(200, r#"{"models":[{"name":"eyes"}]}"#),
        Response::raw(200, r#"{"capabilities":["vision"]}"#),
        Response::lines([json!({ "content": "A dot" })]).done(9),
    ]);
    let place = TempDir::new().unwrap();
    fs::write(place.path().join("dot.png"), b"\x89PNG").unwrap();
    let variables = [("OLLAMA_HOST", &mock.url["http://".len()..]), ("OPENAI_API_KEY", KEY)];
    let (status, turn) = run(place.path(), "send Look --image dot.png --ollama", &variables);
    assert_eq!((status, &turn["text"]), (0, &json!("A dot")), "{turn}");

    let sent = &mock.requests()[2];
    let message = sent.body["messages"].as_array().unwrap().last().unwrap();
    assert_eq!((&sent.body["model"], &message["images"]), (&json!("eyes"), &json!(["iVBORw=="])));
    assert!(!sent.head.contains("authorization"), "{}", sent.head);
}

#[test]
fn reading_asks_only_if_the_file_would_leave_the_machine() {
    for (model, expected) in [("small", 0), ("big:cloud", 3)] {
        let read = Response::lines([call(json!({}), "read_file", json!({ "path": "a.txt" }))]);
        let mock =
            Mock::playing([read.done(9), Response::lines([json!({ "content": "Hi" })]).done(9)]);
        let place = TempDir::new().unwrap();
        fs::write(place.path().join("a.txt"), "private").unwrap();
        let send = format!("send go --ollama {} --model {model}", mock.url);
        assert_eq!(run(place.path(), &send, &[]).0, expected, "{model}");
        let was_sent = mock.requests().iter().any(|it| it.body.to_string().contains("private"));
        assert_eq!(was_sent, expected == 0);
    }
}

#[test]
fn a_piece_of_a_reply_past_the_frame_limit_is_taken_once_that_is_raised() {
    // Blank space makes the piece large, and nothing else.
    let piece = format!("{{\"message\":{{\"content\":\"Hi\"}}{}}}\n", " ".repeat(33 << 20));
    let mock = Mock::answering(move |_| Response::raw(200, piece.clone()).done(9));
    let place = TempDir::new().unwrap();
    let (status, turn) =
        run(place.path(), &format!("send go --ollama {} --model m", mock.url), &[]);
    assert_eq!(status, 1, "{turn}");
    assert_says(turn["error"]["message"].as_str().unwrap(), "raise it with --limit frame=N");
    let (status, turn) = run(place.path(), "resume --limit frame=34MiB", &[]);
    assert_eq!((status, &turn["text"]), (0, &json!("Hi")), "{turn}");
}

#[test]
fn a_piece_of_a_reply_that_would_expand_too_far_is_taken_once_that_limit_is_raised() {
    let piece = json!({"message": {"content": "Hi"}, "extra": vec![json!({}); 400_000]});
    let mock = Mock::answering(move |_| Response::raw(200, format!("{piece}\n")).done(9));
    let place = TempDir::new().unwrap();
    let (status, turn) =
        run(place.path(), &format!("send go --ollama {} --model m", mock.url), &[]);
    assert_eq!(status, 1, "{turn}");
    assert_says(turn["error"]["message"].as_str().unwrap(), "raise it with --limit expansion=N");
    let (status, turn) = run(place.path(), "resume --limit expansion=1GiB", &[]);
    assert_eq!((status, &turn["text"]), (0, &json!("Hi")), "{turn}");
}
