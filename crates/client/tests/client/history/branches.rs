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
