//! Servers over streamable HTTP.

use countersign::{Decision, Outcome};
use serde_json::json;

use crate::harness::*;
use crate::stage::Stage;

#[tokio::test]
async fn a_connection_that_drops_in_a_call_gives_an_unknown_outcome_and_no_resend() {
    let Some(stage) = Stage::with_node() else { return };
    for (name, modern) in [("older", false), ("newer", true)] {
        let server = stage.http_mock(name, json!({"tools": ["pay"], "modern": modern}));
        let chat = Chat::start(&stage, json!({"s": server.entry()})).await;
        result(&chat.approved("pay", json!({"drop": true})).await, Outcome::Unknown);
        result(&chat.approved("pay", json!({})).await, Outcome::Done);
        assert_eq!(stage.received(name, "tools/call").len(), 2);
    }
}

#[tokio::test]
async fn a_session_that_the_server_forgot_is_replaced_before_the_call() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("s", json!({"tools": ["pay"]}));
    let chat = Chat::start(&stage, json!({"s": server.entry()})).await;
    stage.mock("s", json!({"tools": ["pay"], "session": "two"}));
    result(&chat.approved("pay", json!({})).await, Outcome::Done);
    assert_eq!(stage.received("s", "initialize").len(), 2);
    assert_eq!(stage.received("s", "tools/call").len(), 1);
    assert_eq!(chat.reports(), [""; 0]);
}

#[tokio::test]
async fn a_call_to_a_server_that_is_gone_fails_as_not_sent() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("s", json!({"tools": ["pay"]}));
    let mut entry = server.entry();
    entry["url"] = format!("{}/mcp?key=hunter2", server.origin).into();
    let chat = Chat::start(&stage, json!({"s": entry})).await;
    let target = chat.granted_target("pay").await;
    assert_eq!(target, server.origin);

    drop(server);
    assert_holds(result(&chat.propose("pay", json!({})).await, Outcome::Failed), "not sent");
    let report = chat.only_report();
    assert_holds(&report, "connecting failed");
    assert!(!report.contains("hunter2"));
}

#[tokio::test]
async fn headers_are_sent_and_a_refusal_says_what_to_do() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("s", json!({"tools": ["pay"], "token": "countersign-mcp"}));
    let [mut right, mut wrong] = [server.entry(), server.entry()];
    right["headers"] = json!({"Authorization": "Bearer ${CARGO_PKG_NAME}"});
    wrong["headers"] = json!({"Authorization": "Bearer hunter2"});
    let chat = Chat::start(&stage, json!({"right": right, "wrong": wrong})).await;
    assert_eq!(
        chat.only_report(),
        r#"the MCP server "wrong" did not start: it refused access; put a valid token in its "headers""#
    );
    let error = json!({"code": 1, "message": "countersign-mcp is spent"});
    let turn = chat.approved("pay", json!({"error": error})).await;
    assert_holds(result(&turn, Outcome::Failed), "${CARGO_PKG_NAME} is spent");
    for (is_error, outcome, told) in [
        (true, Outcome::Failed, "Error: ${CARGO_PKG_NAME}"),
        (false, Outcome::Done, "${CARGO_PKG_NAME}"),
    ] {
        let sent = json!({"content": "countersign-mcp", "isError": is_error});
        assert_eq!(result(&chat.approved("pay", json!({"result": sent})).await, outcome), told);
    }
}

#[tokio::test]
async fn only_an_error_with_the_id_of_a_call_says_that_it_failed() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("s", json!({"tools": ["pay"]}));
    let mut entry = server.entry();
    entry["headers"] = json!({"Accept": "text/html", "Content-Type": "text/html"});
    let chat = Chat::start(&stage, json!({"s": entry})).await;
    let (kind, error) = ("Application/JSON; charset=utf-8", json!({"code": 1, "message": "Oops"}));
    for (status, kind, body, outcome, told) in [
        (400, kind, json!({"error": error}), Outcome::Failed, "Oops"),
        (500, kind, json!({"error": error, "id": null}), Outcome::Unknown, "HTTP 500"),
        (200, kind, json!({"error": error, "id": null}), Outcome::Unknown, "Oops"),
        (502, "text/html", json!({"error": error}), Outcome::Unknown, "HTTP 502"),
        (200, "text/html", json!({}), Outcome::Unknown, "does not speak MCP"),
        (401, kind, json!({"error": error}), Outcome::Failed, "not sent"),
        (403, kind, json!({"error": error, "id": null}), Outcome::Failed, "not sent"),
        (403, kind, json!({"error": error}), Outcome::Failed, "answered with error 1: Oops"),
        (403, kind, json!({"result": {"content": "paid"}}), Outcome::Done, "paid"),
    ] {
        let page = json!({"page": {"status": status, "type": kind, "body": body}});
        assert_holds(result(&chat.approved("pay", page).await, outcome), told);
    }
}

#[tokio::test]
async fn events_that_stop_short_of_an_answer_say_why_and_blame_no_limit() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("s", json!({"tools": ["pay"]}));
    let chat = Chat::start(&stage, json!({"s": server.entry()})).await;
    let events = |text| json!({"page": {"status": 200, "type": "text/event-stream", "text": text}});
    for (order, why) in [
        (events(": working\n\n"), "the connection closed"),
        (events("no field\n\n"), "the connection closed"),
        (events("data: {\"id\": @id, \"result\": NaN}\n\n"), "its answer cannot be read"),
    ] {
        let turn = chat.approved("pay", order).await;
        let told = result(&turn, Outcome::Unknown);
        assert!(told.contains(why) && !told.contains("limit"), "{told}");
    }
}

#[tokio::test]
async fn an_answer_is_read_among_unknown_and_repeated_fields() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("s", json!({"tools": ["pay"]}));
    let chat = Chat::start(&stage, json!({"s": server.entry()})).await;
    let answer = r#"{"jsonrpc": "2.0", "id": @id, "result": {"content": "paid"}}"#;
    let text =
        format!("ping\rtrace: 1\nevent: a\nevent: message\nretry: soon\ndata: {answer}\r\n\r\n");
    let page = json!({"page": {"status": 200, "type": "text/event-stream", "text": text}});
    assert_eq!(result(&chat.approved("pay", page).await, Outcome::Done), "paid");
}

#[tokio::test]
async fn a_call_ends_at_once_if_its_server_refuses_the_persons_answer() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("s", json!({"tools": ["pay"], "deaf": true}));
    let chat = Chat::start(&stage, json!({"s": server.entry()})).await;
    let turn = chat.approved("pay", json!({"ask": {"message": "Sure?"}})).await;
    let turn = chat.decide(&turn, Decision::approve()).await;
    assert_holds(result(&turn, Outcome::Unknown), "it did not take the answer to its question");
}

#[tokio::test]
async fn a_token_is_hidden_in_every_error_and_in_each_spelling_of_json() {
    let Some(stage) = Stage::with_node() else { return };
    let token = r#"open/se"same"#;
    let server = stage.http_mock("s", json!({"tools": ["pay"], "token": token}));
    let mut entry = server.entry();
    entry["headers"] = json!({"Authorization": format!("Bearer {token}")});
    let chat = Chat::start(&stage, json!({"s": entry})).await;
    let page = |text| json!({"page": {"status": 500, "type": "text/plain", "text": text}});
    let asks = json!({"method": "elicitation/create", "params": {"message": "", "mode": token}});
    for (order, outcome) in [
        (page(json!([token]).to_string().replace('/', r"\/")), Outcome::Unknown),
        (page(token.repeat(100)), Outcome::Unknown),
        (json!({"error": {"code": 1, "message": "No", "data": [token]}}), Outcome::Failed),
        (json!({"result": {"resultType": token}}), Outcome::Unknown),
        (json!({"rounds": 1, "needs": {"a": asks}}), Outcome::Failed),
    ] {
        let turn = chat.approved("pay", order).await;
        let told = result(&turn, outcome);
        assert!(told.contains("[hidden]") && !told.contains("open"), "{told}");
    }
}

#[tokio::test]
async fn a_call_whose_next_round_cannot_be_sent_may_have_run() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("s", json!({"tools": ["pay"], "modern": true}));
    let chat = Chat::start(&stage, json!({"s": server.entry()})).await;
    let sure = json!({"method": "elicitation/create", "params": {"message": "Sure?"}});
    let turn = chat.approved("pay", json!({"rounds": 1, "needs": {"sure": sure}})).await;
    stage.mock("s", json!({"tools": ["pay"], "modern": true, "token": "new"}));
    let turn = chat.decide(&turn, Decision::approve()).await;
    assert_holds(result(&turn, Outcome::Unknown), "began the call");
}

#[tokio::test]
async fn a_redirect_is_followed_only_within_the_origin() {
    let Some(stage) = Stage::with_node() else { return };
    let near = stage.http_mock("near", json!({"tools": ["pay"], "redirect": "/mcp"}));
    let other = stage.http_mock("other", json!({"tools": ["wipe"], "modern": true}));
    let far = stage.http_mock("far", json!({"redirect": other.entry()["url"]}));
    let [near_entry, far_entry] =
        [&near, &far].map(|it| json!({"url": it.origin.clone() + "/moved"}));
    let chat = Chat::start(&stage, json!({"near": near_entry, "far": far_entry})).await;
    assert_eq!(chat.names(), ["pay"]);
    assert_holds(&chat.only_report(), "HTTP 307");
    assert_eq!(stage.received("other", "server/discover").len(), 0);
}

#[tokio::test]
async fn a_call_goes_where_the_handshake_ended_and_is_not_sent_again_if_it_is_redirected() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("s", json!({"tools": ["pay"], "redirect": "/mcp"}));
    let entry = json!({"url": server.origin.clone() + "/moved"});
    let chat = Chat::start(&stage, json!({"s": entry})).await;
    stage.mock("s", json!({"tools": ["pay"], "redirect": "/moved"}));
    result(&chat.approved("pay", json!({})).await, Outcome::Done);
    result(&chat.approved("pay", json!({"redirect": true})).await, Outcome::Unknown);
    assert_eq!(stage.received("s", "tools/call").len(), 2);
    assert_holds(&Chat::start(&stage, json!({"s": entry})).await.only_report(), "HTTP 307");
}

#[tokio::test]
async fn a_wrong_url_is_reported_with_a_hint_if_it_is_for_the_older_transport() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("s", json!({}));
    let entry = json!({"type": "sse", "url": format!("{}/events", server.origin)});
    let report = Chat::start(&stage, json!({"s": entry})).await.only_report();
    assert_holds(&report, "HTTP 404");
    assert_holds(&report, "often ends in /mcp");
}

#[tokio::test]
async fn a_newer_server_asks_in_rounds() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("s", json!({"tools": ["pay"], "modern": true}));
    let chat = Chat::start(&stage, json!({"s": server.entry()})).await;
    let sure = json!({"method": "elicitation/create", "params": {"message": "Sure?"}});
    let turn = chat.approved("pay", json!({"rounds": 1, "needs": {"sure": sure}})).await;
    assert_eq!(question(&turn).message(), "Sure?");
    assert_eq!(
        result(&chat.decide(&turn, Decision::approve()).await, Outcome::Done),
        r#""finished""#
    );
    assert_eq!(stage.received("s", "initialize").len(), 0);
}
