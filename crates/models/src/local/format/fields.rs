//! The keys and types that a schema allows, wherever in its parts they are declared.

use std::collections::BTreeSet;
use std::ptr;

use serde_json::{Value, json};

use crate::json_type::type_of;
use crate::local::schema;

pub(super) struct Field {
    pub(super) key: String,
    pub(super) schema: Value,
    pub(super) is_required: bool,
}

const TYPES: [&str; 6] = ["string", "number", "boolean", "null", "array", "object"];

/// The keys that an object may have. There are none where it may have any.
pub(super) fn fields(root: &Value, schema: &Value) -> Option<Vec<Field>> {
    let parts = parts(root, schema);
    let mut declared: Vec<(&String, Vec<&Value>)> = Vec::new();
    for (key, schema) in parts.iter().filter_map(|(it, _)| it["properties"].as_object()).flatten() {
        let at = declared.iter().position(|(known, _)| *known == key).unwrap_or(declared.len());
        declared.extend((at == declared.len()).then(|| (key, Vec::new())));
        declared[at].1.extend(schema.is_object().then_some(schema));
    }
    let is_closed = parts.iter().any(|(it, _)| it["additionalProperties"] == false);
    let required = parts.iter().filter(|(_, always)| *always).map(|(it, _)| &it["required"]);
    let required: Vec<_> = required.filter_map(Value::as_array).flatten().collect();
    let field = |(key, schemas): (&String, Vec<&Value>)| Field {
        key: key.clone(),
        schema: match schemas[..] {
            [] => json!({}),
            [schema] => schema.clone(),
            _ => json!({ "anyOf": schemas }),
        },
        is_required: required.iter().any(|it| *it == key),
    };
    (is_closed || !declared.is_empty()).then(|| declared.into_iter().map(field).collect())
}

/// The types that a value may have, with `number` for integers too.
pub(super) fn types(root: &Value, schema: &Value) -> BTreeSet<&'static str> {
    let mut types = BTreeSet::new();
    for (part, _) in parts(root, schema) {
        let stated = part["type"].as_array().map_or(vec![&part["type"]], |it| it.iter().collect());
        let is_stated = |name: &&str| {
            stated.iter().any(|it| *it == name || *it == "integer" && *name == "number")
        };
        match choices(part) {
            Some(choices) => types.extend(choices.into_iter().map(type_of)),
            None if part["type"].is_null() && part["properties"].is_object() => {
                types.insert("object");
            }
            None => types.extend(TYPES.into_iter().filter(is_stated)),
        }
    }
    if types.is_empty() { TYPES.into() } else { types }
}

/// The only values that `schema` itself allows, if it lists them.
pub(super) fn choices(schema: &Value) -> Option<Vec<&Value>> {
    let listed = schema["enum"].as_array().filter(|it| !it.is_empty());
    schema.get("const").map(|it| vec![it]).or(listed.map(|it| it.iter().collect()))
}

/// `schema` and all that it refers to or combines, each with whether it always applies.
fn parts<'a>(root: &'a Value, schema: &'a Value) -> Vec<(&'a Value, bool)> {
    let (mut parts, mut next) = (vec![(schema, true)], 0);
    while let Some(&(part, always)) = parts.get(next) {
        let list = |keyword: &str| part[keyword].as_array().into_iter().flatten();
        let target = part.as_object().and_then(|it| schema::resolve(root, it));
        let sure = target.into_iter().chain(list("allOf")).map(|it| (it, always));
        for found in sure.chain(list("anyOf").chain(list("oneOf")).map(|it| (it, false))) {
            if !parts.iter().any(|(known, _)| ptr::eq(*known, found.0)) {
                parts.push(found);
            }
        }
        next += 1;
    }
    parts
}
