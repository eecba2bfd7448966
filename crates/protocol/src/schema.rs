//! The strict JSON Schema of each type, for authors and tests. Receiving is more lenient.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use crate::event::{EncryptedSubtype, ReasoningRole, ResultRole, TextRole};
use crate::message::CallKind;
use crate::shape::MAX_INTEGER;
use crate::{
    Content, ContentPart, Interrupt, InterruptId, MessageId, Patch, ResumeStatus, RunId,
    RunOutcome, SubagentOutcome, SubagentRunId, ThreadId, ToolCallId,
};

type Field = (&'static str, Schema);

/// A closed object, whose optional fields are never null.
pub(crate) fn record(required: Vec<Field>, mut optional: Vec<Field>) -> Schema {
    for (_, schema) in optional.iter_mut().filter(|(_, schema)| schema.as_bool().is_some()) {
        *schema = json_schema!({ "not": { "type": "null" } });
    }
    let names = Vec::from_iter(required.iter().map(|(name, _)| *name));
    let properties = required.into_iter().chain(optional).map(|(name, mut schema)| {
        if schema.get("type") == Some(&json!("integer")) {
            let least = schema.get("minimum").cloned().unwrap_or(json!(-MAX_INTEGER.cast_signed()));
            schema = json_schema!({ "type": "integer", "minimum": least, "maximum": MAX_INTEGER });
        }
        (name, schema.to_value())
    });
    json_schema!({
        "type": "object",
        "properties": Value::from_iter(properties),
        "required": names,
        "additionalProperties": false,
    })
}

/// The record that `variant` holds, with the field that tells it from the others.
pub(crate) fn member<T: JsonSchema, U>(
    _variant: fn(T) -> U,
    key: &str,
    tag: &str,
    generator: &mut SchemaGenerator,
) -> Value {
    tagged(T::json_schema(generator), key, tag)
}

fn tagged(record: Schema, key: &str, tag: &str) -> Value {
    let mut record = record.to_value();
    record["title"] = tag.into();
    record["properties"][key] = json!({ "const": tag });
    if let Some(required) = record["required"].as_array_mut() {
        required.insert(0, key.into());
    }
    record
}

macro_rules! schemas {
    ($($($name:ty),+: $inline:literal, |$generator:pat_param| $schema:tt;)*) => {$($(
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn inline_schema() -> bool {
                $inline
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )+)*};
}

schemas! {
    ThreadId, RunId, MessageId, ToolCallId, InterruptId, SubagentRunId:
        true, |_| { "type": "string" };
    TextRole: true, |_| { "enum": ["developer", "system", "assistant", "user"] };
    EncryptedSubtype: true, |_| { "enum": ["message", "tool-call"] };
    ResumeStatus: true, |_| { "enum": ["resolved", "cancelled"] };
    ResultRole: true, |_| { "const": "tool" };
    ReasoningRole: true, |_| { "const": "reasoning" };
    CallKind: true, |_| { "const": "function" };
    Content: false, |g| { "oneOf": [{ "type": "string" }, g.subschema_for::<Vec<ContentPart>>()] };
    RunOutcome: false, |g| { "oneOf": run_outcomes(g) };
    SubagentOutcome: false, |g| { "oneOf": subagent_outcomes(g) };
    Patch: false, |_| { "type": "array", "items": { "oneOf": operations() } };
}

fn run_outcomes(generator: &mut SchemaGenerator) -> [Value; 3] {
    let pending = ("pendingToolCallIds", generator.subschema_for::<Vec<ToolCallId>>());
    let mut interrupts = generator.subschema_for::<Vec<Interrupt>>();
    interrupts.insert("minItems".to_owned(), 1.into());
    [
        tagged(record(vec![], vec![pending]), "type", "success"),
        tagged(record(vec![("interrupts", interrupts)], vec![]), "type", "interrupt"),
        tagged(record(vec![], vec![]), "type", "cancelled"),
    ]
}

fn subagent_outcomes(generator: &mut SchemaGenerator) -> [Value; 2] {
    let ids = ("interruptIds", generator.subschema_for::<Vec<InterruptId>>());
    [
        tagged(record(vec![], vec![]), "type", "success"),
        tagged(record(vec![], vec![ids]), "type", "suspended"),
    ]
}

/// Operations are open objects.
fn operations() -> [Value; 3] {
    let pointer = json!({ "type": "string", "pattern": "^(/([^/~]|~[01])*)*$" });
    let operation = |names: &[&str], required: &[&str]| {
        let mut properties = json!({ "op": { "enum": names }, "path": pointer });
        if required.contains(&"from") {
            properties["from"] = pointer.clone();
        }
        json!({ "type": "object", "properties": properties, "required": required })
    };
    [
        operation(&["add", "replace", "test"], &["op", "path", "value"]),
        operation(&["remove"], &["op", "path"]),
        operation(&["move", "copy"], &["op", "from", "path"]),
    ]
}
