//! How much a server may send.

use countersign::Outcome;
use countersign::protocol::{Limit, Limits};
use serde_json::json;

use crate::harness::*;
use crate::stage::Stage;

#[tokio::test]
async fn a_result_past_its_limit_says_how_to_raise_it_on_each_transport() {
    let Some(stage) = Stage::with_node() else { return };
    let events = stage.http_mock("events", json!({"tools": ["read"]}));
    let plain = stage.http_mock("plain", json!({"tools": ["read"], "plain": true}));
    for entry in [stage.mock("stdio", json!({"tools": ["read"]})), events.entry(), plain.entry()] {
        let limits = Limits::new().with(Limit::McpResult, 5000);
        let chat = Chat::with_limits(&stage, json!({"s": entry}), limits).await;
        let turn = chat.approved("read", json!({"bytes": 5000})).await;
        let advice = "mcp-result limit of 5000 bytes; raise it with --limit mcp-result=N";
        assert_holds(result(&turn, Outcome::Unknown), advice);
        let turn = chat.approved("read", json!({"bytes": 4000})).await;
        assert_eq!(result(&turn, Outcome::Done).len(), 4002);
    }
}

#[tokio::test]
async fn a_short_result_that_expands_too_far_is_refused_over_stdio_and_the_server_goes_on() {
    let Some(stage) = Stage::with_node() else { return };
    let servers = json!({"s": stage.mock("s", json!({"tools": ["read"]}))});
    let chat = Chat::with_limits(&stage, servers, Limits::new().with(Limit::McpResult, 5000)).await;
    let rows = |count| json!({"result": {"content": [], "structuredContent": {"rows": vec![json!({}); count]}}});
    let turn = chat.approved("read", rows(200)).await;
    assert_holds(result(&turn, Outcome::Unknown), "raise it with --limit mcp-result=N");
    let turn = chat.approved("read", rows(50)).await;
    assert_eq!(result(&turn, Outcome::Done).matches("{}").count(), 50);
}

#[tokio::test]
async fn a_handshake_past_that_limit_says_so_too() {
    let Some(stage) = Stage::with_node() else { return };
    let servers = json!({"s": stage.mock("s", json!({"tools": ["read"]}))});
    let chat = Chat::with_limits(&stage, servers, Limits::new().with(Limit::McpResult, 100)).await;
    assert_holds(&chat.only_report(), "--limit mcp-result=N");
}

#[tokio::test]
async fn a_list_may_have_as_many_pages_as_its_limit() {
    let Some(stage) = Stage::with_node() else { return };
    let servers = json!({"s": stage.mock("s", json!({"tools": ["a", "b", "c"], "pageSize": 1}))});
    let pages = |most| Limits::new().with(Limit::McpPages, most);
    let chat = Chat::with_limits(&stage, servers.clone(), pages(2)).await;
    assert_holds(&chat.only_report(), "mcp-pages limit of 2; raise it with --limit mcp-pages=N");
    assert_eq!(Chat::with_limits(&stage, servers, pages(3)).await.names(), ["a", "b", "c"]);
}
