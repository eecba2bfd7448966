//! The schema of a Rust type, and the arguments that the type would really receive.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Map, Number, Value, json};

const BRANCHES: [&str; 3] = ["allOf", "anyOf", "oneOf"];

pub(super) fn of<A: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<A>().to_value();
    close(&mut schema);
    if let Value::Object(schema) = &mut schema {
        schema.remove("title");
        schema.entry("type").or_insert("object".into());
    }
    schema
}

/// Serde drops a field that it does not know, and a person would have been shown that field.
fn close(schema: &mut Value) {
    let Value::Object(schema) = schema else {
        return;
    };
    close_members(schema);
    if schema.contains_key("additionalProperties") || schema.contains_key("unevaluatedProperties") {
        return;
    }
    if schema.contains_key("$ref") || BRANCHES.iter().any(|key| schema.contains_key(*key)) {
        schema.insert("unevaluatedProperties".into(), false.into());
    } else if schema.get("type").is_some_and(admits_objects) {
        schema.insert("additionalProperties".into(), false.into());
    }
}

fn admits_objects(kind: &Value) -> bool {
    kind == "object"
        || kind.as_array().is_some_and(|kinds| kinds.iter().any(|kind| kind == "object"))
}

/// A branch or a definition describes only part of a value, so it stays open itself.
fn close_members(schema: &mut Map<String, Value>) {
    for (keyword, value) in schema {
        match keyword.as_str() {
            "items" | "additionalProperties" | "unevaluatedProperties" => close(value),
            "properties" | "patternProperties" | "prefixItems" => children(value).for_each(close),
            "$defs" | "allOf" | "anyOf" | "oneOf" => {
                children(value).filter_map(Value::as_object_mut).for_each(close_members);
            }
            _ => {}
        }
    }
}

fn children(value: &mut Value) -> Box<dyn Iterator<Item = &mut Value> + '_> {
    match value {
        Value::Object(members) => Box::new(members.values_mut()),
        Value::Array(items) => Box::new(items.iter_mut()),
        _ => Box::new(std::iter::empty()),
    }
}

/// Fills in the defaults, and refuses a number that the type would round.
pub(super) fn complete(root: &Value, arguments: &mut Value) -> Result<(), String> {
    visit(root, root, arguments)
}

fn visit(root: &Value, schema: &Value, value: &mut Value) -> Result<(), String> {
    let referred = schema["$ref"].as_str().and_then(|to| root.pointer(to.strip_prefix('#')?));
    if let Some(referred) = referred {
        visit(root, referred, value)?;
    }
    for keyword in BRANCHES {
        // Serde takes the first variant that fits.
        let wanted = if keyword == "allOf" { usize::MAX } else { 1 };
        let branches = schema[keyword].as_array().into_iter().flatten();
        let taken: Vec<_> =
            branches.filter(|branch| fits(root, branch, value)).take(wanted).collect();
        taken.into_iter().try_for_each(|branch| visit(root, branch, value))?;
    }
    match value {
        Value::Number(number) => check_width(number, schema["format"].as_str()),
        Value::Array(items) => items.iter_mut().enumerate().try_for_each(|(at, item)| {
            visit(root, schema["prefixItems"].get(at).unwrap_or(&schema["items"]), item)
        }),
        Value::Object(members) => {
            for (name, member) in members.iter_mut() {
                let patterned = || schema["patternProperties"].as_object()?.values().next();
                let described = schema["properties"].get(name).or_else(patterned);
                visit(root, described.unwrap_or(&schema["additionalProperties"]), member)?;
            }
            for (name, property) in schema["properties"].as_object().into_iter().flatten() {
                if !property["default"].is_null() {
                    members.entry(name).or_insert_with(|| default_of(property));
                }
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Schemars widens an `f32` default, so 0.1 would otherwise show as 0.10000000149011612.
fn default_of(property: &Value) -> Value {
    match (property["format"].as_str(), property["default"].as_f64()) {
        (Some("float"), Some(wide)) => shortest_f32(wide).into(),
        _ => property["default"].clone(),
    }
}

fn fits(root: &Value, branch: &Value, value: &Value) -> bool {
    let alone = json!({ "$defs": root.get("$defs").unwrap_or(&json!({})), "allOf": [branch] });
    // A bare reference to the root would, in this smaller document, refer to itself.
    let schema = if branch["$ref"] == "#" { root } else { &alone };
    jsonschema::validator_for(schema).is_ok_and(|validator| validator.is_valid(value))
}

fn check_width(number: &Number, format: Option<&str>) -> Result<(), String> {
    let Some(double) = number.as_f64() else {
        return Ok(());
    };
    let in_double = number.as_i128().is_none_or(|integer| double as i128 == integer);
    let exact = match format {
        Some("double") => in_double,
        Some("float") => {
            in_double && (shortest_f32(double) == double || f64::from(double as f32) == double)
        }
        _ => true,
    };
    if exact { Ok(()) } else { Err(format!("the tool would round {number}; use fewer digits")) }
}

fn shortest_f32(double: f64) -> f64 {
    (double as f32).to_string().parse().unwrap_or(f64::NAN)
}
