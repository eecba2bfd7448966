//! What enters the journal and when, and which sequences of records are refused.

use countersign::protocol::{Content, Event};
use countersign::*;
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use crate::clock::let_pass;
use crate::harness::*;

fn kind(record: &Record) -> String {
    match &json!(record)["entry"] {
        Value::Object(entry) => entry.keys().next().unwrap().clone(),
        entry => entry.as_str().unwrap().to_owned(),
    }
}

async fn kinds(h: &Harness) -> Vec<String> {
    h.records().await.iter().map(kind).collect()
}

#[tokio::test(start_paused = true)]
async fn a_plain_turn_takes_few_records_and_a_closed_message_is_saved_at_once() {
    let h = Harness::default();
    h.chat().send("hi").await.unwrap();
    assert_eq!(
        kinds(&h).await,
        ["said", "run-started", "events", "events", "run-ended", "finished"]
    );
}

#[tokio::test(start_paused = true)]
async fn each_command_is_dated_when_it_is_given() {
    let h = Harness::default();
    let chat = h.plays_then_hangs(Vec::new()).plays_then_hangs(Vec::new()).chat_set(|chat| chat);
    chat.settled().await.unwrap();
    for command in ["state-set", "said", "cancelled", "retried"] {
        let_pass(10).await;
        let now = h.clock.now().as_millis();
        match command {
            "state-set" => chat.set_state(1).await.unwrap(),
            "said" => start(chat.send("go")).await,
            "cancelled" => drop(chat.stop().await.unwrap()),
            _ => start(chat.retry()).await,
        }
        let record = h.records().await.into_iter().find(|record| kind(record) == command);
        assert_eq!(json!(record)["at"], json!(now), "{command}");
    }
    assert_eq!(chat.retry().await, Err(Error::Busy));
}

#[tokio::test(start_paused = true)]
async fn a_run_that_closes_no_message_is_saved_in_large_parts_and_without_raw_events() {
    let h = Harness::default();
    let state =
        |size| json!({"type": "STATE_SNAPSHOT", "snapshot": "x".repeat(size), "rawEvent": "raw"});
    let events: Vec<Event> = serde_json::from_value(json!([state(5 << 20), state(1)])).unwrap();
    h.streams(|input| {
        stream::iter(typed(input, &[started()]))
            .chain(stream::iter(events))
            .chain(stream::pending())
            .boxed()
    });
    let chat = h.chat();
    start(chat.send("go")).await;
    assert_eq!(kinds(&h).await, ["said", "run-started", "events"]);
    chat.stop().await.unwrap();
    assert_eq!(
        json!(h.records().await[3])["entry"]["events"][0],
        json!({"type": "STATE_SNAPSHOT", "snapshot": "x"})
    );
}

#[tokio::test(start_paused = true)]
async fn a_message_or_a_delta_too_deep_to_read_back_is_refused() {
    let part = json!([{"type": "text", "text": "hi", "metadata": nested(100)}]);
    let content: Content = serde_json::from_value(part).unwrap();
    assert_eq!(Harness::default().chat().send(content).await.unwrap_err().code(), "invalid-input");

    for mut delta in [
        chunk("m", "hi"),
        json!({"type": "REASONING_MESSAGE_CHUNK", "messageId": "m", "delta": "hm"}),
        json!({"type": "TOOL_CALL_CHUNK", "toolCallId": "c1", "toolCallName": "look", "delta": "{"}),
    ] {
        let opening = delta.clone();
        delta["metadata"] = json!({"a": nested(100)});
        let h = Harness::default();
        let turn = h.plays(run([opening, delta], Value::Null)).chat().send("go").await.unwrap();
        assert_holds(&failure(&turn).1, "an event cannot be stored");
    }
}

#[tokio::test(start_paused = true)]
async fn an_echoed_input_is_stored_only_as_far_as_it_is_new() {
    let h = Harness::default();
    for new in [false, true] {
        h.streams(move |input| {
            let mut events = run([], Value::Null);
            events[0]["input"] = json!(input);
            let added = new.then(|| json!({"id": "s", "role": "system", "content": "added"}));
            events[0]["input"]["messages"].as_array_mut().unwrap().extend(added);
            stream::iter(typed(input, &events)).boxed()
        });
        h.chat().send("unique words").await.unwrap();
    }
    let stored = json!(h.records().await).to_string();
    assert_eq!(
        [stored.matches("unique words").count(), stored.matches("\"input\"").count()],
        [2, 1]
    );
    assert_eq!(outline(&h.stored().await.snapshot().messages)[2], "system: added");
}

#[tokio::test(start_paused = true)]
async fn records_that_no_thread_could_have_written_are_damage() {
    let h = Harness::default();
    let pay = Tool::from_schema("pay", "Pay", json!({}), |_, context: ToolContext| async move {
        Ok(json!(context.ask(Inquiry::url("Sign in", "https://bank.example/in")).await))
    });
    let approval = json!([{"id": "i1", "reason": "tool_call", "toolCallId": "c1"}]);
    let chat = h.plays(asks(call("c1", "pay", "{}"), approval)).chat_with([pay]);
    let turn = decide(&chat, &chat.send("pay").await.unwrap(), 0, Decision::approve()).await;
    decide(&chat, &turn, 0, Decision::approve()).await;

    let records = h.records().await;
    let up_to = |wanted| &records[..=records.iter().position(|it| kind(it) == wanted).unwrap()];
    let with = |start, extra| [up_to(start), &[up_to(extra).last().unwrap().clone()]].concat();
    let cases = [
        (with("started", "started"), "a stage that it cannot reach"),
        (with("ended", "ended"), "a stage that it cannot reach"),
        (with("replied", "replied"), "a question that is not open"),
        (with("agent-answered", "agent-answered"), "a question that is not open"),
        (with("ended", "inquired"), "a tool that is not at work"),
        (with("said", "agent-asked"), "a call that was never proposed"),
        (up_to("proposed").to_vec(), "in the middle of an append"),
    ];
    for (records, problem) in cases {
        let damaged = Harness::default();
        damaged.append(records).await;
        assert_holds(&damaged.chat().settled().await.unwrap_err().to_string(), problem);
    }
}

#[tokio::test(start_paused = true)]
async fn a_question_that_the_holder_stops_is_not_marked_as_left_for_the_holder() {
    let h = Harness::default();
    let chat = h.proposes(&[("pay", "{}")]).chat_set(|chat| chat.person("ada"));
    let turn = chat.send("pay").await.unwrap();
    chat.stop().await.unwrap();
    let decided = h.records().await.into_iter().find(|record| kind(record) == "decided");
    let expected = json!({"id": asked(&turn).id(), "person": "ada", "implied": true});
    assert_eq!(json!(decided)["entry"]["decided"], expected);
}

#[tokio::test(start_paused = true)]
async fn a_record_that_leaves_a_branch_in_a_run_or_with_a_question_open_is_damage() {
    let h = Harness::default();
    let chat = h.proposes(&[("pay", "{}")]).chat();
    chat.send("pay").await.unwrap();
    chat.regenerate().await.unwrap();

    let records = h.records().await;
    let at = |wanted| records.iter().position(|it| kind(it) == wanted).unwrap();
    for last in ["run-started", "asked"] {
        let damaged = Harness::default();
        damaged.append(records[..=at(last)].to_vec()).await;
        damaged.append(vec![records[at("returned")].clone()]).await;
        let error = damaged.chat().settled().await.unwrap_err();
        assert_holds(&error.to_string(), "leaves a branch that is still at work");
    }
}

#[tokio::test(start_paused = true)]
async fn a_text_delta_is_taken_however_deep_its_raw_event_is_since_that_is_not_stored() {
    let h = Harness::default();
    let message = [
        json!({"type": "TEXT_MESSAGE_START", "messageId": "m"}),
        json!({"type": "TEXT_MESSAGE_CONTENT", "messageId": "m", "delta": "hi", "rawEvent": nested(100)}),
        json!({"type": "TEXT_MESSAGE_END", "messageId": "m"}),
    ];
    let turn = h.plays(run(message, Value::Null)).chat().send("go").await.unwrap();
    assert_eq!((turn.status(), turn.text()), (&Status::Idle, "hi"));
    assert_eq!(h.stored().await.turn(), turn);
}

#[tokio::test(start_paused = true)]
async fn a_state_that_changed_a_little_is_saved_while_its_run_is_still_open() {
    let h = Harness::default();
    let state = |step: u8| json!({"type": "STATE_SNAPSHOT", "snapshot": {"step": step}});
    let chat = h.plays_then_hangs(vec![started(), state(1), state(2)]).chat_set(|chat| chat);
    start(chat.send("go")).await;
    let_pass(3).await;
    assert_eq!(h.stored().await.snapshot().state, json!({"step": 2}));
}

#[tokio::test(start_paused = true)]
async fn reasoning_and_arguments_are_taken_however_deep_their_raw_events_are() {
    let h = Harness::default();
    let reasoning = vec![
        json!({"type": "REASONING_MESSAGE_START", "messageId": "r", "role": "reasoning"}),
        json!({"type": "REASONING_MESSAGE_CONTENT", "messageId": "r", "delta": "hm"}),
        json!({"type": "REASONING_MESSAGE_END", "messageId": "r"}),
    ];
    let mut body = [reasoning, call("c1", "look", r#"{"n":1}"#)].concat();
    for delta in [1, 4] {
        body[delta]["rawEvent"] = nested(100);
    }
    let turn = h.plays(run(body, Value::Null)).chat().send("go").await.unwrap();
    assert_eq!((turn.status(), h.ran()), (&Status::Idle, json!([{"look": {"n": 1}}])));
    assert_eq!(h.stored().await.turn(), turn);
}

#[tokio::test(start_paused = true)]
async fn a_state_delta_that_is_too_deep_to_store_fails_its_run() {
    for (value, metadata) in [(nested(100), None), (json!(1), Some(json!({"a": nested(100)})))] {
        let h = Harness::default();
        let mut delta =
            json!({"type": "STATE_DELTA", "delta": [{"op": "add", "path": "/a", "value": value}]});
        if let Some(metadata) = metadata {
            delta["metadata"] = metadata;
        }
        let turn = h.plays(run([delta], Value::Null)).chat().send("go").await.unwrap();
        assert_holds(&failure(&turn).1, "an event cannot be stored");
        assert_eq!(h.stored().await.turn(), turn);
    }
}

#[tokio::test(start_paused = true)]
async fn small_snapshots_wait_to_be_saved_together_and_a_huge_one_is_saved_at_once() {
    for (count, bytes, is_saved) in [(8, 100, false), (1, 5 << 20, true)] {
        let h = Harness::default();
        let said = |n| {
            let text = format!("{n}{}", "x".repeat(bytes));
            snapshot(json!([{"id": "m", "role": "assistant", "content": text}]))
        };
        h.plays_then_hangs([started()].into_iter().chain((0..count).map(said)).collect());
        let chat = h.chat_set(|chat| chat);
        start(chat.send("go")).await;
        let stored = h.stored().await.snapshot().messages;
        assert_eq!(stored.iter().any(|it| it.id().as_str() == "m"), is_saved, "{bytes} bytes");
    }
}
