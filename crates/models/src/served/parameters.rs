//! A tool's parameters, in the few keywords that reach the model on every server.
//!
//! OpenAI and Anthropic refuse a choice at the top level, and OpenAI an array without `items`.
//! Ollama drops `oneOf`, `allOf` and `const`. The gate still validates against the original.

use countersign::protocol::Object;
use serde_json::{Value, json};

use super::schema::{self, has_type, tell};
use crate::json_type::type_of;

pub(super) struct Parameters {
    /// One object. It has the properties of all the forms that the arguments may take.
    pub(super) schema: Object,
    /// For each choice at the top level, its forms in words, a line each.
    pub(super) forms: Vec<String>,
}

impl Parameters {
    /// The model is told the `dropped` keywords in words too.
    pub(super) fn new(root: &Value, dropped: &[&str]) -> Self {
        let (mut schema, mut forms) = (schema::arguments(root), Vec::new());
        flatten(&mut schema, &mut forms);
        schema.retain(|keyword, _| keyword != "enum" && keyword != "const");
        schema.insert("type".into(), "object".into());
        schema.entry("properties").or_insert(json!({}));
        subschemas(&mut schema).for_each(|it| simplify(it, dropped));
        Self { schema, forms }
    }
}

/// Makes one object of a choice between objects.
fn flatten(schema: &mut Object, told: &mut Vec<String>) {
    for mut part in take_list(schema, "allOf") {
        flatten(&mut part, told);
        merge(schema, part);
    }
    for keyword in ["anyOf", "oneOf"] {
        let mut forms = take_list(schema, keyword);
        forms.retain(|form| !form.contains_key("type") || has_type(form, "object"));
        forms.iter_mut().for_each(|form| flatten(form, told));
        let Some(first) = forms.first() else { continue };
        let in_all = |name: &&Value| forms.iter().all(|form| required(form).contains(name));
        let always = Vec::from_iter(required(first).iter().filter(in_all));
        let mut either = Object::new();
        for (name, _) in forms.iter().flat_map(properties) {
            let all = forms.iter().filter_map(|form| form.get("properties")?.get(name));
            either.entry(name).or_insert_with(|| any_of(all));
        }
        let mut union = Object::from_iter([("properties".to_owned(), either.into())]);
        union.extend((!always.is_empty()).then(|| ("required".to_owned(), json!(always))));
        merge(schema, union);
        told.extend(
            (forms.len() > 1).then(|| Vec::from_iter(forms.iter().map(outline)).join("\n")),
        );
    }
}

/// Such as `- kind="card", number, optional note: Pays by card`.
fn outline(form: &Object) -> String {
    let defined = properties(form).map(|(name, property)| {
        let optional = if required(form).contains(&json!(name)) { "" } else { "optional " };
        match (property.get("const"), property["enum"].as_array().map(Vec::as_slice)) {
            (Some(only), _) | (_, Some([only])) => format!("{optional}{name}={only}"),
            _ => format!("{optional}{name}"),
        }
    });
    let named = required(form).iter().filter_map(Value::as_str);
    let others = named.filter(|name| properties(form).all(|(it, _)| it != name)).map(str::to_owned);
    let names = Vec::from_iter(defined.chain(others)).join(", ");
    description(form).map_or_else(|| format!("- {names}"), |about| format!("- {names}: {about}"))
}

fn simplify(schema: &mut Object, dropped: &[&str]) {
    while schema.contains_key("allOf") {
        take_list(schema, "allOf").into_iter().for_each(|part| merge(schema, part));
    }
    if let Some(only) = schema.remove("const") {
        schema.entry("type").or_insert(type_of(&only).into());
        schema.insert("enum".into(), json!([only]));
    }
    if !schema.contains_key("anyOf")
        && let Some(forms) = schema.remove("oneOf")
    {
        schema.insert("anyOf".into(), forms);
    }
    give_items(schema);
    subschemas(schema).for_each(|it| simplify(it, dropped));
    join_enums(schema);

    let stated = dropped.iter().filter_map(|keyword| Some((keyword, schema.get(*keyword)?)));
    let telling = stated.filter(|(keyword, value)| {
        if **keyword == "additionalProperties" { value.is_object() } else { !value.is_null() }
    });
    let told = Vec::from_iter(telling.map(|(keyword, value)| format!("{keyword}: {value}")));
    tell(schema, &told.join(", "));
}

/// Every array gets one schema for its items. The order within a tuple is told in words.
fn give_items(schema: &mut Object) {
    let is_old_tuple = schema.get("items").is_some_and(Value::is_array);
    match schema.remove(if is_old_tuple { "items" } else { "prefixItems" }) {
        Some(Value::Array(places)) if !places.is_empty() => {
            let rest = schema.remove("items").filter(|it| *it != json!({}));
            schema.insert("items".into(), any_of(places.iter().chain(&rest)));
            tell(schema, &format!("first items, in order: {}", json!(places)));
        }
        _ if has_type(schema, "array") => drop(schema.entry("items").or_insert(json!({}))),
        _ => {}
    }
}

/// A choice between values of one type, such as a documented Rust enum, becomes one `enum`. Many
/// chat templates show only a property's type, description and `enum`.
fn join_enums(schema: &mut Object) {
    let Some(Value::Array(forms)) = schema.get("anyOf") else { return };
    let Some(kind) = forms.first().and_then(|form| form.get("type")).cloned() else { return };
    if !forms.iter().all(|form| form["type"] == kind && form["enum"].is_array()) {
        return;
    }
    let (mut values, mut told) = (Vec::new(), Vec::new());
    for form in take_list(schema, "anyOf") {
        let its_values = form["enum"].as_array().into_iter().flatten();
        let names = Vec::from_iter(its_values.clone().map(Value::to_string)).join(", ");
        told.extend(description(&form).map(|about| format!("{names}: {about}")));
        values.extend(its_values.cloned());
    }
    schema.insert("type".into(), kind);
    schema.insert("enum".into(), distinct(&values).into());
    tell(schema, &told.join("; "));
}

/// Adds what `part` says and `schema` does not.
fn merge(schema: &mut Object, part: Object) {
    for (keyword, value) in part {
        match (keyword.as_str(), schema.get_mut(&keyword), value) {
            ("properties", Some(Value::Object(own)), Value::Object(more)) => {
                for (name, property) in more {
                    match (own.entry(name).or_insert(json!({})), property) {
                        (Value::Object(own), Value::Object(more)) => merge(own, more),
                        (own, property) => *own = property,
                    }
                }
            }
            ("required", Some(Value::Array(own)), Value::Array(more)) => {
                *own = distinct(own.iter().chain(&more));
            }
            (_, None, value) => drop(schema.insert(keyword, value)),
            _ => {}
        }
    }
}

fn any_of<'a>(forms: impl Iterator<Item = &'a Value>) -> Value {
    match &distinct(forms)[..] {
        [only] => only.clone(),
        forms => json!({ "anyOf": forms }),
    }
}

fn distinct<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<Value> {
    let mut seen = std::collections::HashSet::new();
    values.into_iter().filter(|value| seen.insert(*value)).cloned().collect()
}

fn subschemas(schema: &mut Object) -> impl Iterator<Item = &mut Object> {
    let inner = schema.iter_mut().flat_map(|(keyword, value)| match (keyword.as_str(), value) {
        ("properties", Value::Object(named)) => named.values_mut().collect(),
        ("anyOf" | "oneOf", Value::Array(forms)) => forms.iter_mut().collect(),
        ("items" | "additionalProperties", value) => vec![value],
        _ => Vec::new(),
    });
    inner.filter_map(Value::as_object_mut)
}

fn take_list(schema: &mut Object, keyword: &str) -> Vec<Object> {
    schema.remove(keyword).and_then(|list| serde_json::from_value(list).ok()).unwrap_or_default()
}

fn properties(schema: &Object) -> impl Iterator<Item = (&String, &Value)> {
    schema.get("properties").and_then(Value::as_object).into_iter().flatten()
}

fn required(schema: &Object) -> &[Value] {
    schema.get("required").and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn description(schema: &Object) -> Option<&str> {
    schema.get("description")?.as_str()
}
