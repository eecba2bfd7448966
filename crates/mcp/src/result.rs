//! A tool's result as AG-UI content. What that cannot carry is named, never dropped.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use countersign::protocol::{Content, ContentPart, Limits};
use countersign_io::Secrets;
use serde_json::Value;

use crate::numbers::{mark, to_json, unmark};

/// Shorter base64 could be a word.
const SHORTEST_COPY: usize = 64;

/// The content, without credentials. It is an error, in words, if the server marked it as one.
pub(crate) fn read(result: &Value, secrets: &Secrets) -> Result<Content, String> {
    let blocks = match &result["content"] {
        Value::Null => &[],
        content => as_list(content),
    };
    let (structured, is_error) = (&result["structuredContent"], result["isError"] == true);
    let hide = |text: &str| if is_error { secrets.hide(text) } else { secrets.hide_in_data(text) };
    let part = |block| match file(block, hide) {
        Some(file) => file,
        None if is_json_of(block, structured) => ContentPart::json(describe(block)),
        None => ContentPart::text(describe(block)),
    };
    let mut parts = Vec::from_iter(blocks.iter().map(part));
    if !structured.is_null() && !repeats(structured, blocks) {
        let copies = blocks.iter().filter_map(base64).filter(|it| it.len() >= SHORTEST_COPY);
        let json = copies.fold(to_json(structured), |json, it| json.replace(it, "(a file above)"));
        parts.push(ContentPart::json(json));
    }
    if parts.is_empty() {
        parts.extend(unknown_fields(result).map(ContentPart::text));
    }
    let content = joined(parts, hide);
    match (is_error, content == "".into()) {
        (true, true) => Err("the tool failed, and did not say why".into()),
        (true, false) => Err(content.described().into_owned()),
        (false, true) => Ok("[The tool returned nothing.]".into()),
        (false, false) => Ok(content),
    }
}

/// Blocks of plain text that follow each other become lines of one text.
fn joined(parts: Vec<ContentPart>, hide: impl Fn(&str) -> String) -> Content {
    let mut joined = Vec::new();
    for part in parts {
        match (joined.last_mut(), part) {
            (Some(ContentPart::Text(last)), ContentPart::Text(next))
                if last.metadata.is_none() && next.metadata.is_none() =>
            {
                last.text.extend(["\n", &next.text]);
            }
            (_, part) => joined.push(part),
        }
    }
    for part in &mut joined {
        if let ContentPart::Text(part) = part {
            part.text = hide(&part.text);
        }
    }
    match &mut joined[..] {
        [] => "".into(),
        [ContentPart::Text(only)] if only.metadata.is_none() => {
            std::mem::take(&mut only.text).into()
        }
        _ => joined.into(),
    }
}

/// The image, sound or binary resource that a block carries, or why it was left out.
fn file(block: &Value, hide: impl Fn(&str) -> String) -> Option<ContentPart> {
    let item = block.get("resource").unwrap_or(block);
    // Some encoders wrap lines, or leave out the padding.
    let data = base64(block)?.replace(['\r', '\n', '='], "");
    let left_out =
        |why| ContentPart::text(format!("[A file was left out, as {why}: {}]", details(item)));
    let Ok(bytes) = BASE64_STANDARD_NO_PAD.decode(data) else {
        return Some(left_out("it is not valid base64"));
    };
    let text = String::from_utf8_lossy(&bytes);
    if hide(&text) != text {
        return Some(left_out("it holds a credential"));
    }
    let media_type = item["mimeType"].as_str().unwrap_or("application/octet-stream");
    let file = ContentPart::file(&hide(media_type), bytes);
    Some(match item["uri"].as_str() {
        Some(uri) => file.named(hide(uri)),
        None => file,
    })
}

fn base64(block: &Value) -> Option<&str> {
    let resource = &block["resource"];
    let has_text = block["text"].is_string() || resource["text"].is_string();
    let data = block["data"].as_str().or(resource["blob"].as_str());
    data.filter(|_| block["type"].is_string() && !has_text)
}

/// A link stays text: as a part with an address, it would be fetched by whoever runs the model.
fn describe(block: &Value) -> String {
    if let Some(text) = block.as_str() {
        return unmark(text).unwrap_or(text).to_owned();
    }
    let resource = &block["resource"];
    match (block["type"].as_str(), block["text"].as_str(), resource["text"].as_str()) {
        (Some("text"), Some(text), _) => unmark(text).unwrap_or(text).to_owned(),
        (Some("resource_link"), ..) => format!("[Link: {}]", details(block)),
        (Some("resource"), _, Some(text)) => format!("[Resource: {}]\n{text}", details(resource)),
        (Some("image" | "audio"), ..) => format!("[A file was left out: {}]", details(block)),
        _ => to_json(block),
    }
}

fn details(item: &Value) -> String {
    let facts = ["uri", "name", "description", "mimeType"].map(|key| item[key].as_str());
    Vec::from_iter(facts.into_iter().flatten()).join(", ")
}

/// Whether the block's text is the structured result as JSON, or the value that it wraps.
fn is_json_of(block: &Value, structured: &Value) -> bool {
    let mut values = [structured].into_iter().chain(wrapped(structured));
    block["text"].is_string()
        && values.any(|it| !it.is_null() && !it.is_string() && holds(block, it))
}

/// SDKs wrap a result that is not an object under a single key.
fn wrapped(structured: &Value) -> Option<&Value> {
    structured.as_object().filter(|fields| fields.len() == 1)?.values().next()
}

/// Servers send a structured result as text too, for older clients.
fn repeats(structured: &Value, blocks: &[Value]) -> bool {
    let is_in = |value: &Value| blocks.iter().any(|block| holds(block, value));
    is_in(structured)
        || wrapped(structured).is_some_and(|value| {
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

pub(crate) fn as_list(value: &Value) -> &[Value] {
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
            let result = json!({"content": content, "structuredContent": rows});
            let content = read(&result, &Secrets::default()).unwrap();
            assert_eq!(content.described().lines().count(), copies);
        }
    }

    #[test]
    fn a_credential_leaves_in_no_kind_of_part() {
        let (mut secrets, key) = (Secrets::default(), "sk-0123456789abcdefghij");
        secrets.add(key);
        let blob = ContentPart::file("text/plain", format!("KEY={key}"));
        let blocks = json!([
            {"type": "resource", "resource": {"uri": "a:1", "blob": blob.base64()}},
            {"type": "resource", "resource": {"uri": key, "mimeType": key, "blob": "AAAA"}},
        ]);
        let result = json!({"content": blocks, "structuredContent": {"key": key}});
        let content = read(&result, &secrets).unwrap();
        assert!(content.text().starts_with("[A file was left out, as it holds a credential: a:1]"));
        assert!(!json!(content).to_string().contains(key), "{content:?}");
    }
}
