//! What a server wants back goes back under its own name, and to no one else.

use countersign::Model;
use countersign_models::Server;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;
use crate::mock::{Mock, Response};
use crate::program::run;
use crate::services::*;

fn signed(mut delta: Value) -> Value {
    delta["tool_calls"][0]["extra_content"] = signature("sealed");
    delta
}

fn replies(mock: &Mock, field: &str) -> Value {
    let sent = mock.chats().pop().unwrap().body;
    let replies = messages(&sent).iter().filter(|it| it["role"] == "assistant");
    replies.map(|it| it[field].clone()).collect()
}

#[tokio::test]
async fn gemini_gets_a_signature_back_on_its_own_call() {
    let second = call(json!({ "index": 1 }), "pay", r#"{"n":2}"#);
    let by_itself = signed(json!({ "tool_calls": [{ "index": 7 }] }));
    for calling in [vec![signed(pays()), second.clone()], vec![pays(), by_itself, second]] {
        let mock = gemini(calling);
        assert_eq!(Chat::new(openai(&mock)).send_and_approve("Pay").await.text(), "Done");
        let calls = &mock.body(1)["messages"][1]["tool_calls"];
        assert_eq!(calls[0]["extra_content"], signature("sealed"));
        assert_eq!((calls[1].get("extra_content"), mock.chats().len()), (None, 2));
    }
}

#[tokio::test]
async fn deepseek_gets_the_reasoning_of_every_turn_with_calls() {
    for (thoughts, whole) in [(&["", "h", "m"][..], "hm"), (&[""][..], "")] {
        let mock = deepseek(thoughts);
        let chat = Chat::new(openai(&mock));
        for text in ["Hello", "Pay", "Thanks"] {
            assert_eq!(chat.send_and_approve(text).await.text(), "Done");
        }
        assert_eq!(replies(&mock, "reasoning_content"), json!([null, whole, whole]));
        assert_eq!(mock.chats().len(), 4);
    }
}

#[tokio::test]
async fn groq_gets_reasoning_under_its_own_name_while_the_turn_lasts() {
    let mock = groq();
    let chat = Chat::new(openai(&mock));
    assert_eq!(chat.send_and_approve("Pay").await.text(), "Done");
    assert_eq!(replies(&mock, "reasoning"), json!(["hm"]));
    chat.send("Thanks").await;
    assert_eq!((replies(&mock, "reasoning"), mock.chats().len()), (json!([null, null]), 3));
}

#[tokio::test]
async fn ollama_gets_its_thinking_back() {
    let script = [vec![json!({ "thinking": "hm" }), pays()], vec![json!({ "content": "Done" })]];
    let mock = Mock::playing(script.map(|it| Response::lines(it).done(9)));
    Chat::new(ollama(&mock)).send_and_approve("Pay").await;
    assert_eq!(replies(&mock, "thinking"), json!(["hm"]));
}

#[tokio::test]
async fn a_think_block_goes_back_within_the_text() {
    let mock = service(vec![json!({ "content": "<think>hm</think>" })], vec![pays()], |_| None);
    Chat::new(openai(&mock)).send_and_approve("Pay").await;
    assert_eq!(replies(&mock, "content"), json!(["<think>\nhm\n</think>\n\n"]));
    assert_eq!(replies(&mock, "reasoning_content"), json!([null]));
}

#[tokio::test]
async fn openrouter_gets_whole_blocks_of_reasoning_that_name_the_calls_as_they_are_sent() {
    let parts = [
        json!({ "type": "reasoning.text", "index": 0, "text": "h", "signature": "" }),
        json!({ "type": "reasoning.text", "index": 0, "text": "m" }),
        json!({ "type": "reasoning.text", "index": 0, "signature": "sealed" }),
        json!({ "type": "reasoning.encrypted", "index": 0, "data": "AA", "id": "call_x" }),
        json!({ "type": "reasoning.encrypted", "index": 0, "data": "BB", "id": "rs_1" }),
    ];
    let thinking = parts.map(|it| json!({ "reasoning": it["text"], "reasoning_details": [it] }));
    let mock = service(thinking.into(), vec![pays()], |_| None);
    Chat::new(openai(&mock)).send_and_approve("Pay").await;
    let reply = &mock.body(1)["messages"][1];
    let blocks = json!([
        { "type": "reasoning.text", "index": 0, "text": "hm", "signature": "sealed" },
        { "type": "reasoning.encrypted", "index": 0, "data": "AA", "id": reply["tool_calls"][0]["id"] },
        { "type": "reasoning.encrypted", "index": 0, "data": "BB", "id": "rs_1" },
    ]);
    assert_eq!((&reply["reasoning_details"], reply.get("reasoning")), (&blocks, None));
}

#[tokio::test]
async fn a_server_that_refuses_its_own_field_gets_none() {
    let mock = service(vec![json!({ "reasoning": "hm" })], vec![pays()], |body| {
        let has_any = messages(body).iter().any(|it| it.get("reasoning").is_some());
        has_any.then(|| Response::error(400, "'messages.1' : property 'reasoning' is unsupported"))
    });
    assert_eq!(Chat::new(openai(&mock)).send_and_approve("Pay").await.text(), "Done");
}

#[tokio::test]
async fn a_servers_identity_holds_no_credential() {
    let server = Server::openai("http://me:sesame@127.0.0.1:1/open-sesame/v1?key=sesame").unwrap();
    let identity = server.model("/home/ada/small.gguf").identity();
    assert_eq!(identity.as_deref(), Some("model at http://127.0.0.1:1/[hidden]/v1"));
}

/// Reasons, and signs a call that waits for approval.
fn writing() -> Mock {
    let write = call(json!({}), "write_file", json!({ "path": "a.txt", "content": "hi" }));
    service(vec![json!({ "reasoning_content": "pondered" })], vec![signed(write)], |_| None)
}

/// Starts a thread on `first`, and approves its call in another process, with these options.
fn approve_later(first: &Mock, options: &str) -> TempDir {
    let place = TempDir::new().unwrap();
    let (_, turn) = run(place.path(), &format!("send Pay --openai {} --model a", first.url), &[]);
    let id = turn["interrupts"][0]["id"].as_str().unwrap_or_else(|| panic!("{turn}"));
    let (status, turn) = run(place.path(), &format!("approve {id} {options}"), &[]);
    assert_eq!((status, &turn["text"]), (0, &json!("Done")), "{turn}");
    place
}

fn echoed(mock: &Mock) -> [bool; 2] {
    let sent = mock.requests().pop().unwrap().body.to_string();
    assert_says(&sent, "a.txt");
    ["pondered", "sealed"].map(|it| sent.contains(it))
}

#[test]
fn an_echo_outlasts_its_process_and_reaches_only_the_model_that_gave_it() {
    let (first, other) = (writing(), lenient());
    let place = approve_later(&first, "");
    let send = |options: String| run(place.path(), &format!("send Hi --continue {options}"), &[]);
    assert_eq!(echoed(&first), [true; 2]);

    send(format!("--openai {} --model a", other.url));
    assert_eq!(echoed(&other), [false; 2]);
    send(format!("--openai {} --model b", first.url));
    assert_eq!(echoed(&first), [false; 2]);

    // An agent is sent the reasoning as a message, like all else that the person has seen.
    let agent = Mock::answering(|_| Response::error(500, "Out of order"));
    send(format!("--agent {}", agent.url));
    assert_eq!(echoed(&agent), [true, false]);
    assert!(!agent.body(0).to_string().contains("encryptedValue"));

    send(format!("--openai {} --model a", first.url));
    assert_eq!(echoed(&first), [true; 2]);
}

#[test]
fn a_server_that_needs_an_echo_gets_a_stand_in_for_another_models_call() {
    for strict in [gemini(Vec::new()), deepseek(&[])] {
        approve_later(&writing(), &format!("--openai {} --model b", strict.url));
        assert_eq!((echoed(&strict), strict.chats().len()), ([false; 2], 2));
    }
}
