//! Where a protobuf message is laid out differently from the JSON that it stands for.

use serde_json::{Value, json};

use crate::Object;

pub(super) trait Reshape {
    fn to_wire(_json: &mut Object) {}

    fn from_wire(_wire: &mut Object) -> Result<(), String> {
        Ok(())
    }
}

pub(super) struct Same;

impl Reshape for Same {}

/// A union, which is a `type` in JSON and one field of several on the wire.
pub(super) struct OneOf;

impl Reshape for OneOf {
    fn to_wire(json: &mut Object) {
        if let Some(Value::String(arm)) = json.remove("type") {
            *json = Object::from_iter([(arm, std::mem::take(json).into())]);
        }
    }

    fn from_wire(wire: &mut Object) -> Result<(), String> {
        if wire.len() > 1 {
            return Err("a content part or source is of two kinds at once".to_owned());
        }
        // Enforcement drops a member whose type it does not know, and warns.
        let (arm, fields) = match std::mem::take(wire).into_iter().next() {
            Some((arm, Value::Object(fields))) => (arm, fields),
            _ => ("a newer protobuf field".to_owned(), Object::new()),
        };
        *wire = fields;
        wire.insert("type".to_owned(), arm.into());
        Ok(())
    }
}

/// A message or a tool result, whose `content` has one field for each of its forms.
pub(super) struct Content;

impl Reshape for Content {
    fn to_wire(json: &mut Object) {
        if let Some(content) = json.remove("content") {
            let key = match content {
                Value::Array(_) => "contentParts",
                Value::Object(_) => "activityContent",
                _ => "content",
            };
            json.insert(key.to_owned(), content);
        }
    }

    fn from_wire(wire: &mut Object) -> Result<(), String> {
        drop_empty(wire, &["toolCalls", "contentParts"]);
        let keys = ["content", "contentParts", "activityContent"];
        let mut forms = keys.map(|key| wire.remove(key)).into_iter().flatten();
        let role = wire.get("role").and_then(Value::as_str);
        let is_result = wire.contains_key("messageId");
        let content = match (forms.next(), forms.next()) {
            (Some(only), None) => only,
            (None, _) if is_result || matches!(role, Some("user" | "tool")) => json!([]),
            (None, _) => return Ok(()),
            _ => return Err("content is given in two forms at once".to_owned()),
        };
        wire.insert("content".to_owned(), content);
        Ok(())
    }
}

/// The end of a run or subagent, whose outcome is flattened into the event.
pub(super) struct Ending;

const OUTCOME_LISTS: [&str; 3] = ["interrupts", "pendingToolCallIds", "interruptIds"];

impl Reshape for Ending {
    fn to_wire(json: &mut Object) {
        if let Some(Value::Object(mut outcome)) = json.remove("outcome") {
            json.extend(outcome.remove("type").map(|kind| ("outcome".to_owned(), kind)));
            json.extend(outcome);
        }
    }

    fn from_wire(wire: &mut Object) -> Result<(), String> {
        drop_empty(wire, &["usage"]);
        drop_empty(wire, &OUTCOME_LISTS);
        if let Some(kind) = wire.remove("outcome").filter(|kind| *kind != "") {
            let lists = OUTCOME_LISTS.iter().filter_map(|key| wire.remove_entry(*key));
            let outcome = lists.chain([("type".to_owned(), kind)]).collect();
            wire.insert("outcome".to_owned(), outcome);
        }
        Ok(())
    }
}

/// A patch operation, whose `op` is a number.
pub(super) struct NumberedOp;

const OPS: [&str; 6] = ["add", "remove", "replace", "move", "copy", "test"];

impl Reshape for NumberedOp {
    fn to_wire(json: &mut Object) {
        let name = json.get("op").and_then(Value::as_str).unwrap_or_default();
        let number = OPS.iter().position(|op| *op == name);
        // Where the operation has no such member, these are extras, which the wire does not carry.
        let (has_from, has_value) =
            (matches!(name, "move" | "copy"), matches!(name, "add" | "replace" | "test"));
        json.retain(|key, _| (key != "from" || has_from) && (key != "value" || has_value));
        json.insert("op".to_owned(), number.into());
    }

    fn from_wire(wire: &mut Object) -> Result<(), String> {
        if let Some(op) = wire.get_mut("op") {
            let name = op.as_u64().and_then(|number| OPS.get(number as usize));
            *op = name.map_or_else(|| op.to_string(), |name| (*name).to_owned()).into();
        }
        Ok(())
    }
}

/// The wire cannot tell an empty list from an absent one.
fn drop_empty(wire: &mut Object, keys: &[&str]) {
    for key in keys {
        if wire.get(*key).and_then(Value::as_array).is_some_and(Vec::is_empty) {
            wire.remove(*key);
        }
    }
}
