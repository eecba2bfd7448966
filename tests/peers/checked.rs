//! `countersign check` on the live peers.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};

use crate::process::{Server, node, python};

/// The peer's model makes the calls that the message lists.
fn calling(tool: &str, input: Value) -> String {
    json!([{ "name": tool, "input": input }]).to_string()
}

fn check(peer: Command, prompt: &str) -> Value {
    let server = Server::start(peer);
    let output = Command::new(env!("CARGO_BIN_EXE_countersign"))
        .args(["check", &server.url, "--json", "--timeout", "180", "--approve", "--prompt", prompt])
        .args(["--tool-prompt", &calling("look_up_code", json!({ "topic": "sky" }))])
        .args(["--interrupt-prompt", &calling("pay", json!({ "amount": 5 }))])
        .output()
        .unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

fn errors(report: &Value) -> BTreeSet<&str> {
    let errors =
        report["findings"].as_array().unwrap().iter().filter(|found| found["level"] == "error");
    errors.map(|found| found["rule"].as_str().unwrap()).collect()
}

#[test]
fn the_ordering_faults_of_tanstack_are_found() {
    let Some(peer) = node("tanstack.js") else { return };
    let report = check(peer, &calling("statement", json!({})));
    for rule in ["after-run-end", "run-not-started"] {
        let mut findings = report["findings"].as_array().unwrap().iter();
        let finding =
            findings.find(|found| found["rule"] == rule).unwrap_or_else(|| panic!("{report:#}"));
        assert_eq!(finding["eventType"], "TOOL_CALL_RESULT");
    }
    for rule in ["frontend-interrupt", "resume-refused"] {
        assert!(errors(&report).contains(rule), "{report:#}");
    }
}

#[test]
fn pydantic_ai_hands_over_a_tool_and_resumes() {
    let Some(peer) = python("pydantic_agent.py") else { return };
    let report = check(peer, &calling("pay", json!({ "amount": 1 })));
    assert_eq!(errors(&report), BTreeSet::new());
    for name in
        ["headers and framing", "its result reaches the model", "an interrupt can be resolved"]
    {
        let check = report["checks"].as_array().unwrap().iter().find(|check| check["name"] == name);
        assert_eq!(check.unwrap()["verdict"], "passed", "{report:#}");
    }
}
