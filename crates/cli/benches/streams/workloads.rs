//! The recordings. A scale multiplies both what accumulates and the number of deltas, so any step
//! that copies what has accumulated makes scale 10 about 100 times slower instead of 10.

use countersign::protocol::Format;
use serde_json::{Value, json};

pub(crate) const NAMES: [&str; 4] = ["text", "tool-args", "state", "history"];

/// One run as server-sent events.
pub(crate) fn record(name: &str, scale: usize) -> Vec<u8> {
    let mut recording = Recording(Vec::new());
    recording.add(json!({"type": "RUN_STARTED", "threadId": "thread", "runId": "run"}));
    match name {
        "text" => (0..50).for_each(|n| recording.message(&format!("reply-{n}"), 2000 * scale)),
        "tool-args" => recording.tool_args(scale),
        "state" => recording.state(scale),
        "history" => recording.history(scale),
        _ => recording.message("reply", scale),
    }
    recording.add(json!({"type": "RUN_FINISHED", "threadId": "thread", "runId": "run"}));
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

    /// 1 MB of arguments, 16 bytes at a time.
    fn tool_args(&mut self, scale: usize) {
        self.add(json!({"type": "TOOL_CALL_START", "toolCallId": "call", "toolCallName": "add"}));
        for piece in cards(10_000 * scale).to_string().as_bytes().chunks(16) {
            let delta = str::from_utf8(piece).unwrap();
            self.add(json!({"type": "TOOL_CALL_ARGS", "toolCallId": "call", "delta": delta}));
        }
        self.add(json!({"type": "TOOL_CALL_END", "toolCallId": "call"}));
    }

    /// 1 MB of state, then 20,000 patches to scattered places.
    fn state(&mut self, scale: usize) {
        let count = 10_000 * scale;
        let mut rng = fastrand::Rng::with_seed(0);
        self.add(json!({"type": "STATE_SNAPSHOT", "snapshot": cards(count)}));
        for n in 0..20_000 * scale {
            let path = format!("/cards/{}/copies", rng.usize(..count));
            let delta = json!([{"op": "replace", "path": path, "value": n}]);
            self.add(json!({"type": "STATE_DELTA", "delta": delta}));
        }
    }

    /// A snapshot of 2,000 messages, then one more in 5,000 deltas.
    fn history(&mut self, scale: usize) {
        let content = String::from_iter(words().take(40));
        let message = |n: usize| {
            let role = ["user", "assistant"][n % 2];
            json!({"id": format!("earlier-{n}"), "role": role, "content": content})
        };
        let messages = Value::from_iter((0..2000 * scale).map(message));
        self.add(json!({"type": "MESSAGES_SNAPSHOT", "messages": messages}));
        self.message("reply", 5000 * scale);
    }
}

/// Records of about 100 bytes each.
fn cards(count: usize) -> Value {
    let card = |n| json!({"id": n, "name": format!("card {n:07}"), "tapped": false, "copies": 0, "colours": ["white", "green"], "text": "draw"});
    json!({"cards": Value::from_iter((0..count).map(card))})
}
