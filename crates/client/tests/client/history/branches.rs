//! What a thread says of its branches, and of an agent that mixes them up.

use super::*;
use crate::clock::let_pass;

/// A snapshot in which the person's first message has this text.
async fn restating(chat: &ChatClient, text: &str) -> Value {
    let id = chat.snapshot().await.unwrap().messages[0].id().clone();
    snapshot(json!([Message::user(id, text)]))
}

#[tokio::test(start_paused = true)]
async fn a_branch_is_dated_by_the_start_of_its_latest_turn() {
    let chat = Harness::default().chat_set(|chat| chat);
    chat.send("one").await.unwrap();
    let_pass(10).await;
    chat.send("two").await.unwrap();
    let_pass(10).await;
    chat.regenerate().await.unwrap();
    let branches = chat.snapshot().await.unwrap().branches;
    assert_eq!(
        Value::from_iter(branches.into_iter().map(|branch| branch.updated_at)),
        json!(["2030-01-01T00:00:10.000Z", "2030-01-01T00:00:20.000Z"])
    );
}

#[tokio::test(start_paused = true)]
async fn an_agent_that_answers_the_words_from_before_an_edit_is_reported_once_in_the_turn() {
    let h = Harness::default();
    let chat = h.chat();
    chat.send("Lisbon").await.unwrap();
    let id = h.input().messages[0].id().clone();
    let mut updates = chat.updates();

    let unedited = restating(&chat, "Lisbon").await;
    h.plays(run([vec![unedited], call("c1", "look", "{}")].concat(), Value::Null));
    chat.edit(id, "Porto").await.unwrap();
    let [notice] = notices(&mut updates).try_into().unwrap();
    assert_holds(&notice, "answered from another branch");
    assert_eq!(h.requests(), 3);
}

#[tokio::test(start_paused = true)]
async fn an_agent_that_rewords_the_messages_of_a_thread_with_one_branch_is_not_reported() {
    let h = Harness::default();
    let chat = h.chat();
    chat.send("one").await.unwrap();
    let mut updates = chat.updates();
    h.plays(run([restating(&chat, "A summary").await, chunk("m", "hi")], Value::Null));
    chat.send("two").await.unwrap();
    assert_eq!(notices(&mut updates), [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn an_agent_that_only_gives_each_answer_the_same_id_is_not_reported() {
    let h = Harness::default();
    for text in ["Red", "Blue", "Seven"] {
        h.plays(run([chunk("txt-0", text)], Value::Null));
    }
    let chat = h.chat();
    let mut updates = chat.updates();
    chat.send("A colour").await.unwrap();
    chat.regenerate().await.unwrap();
    assert_eq!(chat.send("A number").await.unwrap().text(), "Seven");
    assert_eq!(notices(&mut updates), [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn regenerating_from_a_prompt_repeats_that_prompts_turn() {
    let h = Harness::default();
    let chat = h.chat();
    chat.send("one").await.unwrap();
    chat.send("two").await.unwrap();
    chat.regenerate_from(h.input().messages[2].id()).await.unwrap();
    assert_eq!(h.sent(), ["user: one", "assistant: ok", "user: two"]);
    assert_eq!(h.stored().await.runs(), 3);
}

#[tokio::test(start_paused = true)]
async fn a_thread_does_not_go_back_while_its_agent_is_replying() {
    let h = Harness::default();
    let chat = h.plays_then_hangs(vec![started()]).chat();
    start(chat.send("one")).await;
    assert_eq!((chat.regenerate().await, h.requests()), (Err(Error::Busy), 1));
}

#[tokio::test(start_paused = true)]
async fn a_new_branch_shows_who_approved_the_agents_calls_only_up_to_its_fork() {
    let h = Harness::default();
    let chat = h.chat();
    let deploy = |id: &str| {
        let mut events = call(id, "deploy", "{}");
        events[0]["parentMessageId"] = format!("m-{id}").into();
        events
    };
    let result = |id: &str| {
        vec![
            json!({"type": "TOOL_CALL_RESULT", "messageId": format!("r-{id}"), "toolCallId": id, "content": "live"}),
        ]
    };
    for id in ["c1", "c2", "c3"] {
        h.plays(asks(deploy(id), json!([{"id": id, "reason": "tool_call", "toolCallId": id}])));
        h.plays(run(result(id), json!(null)));
        decide(&chat, &chat.send("deploy").await.unwrap(), 0, Decision::approve()).await;
    }
    h.plays(run([deploy("c3"), result("c3")].concat(), json!(null)));
    chat.regenerate().await.unwrap();

    let is_decided = |part: &Part| match part {
        Part::Call(call) => Some(call.decided_by.is_some()),
        _ => None,
    };
    for parts in [chat.snapshot().await.unwrap().parts, h.stored().await.snapshot().parts] {
        assert_eq!(Vec::from_iter(parts.iter().filter_map(is_decided)), [true, true, false]);
    }
}
