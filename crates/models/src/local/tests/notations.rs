//! Arguments that are not written as JSON are still held to their schemas, and typed by them.

use countersign::protocol::ToolDefinition;
use serde_json::{Value, json};

use super::harness::{Heard, WITH_TOOLS, ask, user};
use super::scripted::Scripted;

/// What a template shows of a call, and what comes before and after the arguments of one to `t`.
type Notation = [&'static str; 3];

const XML: Notation = [
    "<tool_call><function=probe><parameter=",
    "<tool_call>\n<function=t>\n",
    "</function>\n</tool_call>",
];
const PYTHON: Notation = ["List of tools:", "<|tool_call_start|>[t(", ")]<|tool_call_end|>"];
const GEMMA: Notation = ["<|tool_call>call:probe{", "<|tool_call>call:t{", "}<tool_call|>"];

fn attempt([sign, before, after]: Notation, schema: &Value, wanted: &str) -> Heard {
    let template = sign.to_owned() + &WITH_TOOLS.replace("<tool_call>", "");
    let engine = Scripted::saying(&template, &format!("{before}{wanted}{after}"));
    let tool = ToolDefinition::new("t", "").parameters(schema.clone());
    ask(&engine.model().reply_limit(400), &[user("Go")], &[tool])
}

#[track_caller]
fn assert_reads(notation: Notation, schema: &Value, wanted: &str, json: &str) {
    let heard = attempt(notation, schema, wanted);
    assert_eq!(
        (heard.calls, heard.notices, heard.error),
        (vec![format!("t {json}")], vec![], None)
    );
}

fn only(schema: Value) -> Value {
    json!({ "properties": { "a": schema }, "required": ["a"] })
}

#[test]
fn a_bare_value_in_xml_takes_its_type_from_the_schema() {
    let maybe = json!({ "anyOf": [{ "type": "string" }, { "type": "null" }] });
    let cases = [
        (json!({ "type": "string" }), "1.50\n", r#""1.50""#),
        (json!({ "type": "string" }), "", r#""""#),
        (json!({ "type": "number" }), "1.50\n", "1.50"),
        (json!({ "type": "boolean" }), "True\n", "true"),
        (json!({ "enum": ["5", 6] }), "6\n", "6"),
        (json!({ "enum": ["5", 6] }), "5\n", r#""5""#),
        (maybe.clone(), "None\n", "null"),
        (maybe, "12\n", r#""12""#),
        (json!({}), "[1.0]\n", "[1.0]"),
        (json!({}), "\"a\"\n", r#""\"a\"""#),
    ];
    for (schema, value, json) in cases {
        let wanted = format!("<parameter=a>\n{value}</parameter>\n");
        assert_reads(XML, &only(schema), &wanted, &format!(r#"{{"a": {json}}}"#));
    }
}

#[test]
fn python_takes_either_quote_and_either_spelling_of_a_word() {
    let wanted = r#"a=['it\'s "so"', "é\n", True, false, None, {'k': 1.50}]"#;
    let json = r#"{"a": ["it's \"so\"", "é\n", true, false, null, {"k": 1.50}]}"#;
    assert_reads(PYTHON, &only(json!({ "type": "array" })), wanted, json);
}

#[test]
fn no_arguments_maps_and_schemas_that_contain_themselves_can_be_written() {
    let map = json!({ "additionalProperties": { "type": "integer" } });
    let chain = json!({ "properties": { "a": { "$ref": "#" } } });
    let cases = [
        (XML, "<parameter=y>\n1\n</parameter>\n", "<parameter=a>\n{\"a\": {}}\n</parameter>\n"),
        (PYTHON, "y=1", "a={'a': {}}"),
        (GEMMA, "y:1", "a:{a:{}}"),
    ];
    for (notation, entry, nested) in cases {
        assert_reads(notation, &json!({}), "", "{}");
        assert_reads(notation, &map, entry, r#"{"y": 1}"#);
        assert_reads(notation, &chain, nested, r#"{"a": {"a": {}}}"#);
    }
}

#[test]
fn a_wrong_key_type_or_choice_cannot_be_written() {
    let schema = only(json!({ "enum": [7] }));
    let xml = |key, value| format!("<parameter={key}>\n{value}\n</parameter>\n");
    for (key, value) in [("z", "7"), ("a", "true"), ("a", "8")] {
        assert_reads(PYTHON, &schema, &format!("{key}={value}"), r#"{"a": 7}"#);
        assert_reads(GEMMA, &schema, &format!("{key}:{value}"), r#"{"a": 7}"#);
        assert_reads(XML, &schema, &xml(key, value), r#"{"a": 7}"#);
    }
}

#[test]
fn a_loop_leaves_the_call_unfinished_in_any_notation() {
    let round = "-tudp".repeat(70);
    let starts = [(XML, "<parameter=a>\n"), (PYTHON, "a='"), (GEMMA, "a:<|\"|>")];
    for (notation, start) in starts {
        let schema = only(json!({ "type": "string" }));
        let heard = attempt(notation, &schema, &format!("{start}{round}"));
        assert!(heard.notices[0].contains("kept repeating itself while calling"), "{heard:?}");
        assert!(serde_json::from_str::<Value>(&heard.calls[0][2..]).unwrap_err().is_eof());
    }
}
