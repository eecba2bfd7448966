//! Starting and ending child processes.

use countersign::Outcome;
use serde_json::json;

use crate::harness::*;
use crate::stage::{Stage, is_running, until};

#[tokio::test]
async fn servers_start_side_by_side_and_one_that_fails_costs_no_other() {
    let Some(stage) = Stage::with_node() else { return };
    let servers = json!({
        "a": stage.mock("a", json!({"tools": ["first"], "meets": "b"})),
        "missing": {"command": "no-such-mcp-server"},
        "b": stage.mock("b", json!({"tools": ["second"], "meets": "a"})),
    });
    let chat = Chat::start(&stage, servers).await;
    assert_eq!(chat.names(), ["first", "second"]);
    assert_holds(&chat.only_report(), r#"there is no program "no-such-mcp-server"; install it"#);
}

#[tokio::test]
async fn each_way_of_not_starting_says_what_to_do() {
    let cases = [
        (json!({"command": "npx -y server"}), r#""args" lists its arguments"#),
        (json!({"command": "sh", "cwd": "nowhere"}), r#"nowhere; check its "cwd""#),
        (json!({"command": "./mcp.json"}), "make it executable"),
        (
            json!({"command": "sh", "args": ["-c", "echo 'No module named mcp' >&2; exit 3"]}),
            "check its command\nIt ended with exit status: 3.\n\
             The end of its error output:\n  No module named mcp",
        ),
        (
            json!({"command": "sleep", "args": [600], "startupTimeout": 0.1}),
            r#"set its "startupTimeout""#,
        ),
    ];
    for (entry, problem) in cases {
        assert_holds(
            &Chat::start(&Stage::bare(), json!({"s": entry})).await.only_report(),
            problem,
        );
    }
}

#[tokio::test]
async fn a_banner_and_a_megabyte_of_error_output_do_no_harm() {
    let Some(stage) = Stage::with_node() else { return };
    let entry = stage.mock("s", json!({"tools": ["look"], "noisy": true}));
    let chat = Chat::start(&stage, json!({"s": entry})).await;
    result(&chat.approved("look", json!({})).await, Outcome::Done);
    assert_eq!(chat.reports(), [""; 0]);
}

#[tokio::test]
async fn a_failed_handshake_ends_the_child_and_quotes_its_last_words_without_secrets() {
    let Some(stage) = Stage::with_node() else { return };
    let mut entry =
        stage.mock("s", json!({"refusal": "No licence", "noisy": true, "stubborn": true}));
    entry["env"] = json!({"API_KEY": "hunter2"});
    let report = Chat::start(&stage, json!({"s": entry})).await.only_report();
    assert_holds(&report, "it refused the handshake: No licence");
    assert!(report.ends_with("\n  last words: ${API_KEY}") && report.len() < 5000, "{report}");
    until(|| !stage.pids("s").into_iter().any(is_running)).await;
}

#[tokio::test]
async fn a_server_that_will_not_leave_is_ended_with_all_that_it_started() {
    let Some(stage) = Stage::with_node() else { return };
    let servers = json!({"s": stage.mock("s", json!({"tools": ["look"], "stubborn": true}))});
    let chat = Chat::start(&stage, servers.clone()).await;
    assert_eq!(stage.pids("s").into_iter().filter(|&pid| is_running(pid)).count(), 2);
    chat.servers.shutdown().await;
    assert!(!is_running(stage.pids("s")[0]));
    until(|| !stage.pids("s").into_iter().any(is_running)).await;
    assert_holds(result(&chat.approved("look", json!({})).await, Outcome::Failed), "shut down");

    drop(Chat::start(&stage, servers).await);
    until(|| !stage.pids("s").into_iter().any(is_running)).await;
}

#[tokio::test]
async fn giving_up_on_the_start_ends_the_servers() {
    let Some(stage) = Stage::with_node() else { return };
    let servers = json!({"s": stage.mock("s", json!({"mute": true, "stubborn": true}))});
    tokio::select! {
        _ = Chat::start(&stage, servers) => panic!("a mute server cannot start"),
        () = until(|| !stage.received("s", "initialize").is_empty()) => {}
    }
    until(|| !stage.pids("s").into_iter().any(is_running)).await;
}

#[tokio::test]
async fn a_death_is_noticed_though_the_servers_own_child_keeps_the_pipe_open() {
    let Some(stage) = Stage::with_node() else { return };
    let entry = stage.mock("s", json!({"tools": ["pay"], "stubborn": true}));
    let chat = Chat::start(&stage, json!({"s": entry})).await;
    let turn = chat.approved("pay", json!({"drop": true})).await;
    assert_holds(result(&turn, Outcome::Unknown), "the connection closed");
    until(|| !stage.pids("s").into_iter().any(is_running)).await;
}
