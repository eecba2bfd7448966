//! A server's JSON Schema, as it is read here.

mod references;
mod repair;

use serde_json::{Value, json};

/// The keys under these are names, and no keywords.
const NAMED_SCHEMAS: [&str; 5] =
    ["$defs", "definitions", "dependentSchemas", "patternProperties", "properties"];
/// These hold a schema, or a list of them.
const NESTING: &str = "additionalItems additionalProperties allOf anyOf contains contentSchema else \
    if items not oneOf prefixItems propertyNames then unevaluatedItems unevaluatedProperties";
/// Each of these can refuse `null`, whatever the `type` says.
const COMPOSING: [&str; 7] = ["$ref", "allOf", "anyOf", "const", "if", "not", "oneOf"];

/// A tool's schema in each of its uses.
#[derive(Clone, PartialEq)]
pub(crate) struct Schemas {
    /// Consents are bound to this one, so they outlast a change in how it is read.
    pub(crate) written: Value,
    /// What the model is shown.
    pub(crate) offered: Value,
    /// What arguments must fit.
    pub(crate) checked: Value,
    /// The faulty keywords that neither of those has.
    pub(crate) ignored: Vec<String>,
}

impl Schemas {
    pub(crate) fn read(written: Value) -> Self {
        let mut offered = written.clone();
        references::drop_unused_definitions(&mut offered);
        let mut ignored = Vec::new();
        if !compiles(&offered) {
            // A reference that dangles may mean a definition that seemed unused.
            offered.clone_from(&written);
            ignored = repair::repair(&mut offered);
            references::drop_unused_definitions(&mut offered);
        }
        let mut checked = offered.clone();
        honour_nullable(&mut checked);
        if checked != offered && !compiles(&checked) {
            checked.clone_from(&offered);
        }
        Self { written, offered, checked, ignored }
    }
}

/// Says in JSON Schema's own words what OpenAPI's `nullable` means.
fn honour_nullable(root: &mut Value) {
    let Some(root) = root.as_object_mut() else { return };
    for part in root.iter_mut().flat_map(|(keyword, value)| subschemas(keyword, value)) {
        honour_nullable(part);
        if part["nullable"] != true && part["x-nullable"] != true {
            continue;
        }
        if COMPOSING.iter().any(|keyword| part.get(keyword).is_some()) {
            // Unlike `anyOf`, this keeps the error that says what is wrong with another value.
            *part = json!({"if": {"type": "null"}, "else": part.take()});
            continue;
        }
        for (keyword, nothing) in [("type", json!("null")), ("enum", Value::Null)] {
            match part.get_mut(keyword) {
                Some(Value::Array(list)) if !list.contains(&nothing) => list.push(nothing),
                Some(one) if one.is_string() && *one != nothing => {
                    *one = json!([one.take(), nothing])
                }
                _ => {}
            }
        }
    }
}

/// Whether the gate will take the schema.
fn compiles(schema: &Value) -> bool {
    jsonschema::options().offline().build(schema).is_ok()
}

/// The schemas in a keyword's value.
fn subschemas<'a>(keyword: &str, value: &'a mut Value) -> Vec<&'a mut Value> {
    let nests = NESTING.split_whitespace().any(|nesting| nesting == keyword);
    if nests && value.is_object() {
        return vec![value];
    }
    match value {
        Value::Array(list) if nests => list.iter_mut().collect(),
        Value::Object(named) => {
            // The older `dependencies` may hold lists of names too.
            let is_schema = |it: &&mut Value| {
                NAMED_SCHEMAS.contains(&keyword) || keyword == "dependencies" && it.is_object()
            };
            named.values_mut().filter(is_schema).collect()
        }
        _ => Vec::new(),
    }
}

/// Removes each default that `fault` objects to, since a changed one would be sent as if it were
/// the real value. The description then gives the reason.
pub(crate) fn drop_defaults(schema: &mut Value, fault: &impl Fn(&Value) -> Option<String>) {
    visit(schema, &|schema| {
        let Some(why) = schema.get("default").and_then(fault) else { return };
        schema.remove("default");
        let said = schema.get("description").and_then(Value::as_str).unwrap_or_default();
        let description = format!("{said} (The server's default is left out: {why}.)");
        schema.insert("description".into(), description.trim_start().into());
    });
}

/// Changes the parts that only a reader uses.
pub(crate) fn change_prose(schema: &mut Value, change: &impl Fn(&Value) -> Value) {
    visit(schema, &|schema| {
        for key in ["$comment", "description", "enumNames", "examples", "title"] {
            if let Some(prose) = schema.get_mut(key) {
                *prose = change(prose);
            }
        }
    });
}

fn visit(schema: &mut Value, change: &impl Fn(&mut serde_json::Map<String, Value>)) {
    match schema {
        Value::Array(schemas) => schemas.iter_mut().for_each(|schema| visit(schema, change)),
        Value::Object(schema) => {
            change(schema);
            for (key, value) in schema {
                match (key.as_str(), value) {
                    ("const" | "default" | "enum" | "examples", _) => {}
                    (key, Value::Object(named)) if NAMED_SCHEMAS.contains(&key) => {
                        named.values_mut().for_each(|schema| visit(schema, change));
                    }
                    (_, value) => visit(value, change),
                }
            }
        }
        _ => {}
    }
}
