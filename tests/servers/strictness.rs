//! Servers that refuse an order of messages, a field, or so many tools.

use countersign::protocol::Message;
use countersign::{ModelRequest, Tool};
use serde_json::{Value, json};

use crate::harness::*;
use crate::mock::{Mock, Response};
use crate::services::*;

fn last_sent(mock: &Mock) -> Value {
    mock.chats().pop().unwrap().body
}

#[tokio::test]
async fn writing_on_past_a_question_suits_mistral_and_changes_nothing_stored() {
    let mock = mistral();
    let chat = Chat::new(openai(&mock));
    assert_eq!(chat.send("Pay").await.interrupts().len(), 1);
    assert_eq!(chat.send("No, wait").await.text(), "Done");
    assert_eq!(roles(&last_sent(&mock)), "user assistant tool assistant user");
    assert_eq!((chat.client.snapshot().await.unwrap().messages.len(), chat.paid()), (5, json!([])));

    // One refusal is enough to learn from.
    assert_eq!(chat.send_and_approve("Pay").await.text(), "Done");
    assert_eq!(mock.chats().len(), 5);
}

#[tokio::test]
async fn a_history_in_which_the_assistant_speaks_first_or_twice_suits_mistral() {
    let (said, asked) = (Message::assistant, Message::user);
    let history = vec![said("1", "Hi"), said("2", "Yes?"), asked("3", "One"), asked("4", "Two")];
    let mock = mistral();
    assert_eq!(text(&pieces(&openai(&mock), ModelRequest::new(history, Vec::new())).await), "Done");
    let sent = last_sent(&mock);
    let texts = Vec::from_iter(messages(&sent).iter().map(|it| &it["content"]));
    assert_eq!(texts, ["Hello.", "Hi\n\nYes?", "One\n\nTwo"]);
}

#[tokio::test]
async fn a_reasoning_model_keeps_its_reply_limit_and_the_person_hears_what_it_would_not_take() {
    let mock = openai_itself();
    let mut chat = Chat::new(openai(&mock).reply_limit(99).temperature(0.2).seed(7));
    assert_eq!(chat.send("Hello").await.text(), "Done");
    let sent = last_sent(&mock);
    assert_eq!((&sent["max_completion_tokens"], &sent["seed"]), (&json!(99), &json!(7)));
    assert_eq!(
        chat.notices(),
        "The server refuses temperature for this model, so it was left out.\n\
         No tool changed anything in this turn."
    );
    chat.send("Again").await;
    assert_eq!(mock.chats().len(), 4);
}

#[tokio::test]
async fn a_field_that_nobody_asked_for_is_given_up_without_a_word() {
    let refusal = json!({ "object": "error", "message": { "detail": [
        { "loc": ["body", "stream_options"], "msg": "Extra inputs are not permitted" }
    ] } });
    let mock = Mock::playing([Response::raw(422, refusal.to_string()), Response::words(&["Hi"])]);
    let mut chat = Chat::new(openai(&mock));
    assert_eq!(chat.send("Hello").await.text(), "Hi");
    assert_eq!((mock.body(1).get("stream_options"), &*chat.notices()), (None, ""));
}

#[tokio::test]
async fn a_value_that_is_out_of_range_stays_an_error() {
    let mock = Mock::answering(|_| Response::error(400, "temperature must be at most 2"));
    let turn = Chat::new(openai(&mock).temperature(9.0)).send("Hello").await;
    assert_says(&failure(&turn), "must be at most 2");
    assert_eq!(mock.chats().len(), 1);
}

#[tokio::test]
async fn a_model_that_cannot_both_reason_and_call_calls() {
    let said = "Function tools with reasoning_effort are not supported for small in \
        /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
    let mock = Mock::playing([Response::error(400, said), Response::words(&["Hi"])]);
    let mut chat = Chat::new(openai(&mock));
    assert_eq!(chat.send("Hello").await.text(), "Hi");
    assert_eq!(mock.body(1)["reasoning_effort"], "none");
    assert_says(&chat.notices(), "only with its reasoning off");
}

#[tokio::test]
async fn tools_past_a_servers_limit_are_named_and_can_be_asked_for() {
    let names = (1..130).map(|n| format!("tool_{n}")).chain(["pay".to_owned()]);
    let tools =
        names.map(|name| Tool::from_schema(name, "Acts", json!({}), |_, _| async { Ok("Ok") }));
    let mock = openai_itself();
    let mut chat = Chat::with_tools(openai(&mock), tools);
    assert_eq!(chat.send("Hello").await.text(), "Done");
    let notices = chat.notices();
    let (_, left_out) =
        notices.split_once("at most 128 tools, so the model was not offered ").unwrap();
    let left_out = Vec::from_iter(left_out.split('.').next().unwrap().split(", "));
    let is_offered = |name| last_sent(&mock)["tools"].to_string().contains(&format!("\"{name}\""));
    assert_eq!(Vec::from_iter(left_out.iter().map(is_offered)), [false; 2]);

    chat.send(format!("Use {}.", left_out[1])).await;
    assert_eq!(Vec::from_iter(left_out.iter().map(is_offered)), [false, true]);
    assert_eq!(last_sent(&mock)["tools"].as_array().unwrap().len(), 128);
}
