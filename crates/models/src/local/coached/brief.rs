//! Short forms of text that a prompt mentions a second time, since reading is slow.

use serde_json::Value;

const LONGEST: usize = 160;

pub(super) fn text(text: &str) -> String {
    match text.floor_char_boundary(LONGEST) {
        end if end < text.len() => format!("{}...", &text[..end]),
        _ => text.to_owned(),
    }
}

/// `value` with its long strings cut.
pub(super) fn json(value: &Value) -> Value {
    match value {
        Value::String(string) => text(string).into(),
        Value::Array(items) => items.iter().map(json).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| (key.clone(), json(value))).collect()
        }
        other => other.clone(),
    }
}
