//! The conformance fixtures of the AG-UI project.

use std::fs;

use countersign_protocol::{Event, Message, RunAgentInput, Stages};
use serde_json::{Value, json};

use crate::replay::{Replay, sse_frames, test_data};

/// The fixtures quote the reference client's sentences. These are our code for each rejection, and
/// words that show it to be for the same reason.
const REJECTIONS: &[(&str, &str, &str)] = &[
    ("chunk-conflicting-role-fatal", "chunk-conflict", "role"),
    ("chunk-conflicting-tool-name-fatal", "chunk-conflict", "name"),
    ("content-without-start-fatal", "not-open", "orphan-content-m1"),
    ("custom-closes-chunk-stream-fatal", "chunk-incomplete", "messageId"),
    ("event-after-run-finished-fatal", "after-run-end", "after RUN_FINISHED"),
    ("first-chunk-missing-id-fatal", "chunk-incomplete", "messageId"),
    ("first-event-not-run-started-fatal", "run-not-started", "RUN_STARTED"),
    ("first-tool-chunk-missing-name-fatal", "chunk-incomplete", "toolCallName"),
    ("malformed-known-field-fatal", "malformed", "/delta"),
    ("nested-run-started-fatal", "nested-run", "RUN_STARTED"),
    ("open-message-at-run-finished-fatal", "left-open", "text message"),
    ("reasoning-discipline-verified", "not-open", "m-reasoning-discipline-1"),
    ("reasoning-message-wrong-role-fatal", "malformed", "send \"reasoning\""),
    ("run-finished-with-active-subagent-fatal", "left-open", "s-run-finished-active-subagent-1"),
    ("step-finished-without-start-fatal", "not-open", "step"),
    ("subagent-attribution-mismatch-fatal", "wrong-owner", "does not own"),
    ("subagent-finished-unstarted-fatal", "not-open", "s-subagent-finished-unstarted-1"),
    ("subagent-started-missing-name-fatal", "missing-field", "/name"),
    ("unknown-outcome-array-fatal", "malformed", "/outcome is an array"),
];

/// The same for each text that a fixture expects in a warning.
const WARNINGS: &[(&str, &str, &str)] = &[
    ("DROPS non-text parts", "lossy-downgrade", "content parts"),
    ("dropping SUBAGENT_STARTED", "lossy-downgrade", "SUBAGENT_STARTED"),
    ("THINKING_START", "retired-shape", "THINKING_START"),
    ("1.1", "newer-version", "1.1"),
    ("cannot interpret", "unreadable-version", "MAJOR.MINOR"),
    ("Failed to apply state patch", "patch-failed", "STATE_DELTA"),
    ("FUTURE_EVENT", "unknown-event", "FUTURE_EVENT"),
    ("/delta/0", "unknown-member", "/delta/0"),
    ("/outcome", "unknown-member", "/outcome"),
    ("/role", "unknown-member", "/role"),
    ("/messages/0/content/1", "unknown-member", "/messages/0/content/1"),
    ("/futureProp", "unknown-property", "/futureProp"),
];

#[test]
fn all_72_conformance_fixtures_pass() {
    let Some(folder) = test_data("the conformance fixtures", "conformance") else { return };
    let (mut count, mut failures) = (0, Vec::new());
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "json") {
            continue;
        }
        count += 1;
        let name = path.file_stem().unwrap().to_str().unwrap();
        let fixture: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let (request, replay) = run(&fixture);
        for (key, expected) in expectations(name, &fixture).as_object().unwrap() {
            if !holds(name, key, expected, &request, &replay) {
                failures.push(format!("{name}: {key} should be {expected}, after {replay:?}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert_eq!(count, 72);
}

/// Two fixtures pin the reference client's admitted departures from the specification, and one
/// checks its rule only in an override for that client.
fn expectations(name: &str, fixture: &Value) -> Value {
    let mut expect = fixture["expect"].clone();
    match name {
        "unknown-enum-value-role-fatal" => {
            let messages = json!([{"role": "assistant"}]);
            expect = json!({"outcome": "completed", "warnings": ["/role"], "messages": messages});
        }
        "truncated-run-reported-as-completed" => expect["outcome"] = "truncated".into(),
        "subagent-terminal-closes-open-chunk-stream" => {
            expect["eventTypes"] = json!([
                "RUN_STARTED",
                "SUBAGENT_STARTED",
                "TEXT_MESSAGE_START",
                "TEXT_MESSAGE_CONTENT",
                "TEXT_MESSAGE_CONTENT",
                "TEXT_MESSAGE_END",
                "SUBAGENT_FINISHED",
                "RUN_FINISHED",
            ]);
        }
        _ => {}
    }
    if expect["outcome"] == "failed" && expect["errorContains"].is_null() {
        expect["errorContains"] = "".into();
    }
    expect
}

fn run(fixture: &Value) -> (Value, Replay) {
    let mut stages = Stages::new();
    if let Some(version) = fixture["client"]["maxProtocolVersion"].as_str() {
        stages = stages.peer_version(version.parse().unwrap());
    }
    let mut replay = Replay::default();
    if let Some(history) = fixture["input"].get("messages") {
        let (messages, warnings) = Message::list_from_json(history.to_string().as_bytes()).unwrap();
        messages.into_iter().for_each(|message| replay.conversation.push(message));
        replay.warnings = warnings;
    }
    let mut input = RunAgentInput::new("thread", "run", replay.conversation.messages());
    replay.warnings.extend(stages.prepare(&mut input, None));
    let frames = sse_frames(fixture["stream"].as_array().unwrap());
    (json!(input), replay.feed(stages.pipeline(), frames))
}

fn holds(name: &str, key: &str, expected: &Value, request: &Value, replay: &Replay) -> bool {
    let events = json!(replay.events);
    let mut listed = expected.as_array().into_iter().flatten().filter_map(Value::as_str);
    match key {
        "outcome" if replay.violation.is_some() => expected == "failed",
        "outcome" => expected == if replay.complete { "completed" } else { "truncated" },
        "errorContains" => REJECTIONS.iter().any(|(fixture, code, words)| {
            *fixture == name && replay.code() == Some(code) && replay.error().contains(words)
        }),
        "runError" => replay.events.iter().any(|event| {
            matches!(event, Event::RunError(e) if e.message.contains(expected.as_str().unwrap_or("")))
        }),
        "eventTypes" => json!(replay.types()) == *expected,
        "eventTypesAbsent" => listed.all(|name| !replay.types().contains(&name)),
        "eventPaths" => {
            expected.as_object().unwrap().iter().all(|(path, value)| at(&events, path) == Some(value))
        }
        "eventAbsentPaths" => listed.all(|path| at(&events, path).is_none()),
        "warnings" => listed.all(|theirs| {
            let (_, code, words) = WARNINGS.iter().find(|(text, ..)| *text == theirs).unwrap();
            replay.warnings.iter().any(|w| w.code() == *code && w.to_string().contains(words))
        }),
        "noWarnings" => replay.warnings.is_empty(),
        "messageCount" => *expected == replay.ids().len(),
        "messages" => includes(&replay.messages(), expected),
        "state" => includes(replay.conversation.state(), expected),
        "request" => includes(request, expected),
        "requestAbsentPaths" => listed.all(|path| at(request, path).is_none()),
        _ => panic!("{name} has the unknown expectation {key}"),
    }
}

fn at<'a>(value: &'a Value, dotted: &str) -> Option<&'a Value> {
    value.pointer(&format!("/{}", dotted.replace('.', "/")))
}

fn includes(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            expected.iter().all(|(key, expected)| {
                actual.get(key).is_some_and(|actual| includes(actual, expected))
            })
        }
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len()
                && actual.iter().zip(expected).all(|(a, e)| includes(a, e))
        }
        _ => actual == expected,
    }
}
