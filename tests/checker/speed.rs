//! `countersign check` against `countersign replay`, and its memory against the length of the text.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

const MOST_TIME: f64 = 3.0;
const MOST_MEMORY_GROWTH: f64 = 1.1;
const ROUNDS: usize = 5;
const EVENTS: usize = 300_000;

type Workload = fn(usize) -> Vec<Value>;

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, without optimisation and without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let workloads: [(&str, Workload); 5] = [
        ("text", text),
        ("tool-args", tool_args),
        ("state", state),
        ("short-messages", short_messages),
        ("all-faulty", all_faulty),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.sse");
    let mut meets_targets = true;

    println!("workload          replay     check   ratio");
    for (name, workload) in workloads {
        fs::write(&path, sse(workload(EVENTS))).unwrap();
        let mut best = [f64::INFINITY; 2];
        for _ in 0..ROUNDS {
            best[0] = best[0].min(milliseconds(&["replay", "--quiet"], &path, true));
            best[1] = best[1].min(milliseconds(&["check"], &path, name != "all-faulty"));
        }
        let [replay, check] = best;
        println!("{name:<14} {replay:>6.0} ms {check:>6.0} ms {:>7.2}", check / replay);
        meets_targets &= check <= replay * MOST_TIME;
    }

    println!("\npeak memory of check    1 MB of text   500 MB");
    for (name, start, more) in [
        ("text", "TEXT_MESSAGE_START", "TEXT_MESSAGE_CONTENT"),
        ("tool-args", "TOOL_CALL_START", "TOOL_CALL_ARGS"),
    ] {
        let (Some(small), Some(large)) = (peak_kib(start, more, 1), peak_kib(start, more, 500))
        else {
            println!("SKIPPED: peak memory is read from Linux's /proc");
            break;
        };
        println!("{name:<23} {small:>8} KiB {large:>6} KiB");
        meets_targets &= large <= small * MOST_MEMORY_GROWTH;
    }
    if meets_targets { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_countersign"));
    command.stdout(Stdio::null());
    command
}

fn milliseconds(arguments: &[&str], path: &Path, succeeds: bool) -> f64 {
    let began = Instant::now();
    let status = program().args(arguments).arg(path).status().unwrap();
    assert_eq!(status.code(), Some(i32::from(!succeeds)));
    began.elapsed().as_secs_f64() * 1000.0
}

/// The most memory that `check` has held once it has taken this much text in one item.
fn peak_kib(start: &str, more: &str, megabytes: usize) -> Option<f64> {
    let (opening, mut delta) = if start == "TOOL_CALL_START" {
        (
            json!({ "type": start, "toolCallId": "c", "toolCallName": "write" }),
            json!({ "type": more, "toolCallId": "c" }),
        )
    } else {
        (json!({ "type": start, "messageId": "m" }), json!({ "type": more, "messageId": "m" }))
    };
    delta["delta"] = "word ".repeat(100).into();
    let megabyte = frame(&delta).repeat(2000);

    let mut child = program().args(["check", "-"]).stdin(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all((frame(&bound("RUN_STARTED")) + &frame(&opening)).as_bytes()).unwrap();
    (0..megabytes).for_each(|_| input.write_all(megabyte.as_bytes()).unwrap());
    let status = fs::read_to_string(format!("/proc/{}/status", child.id()));
    input
        .write_all(frame(&json!({ "type": "RUN_ERROR", "message": "enough" })).as_bytes())
        .unwrap();
    drop(input);
    assert!(child.wait().unwrap().success());
    status.ok()?.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

fn bound(name: &str) -> Value {
    json!({ "type": name, "threadId": "t", "runId": "r" })
}

fn frame(event: &Value) -> String {
    format!("data: {event}\n\n")
}

fn sse(events: Vec<Value>) -> String {
    let all = [bound("RUN_STARTED")].into_iter().chain(events).chain([bound("RUN_FINISHED")]);
    all.map(|event| frame(&event)).collect()
}

fn message(number: usize, deltas: usize) -> impl Iterator<Item = Value> {
    let id = format!("message-{number}");
    let content = json!({ "type": "TEXT_MESSAGE_CONTENT", "messageId": id, "delta": "café " });
    let bound = |name: &str| [json!({ "type": name, "messageId": id })];
    bound("TEXT_MESSAGE_START")
        .into_iter()
        .chain(vec![content; deltas])
        .chain(bound("TEXT_MESSAGE_END"))
}

fn text(events: usize) -> Vec<Value> {
    (0..50).flat_map(|number| message(number, events / 50)).collect()
}

fn short_messages(events: usize) -> Vec<Value> {
    (0..events / 3).flat_map(|number| message(number, 1)).collect()
}

fn tool_args(events: usize) -> Vec<Value> {
    let chunk = json!({ "type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "write", "delta": "0123456789abcdef" });
    vec![chunk; events]
}

fn state(events: usize) -> Vec<Value> {
    const ROWS: usize = 10_000;
    let rows = Value::from_iter((0..ROWS).map(|id| json!({ "id": id, "count": 0 })));
    let delta = |n: usize| {
        let operation =
            json!({ "op": "replace", "path": format!("/{}/count", n * 7919 % ROWS), "value": n });
        json!({ "type": "STATE_DELTA", "delta": [operation] })
    };
    [json!({ "type": "STATE_SNAPSHOT", "snapshot": rows })]
        .into_iter()
        .chain((0..events).map(delta))
        .collect()
}

/// Every event has a field that `replay` drops and `check` reports.
fn all_faulty(events: usize) -> Vec<Value> {
    let mut events = text(events);
    events.iter_mut().for_each(|event| event["model"] = "small".into());
    events
}
