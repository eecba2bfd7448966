//! How much a server may send.

use countersign::Outcome;
use countersign::protocol::{Limit, Limits};
use serde_json::json;

use crate::harness::*;
use crate::stage::Stage;

#[tokio::test]
async fn on_each_transport_a_result_past_a_limit_names_it_and_the_server_goes_on() {
    let Some(stage) = Stage::with_node() else { return };
    let events = stage.http_mock("events", json!({"tools": ["read"]}));
    let plain = stage.http_mock("plain", json!({"tools": ["read"], "plain": true}));
    for entry in [stage.mock("stdio", json!({"tools": ["read"]})), events.entry(), plain.entry()] {
        let limits = Limits::new().with(Limit::McpResult, 5000);
        let chat = Chat::with_limits(&stage, json!({"s": entry}), limits).await;
        let rows = |count| json!({"raw": json!(vec![json!({}); count]).to_string()});
        let nested = |levels| json!({"raw": "[".repeat(levels) + &"]".repeat(levels)});
        let raise = "mcp-result limit of 5000 bytes; raise it with Limit::McpResult";
        for (order, advice) in [
            (json!({"bytes": 5000}), raise),
            (json!({"bytes": 2_000_000}), raise),
            (rows(200), raise),
            (nested(125), "nesting limit of 127 levels"),
        ] {
            let turn = chat.approved("read", order).await;
            let told = result(&turn, Outcome::Unknown);
            assert_holds(told, advice);
            assert!(!told.contains("closed"), "{told}");
        }
        let turn = chat.approved("read", rows(50)).await;
        assert_eq!(result(&turn, Outcome::Done).matches("{}").count(), 50);
        let turn = chat.approved("read", nested(124)).await;
        assert_eq!(result(&turn, Outcome::Done).matches('[').count(), 124);
        let turn = chat.approved("read", json!({"raw": r#""cut \ud83d""#})).await;
        assert_holds(result(&turn, Outcome::Done), "cut \u{FFFD}");
        let turn = chat.approved("read", json!({"bytes": 4000})).await;
        assert_eq!(result(&turn, Outcome::Done).len(), 4002);
    }
}

#[tokio::test]
async fn a_handshake_past_that_limit_says_so_too() {
    let Some(stage) = Stage::with_node() else { return };
    let servers = json!({"s": stage.mock("s", json!({"tools": ["read"]}))});
    let chat = Chat::with_limits(&stage, servers, Limits::new().with(Limit::McpResult, 100)).await;
    assert_holds(&chat.only_report(), "Limit::McpResult");
}

#[tokio::test]
async fn a_list_may_have_as_many_pages_as_its_limit() {
    let Some(stage) = Stage::with_node() else { return };
    let servers = json!({"s": stage.mock("s", json!({"tools": ["a", "b", "c"], "pageSize": 1}))});
    let pages = |most| Limits::new().with(Limit::McpPages, most);
    let chat = Chat::with_limits(&stage, servers.clone(), pages(2)).await;
    assert_holds(&chat.only_report(), "mcp-pages limit of 2; raise it with Limit::McpPages");
    assert_eq!(Chat::with_limits(&stage, servers, pages(3)).await.names(), ["a", "b", "c"]);
}
