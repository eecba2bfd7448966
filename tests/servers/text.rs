//! Reasoning, answer and calls within a reply's text.

use countersign::Status;
use countersign::protocol::Message;
use countersign_models::ServedModel;
use serde_json::json;

use crate::harness::*;
use crate::mock::{Mock, Response, delta};

const WRITTEN: &str = r#"<tool_call>{"name":"pay","arguments":{"n":1}}</tool_call>"#;

async fn reasoning_and_answer(model: ServedModel) -> [String; 2] {
    let chat = Chat::new(model);
    let turn = chat.send("Hello").await;
    assert_eq!(*turn.status(), Status::Idle);
    let messages = chat.client.snapshot().await.unwrap().messages;
    let reasoning = messages.iter().filter_map(|message| match message {
        Message::Reasoning(reasoning) => Some(&*reasoning.content),
        _ => None,
    });
    [reasoning.collect(), turn.text().to_owned()]
}

#[tokio::test]
async fn think_tags_part_reasoning_from_the_answer() {
    let chunks = ["<thi", "nk>hm</th", "ink>Hi"];
    let lines = Response::lines(chunks.map(|text| json!({ "content": text }))).done(9);
    let mock = Mock::playing([Response::words(&chunks), lines]);
    assert_eq!(reasoning_and_answer(openai(&mock)).await, ["hm", "Hi"]);
    assert_eq!(reasoning_and_answer(ollama(&mock)).await, ["hm", "Hi"]);
}

#[tokio::test]
async fn reasoning_may_come_in_any_of_three_fields() {
    let deltas = [
        json!({ "reasoning_content": "hm", "content": null }),
        json!({ "reasoning": "hm" }),
        json!({ "thinking": "hm" }),
        json!({ "reasoning": "hm", "reasoning_content": "hm" }),
    ];
    for thought in deltas {
        let mock = Mock::playing([Response::deltas([thought, json!({ "content": "Hi" })], "stop")]);
        assert_eq!(reasoning_and_answer(openai(&mock)).await, ["hm", "Hi"]);
    }
}

#[tokio::test]
async fn a_stream_may_have_a_bom_comments_and_crlf_and_be_cut_anywhere() {
    let (first, second) = (delta(json!({ "content": "é🦀" })), delta(json!({ "content": " \n" })));
    let body =
        format!("\u{feff}: ping\r\n\r\ndata:{first}\r\n\r\nid: 2\ndata: {second}\n\ndata: [DONE]");
    let mock = Mock::playing([Response::raw(200, body).bytewise()]);
    assert_eq!(reasoning_and_answer(openai(&mock)).await, ["", "é🦀 \n"]);
}

#[tokio::test]
async fn a_call_written_as_text_stays_text_with_a_hint() {
    let mock = Mock::playing([Response::words(&[WRITTEN])]);
    let mut chat = Chat::new(openai(&mock));
    let turn = chat.send("Pay").await;
    assert_eq!((turn.text(), turn.calls().len()), (WRITTEN, 0));
    assert_says(&chat.notices(), "--recover-calls");
}

#[tokio::test]
async fn with_recovery_it_meets_the_gate_at_any_split() {
    for cut in 0..WRITTEN.len() {
        let written = Response::words(&[&WRITTEN[..cut], &WRITTEN[cut..]]);
        let mock = Mock::playing([written, Response::words(&["Done"])]);
        let chat = Chat::new(openai(&mock).recover_calls(true));
        assert_eq!(chat.send_and_approve("Pay").await.text(), "Done");
        assert_eq!(chat.paid(), json!([{ "n": 1 }]));
    }
}

#[tokio::test]
async fn recovery_knows_bare_json_lists_and_calls_after_words() {
    let bare = r#"{"name": "pay", "parameters": {"n": 1}}"#;
    let cases = [
        (bare.to_owned(), 1),
        (format!("<tool_call>[{bare}, {bare}]</tool_call>"), 2),
        (format!("I will pay.\n{WRITTEN}\n{WRITTEN}\n"), 2),
    ];
    for (text, calls) in cases {
        let mock = Mock::playing([Response::words(&[&text])]);
        let turn = Chat::new(openai(&mock).recover_calls(true)).send("Pay").await;
        assert_eq!(turn.interrupts().len(), calls, "{text}");
        assert!(!turn.text().contains('{'), "{turn:?}");
    }
}

#[tokio::test]
async fn recovery_invents_no_call_and_loses_no_text() {
    let texts = [
        format!("Write {WRITTEN} to pay."),
        format!("Like so:\n```\n{WRITTEN}\n```"),
        format!("{WRITTEN}\nis how a call looks."),
        WRITTEN.replace("</tool_call>", ""),
        r#"{"name": "Ada", "arguments": {}}"#.to_owned(),
        r#"{"name": "pay"}"#.to_owned(),
        "[1] A footnote".to_owned(),
    ];
    for text in texts {
        let mock = Mock::playing([Response::words(&[&text])]);
        let turn = Chat::new(openai(&mock).recover_calls(true)).send("Pay").await;
        assert_eq!((turn.text(), turn.calls().len()), (&*text, 0));
    }
    let mock = Mock::playing([Response::words(&["<think>\n", WRITTEN, "\n</think>No"])]);
    assert_eq!(reasoning_and_answer(openai(&mock).recover_calls(true)).await, [WRITTEN, "No"]);
}
