//! Reduces a JSON Schema to what a grammar can hold a model to.
//!
//! The client still validates each call and answer against the original.

use countersign::protocol::{Object, ToolDefinition};
use serde_json::{Value, json};

/// Keywords that pass unchanged.
const PLAIN: [&str; 12] = [
    "$ref",
    "type",
    "const",
    "enum",
    "required",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minItems",
    "minLength",
    "description",
];
/// Keywords that a grammar can hold only for some values: a pattern may look ahead, say.
const DELICATE: [&str; 3] = ["pattern", "format", "multipleOf"];
/// Keywords whose grammar can grow too large.
const COUNTS: [&str; 4] = ["maxLength", "maxItems", "minProperties", "maxProperties"];
const COMBINATORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];
/// Bounds the copying of definitions that refer to each other.
const MOST_INLINED: usize = 64;

/// How much of a schema to keep.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Full,
    /// Without the [`DELICATE`] keywords.
    Counted,
    /// Types, keys and choices, without the [`COUNTS`] either.
    Shape,
}

impl Detail {
    /// The most exact first.
    pub(super) const ALL: [Self; 3] = [Self::Full, Self::Counted, Self::Shape];
}

/// The schema of `tool`'s arguments: an object that takes no undeclared keys, required keys first.
pub(super) fn simplify(tool: &ToolDefinition, detail: Detail) -> Value {
    let mut root = tool.parameters.as_ref().and_then(Value::as_object).cloned().unwrap_or_default();
    root.insert("type".into(), "object".into());
    let says_keys =
        ["additionalProperties", "patternProperties", "$ref"].iter().chain(&COMBINATORS);
    if !says_keys.into_iter().any(|keyword| root.contains_key(*keyword)) {
        root.entry("properties").or_insert(json!({}));
    }
    let root = Value::Object(root);
    Simplifier { root: &root, detail, inlined: 0 }.schema(&root, true)
}

/// The schema of an answer, which may be of any type.
pub(super) fn simplify_output(schema: &Value, detail: Detail) -> Value {
    let root = Value::Object(schema.as_object().cloned().unwrap_or_default());
    Simplifier { root: &root, detail, inlined: 0 }.schema(&root, true)
}

struct Simplifier<'a> {
    root: &'a Value,
    detail: Detail,
    inlined: usize,
}

impl Simplifier<'_> {
    /// A schema that is not `whole` describes an object together with others, so it must leave
    /// room for their keys.
    fn schema(&mut self, schema: &Value, whole: bool) -> Value {
        let Some(source) = schema.as_object() else { return schema.clone() };
        let has_parts = source.contains_key("properties")
            || source.get("allOf").and_then(Value::as_array).is_some_and(|parts| parts.len() > 1);
        let alone = whole && !has_parts;

        let mut simple = Object::new();
        for (keyword, value) in source {
            let (keyword, value) = match keyword.as_str() {
                "properties" | "patternProperties" | "$defs" | "definitions" => {
                    let named = value.as_object().into_iter().flatten();
                    (
                        keyword.as_str(),
                        named.map(|(name, it)| (name.clone(), self.schema(it, true))).collect(),
                    )
                }
                "items" | "prefixItems" | "additionalItems" | "additionalProperties" => {
                    (keyword.as_str(), self.each(value, true))
                }
                name if COMBINATORS.contains(&name) => (name, self.each(value, alone)),
                name if PLAIN.contains(&name) => (name, value.clone()),
                name if DELICATE.contains(&name) && self.detail == Detail::Full => {
                    (name, value.clone())
                }
                name if COUNTS.contains(&name) && self.detail != Detail::Shape => {
                    (name, value.clone())
                }
                _ => continue,
            };
            simple.insert(keyword.to_owned(), value);
        }
        if !alone {
            self.inline_reference(&mut simple);
        }
        if whole && has_parts {
            close(&mut simple);
        }
        simple.into()
    }

    fn each(&mut self, schemas: &Value, whole: bool) -> Value {
        match schemas {
            Value::Array(list) => list.iter().map(|schema| self.schema(schema, whole)).collect(),
            schema => self.schema(schema, whole),
        }
    }

    /// A definition is closed where it stands, so a part that refers to one gets an open copy.
    fn inline_reference(&mut self, schema: &mut Object) {
        let Some(target) = resolve(self.root, schema) else { return };
        if self.inlined == MOST_INLINED {
            return;
        }
        self.inlined += 1;
        let copy = self.schema(target, false);
        schema.remove("$ref");
        if let Value::Array(parts) = schema.entry("allOf").or_insert(json!([])) {
            parts.push(copy);
        }
    }
}

/// What the `$ref` of `schema` points to within `root`.
pub(super) fn resolve<'a>(root: &'a Value, schema: &Object) -> Option<&'a Value> {
    root.pointer(schema.get("$ref")?.as_str()?.strip_prefix('#')?)
}

/// Forbids keys that neither `schema` nor its parts declare. A grammar fixes the order of keys,
/// and a model starts with those that it must give, so they go first.
fn close(schema: &mut Object) {
    let mut names = Vec::new();
    declared_keys(schema, &mut names);
    if names.is_empty() && !schema.contains_key("properties") {
        return;
    }
    let own = schema.get("properties").cloned().unwrap_or_default();
    let described = |name: String| (name.clone(), own.get(&name).cloned().unwrap_or(true.into()));
    schema.insert("properties".into(), names.into_iter().map(described).collect());
    let others = schema.entry("additionalProperties").or_insert(false.into());
    if *others == true || *others == json!({}) {
        *others = false.into();
    }
}

fn declared_keys(schema: &Object, names: &mut Vec<String>) {
    let list = |keyword: &str| schema.get(keyword).and_then(Value::as_array).into_iter().flatten();
    names.extend(list("required").filter_map(Value::as_str).map(str::to_owned));
    let properties = schema.get("properties").and_then(Value::as_object);
    names.extend(properties.into_iter().flat_map(Object::keys).cloned());
    for part in COMBINATORS.into_iter().flat_map(list).filter_map(Value::as_object) {
        declared_keys(part, names);
    }
}
