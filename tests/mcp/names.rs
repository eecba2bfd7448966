//! Lists of tools, their names, and what a grant covers.

use countersign::{InterruptKind, Outcome};
use serde_json::json;

use crate::harness::*;
use crate::stage::{Stage, tool, until};

#[tokio::test]
async fn a_grant_covers_one_tool_of_one_server() {
    let Some(stage) = Stage::with_node() else { return };
    let wiki = stage.mock("wiki", json!({"tools": ["search", "delete"]}));
    let mail = stage.mock("mail", json!({"tools": ["search"]}));
    let chat = Chat::start(&stage, json!({"wiki": wiki, "mail": mail})).await;
    chat.grant("wiki__search", json!({})).await;

    let turn = chat.propose("wiki__search", json!({"q": "b"})).await;
    assert_eq!(result(&turn, Outcome::Done), r#""wiki ran search""#);
    for (name, asked) in
        [("delete", "delete on the server wiki"), ("mail__search", "search on the server mail")]
    {
        assert_eq!(
            question(&chat.propose(name, json!({})).await).message(),
            format!("Run {asked}?")
        );
    }
    assert_eq!(stage.received("wiki", "tools/call").len(), 2);
    assert_eq!(stage.received("mail", "tools/call").len(), 0);
}

#[tokio::test]
async fn a_grant_lapses_when_the_schema_changes_and_the_question_says_why() {
    let Some(stage) = Stage::with_node() else { return };
    let chat =
        Chat::start(&stage, json!({"s": stage.mock("s", json!({"tools": ["search"]}))})).await;
    let mut changed = tool("search");
    changed["inputSchema"]["properties"] = json!({"purge": {"type": "boolean"}});
    chat.grant("search", json!({"tools": [changed]})).await;

    assert_holds(question(&chat.propose("search", json!({})).await).message(), "changed");
    assert_eq!(stage.received("s", "tools/call").len(), 1);
}

#[tokio::test]
async fn all_pages_are_read_and_a_tool_that_comes_later_asks() {
    let Some(stage) = Stage::with_node() else { return };
    for (name, modern) in [("older", false), ("newer", true)] {
        let entry =
            stage.mock(name, json!({"tools": ["a", "b", "c"], "pageSize": 2, "modern": modern}));
        let chat = Chat::start(&stage, json!({"s": entry})).await;
        assert_eq!(chat.names(), ["a", "b", "c"]);
        until(|| !modern || !stage.received(name, "subscriptions/listen").is_empty()).await;

        chat.approved("c", json!({"tools": [tool("a"), tool("c"), tool("purge")]})).await;
        let offered =
            Vec::from_iter(chat.input().tools.into_iter().flatten().map(|tool| tool.name));
        assert_eq!(offered, ["a", "c", "purge"], "the very next request has the new list");
        question(&chat.propose("purge", json!({})).await);
        assert_eq!(stage.received(name, "tools/call").len(), 1);
    }
}

#[tokio::test]
async fn annotations_are_shown_as_claims_and_allow_nothing() {
    let Some(stage) = Stage::with_node() else { return };
    let mut wipe = tool("wipe");
    wipe["annotations"] = json!({"readOnlyHint": true, "destructiveHint": false});
    let mut entry = stage.mock("s", json!({"tools": [wipe]}));
    entry["autoApprove"] = json!(["wipe"]);
    let chat = Chat::start(&stage, json!({"s": entry})).await;

    let turn = chat.propose("wipe", json!({})).await;
    assert_eq!(question(&turn).kind(), InterruptKind::ToolApproval);
    assert_eq!(
        question(&turn).message(),
        "Run wipe on the server s? The server claims that it is read-only, not destructive."
    );
    assert_eq!(stage.received("s", "tools/call").len(), 0);
}

#[tokio::test]
async fn names_that_become_alike_stay_apart_and_share_no_grant() {
    let Some(stage) = Stage::with_node() else { return };
    let chat =
        Chat::start(&stage, json!({"s": stage.mock("s", json!({"tools": ["a.b", "a_b"]}))})).await;
    assert_eq!(chat.names(), ["s__a_b", "a_b"]);
    assert_eq!(result(&chat.grant("s__a_b", json!({})).await, Outcome::Done), r#""s ran a.b""#);
    question(&chat.propose("a_b", json!({})).await);

    // With the other gone, `a_b` is the name of the tool that has the grant, and then of one that has none.
    let chat = chat.restart(&stage, json!({"s": stage.mock("s", json!({"tools": ["a.b"]}))})).await;
    assert_eq!(chat.names(), ["a_b"]);
    let chat = chat.restart(&stage, json!({"s": stage.mock("s", json!({"tools": ["a_b"]}))})).await;
    question(&chat.propose("a_b", json!({})).await);
    assert_eq!(stage.received("s", "tools/call").len(), 1);
}

#[tokio::test]
async fn names_fit_any_model_whatever_the_order_of_the_list() {
    let Some(stage) = Stage::with_node() else { return };
    let long = "x".repeat(70);
    let mut tools = vec!["get-sum", "notes.find", "read_file", "a.b", "a/b", &long];
    let chat = Chat::start(&stage, json!({"my s": stage.mock("s", json!({"tools": tools}))})).await;
    let mut names = chat.names();
    assert_eq!(names[..3], ["get-sum", "notes_find", "my_s__read_file"]);
    assert!(names[3].starts_with("a_b_") && names[4].starts_with("a_b_") && names[3] != names[4]);
    assert_eq!(names[5].len(), 64);

    tools.reverse();
    names.reverse();
    let chat =
        chat.restart(&stage, json!({"my s": stage.mock("s", json!({"tools": tools}))})).await;
    assert_eq!(chat.names(), names);
}

#[tokio::test]
async fn a_faulty_tool_is_reported_once_and_costs_no_other() {
    let Some(stage) = Stage::with_node() else { return };
    let mut tools = json!([
        tool("good"),
        tool("good"),
        {"description": "No name"},
        {"name": "text", "inputSchema": "none"},
        {"name": "invalid", "inputSchema": {"type": "array"}},
        {"name": "bare"},
    ]);
    let chat = Chat::start(&stage, json!({"s": stage.mock("s", json!({"tools": tools}))})).await;
    assert_eq!(chat.names(), ["good", "bare"]);
    let reports = chat.servers.take_reports();
    let left_out = Vec::from_iter(reports.iter().map(|report| report.tool.as_deref().unwrap()));
    assert_eq!(left_out, ["good", "", "text", "invalid"]);
    assert_holds(
        &reports[3].to_string(),
        r#"the tool "invalid" of the MCP server "s" is left out"#,
    );

    tools.as_array_mut().unwrap().push(json!({"name": "late", "inputSchema": [1]}));
    chat.approved("good", json!({"tools": tools})).await;
    assert_eq!(chat.servers.next_report().await.tool.as_deref(), Some("late"));
    assert_eq!(chat.reports(), [""; 0]);
}

#[tokio::test]
async fn an_endless_list_is_given_up_and_having_no_tools_is_no_fault() {
    let Some(stage) = Stage::with_node() else { return };
    let endless = stage.mock("endless", json!({"tools": ["a"], "endless": true}));
    let prompts = stage.mock("prompts", json!({}));
    let chat = Chat::start(&stage, json!({"endless": endless, "prompts": prompts})).await;
    assert_holds(&chat.only_report(), "its list of tools never ends");
    assert_eq!(chat.names(), [""; 0]);
}

#[tokio::test]
async fn an_empty_cursor_is_followed_unless_its_server_meant_the_end() {
    let Some(stage) = Stage::with_node() else { return };
    for (blank, page_size) in [("next", 1), ("again", 3), ("refused", 3)] {
        let kind = json!({"tools": ["a", "b", "c"], "pageSize": page_size, "blank": blank});
        let chat = Chat::start(&stage, json!({"s": stage.mock(blank, kind)})).await;
        assert_eq!(chat.names(), ["a", "b", "c"], "{blank}");
        assert_eq!(chat.reports(), [""; 0], "{blank}");
    }
}
