//! What the application tells the model along with the person's message.

use countersign::protocol::{Content, ContentPart, Message};
use countersign::*;
use serde_json::Value;

use crate::harness::*;

fn briefed(h: &Harness, text: &'static str) -> ChatClient {
    h.chat_set(|chat| chat.briefing(move |_, _| Some(text.into())))
}

fn echoing(h: &Harness) -> ChatClient {
    h.chat_set(|chat| chat.briefing(|typed, _| Some(format!("About {typed}."))))
}

/// The person's messages, as the model last got them.
fn prompts(h: &Harness) -> Vec<String> {
    h.sent().iter().filter_map(|line| line.strip_prefix("user: ")).map(str::to_owned).collect()
}

#[tokio::test(start_paused = true)]
async fn a_briefing_stays_in_front_of_its_message_for_the_model_and_is_in_no_view() {
    let h = Harness::default();
    let chat = echoing(&h);
    chat.send("tea").await.unwrap();
    chat.send("jam").await.unwrap();
    let told =
        ["user: About tea.\n\ntea", "assistant: ok", "user: About jam.\n\njam", "assistant: ok"];
    assert_eq!(h.sent(), told[..3]);
    assert_eq!(outline(&chat.briefed_messages().await.unwrap()), told);
    assert_eq!(outline(&h.stored().await.briefed_messages()), told);

    let shown = outline(&chat.snapshot().await.unwrap().messages);
    assert_eq!(shown, ["user: tea", "assistant: ok", "user: jam", "assistant: ok"]);
}

#[tokio::test(start_paused = true)]
async fn a_client_with_no_briefing_sends_none_of_the_earlier_ones() {
    let h = Harness::default();
    echoing(&h).send("tea").await.unwrap();
    h.chat().send("jam").await.unwrap();
    assert_eq!(prompts(&h), ["tea", "jam"]);
}

#[tokio::test(start_paused = true)]
async fn a_briefing_is_about_what_was_typed_and_goes_before_an_attachment() {
    let h = Harness::default();
    let parts = [ContentPart::text("milk").named("list.txt"), ContentPart::text("tea")];
    echoing(&h).send(parts.to_vec()).await.unwrap();
    let Some(Message::User(prompt)) = h.input().messages.pop() else { panic!("{:?}", h.sent()) };
    let [file, typed] = parts;
    assert_eq!(
        prompt.content,
        Content::from(vec![ContentPart::text("About tea.\n\n"), file, typed])
    );
}

#[tokio::test(start_paused = true)]
async fn a_briefing_is_left_out_while_it_repeats_the_last_one() {
    let h = Harness::default();
    for (briefing, typed) in [("Sun.", "a"), ("Sun.", "b"), ("Rain.", "c"), ("Sun.", "d")] {
        briefed(&h, briefing).send(typed).await.unwrap();
    }
    assert_eq!(prompts(&h), ["Sun.\n\na", "b", "Rain.\n\nc", "Sun.\n\nd"]);
}

#[tokio::test(start_paused = true)]
async fn a_briefing_is_given_again_once_a_long_reply_has_followed_it() {
    let h = Harness::default();
    let chat = briefed(h.plays(run([chunk("m", &"word ".repeat(4000))], Value::Null)), "Sun.");
    for typed in ["a", "b", "c"] {
        chat.send(typed).await.unwrap();
    }
    assert_eq!(prompts(&h), ["Sun.\n\na", "Sun.\n\nb", "c"]);
}

#[tokio::test(start_paused = true)]
async fn a_message_that_the_model_has_seen_gets_no_new_briefing() {
    for (first, prompt) in [(None, "go"), (Some("Sun."), "Sun.\n\ngo")] {
        let h = Harness::default();
        h.proposes(&[("pay", "{}")]);
        let before = h.chat_set(|chat| chat.briefing(move |_, _| first.map(str::to_owned)));
        let turn = before.send("go").await.unwrap();
        before.release().await.unwrap();
        decide(&briefed(&h, "Rain."), &turn, 0, Decision::approve()).await;
        assert_eq!((h.requests(), prompts(&h)), (2, vec![prompt.to_owned()]));
    }
}
