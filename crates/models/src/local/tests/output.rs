//! An answer that must fit a schema.

use countersign::ModelRequest;
use countersign::protocol::{Message, ToolDefinition};
use serde_json::{Value, json};

use super::harness::{Heard, PLAIN, WITH_TOOLS, after_pay, ask_for, pay, user};
use super::scripted::Scripted;

const FITS: &str = r#"{"n": 5}"#;

fn schema() -> Value {
    pay().parameters.unwrap()
}

fn answer(
    engine: &Scripted,
    history: &[Message],
    tools: &[ToolDefinition],
    schema: Value,
) -> Heard {
    ask_for(&engine.model(), ModelRequest::new(history.into(), tools.into()).output_schema(schema))
}

fn held_to(schema: Value, wanted: &str) -> Heard {
    answer(&Scripted::saying(WITH_TOOLS, wanted), &[user("Hi")], &[], schema)
}

#[test]
fn the_answer_fits_whatever_the_model_would_write() {
    let validator = jsonschema::validator_for(&schema()).unwrap();
    for template in [PLAIN, WITH_TOOLS] {
        for wanted in
            ["Sure!", "```json\n{}", r#"{"n": "five"}"#, "\n\n\n\n\n\n", "<think>a</think>b"]
        {
            let heard = answer(&Scripted::saying(template, wanted), &[user("Hi")], &[], schema());
            let value = serde_json::from_str(&heard.text).unwrap_or_else(|_| panic!("{heard:?}"));
            assert!(validator.is_valid(&value) && heard.notices.is_empty(), "{heard:?}");
        }
    }
}

#[test]
fn reasoning_may_come_first_and_nothing_may_follow() {
    let heard = held_to(schema(), &format!("<think>\nhm\n</think>\n\n{FITS} Anything else?"));
    assert_eq!((&*heard.reasoning, &*heard.text), ("hm", FITS));
}

#[test]
fn an_answer_may_be_of_any_type() {
    let list = json!({ "type": "array", "items": { "enum": ["a", "b"] } });
    let cases =
        [(json!({ "type": "integer" }), "42"), (list, r#"["b", "a"]"#), (json!(true), "null")];
    for (schema, wanted) in cases {
        let heard = held_to(schema, wanted);
        assert_eq!((&*heard.text, heard.error, heard.notices.len()), (wanted, None, 0));
    }
}

#[test]
fn a_tool_can_still_be_called_first() {
    let call = r#"{"name": "pay", "arguments": {"n": 5}}"#;
    let calls = [
        (WITH_TOOLS, format!("<think>hm</think>\n<tool_call>\n{call}\n</tool_call>")),
        (PLAIN, format!("<tool_call>[{call}]</tool_call>")),
    ];
    for (template, call) in calls {
        let heard = answer(&Scripted::saying(template, &call), &[user("Pay")], &[pay()], schema());
        assert_eq!((&*heard.calls.concat(), &*heard.text), (r#"pay {"n": 5}"#, ""), "{heard:?}");
    }
}

#[test]
fn after_a_denial_no_words_are_put_before_the_answer() {
    let history = after_pay("{}", "Declined", Some("denied"));
    assert_eq!(answer(&Scripted::saying(PLAIN, FITS), &history, &[pay()], schema()).text, FITS);
}

#[test]
fn a_schema_that_no_grammar_can_hold_still_gives_json() {
    let lookahead = json!({ "type": "string", "pattern": "^(?=a)", "not": { "const": "b" } });
    let heard = held_to(lookahead, r#""ab""#);
    assert_eq!((&*heard.text, heard.notices.len()), (r#""ab""#, 0));

    let heard = held_to(json!({ "$ref": "#/$defs/missing" }), FITS);
    assert_eq!(heard.text, FITS);
    assert!(heard.notices[0].contains("could not be used to guide"), "{heard:?}");
}

#[test]
fn an_answer_that_is_cut_off_or_goes_in_circles_ends_with_a_notice() {
    let engine = Scripted::saying(WITH_TOOLS, &format!("\"{}", "ab".repeat(200)));
    let request = ModelRequest::new(vec![user("Hi")], Vec::new()).output_schema(json!({}));
    for (limit, told) in [(9, "cut off"), (999, "kept repeating")] {
        let heard = ask_for(&engine.model().reply_limit(limit), request.clone());
        assert!(heard.notices[0].contains(told), "{heard:?}");
    }
}
