//! A model that is steered between calls and words, as SmolLM3 is.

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
    assert_eq!(reply(PAY_5, 2.5), (1, String::new()));
    assert_eq!(reply(PAY_5, 1.5), (0, "Paris".to_owned()));
    assert_eq!(reply("I cannot", 40.0), (0, "Paris".to_owned()));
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
