//! An id that is empty, or that another message has, does not join two messages.

use countersign::*;
use serde_json::{Value, json};

use crate::harness::*;

fn says(events: impl IntoIterator<Item = Value>) -> Vec<Value> {
    run(events, json!({"type": "success"}))
}

fn thought(id: &str, delta: &str) -> Value {
    json!({"type": "REASONING_MESSAGE_CHUNK", "messageId": id, "delta": delta})
}

fn look(id: &str, parent: &str) -> Value {
    json!({"type": "TOOL_CALL_CHUNK", "toolCallId": id, "toolCallName": "look", "parentMessageId": parent, "delta": "{}"})
}

/// Each message's text, followed by the ids of its calls.
async fn texts(chat: &ChatClient) -> Vec<String> {
    let line = |message: &protocol::Message| {
        let calls = message.tool_calls().iter().map(|call| format!("[{}]", call.id));
        message.text().into_owned() + &String::from_iter(calls)
    };
    chat.snapshot().await.unwrap().messages.iter().map(line).collect()
}

#[tokio::test(start_paused = true)]
async fn each_turn_has_its_own_answer_and_thought_live_and_after_a_restart() {
    let h = Harness::default();
    let chat = h.chat();
    let Subscription { mut snapshot, mut updates, .. } = chat.subscribe().await.unwrap();
    for n in ["1", "2", "3"] {
        h.plays(says([
            thought("r-0", "Hm"),
            thought("r-0", n),
            chunk("txt-0", "No. "),
            chunk("txt-0", n),
        ]));
        assert_eq!(chat.send("go").await.unwrap().text(), format!("No. {n}"));
    }
    let expected = ["go", "Hm1", "No. 1", "go", "Hm2", "No. 2", "go", "Hm3", "No. 3"];
    assert_eq!(texts(&chat).await, expected);
    let live = chat.snapshot().await.unwrap();
    while let Some(Some(update)) =
        futures::FutureExt::now_or_never(futures::StreamExt::next(&mut updates))
    {
        snapshot.apply(&update.update).unwrap();
    }
    assert_eq!((&snapshot.messages, &snapshot.parts), (&live.messages, &live.parts));
    drop(chat);
    assert_eq!(h.chat().snapshot().await.unwrap().parts, live.parts);
}

#[tokio::test(start_paused = true)]
async fn what_is_said_after_a_result_comes_after_it() {
    let h = Harness::default();
    h.plays(says([chunk("txt-0", "Looking"), look("c1", "txt-0")]));
    h.plays(says([chunk("txt-0", "Again"), look("c2", "txt-0")]));
    h.plays(says([look("c3", "txt-0")]));
    let chat = h.plays(says([chunk("txt-0", "Found")])).chat();
    assert_eq!(chat.send("go").await.unwrap().text(), "Looking\n\nAgain\n\nFound");
    let result = "look null";
    assert_eq!(
        texts(&chat).await,
        ["go", "Looking[c1]", result, "Again[c2]", result, "[c3]", result, "Found"]
    );
}

#[tokio::test(start_paused = true)]
async fn an_agent_that_resumes_goes_on_with_its_message_even_after_a_restart() {
    let h = Harness::default();
    for _ in 0..2 {
        h.plays(asks(vec![chunk("m", "One")], json!([{"id": "q", "reason": "input"}])));
        let turn = h.plays(says([chunk("m", ", two")])).chat().send("go").await.unwrap();
        decide(&h.chat(), &turn, 0, Decision::answer(json!("on"))).await;
    }
    assert_eq!(texts(&h.chat()).await, ["go", "One, two", "go", "One, two"]);
}

#[tokio::test(start_paused = true)]
async fn an_answer_with_the_id_of_a_thought_is_still_an_answer() {
    let h = Harness::default();
    let chat = h.plays(says([thought("0", "Hm"), chunk("0", "Yes")])).chat();
    assert_eq!(chat.send("go").await.unwrap().text(), "Yes");
    assert_eq!(texts(&chat).await, ["go", "Hm", "Yes"]);
}

#[tokio::test(start_paused = true)]
async fn a_snapshot_with_the_same_id_twice_keeps_both_answers() {
    let h = Harness::default();
    let chat = h.plays(says([chunk("txt-0", "Old")])).chat();
    chat.send("go").await.unwrap();
    h.streams(|input| {
        let mut all = input.messages.clone();
        all.push(protocol::Message::assistant("txt-0", "New!"));
        let events = typed(input, &says([chunk("txt-0", "New"), snapshot(json!(all))]));
        Box::pin(futures::stream::iter(events))
    });
    chat.send("on").await.unwrap();
    assert_eq!(texts(&chat).await, ["go", "Old", "on", "New!"]);
}

#[tokio::test(start_paused = true)]
async fn an_empty_parent_joins_no_calls() {
    let h = Harness::default();
    let chat = h.plays(says([look("c1", "")])).plays(says([look("c2", "")])).chat();
    chat.send("go").await.unwrap();
    assert_eq!(texts(&chat).await, ["go", "[c1]", "look null", "[c2]", "look null", "ok"]);
}
