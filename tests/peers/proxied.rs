//! `countersign proxy` between `@ag-ui/client` and pydantic-ai.

use std::process::Command;

use serde_json::{Value, json};

use crate::process::{Server, node, python};

#[test]
fn a_tool_round_trip_goes_through_and_is_saved() {
    let (Some(mut client), Some(agent)) = (node("ag-ui-client.js"), python("pydantic_agent.py"))
    else {
        return;
    };
    let (agent, saved) = (Server::start(agent), tempfile::tempdir().unwrap());
    let program = || Command::new(env!("CARGO_BIN_EXE_countersign"));
    let mut proxy = program();
    proxy.args(["proxy", &agent.url, "--listen", "127.0.0.1:0", "--save"]).arg(saved.path());
    let proxy = Server::start(proxy);

    let prompt = json!([{ "name": "add_cards", "input": { "names": ["Æther Vial"] } }]);
    let output = client.args([&proxy.url, "sse", &prompt.to_string()]).output().unwrap();
    let seen: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(seen["warnings"], json!([]));
    let last = seen["messages"].as_array().unwrap().last().unwrap();
    assert_eq!(last["content"], r#"{"added":1}"#);

    let checked = program().args(["check", "--json"]).arg(saved.path()).output().unwrap();
    let report: Value = serde_json::from_slice(&checked.stdout).unwrap();
    let cases = report["cases"].as_array().unwrap();
    assert_eq!(Vec::from_iter(cases.iter().map(|case| &case["outcome"])), ["passed"; 2]);
}
