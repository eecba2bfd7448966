//! Calls are held to their schemas, whatever the model would rather write.

use std::fs;

use countersign::protocol::ToolDefinition;
use serde_json::{Value, json};

use super::harness::{Heard, PLAIN, WITH_TOOLS, ask, user};
use super::scripted::{Scripted, checkpoint};
use crate::LocalModel;

fn attempt(schema: &Value, wanted: &str) -> Heard {
    let call = format!("<tool_call>\n{{\"name\": \"t\", \"arguments\": {wanted}}}\n</tool_call>");
    let tool = ToolDefinition::new("t", "").parameters(schema.clone());
    ask(&Scripted::saying(WITH_TOOLS, &call).model(), &[user("Go")], &[tool])
}

/// The model can write `good`, and what comes of wanting each of `bad` is different, and valid.
#[track_caller]
fn assert_holds(schema: Value, good: &str, bad: &[&str]) {
    let heard = attempt(&schema, good);
    assert_eq!((heard.calls, heard.notices), (vec![format!("t {good}")], Vec::new()));
    for wanted in bad {
        let heard = attempt(&schema, wanted);
        let written = heard.calls[0].strip_prefix("t ").unwrap();
        assert_ne!(written, *wanted);
        assert!(
            jsonschema::is_valid(&schema, &serde_json::from_str(written).unwrap()),
            "{written}"
        );
    }
}

#[test]
fn keywords_that_no_grammar_knows_are_tolerated() {
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "properties": {
            "tags": { "type": "array", "items": { "type": "string", "format": "tag" }, "uniqueItems": true },
            "default": { "type": "integer", "format": "uint32", "minimum": 0, "default": 1 },
        },
        "required": ["default"],
        "unevaluatedProperties": false,
        "x-guidance": "nonsense",
    });
    assert_holds(schema, r#"{"default": 3, "tags": ["a"]}"#, &[r#"{"default": -3}"#, "{}"]);
}

#[test]
fn keys_cannot_be_invented() {
    let schema = json!({
        "properties": { "a": { "$ref": "#/$defs/A" } },
        "$defs": { "A": { "type": "object", "properties": { "b": { "type": "boolean" } } } },
    });
    assert_holds(schema, r#"{"a": {"b": true}}"#, &[r#"{"z": 1}"#, r#"{"a": {"z": 1}}"#]);
    assert_holds(json!({ "type": "object" }), "{}", &[r#"{"z": 1}"#]);
}

#[test]
fn a_map_takes_any_keys() {
    let schema = json!({ "type": "object", "additionalProperties": { "type": "integer" } });
    assert_holds(schema, r#"{"y": 1, "z": 2}"#, &[r#"{"z": true}"#]);
}

#[test]
fn a_flattened_enum_keeps_the_keys_of_its_variants() {
    let schema = json!({
        "type": "object",
        "properties": { "id": { "type": "integer" } },
        "required": ["id"],
        "oneOf": [
            { "properties": { "kind": { "const": "a" } }, "required": ["kind"], "$ref": "#/$defs/A" },
            { "properties": { "kind": { "const": "b" } }, "required": ["kind"] },
        ],
        "$defs": { "A": { "properties": { "x": { "type": "integer" } }, "required": ["x"] } },
    });
    assert_holds(
        schema,
        r#"{"id": 1, "kind": "a", "x": 2}"#,
        &[r#"{"id": 1, "kind": "b", "z": 2}"#],
    );
}

#[test]
fn a_schema_may_refer_to_itself() {
    let schema = json!({ "type": "object", "properties": { "next": { "anyOf": [{ "$ref": "#" }, { "type": "null" }] } } });
    assert_holds(schema, r#"{"next": {"next": null}}"#, &[r#"{"next": {"z": 1}}"#]);
}

#[test]
fn a_pattern_that_looks_ahead_is_left_to_the_client() {
    let schema = json!({ "properties": { "s": { "type": "string", "pattern": "^(?!x)" } } });
    assert_holds(schema, r#"{"s": "a"}"#, &[r#"{"s": 1}"#]);
}

#[test]
fn an_unusable_schema_still_gives_an_object_and_a_notice() {
    let schema = json!({ "properties": { "a": { "$ref": "#/nowhere" } } });
    let heard = attempt(&schema, r#"{"a": 1}"#);
    assert_eq!(heard.calls, [r#"t {"a": 1}"#]);
    assert!(heard.notices[0].contains("schema of t"));
}

#[test]
fn random_weights_run_from_a_folder_to_a_repeatable_reply() {
    let tiny = checkpoint(json!({}));
    let folder = tiny.save(1);
    let config = json!({ "eos_token": "<|im_end|>", "chat_template": PLAIN });
    fs::write(folder.join("tokenizer_config.json"), config.to_string()).unwrap();
    let file = tiny.locate(&folder).unwrap();
    let model = LocalModel::load(file.to_str().unwrap(), |_| {}).unwrap().reply_limit(12);

    let history = [user("Hi")];
    let (first, again) = (ask(&model, &history, &[]), ask(&model, &history, &[]));
    assert_eq!((&first.error, again.new_input()), (&None, 1));
    assert!(!first.text.is_empty() && first.text == again.text, "{first:?} {again:?}");
}
