//! Servers that are described in code.

use std::time::Duration;

use countersign::Outcome;
use countersign_mcp::{ServerConfig, ServerState};
use serde_json::{Value, json};

use crate::harness::*;
use crate::stage::{Stage, reference_server};

#[tokio::test]
async fn the_filesystem_server_joins_an_open_chat_and_leaves_it() {
    let Some(stage) = Stage::with_reference_servers() else { return };
    let chat = Chat::start(&stage, json!({})).await;
    let files = stage.value("files", &reference_server("filesystem", &["."]));
    let files = files.include_tools(["read_*", "write_file"]).exclude_tools(["read_m*"]);
    assert_eq!(chat.servers.add(files).await.unwrap().state, ServerState::Ready { tools: 3 });
    assert_eq!(chat.names(), ["files__read_file", "read_text_file", "write_file"]);

    let file = stage.path("note.txt");
    chat.approved("write_file", json!({"path": file, "content": "milk"})).await;
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "milk");

    assert!(chat.servers.remove("files").await && !chat.servers.remove("files").await);
    let turn = chat.propose("read_text_file", json!({"path": file})).await;
    assert_holds(result(&turn, Outcome::Failed), "there is no tool named");
    assert_eq!((chat.states(), chat.reports()), (vec![], vec![]));
}

#[tokio::test]
async fn nothing_in_a_value_is_filled_in() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = Chat::start(&stage, json!({})).await;
    let mock = stage.value("s", &stage.mock("s", json!({"tools": ["look"]})));
    let written = ["$HOME", "${NOT_SET}", "${$}", "~/a", "${input:key}"];
    let server = mock.args(written).env("PRICE", "${HOME} $PATH").env_remove("HOME");
    chat.servers.add(server).await.unwrap();

    let turn = chat.approved("look", json!({"env": true})).await;
    let seen: Value = serde_json::from_str(result(&turn, Outcome::Done)).unwrap();
    assert_eq!((&seen["env"]["PRICE"], seen["env"].get("HOME")), (&json!("${HOME} $PATH"), None));
    let echo = json!({"echo": {"result": {"content": [{"type": "text", "text": "@args"}]}}});
    assert_eq!(result(&chat.approved("look", echo).await, Outcome::Done), written.join(" "));
}

#[cfg(unix)]
#[tokio::test]
async fn a_values_shell_script_is_given_no_variable_that_it_names() {
    let stage = Stage::bare();
    let chat = Chat::start(&stage, json!({})).await;
    let script = ServerConfig::command("s", "sh").args(["-c", "echo \"[$CARGO_PKG_NAME]\" >seen"]);
    chat.servers.add(script.cwd(stage.path(""))).await.unwrap_err();
    assert_eq!(std::fs::read_to_string(stage.path("seen")).unwrap(), "[]\n");
}

#[tokio::test]
async fn a_value_and_the_entry_that_says_the_same_are_one_server() {
    let Some(stage) = Stage::with_node() else { return };
    let entry = stage.mock("s", json!({"tools": ["pay"]}));
    let chat = Chat::start(&stage, json!({"s": entry})).await;
    chat.grant("pay", json!({})).await;
    chat.servers.add(stage.value("s", &entry)).await.unwrap();
    result(&chat.propose("pay", json!({})).await, Outcome::Done);
}

#[tokio::test]
async fn a_url_gets_its_headers_and_no_status_shows_a_credential() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("remote", json!({"tools": ["pay"], "token": "hunter2"}));
    let chat = Chat::start(&stage, json!({})).await;
    let remote = ServerConfig::url("remote", format!("{}/mcp?api_key=hunter2", server.origin));
    let remote = remote.header("Authorization", "Bearer hunter2");
    let local = stage.mock("local", json!({"refusal": "hunter2 is wrong", "noisy": true}));
    let local = stage.value("local", &local).env("API_KEY", "hunter2");
    let described = format!("{remote:?} {local:?}");

    let added = json!(chat.servers.add(remote).await.unwrap());
    assert_eq!(
        added,
        json!({"name": "remote", "target": server.origin, "state": "ready", "tools": 1})
    );
    let report = chat.servers.add(local).await.unwrap_err();
    let statuses = json!(chat.servers.statuses());
    assert_eq!(
        (&statuses[1]["state"], &statuses[1]["problem"]),
        (&json!("failed"), &json!(report.problem))
    );
    assert_holds(&report.problem, "it refused the handshake: ${API_KEY} is wrong");
    assert!(!format!("{statuses} {:?} {described}", chat.servers).contains("hunter2"));
}

#[tokio::test]
async fn a_faulty_value_is_refused_and_the_server_of_that_name_runs_on() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = Chat::start(&stage, json!({"s": stage.mock("s", json!({"tools": ["pay"]}))})).await;
    let (program, url) =
        (ServerConfig::command("s", "node"), ServerConfig::url("s", "https://mcp.example"));
    for (server, problem) in [
        (ServerConfig::command("", "node"), "give the MCP server a name"),
        (ServerConfig::command("s", " "), r#"the "command" is empty"#),
        (ServerConfig::url("s", "mcp.example"), "starts with http:// or https://"),
        (url.clone().header("X-Key", "a\nb"), "holds a character that HTTP forbids"),
        (url.clone().env("KEY", "a"), r#"its "env" has no effect"#),
        (url.cwd("."), r#"its "cwd" has no effect"#),
        (program.clone().header("X-Key", "a"), r#"its "headers" has no effect"#),
        (program.timeout(Duration::ZERO), "above 0"),
    ] {
        assert_holds(&chat.servers.add(server).await.unwrap_err().to_string(), problem);
    }
    result(&chat.approved("pay", json!({})).await, Outcome::Done);
    assert_eq!(stage.received("s", "started").len(), 1);
}
