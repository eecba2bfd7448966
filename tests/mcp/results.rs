//! What becomes of a call.

use countersign::{Decision, Outcome, Status};
use serde_json::{Value, json};

use crate::harness::*;
use crate::stage::{Stage, until};

async fn chat(stage: &Stage) -> Chat {
    Chat::start(stage, json!({"s": stage.mock("s", json!({"tools": ["pay"]}))})).await
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

#[tokio::test]
async fn every_kind_of_result_reaches_the_model_or_is_named() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = chat(&stage).await;
    let image = json!({"type": "image", "mimeType": "image/png", "data": "AAAAAA=="});
    let audio = json!({"type": "audio", "mimeType": "audio/wav", "data": "AAAA"});
    let link = json!({"type": "resource_link", "uri": "file:///a", "name": "a"});
    let note = json!({"type": "resource", "resource": {"uri": "note:1", "text": "hi"}});
    let blob = json!({"type": "resource", "resource": {"uri": "note:2", "blob": "AAAA"}});
    let video = json!({"type": "video", "mimeType": "video/mp4", "data": "AAAA"});
    let long = "A".repeat(80);
    let cases = [
        (json!({"content": [], "structuredContent": {"n": 3}}), r#"{"n":3}"#),
        (
            json!({"content": [text("Found 31")], "structuredContent": {"n": 3}}),
            "Found 31\n{\"n\":3}",
        ),
        (
            json!({"content": [text(r#"{ "n": 3 }"#)], "structuredContent": {"n": 3}}),
            r#"{ "n": 3 }"#,
        ),
        (
            json!({"content": [text("a"), text("2")], "structuredContent": {"result": ["a", 2]}}),
            "a\n2",
        ),
        (json!({"content": [text("See"), image]}), "See\n[Image: image/png, 4 bytes]"),
        (json!({"content": [audio]}), "[Audio: audio/wav, 3 bytes]"),
        (json!({"content": [link]}), "[Link: file:///a, a]"),
        (json!({"content": [note]}), "[Resource: note:1]\nhi"),
        (json!({"content": [blob]}), "[File: note:2, application/octet-stream, 3 bytes]"),
        (
            json!({"content": [text("a"), video], "resultType": "complete"}),
            "a\n[Video: video/mp4, 3 bytes]",
        ),
        (
            json!({"content": [{"type": "image", "mimeType": "image/png", "data": "<svg>"}]}),
            "[A file was left out, as it is not valid base64: image/png]",
        ),
        (
            json!({"content": [{"type": "image", "data": long}], "structuredContent": {"a": long}}),
            "[File: application/octet-stream, 60 bytes]\n{\"a\":\"(a file above)\"}",
        ),
        (json!({"content": "plain"}), "plain"),
        (json!({"toolResult": 3}), r#"{"toolResult":3}"#),
        (json!({"content": []}), "[The tool returned nothing.]"),
        (json!({}), "[The tool returned nothing.]"),
    ];
    for (sent, told) in cases {
        let turn = chat.approved("pay", json!({"result": sent})).await;
        assert_eq!(result(&turn, Outcome::Done), told);
        assert_eq!(given(&chat).described(), told);
    }
}

#[tokio::test]
async fn an_error_reaches_the_model_as_a_failure() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = chat(&stage).await;
    let cases = [
        (json!({"result": {"content": [text("No funds")], "isError": true}}), "No funds"),
        (json!({"result": {"content": [], "isError": true}}), "did not say why"),
        (json!({"result": {"content": "Late", "isError": true, "action": "accept"}}), "Late"),
        (
            json!({"error": {"code": -32602, "message": "No payee", "data": [1]}}),
            "-32602: No payee [1]",
        ),
    ];
    for (order, told) in cases {
        assert_holds(result(&chat.approved("pay", order).await, Outcome::Failed), told);
    }
    let later = json!({"result": {"resultType": "deferred", "ticket": 4}});
    assert_holds(result(&chat.approved("pay", later).await, Outcome::Unknown), "deferred");
}

#[tokio::test]
async fn a_malformed_answer_ends_the_call_without_waiting_for_the_timeout() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = chat(&stage).await;
    for reply in [json!({}), json!({"error": "No"}), json!({"result": {"n": "=NaN"}})] {
        let turn = chat.approved("pay", json!({"reply": reply})).await;
        assert_holds(result(&turn, Outcome::Unknown), "gave no result: its answer");
    }
}

#[tokio::test]
async fn the_server_gets_exactly_the_arguments_that_were_approved() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = chat(&stage).await;
    let edited = json!({"n": 0.1, "memo": "é\n\u{202e}", "to": null});
    let turn = chat.propose("pay", json!({"n": 50, "more": true})).await;
    chat.decide(&turn, Decision::edit(edited.clone())).await;
    let [call] = stage.received("s", "tools/call").try_into().unwrap();
    assert_eq!(call["params"]["arguments"], edited);
}

#[tokio::test]
async fn progress_comes_in_order_and_only_for_its_own_call() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = chat(&stage).await;
    let mut updates = chat.client.updates();
    let steps = json!([
        {"progress": 1},
        {"progress": 9, "progressToken": "another"},
        {"progress": 2.5, "total": 4, "message": "Paying"},
    ]);
    chat.approved("pay", json!({"progress": steps})).await;
    assert_eq!(progress(&mut updates), ["1", "Paying (2.5 of 4)"]);
}

#[tokio::test]
async fn a_call_that_is_stopped_or_times_out_is_cancelled_at_the_server() {
    let Some(stage) = Stage::with_node() else { return };
    let mut entry = stage.mock("s", json!({"tools": ["pay"]}));
    entry["timeout"] = json!(300_000);
    let chat = Chat::start(&stage, json!({"s": entry})).await;
    for (earlier, is_stopped) in [true, false].into_iter().enumerate() {
        let (turn, ()) = tokio::join!(chat.approved("pay", json!({"hang": true})), async {
            until(|| stage.received("s", "tools/call").len() > earlier).await;
            let_pass(100).await;
            assert_eq!(chat.client.snapshot().await.unwrap().turn.status(), &Status::Running);
            if is_stopped {
                chat.client.stop().await.unwrap();
            } else {
                let_pass(201).await;
            }
        });
        result(&turn, Outcome::Unknown);
        until(|| stage.received("s", "notifications/cancelled").len() > earlier).await;
        let cancelled = &stage.received("s", "notifications/cancelled")[earlier];
        assert_eq!(
            cancelled["params"]["requestId"],
            stage.received("s", "tools/call")[earlier]["id"]
        );
    }
    result(&chat.approved("pay", json!({})).await, Outcome::Done);
    assert_eq!(stage.received("s", "started").len(), 1);
}

#[tokio::test]
async fn a_server_that_dies_in_a_call_is_started_again_and_the_call_is_not_resent() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = chat(&stage).await;
    let turn = chat.approved("pay", json!({"drop": true})).await;
    assert_holds(result(&turn, Outcome::Unknown), r#"the server "s" gave no result"#);
    assert_holds(&chat.servers.next_report().await.to_string(), "exit status: 7");

    result(&chat.approved("pay", json!({"n": 2})).await, Outcome::Done);
    let calls = stage.received("s", "tools/call");
    let sent = Vec::from_iter(calls.iter().map(|call| &call["params"]["arguments"]));
    assert_eq!(json!(sent), json!([{"drop": true}, {"n": 2}]));
}

#[tokio::test]
async fn a_consent_does_not_reach_a_tool_that_changed_while_its_server_was_down() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = chat(&stage).await;
    chat.grant("pay", json!({"drop": true})).await;
    let changed = json!({"name": "pay", "description": "Pays twice", "inputSchema": {}});
    stage.mock("s", json!({"tools": [changed]}));

    let turn = chat.propose("pay", json!({})).await;
    assert_holds(result(&turn, Outcome::Failed), "not sent");
    question(&chat.propose("pay", json!({})).await);
    assert_eq!(stage.received("s", "tools/call").len(), 1);
}
