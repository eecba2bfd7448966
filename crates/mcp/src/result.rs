//! A tool's result as text for the model. What text cannot carry is named, never dropped.

use countersign::protocol::Limits;
use serde_json::Value;

use crate::numbers::{mark, to_json, unmark};

/// The text, as an error if the server marked it as one.
pub(crate) fn read(result: &Value) -> Result<String, String> {
    let blocks = match &result["content"] {
        Value::Null => &[],
        content => as_list(content),
    };
    let mut parts = Vec::from_iter(blocks.iter().map(describe));
    let structured = &result["structuredContent"];
    if !structured.is_null() && !repeats(structured, blocks) {
        parts.push(to_json(structured));
    }
    if parts.is_empty() {
        parts.extend(unknown_fields(result));
    }
    let text = parts.join("\n");
    match (result["isError"] == true, text.is_empty()) {
        (true, true) => Err("the tool failed, and did not say why".into()),
        (true, false) => Err(text),
        (false, true) => Ok("[The tool returned nothing.]".into()),
        (false, false) => Ok(text),
    }
}

fn describe(block: &Value) -> String {
    if let Some(text) = block.as_str() {
        return unmark(text).unwrap_or(text).to_owned();
    }
    let resource = &block["resource"];
    match (block["type"].as_str(), block["text"].as_str(), resource["text"].as_str()) {
        (Some("text"), Some(text), _) => unmark(text).unwrap_or(text).to_owned(),
        (Some("image"), ..) => format!("[An image was left out: {}]", details(block)),
        (Some("audio"), ..) => format!("[Audio was left out: {}]", details(block)),
        (Some("resource_link"), ..) => format!("[Link: {}]", details(block)),
        (Some("resource"), _, Some(text)) => format!("[Resource: {}]\n{text}", details(resource)),
        (Some("resource"), ..) => format!("[A binary file was left out: {}]", details(resource)),
        (Some(kind), None, _) if block["data"].is_string() => {
            format!("[Content of type {kind:?} was left out: {}]", details(block))
        }
        _ => to_json(block),
    }
}

fn details(item: &Value) -> String {
    let facts = ["uri", "name", "description", "mimeType"].map(|key| item[key].as_str());
    let base64 = item["data"].as_str().or(item["blob"].as_str());
    let size = base64.map(|data| format!("{} bytes", data.trim_end_matches('=').len() * 3 / 4));
    Vec::from_iter(facts.into_iter().chain([size.as_deref()]).flatten()).join(", ")
}

/// Servers send a structured result as text too, for older clients. SDKs wrap one that is not an
/// object under a single key.
fn repeats(structured: &Value, blocks: &[Value]) -> bool {
    let is_in = |value: &Value| blocks.iter().any(|block| holds(block, value));
    let wrapped = structured.as_object().filter(|fields| fields.len() == 1);
    is_in(structured)
        || wrapped.and_then(|fields| fields.values().next()).is_some_and(|value| {
            let items = as_list(value);
            let one_each = !items.is_empty() && items.len() == blocks.len();
            is_in(value) || one_each && blocks.iter().zip(items).all(|(b, item)| holds(b, item))
        })
}

fn holds(block: &Value, value: &Value) -> bool {
    match block["text"].as_str() {
        Some(text) => {
            // The limit on the message counted this as mere text.
            let parses_to_it =
                || serde_json::from_str::<Value>(&mark(text)).is_ok_and(|it| it == *value);
            value == text || Limits::new().admits_json(text.as_bytes()) && parses_to_it()
        }
        None => block == value,
    }
}

/// The whole result, if it says something in fields that MCP does not have.
fn unknown_fields(result: &Value) -> Option<String> {
    const KNOWN: [&str; 5] = ["content", "structuredContent", "isError", "resultType", "_meta"];
    let is_known = match result {
        Value::Object(fields) => fields.keys().all(|key| KNOWN.contains(&key.as_str())),
        other => other.is_null(),
    };
    (!is_known).then(|| to_json(result))
}

fn as_list(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_that_would_expand_too_far_is_not_parsed_to_find_a_repeat() {
        for (count, copies) in [(2, 1), (400_000, 2)] {
            let rows = json!(vec![json!({}); count]);
            let content = [json!({"type": "text", "text": rows.to_string()})];
            let text = read(&json!({"content": content, "structuredContent": rows})).unwrap();
            assert_eq!(text.lines().count(), copies);
        }
    }
}
