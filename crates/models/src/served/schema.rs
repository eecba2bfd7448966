//! The schemas of tools and answers, as servers accept them.
//!
//! llama.cpp makes a grammar of each schema, and refuses a request over one that it cannot use.
//! Ollama follows no reference, refuses `true` as a schema, and crashes on some patterns for an
//! answer. The client still validates against the original.

use countersign::protocol::Object;
use serde_json::Value;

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
/// A grammar repeats a rule for each item, so it holds only short lists to their length.
const COUNTS: [&str; 2] = ["minItems", "maxItems"];
const MOST_COUNTED: u64 = 32;
/// Bounds the copying of definitions that refer to each other.
const MOST_INLINED: usize = 256;
const DEEPEST_INLINED: usize = 8;

pub(super) fn arguments(schema: &Value) -> Object {
    Simplifier::run(schema, false)
}

pub(super) fn output(schema: &Value) -> Value {
    Simplifier::run(schema, true).into()
}

/// An [`output`] schema as OpenAI's strict mode takes it, unless that would change what can be
/// said: the root is an object, each value has a type, and each object requires all its keys.
#[cfg(feature = "openai")]
pub(super) fn strict(schema: &Value) -> Option<Value> {
    fn close(schema: &mut Value) -> Option<()> {
        let schema = schema.as_object_mut()?;
        let has = |keyword: &&str| schema.contains_key(*keyword);
        let lacking =
            ["allOf", "oneOf", "prefixItems", "minProperties", "maxProperties", "default"];
        if lacking.iter().any(has) || ["type", "anyOf"].into_iter().filter(has).count() != 1 {
            return None;
        }
        let (is_array, is_object) = (has_type(schema, "array"), has_type(schema, "object"));
        if is_array {
            close(schema.get_mut("items")?)?;
        }
        if is_object {
            let required =
                schema.entry("required").or_insert(Value::Array(Vec::new())).as_array()?.clone();
            let properties = schema.get_mut("properties")?.as_object_mut()?;
            let is_required = |name: &str| required.contains(&name.into());
            properties
                .iter_mut()
                .try_for_each(|(name, it)| close(it).filter(|()| is_required(name)))?;
            (*schema.entry("additionalProperties").or_insert(false.into()) == false)
                .then_some(())?;
        }
        schema
            .get_mut("anyOf")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .try_for_each(close)
    }
    let mut schema = Some(schema).filter(|it| it["type"] == "object")?.clone();
    close(&mut schema).map(|()| schema)
}

struct Simplifier<'a> {
    root: &'a Value,
    keeps_counts: bool,
    /// The references that are being copied.
    open: Vec<&'a str>,
    inlined: usize,
}

impl<'a> Simplifier<'a> {
    fn run(root: &'a Value, keeps_counts: bool) -> Object {
        Self { root, keeps_counts, open: Vec::new(), inlined: 0 }.schema(root)
    }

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
                (name, _)
                    if self.keeps_counts
                        && COUNTS.contains(&name)
                        && value.as_u64().is_some_and(|count| count <= MOST_COUNTED) =>
                {
                    value.clone()
                }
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
        tell(&mut simple, &told.join(", "));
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

/// Adds to the description, in brackets.
pub(super) fn tell(schema: &mut Object, words: &str) {
    if !words.is_empty() {
        let description = schema.get("description").and_then(Value::as_str).unwrap_or_default();
        let description = format!("{description} ({words})");
        schema.insert("description".into(), description.trim_start().into());
    }
}

/// The format of a number, such as `uint32`, tells a model nothing.
fn is_worth_telling(keyword: &str, schema: &Object) -> bool {
    keyword != "format" || !schema.contains_key("type") || has_type(schema, "string")
}

pub(super) fn has_type(schema: &Object, name: &str) -> bool {
    let kind = schema.get("type").unwrap_or(&Value::Null);
    *kind == name || kind.as_array().is_some_and(|all| all.contains(&name.into()))
}
