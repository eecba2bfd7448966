//! Putting calls together, whatever a server says about their identity and shape.

use std::collections::HashSet;

use countersign::{Bridge, ChatClient, Decision, MemoryJournal, Outcome, Tool};
use serde_json::{Value, json};

use crate::harness::*;
use crate::mock::{Mock, Response};

const ONE: &str = r#"{"n":1}"#;
const TWO: &str = r#"{"n":2}"#;

async fn paid_after(deltas: Vec<Value>, finish_reason: &str) -> Value {
    let mock = Mock::playing([Response::deltas(deltas, finish_reason), Response::words(&["Done"])]);
    let chat = Chat::new(openai(&mock));
    assert_eq!(chat.send_and_approve("Pay").await.text(), "Done");
    chat.paid()
}

#[tokio::test]
async fn two_calls_stay_two_whatever_their_hints() {
    let hints = [
        (json!({ "index": 0, "id": "a" }), json!({ "index": 0, "id": "b" })),
        (json!({ "id": "a" }), json!({ "id": "b" })),
        (json!({ "index": 0, "id": "a" }), json!({ "index": 1, "id": "a" })),
        (json!({ "index": 0, "id": "a" }), json!({ "index": 0, "id": "a" })),
        (json!({}), json!({})),
    ];
    for (first, second) in hints {
        let case = format!("{first} {second}");
        let deltas = vec![call(first, "pay", ONE), call(second, "pay", TWO)];
        assert_eq!(
            paid_after(deltas, "tool_calls").await,
            json!([{ "n": 1 }, { "n": 2 }]),
            "{case}"
        );
    }
}

#[tokio::test]
async fn the_fragments_of_parallel_calls_may_interleave() {
    let deltas = vec![
        call(json!({ "index": 0, "id": "a" }), "pay", r#"{"n""#),
        call(json!({ "index": 1, "id": "b" }), "pay", r#"{"n":"#),
        call(json!({ "index": 0 }), "", ":1}"),
        call(json!({ "index": 1, "id": "" }), "", "2}"),
    ];
    assert_eq!(paid_after(deltas, "tool_calls").await, json!([{ "n": 1 }, { "n": 2 }]));
}

#[tokio::test]
async fn one_call_stays_one_however_it_is_cut() {
    let a = || json!({ "index": 0, "id": "a" });
    let cases = [
        vec![call(a(), "p", ""), call(a(), "ay", ""), call(a(), "", ONE)],
        vec![call(a(), "pay", r#"{"n""#), call(a(), "pay", ":1}")],
        vec![call(a(), "pay", r#"{"n""#), call(json!({ "index": 0, "id": "new" }), "", ":1}")],
        vec![call(a(), "pay", ONE), call(a(), "pay", ONE)],
        vec![call(a(), "pay", ONE), call(a(), "pay", "")],
    ];
    for deltas in cases {
        let case = json!(deltas);
        assert_eq!(paid_after(deltas, "tool_calls").await, json!([{ "n": 1 }]), "{case}");
    }
}

#[tokio::test]
async fn a_call_is_handed_over_though_the_finish_reason_is_stop() {
    assert_eq!(paid_after(vec![call(json!({}), "pay", ONE)], "stop").await, json!([{ "n": 1 }]));
}

#[tokio::test]
async fn missing_and_reused_ids_become_unique_and_survive_a_restart() {
    let hints = [json!({}), json!({ "id": "call_0" }), json!({ "id": "call_0" })];
    let calls = hints.map(|hints| Response::deltas([call(hints, "pay", ONE)], "tool_calls"));
    let mock = Mock::playing(calls.into_iter().chain([Response::words(&["Done"])]));
    let journal = MemoryJournal::default();
    let open = || {
        let pay = Tool::from_schema("pay", "Pays", json!({}), |_, _| async { Ok("Paid") });
        let chat = ChatClient::builder(Bridge::new(openai(&mock))).tool(pay.needs_approval());
        chat.thread("t", journal.clone()).build().unwrap()
    };
    let mut chat = open();
    let mut turn = chat.send("Pay").await.unwrap();
    while let Some(interrupt) = turn.interrupts().first() {
        chat.release().await.unwrap();
        chat = open();
        assert_eq!(chat.settled().await.unwrap().calls(), turn.calls());
        turn = chat.resolve(interrupt.id(), Decision::approve()).await.unwrap();
    }
    assert_eq!(HashSet::<_>::from_iter(turn.calls().iter().map(|call| &call.id)).len(), 3);

    let sent = mock.body(3)["messages"].as_array().unwrap().clone();
    assert_eq!(mock.body(2)["messages"], json!(sent[..5]));
    let ids = sent[1..].chunks(2).map(|pair| {
        assert_eq!(pair[0]["tool_calls"][0]["id"], pair[1]["tool_call_id"]);
        pair[1]["tool_call_id"].as_str().unwrap()
    });
    assert_eq!(HashSet::<_>::from_iter(ids).len(), 3);
}

#[tokio::test]
async fn arguments_as_an_object_or_encoded_twice_have_one_meaning() {
    for arguments in [json!({ "n": 1 }), json!(json!(ONE).to_string())] {
        let deltas = vec![call(json!({}), "pay", arguments)];
        assert_eq!(paid_after(deltas, "tool_calls").await, json!([{ "n": 1 }]));
    }
}

#[tokio::test]
async fn no_arguments_are_an_empty_object() {
    for arguments in [json!(""), Value::Null] {
        let calling = Response::deltas([call(json!({}), "pay", arguments)], "tool_calls");
        let mock = Mock::playing([calling, Response::words(&["Done"])]);
        let chat = Chat::with_schema(openai(&mock), json!({ "type": "object" }));
        chat.send_and_approve("Pay").await;
        assert_eq!(chat.paid(), json!([{}]));
    }
}

#[tokio::test]
async fn arguments_that_were_cut_off_are_not_closed_and_not_sent_back() {
    let cut = Response::deltas([call(json!({}), "pay", r#"{"path":"ol"#)], "length");
    let mock = Mock::playing([cut, Response::words(&["Sorry"])]);
    let mut chat = Chat::with_schema(openai(&mock), json!({ "type": "object" }));
    let turn = chat.send_and_approve("Pay").await;
    assert_eq!((chat.paid(), turn.calls()[0].outcome), (json!([]), Some(Outcome::Failed)));
    assert_says(&chat.notices(), "cut off");

    let sent = &mock.body(1)["messages"];
    assert_eq!(sent[1]["tool_calls"][0]["function"]["arguments"], "{}");
    assert_says(sent[2]["content"].as_str().unwrap(), "not valid JSON");
}

#[tokio::test]
async fn a_call_cut_off_before_its_arguments_is_not_one_without_any() {
    let mock = Mock::playing([Response::deltas([call(json!({}), "pay", "")], "length")]);
    let turn = Chat::with_schema(openai(&mock), json!({ "type": "object" })).send("Pay").await;
    assert_eq!(turn.calls(), []);
    assert_says(&failure(&turn), "ran out of tokens");
}

#[tokio::test]
async fn arguments_reach_the_gate_as_they_were_written() {
    for (arguments, problem) in
        [(r#"{"n":1,"n":2}"#, "twice"), (r#"{"n":18446744073709551617}"#, "rounded")]
    {
        let function = format!(r#"{{"function":{{"name":"pay","arguments":{arguments}}}}}"#);
        let line = format!("{{\"message\":{{\"tool_calls\":[{function}]}}}}\n");
        let sorry = Response::lines([json!({ "content": "Sorry" })]).done(9);
        let mock = Mock::playing([Response::raw(200, line).done(9), sorry]);
        let chat = Chat::new(ollama(&mock));
        let turn = chat.send_and_approve("Pay").await;
        assert_eq!(chat.paid(), json!([]));
        assert_says(turn.calls()[0].result.as_ref().unwrap(), problem);
    }
}

#[tokio::test]
async fn ollama_gets_its_parallel_calls_back_with_their_results() {
    let pay = || call(json!({}), "pay", json!({ "n": 1 }));
    let calling = Response::lines([json!({ "thinking": "Twice" }), pay(), pay()]).done(9);
    let mock = Mock::playing([calling, Response::lines([json!({ "content": "Done" })]).done(9)]);
    let chat = Chat::new(ollama(&mock));
    assert_eq!(chat.send_and_approve("Pay").await.text(), "Done");
    assert_eq!(chat.paid(), json!([{ "n": 1 }, { "n": 1 }]));

    let call = |id| json!({ "id": id, "function": { "name": "pay", "arguments": { "n": 1 } } });
    let result = |id| json!({ "role": "tool", "content": "receipt 981", "tool_call_id": id, "tool_name": "pay" });
    let calls = [call("call00001"), call("call00002")];
    let expected = json!([
        { "role": "user", "content": "Pay" },
        { "role": "assistant", "content": "", "thinking": "Twice", "tool_calls": calls },
        result("call00001"),
        result("call00002"),
    ]);
    assert_eq!(mock.body(1)["messages"], expected);
}

#[tokio::test]
async fn a_server_that_cannot_stream_is_understood() {
    let whole = |message: Value| {
        let reply = json!({ "choices": [{ "message": message, "finish_reason": "stop" }] });
        Response::raw(200, format!("{reply:#}"))
    };
    let mock =
        Mock::playing([whole(call(json!({}), "pay", ONE)), whole(json!({ "content": "Done" }))]);
    let chat = Chat::new(openai(&mock));
    assert_eq!(chat.send_and_approve("Pay").await.text(), "Done");
    assert_eq!(chat.paid(), json!([{ "n": 1 }]));
}
