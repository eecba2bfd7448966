//! `doctor`, and what the first chat says.

use std::fs;
use std::process::Output;

use serde_json::{Value, json};

use crate::harness::*;
use crate::peer::Peer;

const HINT: &str = "To use it instead, add: --ollama --model handy:latest";

fn on_a_new_machine(place: &Place, ollama: &Peer, arguments: &[&str]) -> Output {
    place.command_with_no_model(arguments).env("OLLAMA_HOST", &ollama.url).output().unwrap()
}

/// Each check as "STATE PART".
fn states(checks: &Value) -> Vec<String> {
    let word = |value: &Value| value.as_str().unwrap().to_owned();
    checks
        .as_array()
        .unwrap()
        .iter()
        .map(|it| word(&it["state"]) + " " + &word(&it["part"]))
        .collect()
}

fn message(checks: &Value, at: usize) -> &str {
    checks[at]["message"].as_str().unwrap()
}

#[test]
fn a_new_machine_is_told_of_the_download_and_of_a_model_that_ollama_has() {
    let (place, ollama) = (Place::new(), Peer::ollama());
    let run = on_a_new_machine(&place, &ollama, &["doctor", "--json"]);
    let checks: Value = serde_json::from_slice(&run.stdout).unwrap();
    let expected = ["ok store", "warning model", "ok cache", "ok cpu", "ok tools", "ok policy"];
    assert_eq!(states(&checks), expected);
    assert!(run.status.success() && message(&checks, 1).ends_with(HINT), "{checks}");
    assert!(!place.file("hub").exists());

    let said =
        |arguments| String::from_utf8(on_a_new_machine(&place, &ollama, arguments).stderr).unwrap();
    let first = said(&["chat"][..]);
    assert!(first.contains("SmolLM3-3B, from Hugging Face") && first.contains(HINT), "{first}");
    assert!(!said(&["chat", "--model", "some/model"]).contains("Ollama"));
}

#[test]
fn a_servers_model_is_looked_up() {
    let (place, ollama) = (Place::new(), Peer::ollama());
    let check = |model| place.json(&["doctor", "--ollama", &ollama.url, "--model", model]);
    for (model, status, state, words) in [
        ("handy:latest", 0, "ok model", "handy:latest on Ollama"),
        ("plain", 0, "warning model", "takes no tools"),
        ("absent", 1, "problem model", "ollama pull"),
    ] {
        let (got, checks) = check(model);
        assert_eq!((got, &*states(&checks)[1]), (status, state), "{checks}");
        assert!(message(&checks, 1).contains(words), "{checks}");
    }
}

#[test]
fn one_problem_does_not_hide_the_next() {
    let place = Place::new();
    place.ask("t", &[run(&[write("c", "a.txt", "a")])], &["--dir", "."]);
    let policy = place.save("rules.toml", "[[rule]]\ntool = 'absent'\ndecision = 'deny'");
    let bank =
        json!({"command": "sh", "args": [place.save("bank.sh", include_str!("bank.sh")), "log"]});
    let servers = json!({"mcpServers": {"bank": bank, "gone": {"command": "no-such-program"}}});
    let mcp = place.save("mcp.json", servers.to_string());
    let (status, checks) =
        place.json(&["doctor", "--model", "absent.gguf", "--policy", &policy, "--mcp", &mcp]);
    let expected =
        ["ok store", "problem model", "ok policy", "warning policy", "ok mcp", "problem mcp"];
    assert_eq!((status, states(&checks)), (1, expected.map(String::from).into()), "{checks}");
    assert!(message(&checks, 0).contains("threads: 1; open questions: 1"), "{checks}");
    assert!(message(&checks, 5).contains("no-such-program"), "{checks}");
}

#[test]
fn a_broken_folder_policy_or_mcp_file_does_not_hide_the_others() {
    let place = Place::new();
    let script = place.script(&[run(&[])]);
    let gone = json!({"mcpServers": {"gone": {"command": "no-such-program"}}}).to_string();
    let rule = "[[rule]]\ntool = 'write_file'\ndecision = 'deny'";
    for (policy, mcp, expected) in [
        ("[[rule", &*gone, ["problem tools", "problem policy", "problem mcp"]),
        (rule, "{", ["problem mcp", "problem tools", "ok policy"]),
    ] {
        let (policy, mcp) = (place.save("rules.toml", policy), place.save("mcp.json", mcp));
        let options = ["--replay", &script, "--dir", "absent", "--policy", &policy, "--mcp", &mcp];
        let (status, checks) = place.json(&[&["doctor"][..], &options].concat());
        assert_eq!(
            (status, &states(&checks)[2..]),
            (1, &expected.map(String::from)[..]),
            "{checks}"
        );
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let place = Place::new();
    let (script, policy) = (place.script(&[run(&[])]), place.save("rules.toml", "[[rule"));
    let run = place.pipe(&["doctor", "--replay", &script, "--policy", &policy], "");
    let last = run.out.lines().find(|line| line.starts_with("problem  policy"));
    assert!(run.status == 1 && last.unwrap().contains("rules.toml"), "{run:?}");

    fs::write(place.store(), [7; 8192]).unwrap();
    let (status, checks) = place.json(&["doctor"]);
    assert_eq!(
        (status, states(&checks)),
        (1, ["problem store", "warning rest"].map(String::from).into())
    );
    assert!(message(&checks, 0).contains("store.db"), "{checks}");
}
