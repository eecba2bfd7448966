//! Tells which conversation a request belongs to, when no thread is named.

use std::hash::{DefaultHasher, Hash, Hasher};

use countersign::ModelRequest;
use countersign::protocol::Message;
use serde_json::{Value, json};

/// A request, as hashes. Its tokens would not do, since a template may write an earlier turn
/// anew, and old turns are left out when the context is full.
pub(super) struct History {
    /// Of the tools and the system text.
    setup: u64,
    messages: Vec<u64>,
    /// How many messages precede the last user message.
    last_turn: usize,
}

impl History {
    pub(super) fn of(request: &ModelRequest) -> Self {
        let is_system = |it: &&Message| matches!(it, Message::System(_) | Message::Developer(_));
        let (system, messages): (Vec<_>, Vec<_>) = request.messages.iter().partition(is_system);
        Self {
            setup: hash(&json!([request.tools, Vec::from_iter(system.into_iter().map(content))])),
            last_turn: messages.iter().rposition(|it| matches!(it, Message::User(_))).unwrap_or(0),
            messages: messages.into_iter().map(|message| hash(&content(message))).collect(),
        }
    }

    /// How many messages `next` has in common with this, if it takes its place: it goes on from
    /// here, or regenerates or edits the last turn. Another first message is another conversation.
    pub(super) fn succeeded_by(&self, next: &Self) -> Option<usize> {
        let shared = self.messages.iter().zip(&next.messages).take_while(|(a, b)| a == b).count();
        let needed = self.last_turn.max(1).min(self.messages.len());
        (self.setup == next.setup && shared >= needed).then_some(shared)
    }

    /// Whether it may be a single question, which nothing will follow.
    pub(super) fn is_opening(&self) -> bool {
        self.messages.len() <= 1
    }
}

/// Some callers give the same message a new id in each request.
fn content(message: &Message) -> Value {
    let mut content = json!(message);
    content["id"] = Value::Null;
    content
}

fn hash(value: &Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
