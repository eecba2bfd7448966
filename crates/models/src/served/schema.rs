//! A tool's definition, with a schema that servers accept.
//!
//! llama.cpp makes a grammar of each schema, and refuses a request over one that it cannot use.
//! Ollama follows no reference, and refuses `true` as a schema. The client still validates each
//! call against the original.

use countersign::protocol::{Object, ToolDefinition};
use serde_json::{Value, json};

/// Keywords that pass unchanged.
const PLAIN: [&str; 8] = [
    "type",
    "const",
    "enum",
    "default",
    "description",
    "required",
    "minProperties",
    "maxProperties",
];
const BOUNDS: [&str; 4] = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
/// Keywords that a grammar may fail on, which the model is told in words.
const TOLD: [&str; 7] =
    ["pattern", "format", "multipleOf", "minLength", "maxLength", "minItems", "maxItems"];
/// Bounds the copying of definitions that refer to each other.
const MOST_INLINED: usize = 256;
const DEEPEST_INLINED: usize = 8;

pub(super) fn function(tool: &ToolDefinition) -> Value {
    let root = tool.parameters.as_ref().unwrap_or(&Value::Null);
    let mut parameters = Simplifier { root, open: Vec::new(), inlined: 0 }.schema(root);
    parameters.insert("type".into(), "object".into());
    let has_parts = ["allOf", "anyOf", "oneOf"].iter().any(|it| parameters.contains_key(*it));
    if !has_parts {
        parameters.entry("properties").or_insert(json!({}));
    }
    let function =
        json!({ "name": tool.name, "description": tool.description, "parameters": parameters });
    json!({ "type": "function", "function": function })
}

struct Simplifier<'a> {
    root: &'a Value,
    /// The references that are being copied.
    open: Vec<&'a str>,
    inlined: usize,
}

impl<'a> Simplifier<'a> {
    fn schema(&mut self, schema: &'a Value) -> Object {
        let Some(source) = schema.as_object() else { return Object::new() };
        let mut simple = self.referred_to(source).unwrap_or_default();
        let mut told = Vec::new();
        for (keyword, value) in source {
            let value = match (keyword.as_str(), value) {
                ("properties", Value::Object(named)) => {
                    let allowed = named.iter().filter(|(_, it)| **it != false);
                    allowed.map(|(name, it)| (name.clone(), self.schema(it))).collect()
                }
                ("allOf" | "anyOf" | "oneOf" | "items" | "prefixItems", Value::Array(list)) => {
                    list.iter().map(|it| self.schema(it)).collect()
                }
                ("additionalProperties", Value::Bool(_)) => value.clone(),
                ("items" | "additionalProperties", _) => self.schema(value).into(),
                // llama.cpp refuses the whole request over a list with nothing to choose from.
                ("enum", Value::Array(choices)) if choices.is_empty() => continue,
                // It also reads bounds as 64-bit integers, so a larger one would wrap around.
                (name, _) if BOUNDS.contains(&name) => match value.as_f64() {
                    Some(bound) if bound.abs() < i64::MAX as f64 => value.clone(),
                    _ => continue,
                },
                (name, _) if PLAIN.contains(&name) => value.clone(),
                (name, _) => {
                    if TOLD.contains(&name) && is_worth_telling(name, source) {
                        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                        told.push(format!("{name}: {text}"));
                    }
                    continue;
                }
            };
            simple.insert(keyword.clone(), value);
        }
        if !told.is_empty() {
            let description = simple.get("description").and_then(Value::as_str).unwrap_or_default();
            let description = format!("{description} ({})", told.join(", "));
            simple.insert("description".into(), description.trim_start().into());
        }
        simple
    }

    /// A copy of what `schema` refers to. Within itself, a definition allows anything.
    fn referred_to(&mut self, schema: &'a Object) -> Option<Object> {
        let pointer = schema.get("$ref")?.as_str()?.strip_prefix('#')?;
        let target = self.root.pointer(pointer)?;
        let is_spent = self.inlined == MOST_INLINED || self.open.len() == DEEPEST_INLINED;
        if is_spent || self.open.contains(&pointer) {
            return None;
        }
        self.inlined += 1;
        self.open.push(pointer);
        let copy = self.schema(target);
        self.open.pop();
        Some(copy)
    }
}

/// The format of a number, such as `uint32`, tells a model nothing.
fn is_worth_telling(keyword: &str, schema: &Object) -> bool {
    let is_string = |kind: &Value| {
        *kind == "string" || kind.as_array().is_some_and(|all| all.contains(&"string".into()))
    };
    keyword != "format" || schema.get("type").is_none_or(is_string)
}
