//! A model that is steered between calls and words, as SmolLM3 is.

use countersign::protocol::{Message, ToolDefinition};
use serde_json::json;

use super::harness::{after_pay, after_pay_with, ask, pay, user};
use super::mending::{LIKE_SMOLLM3, PAY_5};
use super::scripted::Scripted;

/// With tools in view it wants `with_tools`, by `lead` over any word, and without them an answer.
fn smollm3(with_tools: &'static str, lead: f32) -> Scripted {
    let script =
        move |prompt: &str| if prompt.contains("Pays") { with_tools } else { "Paris" }.into();
    Scripted { lead, ..Scripted::new(&LIKE_SMOLLM3.replace("TOOLS", "tools"), script) }
}

#[test]
fn a_first_call_needs_a_clear_lead_and_words_are_written_with_no_tools_in_view() {
    let reply = |with_tools, lead| {
        let heard = ask(&smollm3(with_tools, lead).model(), &[user("Hi")], &[pay()]);
        (heard.calls.len(), heard.text)
    };
    assert_eq!(reply(PAY_5, 1.5), (1, String::new()));
    assert_eq!(reply(PAY_5, 0.5), (0, "Paris".to_owned()));
    assert_eq!(reply("I cannot", 40.0), (0, "Paris".to_owned()));
}

#[test]
fn among_many_tools_a_first_call_needs_less_of_a_lead() {
    let calls = |others: usize, lead| {
        let others = (0..others).map(|it| ToolDefinition::new(format!("t{it}"), "Other"));
        let tools: Vec<_> = others.chain([pay()]).collect();
        ask(&smollm3(PAY_5, lead).model(), &[user("Hi")], &tools).calls.len()
    };
    assert_eq!([calls(1, -0.5), calls(3, -0.5), calls(19, -1.25), calls(19, -1.75)], [0, 1, 1, 0]);
}

#[test]
fn a_narrow_call_with_a_guessed_value_is_never_seen() {
    let reply = |lead| {
        let engine = Scripted { rival: Some("7"), ..smollm3(PAY_5, lead) };
        let heard = ask(&engine.model(), &[user("Pay")], &[pay()]);
        (heard.calls.concat(), heard.text)
    };
    assert_eq!(reply(1.5), (String::new(), "Paris".to_owned()));
    assert_eq!(reply(2.0), (r#"pay {"n": 5}"#.to_owned(), String::new()));
}

#[test]
fn a_look_that_misses_is_tried_once_more_with_advice() {
    let after = |name: &str, result, outcome| {
        let mut history = after_pay("{}", result, outcome);
        let Message::Assistant(step) = &mut history[1] else { unreachable!() };
        step.tool_calls.as_mut().unwrap()[0].function.name = name.to_owned();
        history
    };
    let reply = |history: &[Message]| {
        let engine = smollm3(PAY_5, -30.0);
        let heard = ask(&engine.model(), history, &[pay()]);
        (heard.calls.len(), engine.prompt().contains("\nThat "))
    };
    let empty = r#"{"entities": [], "relations": []}"#;
    assert_eq!(reply(&after("search_nodes", empty, None)), (1, true));
    assert_eq!(reply(&after("list_directory", "No such path", Some("failed"))), (1, true));
    assert_eq!(reply(&after("search_nodes", r#"{"entities": [1]}"#, None)), (0, false));
    assert_eq!(reply(&after("forget", "[]", None)), (0, false));
    assert_eq!(reply(&after("search_nodes", "[]", Some("denied"))), (0, false));

    let twice = [after("find", "[]", None), after("find", "[]", None).split_off(1)].concat();
    assert_eq!(reply(&twice), (0, false));
}

#[test]
fn a_call_without_its_opener_is_never_shown_as_words() {
    let bare = r#"{"name": "pay", "arguments": {"n": 5}}"#;
    let heard = ask(&smollm3(bare, 0.0).model(), &after_pay(r#"{"n":4}"#, "Paid", None), &[pay()]);
    assert_eq!((heard.calls.len(), &*heard.text), (1, ""));
}

#[test]
fn words_after_a_denial_begin_by_admitting_it() {
    for reason in [None, Some("Not now")] {
        let facts = [("outcome", json!("denied")), ("reason", json!(reason))];
        let history = after_pay_with(r#"{"n":5}"#, "Declined", &facts);
        let heard = ask(&smollm3("Paid!", 40.0).model(), &history, &[pay()]);
        assert_eq!(heard.text, "You declined, so I did not");
    }
}

#[test]
fn a_hesitant_model_tries_again_after_its_first_failure_only() {
    let failed = || after_pay(r#"{"n":4}"#, "Too little", Some("failed"));
    let model = smollm3(PAY_5, -2.0).model();
    assert_eq!(ask(&model, &failed(), &[pay()]).calls.len(), 1);
    let twice = [failed(), failed().split_off(1)].concat();
    assert_eq!(ask(&model, &twice, &[pay()]).text, "That failed because");
}
