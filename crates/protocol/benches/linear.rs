//! Whether time grows with the length of a stream and no faster, and what an event costs.
//!
//! Each workload is decoded from SSE, verified and applied to a conversation, at two scales. The
//! scale multiplies both what accumulates and the number of deltas, so any step that copies what
//! has accumulated makes the larger one about 100 times slower instead of 10.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use countersign_protocol::{Conversation, Decoder, Event, Format, Pipeline};
use serde_json::{Value, json};

const TARGET: f64 = 14.0;
const ROUNDS: usize = 7;

type Workload = fn(usize, &mut Recording);

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, without optimisation and without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let workloads: [(&str, Workload); 4] =
        [("text", text), ("tool-args", tool_args), ("state", state), ("history", history)];
    println!("workload    scale 1   scale 10   10 over 1   over Value");
    let mut linear = true;
    for (name, workload) in workloads {
        let [small, large] = [1, 10].map(|scale| Recording::of(workload, scale));
        let mut best = [f64::INFINITY; 3];
        // The small recording is reduced ten times over, so that other load weighs on both alike.
        for _ in 0..ROUNDS {
            best[0] = best[0].min(seconds(|| (0..10).for_each(|_| reduce(&small))) / 10.0);
            best[1] = best[1].min(seconds(|| reduce(&large)));
            best[2] = best[2].min(seconds(|| parse_lines(&large)));
        }
        let [small, large, parsing] = best.map(|seconds| seconds * 1000.0);
        let (growth, cost) = (large / small, large / parsing);
        println!("{name:<9} {small:>6.1} ms {large:>7.1} ms {growth:>11.1} {cost:>12.2}");
        linear &= growth <= TARGET;
    }
    if linear {
        return ExitCode::SUCCESS;
    }
    eprintln!("a workload took more than {TARGET} times as long at scale 10");
    ExitCode::FAILURE
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn reduce(sse: &[u8]) {
    let mut decoder = Decoder::new(Format::Sse);
    let (mut pipeline, mut conversation) = (Pipeline::new(), Conversation::new());
    let mut apply = |event: Event| assert_eq!(conversation.apply(&event), None);
    for read in sse.chunks(64 << 10) {
        decoder.push(read, |frame| pipeline.push(frame, &mut apply).unwrap()).unwrap();
    }
    assert!(pipeline.is_complete() && pipeline.take_warnings().is_empty());
    black_box(conversation);
}

fn parse_lines(sse: &[u8]) {
    for line in str::from_utf8(sse).unwrap().lines() {
        if let Some(event) = line.strip_prefix("data: ") {
            black_box(serde_json::from_str::<Value>(event).unwrap());
        }
    }
}

struct Recording(Vec<u8>);

impl Recording {
    fn of(workload: Workload, scale: usize) -> Vec<u8> {
        let mut recording = Self(Vec::new());
        recording.add(json!({"type": "RUN_STARTED", "threadId": "thread", "runId": "run"}));
        workload(scale, &mut recording);
        recording.add(json!({"type": "RUN_FINISHED", "threadId": "thread", "runId": "run"}));
        recording.0
    }

    fn add(&mut self, event: Value) {
        Format::Sse.encode(&serde_json::from_value(event).unwrap(), &mut self.0);
    }

    fn message(&mut self, id: &str, deltas: usize) {
        self.add(json!({"type": "TEXT_MESSAGE_START", "messageId": id, "role": "assistant"}));
        for delta in words().take(deltas) {
            self.add(json!({"type": "TEXT_MESSAGE_CONTENT", "messageId": id, "delta": delta}));
        }
        self.add(json!({"type": "TEXT_MESSAGE_END", "messageId": id}));
    }
}

fn words() -> impl Iterator<Item = &'static str> {
    ["Draw ", "two ", "cards, ", "then ", "\"scry\" ", "déjà ", "vu ", "手札 ", "again.\n"]
        .into_iter()
        .cycle()
}

/// Records of about 100 bytes each.
fn cards(count: usize) -> Value {
    let card = |n| json!({"id": n, "name": format!("card {n:07}"), "tapped": false, "copies": 0, "colours": ["white", "green"], "text": "draw"});
    json!({"cards": Value::from_iter((0..count).map(card))})
}

/// 50 messages, in 100,000 deltas altogether.
fn text(scale: usize, recording: &mut Recording) {
    for n in 0..50 {
        recording.message(&format!("reply-{n}"), 2000 * scale);
    }
}

/// 1 MB of arguments, 16 bytes at a time.
fn tool_args(scale: usize, recording: &mut Recording) {
    recording.add(json!({"type": "TOOL_CALL_START", "toolCallId": "call", "toolCallName": "add"}));
    for piece in cards(10_000 * scale).to_string().as_bytes().chunks(16) {
        let delta = str::from_utf8(piece).unwrap();
        recording.add(json!({"type": "TOOL_CALL_ARGS", "toolCallId": "call", "delta": delta}));
    }
    recording.add(json!({"type": "TOOL_CALL_END", "toolCallId": "call"}));
}

/// 1 MB of state, then 20,000 patches to scattered places.
fn state(scale: usize, recording: &mut Recording) {
    let count = 10_000 * scale;
    let mut rng = fastrand::Rng::with_seed(0);
    recording.add(json!({"type": "STATE_SNAPSHOT", "snapshot": cards(count)}));
    for n in 0..20_000 * scale {
        let path = format!("/cards/{}/copies", rng.usize(..count));
        recording.add(
            json!({"type": "STATE_DELTA", "delta": [{"op": "replace", "path": path, "value": n}]}),
        );
    }
}

/// A snapshot of 2,000 messages, then one more in 5,000 deltas.
fn history(scale: usize, recording: &mut Recording) {
    let message = |n: usize| {
        let (role, content) = (["user", "assistant"][n % 2], String::from_iter(words().take(40)));
        json!({"id": format!("earlier-{n}"), "role": role, "content": content})
    };
    let messages = Value::from_iter((0..2000 * scale).map(message));
    recording.add(json!({"type": "MESSAGES_SNAPSHOT", "messages": messages}));
    recording.message("reply", 5000 * scale);
}
