//! Carries what a server wrote through rmcp unchanged.
//!
//! rmcp reads a message into the first of its types that fits, and drops what that type lacks: a
//! form's `pattern`, a tool's newer fields, even `isError` beside a field that it does not expect.

use serde_json::{Map, Value};

use crate::elicitation;

/// With this before each key, an object fits none of rmcp's types, and is passed on whole.
const PREFIX: &str = "~";
/// Only a call's result has these.
const OF_A_CALL: [&str; 5] =
    ["content", "inputRequests", "isError", "requestState", "structuredContent"];
/// Only the answers about resources and prompts have these.
const OF_MATERIAL: [&str; 5] =
    ["contents", "messages", "prompts", "resourceTemplates", "resources"];
/// rmcp keeps these parts of a tool as they are. It needs to read the list, for HTTP's headers.
const KEPT: [&str; 5] = ["_meta", "description", "inputSchema", "name", "outputSchema"];
/// The rest of a tool goes under this key of its `_meta`.
const REST: &str = "countersign/rest";

pub(super) fn protect(message: &mut Value) {
    let is_question = message["method"] == elicitation::METHOD;
    let part = message.get_mut(if is_question { "params" } else { "result" });
    let Some(Value::Object(members)) = part else { return };
    let has = |key: &&str| members.contains_key(*key);
    // Some servers put empty lists into every answer.
    let is_material = OF_MATERIAL.iter().any(has) && !["capabilities", "tools"].iter().any(has);
    if is_question || is_material || OF_A_CALL.iter().any(has) {
        let prefixed = |(key, value)| (format!("{PREFIX}{key}"), value);
        *members = std::mem::take(members).into_iter().map(prefixed).collect();
    } else if let Some(Value::Array(tools)) = members.get_mut("tools") {
        tools.iter_mut().filter_map(Value::as_object_mut).for_each(protect_tool);
    }
}

fn protect_tool(tool: &mut Map<String, Value>) {
    let has_room = tool.get("_meta").is_none_or(|meta| meta.is_object() || meta.is_null());
    if !has_room || !tool.contains_key("inputSchema") {
        return;
    }
    let is_kept = |(key, _): &(String, Value)| KEPT.contains(&key.as_str());
    let (kept, rest): (Map<_, _>, Map<_, _>) = std::mem::take(tool).into_iter().partition(is_kept);
    *tool = kept;
    if !rest.is_empty() {
        tool.entry("_meta").or_insert(Value::Null)[REST] = rest.into();
    }
}

/// A result or a question's parameters, as the server wrote them.
pub(crate) fn restore(value: Value) -> Value {
    let Value::Object(members) = value else { return value };
    let plain = |key: String| key.strip_prefix(PREFIX).map_or(key.clone(), str::to_owned);
    members.into_iter().map(|(key, value)| (plain(key), value)).collect()
}

/// A tool as the server listed it.
pub(crate) fn tool(mut tool: Value) -> Value {
    let rest = tool.get_mut("_meta").and_then(|meta| meta.as_object_mut()?.remove(REST));
    if let (Some(Value::Object(rest)), Some(members)) = (rest, tool.as_object_mut()) {
        members.extend(rest);
    }
    tool
}
