//! Where calls and their results go once a snapshot has rearranged the history.

use super::*;

const LOOKED: [&str; 2] = ["assistant: [c1 look {}]", "c1 = look null"];

fn said(role: &str, text: &str) -> Value {
    json!({"id": text, "role": role, "content": text})
}

fn call_in(holder: &str, id: &str, tool: &str, arguments: &str) -> Vec<Value> {
    let mut events = call(id, tool, arguments);
    events[0]["parentMessageId"] = holder.into();
    events
}

/// The next run is a snapshot, made from the messages that it is sent.
fn rewrites(h: &Harness, rewrite: impl FnOnce(Vec<Value>) -> Value + Send + 'static) {
    h.streams(|input| {
        let messages = rewrite(input.messages.iter().map(|message| json!(message)).collect());
        stream::iter(typed(input, &run([snapshot(messages)], Value::Null))).boxed()
    });
}

async fn history(chat: &ChatClient) -> Vec<String> {
    let messages = chat.snapshot().await.unwrap().messages;
    assert_eq!(HashSet::<_>::from_iter(messages.iter().map(Message::id)).len(), messages.len());
    outline(&messages)
}

async fn after_one_run(events: Vec<Value>) -> Vec<String> {
    let h = Harness::default();
    h.plays(run(events, Value::Null)).chat().send("go").await.unwrap();
    h.sent()
}

#[tokio::test(start_paused = true)]
async fn a_lost_call_of_an_earlier_run_follows_its_prompt_or_else_comes_first() {
    let h = Harness::default();
    let chat = h.proposes(&[("look", "{}")]).chat();
    chat.send("one").await.unwrap();
    h.proposes(&[("look", r#"{"n":2}"#)]);
    rewrites(&h, |sent| json!([sent[0], said("assistant", "done")]));
    chat.send("two").await.unwrap();
    let second = [r#"assistant: [c1 look {"n":2}]"#, "c1 = look 2"];
    assert_eq!(
        history(&chat).await,
        [&second[..], &["user: one"], &LOOKED, &["assistant: done"]].concat()
    );
}

#[tokio::test(start_paused = true)]
async fn a_lost_call_stays_with_its_prompt_when_a_snapshot_swaps_two_turns() {
    let h = Harness::default();
    let chat = h.plays(run(call_in("m1", "c1", "look", "{}"), Value::Null)).chat();
    chat.send("one").await.unwrap();
    h.plays(run(call_in("m2", "c2", "look", "{}"), Value::Null));
    // Known messages keep their places, so the first turn moves only under new ids.
    rewrites(&h, |sent| {
        json!([sent[sent.len() - 3], said("user", "one"), holding("moved", &[("c1", "look")])])
    });
    chat.send("two").await.unwrap();
    let second = ["user: two", "assistant: [c2 look {}]", "c2 = look null"];
    assert_eq!(history(&chat).await, [&second[..], &["user: one"], &LOOKED].concat());
}

#[tokio::test(start_paused = true)]
async fn a_lost_call_follows_the_kept_calls_before_it_in_its_turn() {
    let h = Harness::default();
    for n in 0..4 {
        h.plays(run(call_in(&format!("m{n}"), &format!("c{n}"), "look", "{}"), Value::Null));
    }
    // The prompt, then each call and its result: the second call alone is kept.
    rewrites(&h, |sent| json!([sent[0], sent[3], sent[4], said("assistant", "done")]));
    let chat = h.chat();
    chat.send("go").await.unwrap();
    let calls =
        (0..4).map(|n| [format!("assistant: [c{n} look {{}}]"), format!("c{n} = look null")]);
    let history = history(&chat).await;
    assert_eq!(history[1..9], Vec::from_iter(calls.flatten()));
    assert_eq!(history[9..], ["assistant: done"]);
}

#[tokio::test(start_paused = true)]
async fn lost_calls_of_the_latest_run_go_on_either_side_of_one_that_was_kept() {
    let ids = ["a", "b", "c", "d"];
    let calls = ids.map(|id| call_in(&format!("m{id}"), id, "look", "{}")).concat();
    let kept = snapshot(json!([holding("mc", &[("c", "look")])]));
    let sent = after_one_run([calls, vec![kept]].concat()).await;
    let results = Vec::from_iter(sent.iter().filter_map(|line| line.strip_suffix(" = look null")));
    assert_eq!(results, ids);
}

#[tokio::test(start_paused = true)]
async fn a_lost_call_of_the_latest_run_comes_last_unless_its_message_can_take_it_back() {
    let lost = |messages| {
        after_one_run([call_in("m", "c1", "look", "{}"), vec![snapshot(messages)]].concat())
    };
    assert_eq!(lost(json!([said("user", "m")])).await, ["user: m", LOOKED[0], LOOKED[1]]);
    assert_eq!(
        lost(json!([said("assistant", "m")])).await,
        ["assistant: m[c1 look {}]", LOOKED[1]]
    );
}

#[tokio::test(start_paused = true)]
async fn calls_keep_the_models_order_when_one_is_put_back_or_is_the_agents() {
    let first = call_in("m", "c1", "look", "{}");
    let rest = snapshot(json!([holding("m", &[("c2", "look")])]));
    let sent =
        after_one_run([first.clone(), call_in("m", "c2", "look", "{}"), vec![rest]].concat()).await;
    assert_eq!(sent[0], "assistant: [c1 look {}][c2 look {}]");

    let result = json!({"type": "TOOL_CALL_RESULT", "messageId": "r", "toolCallId": "c2", "content": "done"});
    let sent =
        after_one_run([first, call_in("m", "c2", "deploy", "{}"), vec![result]].concat()).await;
    assert_eq!(sent[1..], ["assistant: [c1 look {}][c2 deploy {}]", LOOKED[1], "c2 = done"]);
}

#[tokio::test(start_paused = true)]
async fn results_follow_the_order_that_a_snapshot_gives_their_calls() {
    let calls = [call_in("m", "c1", "look", "{}"), call_in("m", "c2", "look", "{}")].concat();
    let reordered = snapshot(json!([holding("m", &[("c2", "look"), ("c1", "look")])]));
    let sent = after_one_run([calls, vec![reordered]].concat()).await;
    assert_eq!(sent, ["assistant: [c2 look {}][c1 look {}]", "c2 = look null", LOOKED[1]]);
}

#[tokio::test(start_paused = true)]
async fn two_calls_with_one_id_never_share_a_message() {
    let h = Harness::default();
    h.plays(run(call_in("m", "c1", "look", "{}"), Value::Null));
    let again = call_in("m", "c1", "look", r#"{"n":2}"#);
    h.plays(run([vec![snapshot(json!([]))], again].concat(), Value::Null));
    let chat = h.chat();
    chat.send("go").await.unwrap();
    let second = [r#"assistant: [c1 look {"n":2}]"#, "c1 = look 2"];
    assert_eq!(history(&chat).await[..4], [LOOKED, second].concat());
}

#[tokio::test(start_paused = true)]
async fn calls_with_one_id_keep_their_order_when_their_messages_are_renamed() {
    let h = Harness::default();
    for n in 0..8 {
        let mut events = call_in(&format!("m{n}"), "c1", "look", &json!({"n": n}).to_string());
        events.insert(0, chunk(&format!("m{n}"), "Looking"));
        h.plays(run(events, Value::Null));
    }
    rewrites(&h, |_| (0..8).map(|n| holding(&format!("new{n}"), &[("c1", "look")])).collect());
    let chat = h.chat();
    chat.send("go").await.unwrap();
    let results = history(&chat).await.into_iter().filter(|line| line.starts_with("c1"));
    assert_eq!(Vec::from_iter(results), Vec::from_iter((0..8).map(|n| format!("c1 = look {n}"))));
}

#[tokio::test(start_paused = true)]
async fn an_unanswered_call_is_dropped_only_for_the_same_call_later_in_its_turn() {
    let first = holding("a", &[("c1", "deploy")]);
    let cases = [
        json!([first, said("user", "again"), holding("b", &[("c1", "deploy")]), result_of("c1")]),
        json!([first, holding("b", &[("c1", "drop")]), result_of("c1")]),
    ];
    for messages in cases {
        let h = Harness::default();
        let messages: Vec<Message> = serde_json::from_value(messages).unwrap();
        h.chat_set(|chat| chat.messages(messages)).send("go").await.unwrap();
        assert_eq!(h.sent()[0], "assistant: [c1 deploy {}]");
        assert_holds(&h.sent()[1], "no result was reported");
    }
}

#[tokio::test(start_paused = true)]
async fn what_an_agent_attached_to_a_call_or_a_message_goes_back_to_it() {
    let h = Harness::default();
    let mut holder = holding("m", &[("c1", "look")]);
    holder["toolCalls"][0]["encryptedValue"] = "sealed".into();
    holder["toolCalls"][0]["metadata"] = json!({"step": 1});
    let thought = json!({"id": "t", "role": "assistant", "encryptedValue": "thought"});
    let events = [call_in("m", "c1", "look", "{}"), vec![snapshot(json!([holder, thought]))]];
    h.plays(run(events.concat(), Value::Null)).chat().send("go").await.unwrap();
    let sent = json!(h.input().messages);
    assert_eq!((&sent[0], &sent[2]), (&holder, &thought));
}

#[tokio::test(start_paused = true)]
async fn a_lost_call_of_the_turn_before_goes_out_ahead_of_the_new_message() {
    let h = Harness::default();
    let chat = h.proposes(&[("look", "{}")]).chat();
    rewrites(&h, |sent| json!([sent[0], said("assistant", "done")]));
    chat.send("one").await.unwrap();
    chat.send("two").await.unwrap();
    assert_eq!(h.sent(), ["user: one", LOOKED[0], LOOKED[1], "assistant: done", "user: two"]);
}

#[tokio::test(start_paused = true)]
async fn a_later_result_replaces_an_earlier_one_even_where_the_prompt_is_gone() {
    let interim = json!({"id": "r", "role": "tool", "toolCallId": "c1", "content": "pending"});
    let messages = json!([holding("m", &[("c1", "deploy")]), interim, result_of("c1")]);
    let chat = Harness::default().plays(run([snapshot(messages)], Value::Null)).chat();
    chat.send("go").await.unwrap();
    assert_eq!(history(&chat).await, ["assistant: [c1 deploy {}]", "c1 = done"]);
}
