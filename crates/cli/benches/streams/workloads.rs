//! The recordings. A scale multiplies both what accumulates and the number of deltas, so any step
//! that copies what has accumulated makes scale 10 about 100 times slower instead of 10.

use countersign::protocol::Format;
use serde_json::{Value, json};

pub(crate) const NAMES: [&str; 4] = ["text", "tool-args", "state", "history"];

/// One run as server-sent events. `reply` has `scale` deltas, and any other name an empty run.
pub(crate) fn record(name: &str, scale: f64) -> Vec<u8> {
    let scaled = |count: u32| (f64::from(count) * scale).round() as usize;
    let mut recording = Recording(Vec::new());
    recording.add(json!({"type": "RUN_STARTED", "threadId": "thread-1", "runId": "run-1"}));
    match name {
        "text" => (0..50).for_each(|n| recording.message(&format!("reply-{n}"), scaled(2000))),
        "tool-args" => recording.tool_args(scaled(10_000)),
        "state" => recording.state(scaled(10_000), scaled(20_000)),
        "history" => recording.history(scaled(2000), scaled(5000)),
        "reply" => recording.message("reply", scaled(1)),
        _ => {}
    }
    recording.add(json!({"type": "RUN_FINISHED", "threadId": "thread-1", "runId": "run-1"}));
    recording.0
}

pub(crate) fn words() -> impl Iterator<Item = &'static str> {
    ["Draw ", "two ", "cards, ", "then ", "\"scry\" ", "déjà ", "vu ", "手札 ", "again.\n"]
        .into_iter()
        .cycle()
}

struct Recording(Vec<u8>);

impl Recording {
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

    /// One call's arguments, 16 bytes at a time.
    fn tool_args(&mut self, count: usize) {
        self.add(json!({"type": "TOOL_CALL_START", "toolCallId": "call-1", "toolCallName": "add", "parentMessageId": "reply"}));
        for piece in cards(count).to_string().as_bytes().chunks(16) {
            let delta = str::from_utf8(piece).unwrap();
            self.add(json!({"type": "TOOL_CALL_ARGS", "toolCallId": "call-1", "delta": delta}));
        }
        self.add(json!({"type": "TOOL_CALL_END", "toolCallId": "call-1"}));
    }

    /// A state, then patches to scattered places.
    fn state(&mut self, count: usize, patches: usize) {
        let mut rng = fastrand::Rng::with_seed(0);
        self.add(json!({"type": "STATE_SNAPSHOT", "snapshot": cards(count)}));
        for n in 0..patches {
            let path = format!("/cards/{}/copies", rng.usize(..count));
            let delta = json!([{"op": "replace", "path": path, "value": n}]);
            self.add(json!({"type": "STATE_DELTA", "delta": delta}));
        }
    }

    /// A snapshot of messages, then one more in deltas.
    fn history(&mut self, count: usize, deltas: usize) {
        let content = String::from_iter(words().take(40));
        let message = |n: usize| {
            let role = ["user", "assistant"][n % 2];
            json!({"id": format!("earlier-{n}"), "role": role, "content": content})
        };
        let messages = Value::from_iter((0..count).map(message));
        self.add(json!({"type": "MESSAGES_SNAPSHOT", "messages": messages}));
        self.message("reply", deltas);
    }
}

/// Records of about 100 bytes each.
fn cards(count: usize) -> Value {
    let card = |n| json!({"id": n, "name": format!("card {n:07}"), "tapped": false, "copies": 0, "colours": ["white", "green"], "text": "draw"});
    json!({"cards": Value::from_iter((0..count).map(card))})
}
