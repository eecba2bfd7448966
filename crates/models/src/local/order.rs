//! Messages in an order that strict templates take, such as Mistral's and Gemma's.

use serde_json::Value;

use super::template::message;
use crate::roles::{AFTER_RESULT, OPENING, join};

/// The user and the assistant take turns. Only the first message may be the system's, and only if
/// the template `has_system`; other instructions become the user's.
pub(super) fn alternating(messages: &[Value], has_system: bool) -> Vec<Value> {
    let mut ordered: Vec<Value> = Vec::new();
    for mut next in messages.iter().cloned() {
        if next["role"] == "system" && !(has_system && ordered.is_empty()) {
            next["role"] = "user".into();
        }

        match (ordered.last().map_or("system", role), role(&next)) {
            ("system", "assistant") => ordered.push(message("user", OPENING)),
            ("tool", "user") => ordered.push(message("assistant", AFTER_RESULT)),
            ("user", "user") | ("assistant", "assistant") => {
                let last = ordered.pop().unwrap_or_default();
                next["content"] = join(content(&last), content(&next)).into();
            }
            _ => {}
        }
        ordered.push(next);
    }
    ordered
}

fn role(message: &Value) -> &str {
    message["role"].as_str().unwrap_or_default()
}

fn content(message: &Value) -> &str {
    message["content"].as_str().unwrap_or_default()
}
