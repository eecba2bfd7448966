//! Optional arguments without `null`. Generators spell that in ways that many agents refuse.

use schemars::{Schema, transform::transform_subschemas};
use serde_json::{Map, Value};

pub(super) fn simplify(schema: &mut Schema) {
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        let optional =
            properties.iter_mut().filter(|(name, _)| !required.iter().any(|it| it == *name));
        optional.filter_map(|(_, property)| property.as_object_mut()).for_each(remove_null);
    }
    transform_subschemas(&mut simplify, schema);
}

fn remove_null(schema: &mut Map<String, Value>) {
    schema.retain(|keyword, value| !(keyword == "default" && value.is_null()));
    if let Some([only]) = without(schema, "type", |kind| kind == "null") {
        let only = only.take();
        schema.insert("type".into(), only);
    }
    without(schema, "enum", Value::is_null);
    for keyword in ["anyOf", "oneOf"] {
        let is_null =
            |form: &Value| form["type"] == "null" || form.get("const") == Some(&Value::Null);
        let Some(forms) = without(schema, keyword, is_null) else { continue };
        forms.iter_mut().filter_map(Value::as_object_mut).for_each(remove_null);
        if let [Value::Object(only)] = forms {
            let only = std::mem::take(only);
            schema.retain(|other, _| other != keyword);
            // What the argument says of itself, such as its description, outweighs its type's.
            for (keyword, value) in only {
                schema.entry(keyword).or_insert(value);
            }
        }
    }
}

/// Takes null out of a keyword's list, unless nothing would be left, and gives the rest.
fn without<'a>(
    schema: &'a mut Map<String, Value>,
    keyword: &str,
    is_null: impl Fn(&Value) -> bool,
) -> Option<&'a mut [Value]> {
    let list = schema.get_mut(keyword)?.as_array_mut().filter(|list| !list.iter().all(&is_null))?;
    list.retain(|item| !is_null(item));
    Some(list)
}
