//! Help, completions, manual pages and logs.

use std::process::Command;

use crate::harness::*;

#[test]
fn every_example_in_the_help_is_a_valid_command_line() {
    let place = Place::new();
    let mut tried = 0;
    for command in
        "chat send approve deny answer regenerate edit branches queue threads audit policy test man "
            .split(' ')
    {
        let help = place.pipe(&["help", command][..1 + usize::from(!command.is_empty())], "").out;
        for example in help.lines().filter_map(|line| line.strip_prefix("  countersign ")) {
            // `--help` at the end is reached only if all before it parses, and then nothing runs.
            let line = format!("\"$0\" {example} --help");
            let run =
                Command::new("sh").args(["-c", &line, env!("CARGO_BIN_EXE_countersign")]).output();
            assert!(run.as_ref().unwrap().status.success(), "{example}: {run:?}");
            tried += 1;
        }
    }
    assert!(tried >= 35, "{tried}");
}

#[test]
fn completions_and_manual_pages_cover_the_commands() {
    let place = Place::new();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let run = place.pipe(&["completions", shell], "");
        assert!(
            run.status == 0 && run.out.contains("approve") && run.out.contains("expiry"),
            "{shell}"
        );
    }
    assert_eq!(place.pipe(&["man", "man1"], "").status, 0);
    assert!(place.read("man1/countersign.1").unwrap().contains("pending"));
    assert!(place.read("man1/countersign-approve.1").unwrap().contains("always"));
}

#[test]
fn the_log_has_each_step_and_nothing_that_was_said() {
    let place = Place::new();
    let script =
        place.script(&[run(&[write("c", "hunter2", "hunter2")]), run(&[text("m", "hunter2")])]);
    let policy = place.save("rules.toml", "[[rule]]\ntool = '*'\ndecision = 'allow'");
    let args = serde_json::json!([place.save("bank.sh", include_str!("bank.sh")), "hunter2"]);
    let servers = serde_json::json!({"mcpServers": {"bank": {"command": "sh", "args": args}}});
    let mcp = place.save("mcp.json", servers.to_string());
    let send = [
        "send", "hunter2", "--json", "--dir", ".", "--replay", &script, "--policy", &policy,
        "--mcp", &mcp,
    ];
    let log = place.command(&send).env("RUST_LOG", "trace").output().unwrap().stderr;
    let log = String::from_utf8(log).unwrap();
    assert!(
        ["appended", "write_file", "outcome=\"done\""].iter().all(|step| log.contains(step)),
        "{log}"
    );
    assert!(
        !log.contains("hunter2") && log.lines().all(|line| line.contains(" countersign")),
        "{log}"
    );
}
