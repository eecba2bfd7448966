//! A tool as a function signature, which takes half the tokens of its JSON Schema.

use countersign::protocol::ToolDefinition;
use serde_json::Value;

use crate::local::schema::{self, Detail};

/// Schemas may refer to themselves. Below this depth the grammar alone guides the model.
const DEEPEST: usize = 6;

/// `name(key: type, optional?: type): description`, then a line for each described key.
pub(super) fn signature(tool: &ToolDefinition) -> String {
    let root = schema::simplify(tool, Detail::Shape);
    let keys = if root["properties"].is_object() {
        fields(&root, &root, 0)
    } else {
        type_of(&root, &root, 0)
    };
    let mut text = format!("{}({keys}): {}", tool.name, tool.description);
    for (key, property) in root["properties"].as_object().into_iter().flatten() {
        if let Some(description) = property["description"].as_str() {
            text.push_str(&format!("\n  {key}: {description}"));
        }
    }
    text
}

fn fields(object: &Value, root: &Value, depth: usize) -> String {
    let required =
        |key: &str| object["required"].as_array().is_some_and(|keys| keys.contains(&key.into()));
    let fields = object["properties"].as_object().into_iter().flatten().map(|(key, schema)| {
        format!(
            "{key}{}: {}",
            if required(key) { "" } else { "?" },
            type_of(schema, root, depth + 1)
        )
    });
    fields.collect::<Vec<_>>().join(", ")
}

fn type_of(schema: &Value, root: &Value, depth: usize) -> String {
    let Some(keywords) = schema.as_object().filter(|_| depth <= DEEPEST) else {
        return "any".to_owned();
    };
    let inner = |schema: &Value| type_of(schema, root, depth + 1);
    let named = |name: &str| match name {
        "array" => match inner(&schema["items"]) {
            items if items.contains(" | ") => format!("({items})[]"),
            items => format!("{items}[]"),
        },
        name => name.to_owned(),
    };
    let list = |keyword: &str| schema[keyword].as_array();
    let choices: Vec<_> = if let Some(value) = keywords.get("const") {
        vec![value.to_string()]
    } else if let Some(values) = list("enum") {
        values.iter().map(Value::to_string).collect()
    } else if keywords.contains_key("properties") {
        vec![format!("{{{}}}", fields(schema, root, depth))]
    } else if let Some(target) = schema::resolve(root, keywords) {
        vec![inner(target)]
    } else if let Some(parts) = list("anyOf").or(list("oneOf")).or(list("allOf")) {
        parts.iter().map(inner).collect()
    } else if let Some(names) = list("type") {
        names.iter().filter_map(Value::as_str).map(named).collect()
    } else {
        vec![named(schema["type"].as_str().unwrap_or("any"))]
    };
    // Leaving a key out does for null.
    choices.into_iter().filter(|choice| choice != "null").collect::<Vec<_>>().join(" | ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_signature_shows_types_choices_and_descriptions() {
        let tool = ToolDefinition::new("draw", "Draws.").parameters(json!({
            "properties": {
                "width": { "type": ["integer", "null"], "description": "In pixels" },
                "points": { "type": "array", "items": { "$ref": "#/$defs/Point" } },
                "ink": { "oneOf": [{ "const": "red" }, { "enum": ["blue"] }] },
            },
            "required": ["points", "ink"],
            "$defs": { "Point": { "properties": { "x": { "type": "number" } }, "required": ["x"] } },
        }));
        assert_eq!(
            signature(&tool),
            "draw(points: {x: number}[], ink: \"red\" | \"blue\", width?: integer): Draws.\n  width: In pixels"
        );
        assert_eq!(signature(&ToolDefinition::new("ping", "Pings.")), "ping(): Pings.");
    }
}
