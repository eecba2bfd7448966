//! A model whose template knows tools.

use countersign::protocol::message::{
    AssistantMessage, FunctionCall, ReasoningMessage, ToolMessage,
};
use countersign::protocol::{Message, ToolCall, ToolDefinition};
use serde_json::json;

use super::harness::{WITH_TOOLS, after_pay, ask, pay, user};
use super::scripted::{Scripted, spell};

const PAY_5: &str = "<tool_call>\n{\"name\": \"pay\", \"arguments\": {\"n\": 5}}\n</tool_call>";

#[test]
fn reasoning_words_and_calls_come_apart() {
    let reply =
        format!("<think>\nhm\n</think>\n\nPaying é🦀.\n{PAY_5}\n{}", PAY_5.replace('5', "6"));
    let heard = ask(&Scripted::saying(WITH_TOOLS, &reply).model(), &[user("Pay")], &[pay()]);
    assert_eq!((&*heard.reasoning, &*heard.text), ("hm", "Paying é🦀."));
    assert_eq!(heard.calls, [r#"pay {"n": 5}"#, r#"pay {"n": 6}"#]);
    assert_eq!((heard.notices.len(), heard.error), (0, None));
}

#[test]
fn a_template_may_open_the_reasoning() {
    let engine = Scripted::saying(&format!("{WITH_TOOLS}<think>"), "<think>hm</think>Hi");
    let heard = ask(&engine.model().thinking(true), &[user("Hello")], &[]);
    assert_eq!((&*heard.reasoning, &*heard.text), ("hm", "Hi"));

    let engine = Scripted::saying(&format!("{WITH_TOOLS}<think>"), "<think></think>Hi");
    let heard = ask(&engine.model(), &[user("Hello")], &[]);
    assert_eq!(
        (&*heard.reasoning, &*heard.text, heard.usage.unwrap().output_tokens),
        ("", "Hi", Some(3))
    );
}

#[test]
fn a_call_within_the_reasoning_is_only_a_thought() {
    let engine = Scripted::saying(WITH_TOOLS, &format!("<think>{PAY_5}</think>No."));
    let heard = ask(&engine.model(), &[user("Pay")], &[pay()]);
    assert_eq!((&*heard.reasoning, &*heard.text, heard.calls.len()), (PAY_5, "No.", 0));
}

#[test]
fn call_markup_with_no_tools_on_offer_is_text_with_a_hint() {
    let heard = ask(&Scripted::saying(WITH_TOOLS, PAY_5).model(), &[user("Pay")], &[]);
    assert_eq!((&*heard.text, heard.calls.len()), (PAY_5, 0));
    assert!(heard.notices[0].contains("nothing ran"), "{heard:?}");
}

#[test]
fn an_unknown_tool_cannot_be_named() {
    let engine = Scripted::saying(WITH_TOOLS, &PAY_5.replace("pay", "wipe"));
    assert_eq!(ask(&engine.model(), &[user("Wipe")], &[pay()]).calls, [r#"pay {"n": 1}"#]);
}

#[test]
fn a_call_that_is_cut_off_stays_open() {
    let engine = Scripted::saying(WITH_TOOLS, &PAY_5.replace('5', &"5".repeat(40)));
    let heard = ask(&engine.model().reply_limit(45), &[user("Pay")], &[pay()]);
    assert!(
        heard.calls[0].starts_with(r#"pay {"n": 55"#) && heard.calls[0].ends_with('5'),
        "{heard:?}"
    );
    assert!(heard.notices[0].contains("cut off at its limit of 45 tokens"));
    assert_eq!(heard.usage.unwrap().output_tokens, Some(45));
}

#[test]
fn words_that_are_cut_off_get_a_notice() {
    let heard =
        ask(&Scripted::saying(WITH_TOOLS, "abcdef").model().reply_limit(3), &[user("Hi")], &[]);
    assert_eq!(heard.text, "abc");
    assert_eq!(heard.notices, ["The reply was cut off at its limit of 3 tokens."]);
}

#[test]
fn going_on_after_a_result_reads_only_the_new_tokens() {
    let engine = Scripted::new(WITH_TOOLS, |prompt| match prompt.contains("Paid") {
        true => "Ok".to_owned(),
        false => format!("<think>hm</think>{PAY_5}"),
    });
    let model = engine.model();
    let first = ask(&model, &[user("Pay")], &[pay()]);
    assert_eq!(first.usage.unwrap().cached_input_tokens, Some(0));
    let before = engine.tokens_read();

    let mut history = after_pay(r#"{"n": 5}"#, "Paid", None);
    history.insert(1, Message::Reasoning(ReasoningMessage::new("r", "hm")));
    let second = ask(&model, &history, &[pay()]);
    let read = engine.record.lock().read[before..].to_vec();
    assert_eq!(
        String::from_utf8(spell(&read)).unwrap(),
        "<|im_end|>\n<|im_start|>tool\nPaid<|im_end|>\n<|im_start|>assistant\nOk"
    );
    assert_eq!(second.new_input(), read.len() - 2);
}

#[test]
fn arguments_that_were_cut_off_are_shown_as_empty() {
    let engine = Scripted::saying(WITH_TOOLS, "Ok");
    ask(&engine.model(), &after_pay(r#"{"n": 5"#, "Error: not JSON", Some("failed")), &[pay()]);
    assert!(engine.prompt().contains(r#"{"name": "pay", "arguments": {}}"#));
}

fn call(tool: &str, arguments: &str) -> String {
    format!("<tool_call>\n{{\"name\": \"{tool}\", \"arguments\": {arguments}}}\n</tool_call>")
}

fn save() -> ToolDefinition {
    ToolDefinition::new("save", "").parameters(json!({ "properties": { "a": {} } }))
}

#[test]
fn words_after_a_call_are_not_written() {
    let engine = Scripted::saying(WITH_TOOLS, &format!("{PAY_5}\nIt is paid."));
    let heard = ask(&engine.model(), &[user("Pay")], &[pay()]);
    assert_eq!((&*heard.text, heard.calls.len()), ("", 1));
}

#[test]
fn a_loop_in_a_string_a_list_or_a_number_leaves_the_call_unfinished() {
    for (start, round) in [("\"", "-tudp"), ("[", "\"x\", "), ("1", "0"), ("\"", "\\n")] {
        let arguments = format!("{{\"a\": {start}{}", round.repeat(200));
        let engine = Scripted::saying(WITH_TOOLS, &call("save", &arguments));
        let heard = ask(&engine.model(), &[user("Save")], &[save()]);
        let written = heard.calls[0].strip_prefix("save ").unwrap();
        assert!(arguments.starts_with(written) && written.len() < 140, "{heard:?}");
        assert_eq!(
            heard.notices,
            [
                "The model kept repeating itself while calling a tool. An unfinished call cannot run."
            ]
        );
    }
}

#[test]
fn an_argument_may_copy_repetitive_text_but_not_run_on() {
    let rows = |count| "\"to do\", no\n".repeat(count);
    for (count, is_finished) in [(20, true), (60, false)] {
        let arguments = format!("{{\"a\": {}}}", json!(rows(count)));
        let engine = Scripted::saying(WITH_TOOLS, &call("save", &arguments));
        let heard = ask(&engine.model(), &[user(&format!("Save {}", rows(20)))], &[save()]);
        assert_eq!(heard.calls == [format!("save {arguments}")], is_finished, "{heard:?}");
        assert_eq!(heard.notices.is_empty(), is_finished);
    }
}

#[test]
fn a_call_is_repeated_only_after_another_tool_was_used() {
    let engine = Scripted::saying(WITH_TOOLS, PAY_5);
    let mut history = after_pay(r#"{"n":5}"#, "Paid", None);
    let heard = ask(&engine.model(), &history, &[pay(), save()]);
    assert!(heard.calls.is_empty() && !heard.text.is_empty(), "{heard:?}");
    assert!(heard.notices[0].contains("had just made"), "{heard:?}");

    let saving = ToolCall::new("d", FunctionCall::new("save", "{}"));
    history.push(Message::Assistant(AssistantMessage::new("b").tool_calls(vec![saving])));
    history.push(Message::Tool(ToolMessage::new("r", "d", "Saved")));
    assert_eq!(ask(&engine.model(), &history, &[pay(), save()]).calls, [r#"pay {"n": 5}"#]);
}

#[test]
fn only_words_follow_a_bare_denial() {
    let history = after_pay(r#"{"n":6}"#, "Declined", Some("denied"));
    let heard = ask(&Scripted::saying(WITH_TOOLS, PAY_5).model(), &history, &[pay()]);
    assert_eq!((&*heard.text, heard.calls.len()), ("You declined, so I did not", 0));

    let heard = ask(&Scripted::saying(WITH_TOOLS, "Fine.").model(), &history, &[pay()]);
    assert_eq!(heard.text, "Fine.");
}
