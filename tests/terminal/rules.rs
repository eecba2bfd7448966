//! `--policy`, `--always`, `policy`, `grants` and `tools`.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::harness::*;

const POLICY: &str = r#"
[[rule]]
tool = "write_file"
decision = "allow"
when.path = { under = "notes" }

[[rule]]
tool = "write_file"
decision = "deny"
reason = "Keys stay as they are"
when.path = { glob = "*.key" }

[[rule]]
tool = "bank/pay"
decision = "deny"
when.n = { min = 900 }
"#;

/// What becomes of one write in this thread: its outcome, or "asks".
fn fate(place: &Place, thread: &str, path: &str, options: &[&str]) -> String {
    // A recording starts from its first run only if it is new to the thread.
    static SCRIPTS: AtomicUsize = AtomicUsize::new(0);
    let script = place.save(&format!("script-{}", SCRIPTS.fetch_add(1, Ordering::Relaxed)), "");
    fs::rename(place.script(&one_write(path)), &script).unwrap();
    let send = ["send", "go", "--thread", thread, "--replay", &script];
    let turn = place.json(&[&send, options].concat()).1;
    match turn["interrupts"][0].is_object() {
        true => "asks".into(),
        false => {
            turn["calls"].as_array().unwrap().last().unwrap()["outcome"].as_str().unwrap().into()
        }
    }
}

#[test]
fn a_thread_remembers_its_policy_and_no_tool_can_touch_it() {
    let place = Place::new();
    fs::create_dir(place.file("notes")).unwrap();
    fs::write(place.file("notes/rules.toml"), POLICY).unwrap();
    assert_eq!(fate(&place, "t", "notes/a", &["--policy", "notes/rules.toml"]), "done");
    let paths = ["notes/b", "notes/c.key", "notes/rules.toml", "d"];
    assert_eq!(
        paths.map(|path| fate(&place, "t", path, &[])),
        ["done", "denied", "failed", "asks"]
    );
    assert_eq!(place.read("notes/rules.toml").unwrap(), POLICY);
}

#[test]
fn a_policy_is_read_again_before_an_approved_call_starts() {
    let place = Place::new();
    let policy = place.save("rules.toml", "");
    let id = &place.ask("t", &one_write("a.key"), &["--policy", &policy])[0];

    place.save("rules.toml", POLICY.replace("reason", "raeson"));
    let (status, turn) = place.json(&["approve", id]);
    assert_eq!((status, &turn["error"]["code"]), (1, &json!("invalid-policy")));
    let message = turn["error"]["message"].as_str().unwrap();
    assert!(
        message.contains("rules.toml: line 10") && message.contains("10 | raeson"),
        "{message}"
    );
    fs::remove_file(&policy).unwrap();
    assert_eq!(place.json(&["approve", id]).1["error"]["code"], "invalid-policy");

    place.save("rules.toml", POLICY);
    assert_eq!(place.json(&["approve", id]).1["calls"][0]["outcome"], "denied");
    assert_eq!(place.read("a.key"), None);
}

#[test]
fn policy_checks_a_file_however_it_was_saved() {
    let place = Place::new();
    let windows = format!("\u{feff}{}", POLICY.replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    let plain = place.json(&["policy", &place.save("rules.toml", POLICY)]);
    assert_eq!((plain.0, plain.1["rules"].as_array().unwrap().len()), (0, 3));
    assert!(plain.1["warnings"][0].as_str().unwrap().contains("bank/pay"));
    assert_eq!(place.json(&["policy", "check", &place.save("rules.toml", windows)]), plain);
    assert_eq!(place.json(&["policy", "--policy", &place.save("rules.toml", utf16)]), plain);
    assert_eq!(place.json(&["policy"]).0, 1);
}

#[test]
fn policy_explains_which_rule_decides() {
    let place = Place::new();
    let policy = place.save("rules.toml", POLICY);
    let explain = |tool, arguments: Value| {
        let run = place
            .pipe(&["policy", "explain", tool, &arguments.to_string(), "--policy", &policy], "");
        run.out.lines().next().unwrap_or(&run.err).to_owned()
    };
    let write = |path| explain("write_file", json!({"path": path, "content": ""}));
    assert_eq!(write("notes/a"), "allow, by rule 1 (line 2)");
    assert_eq!(write("notes/a.key"), "deny, by rule 2 (line 7): Keys stay as they are");
    assert_eq!(write("a"), "ask, by the tool's default");
    assert!(write("../a").contains("nothing would run"));
    assert_eq!(explain("bank/pay", json!({"n": 900})), "deny, by rule 3 (line 13)");
    assert!(explain("bank/pay", json!({"n": "900"})).starts_with("ask, as rule 3"));
}

#[test]
fn a_grant_covers_what_was_chosen_until_it_is_revoked() {
    for (options, expected) in [
        (&["--always"][..], ["done", "done", "asks", "asks"]),
        (&["--always", "--exact"], ["done", "asks", "asks", "asks"]),
        (&["--always=forever"], ["done", "done", "done", "done"]),
        (&["--always=forever", "--exact"], ["done", "asks", "done", "asks"]),
    ] {
        let place = Place::new();
        let id = &place.ask("t", &one_write("a"), &[])[0];
        assert_eq!(place.json(&[&["approve", id], options].concat()).0, 0);
        let calls = [("t", "a"), ("t", "b"), ("u", "a"), ("u", "b")];
        assert_eq!(calls.map(|(thread, path)| fate(&place, thread, path, &[])), expected);
        fs::create_dir(place.file("other")).unwrap();
        assert_eq!(fate(&place, "v", "a", &["--dir", "other"]), "asks");

        let grants = place.json(&["grants"]).1;
        assert_eq!(place.json(&["grants", "revoke", &ids(&grants)[0], "nope"]).0, 1);
        assert_eq!(place.json(&["grants", "revoke", &ids(&grants)[0]]), (0, grants));
        assert_eq!(fate(&place, "t", "a", &[]), "asks");
    }
}

#[test]
fn tools_lists_what_would_ask_and_contacts_nobody() {
    let place = Place::new();
    let decisions = |options: &[&str]| {
        let tools = place.json(&[&["tools"], options].concat()).1;
        Value::from_iter(tools.as_array().unwrap().iter().map(|tool| tool["decision"].clone()))
    };
    assert_eq!(
        decisions(&["--model", "./missing.gguf"]),
        json!([&["allow"; 3][..], &["ask"; 6]].concat())
    );
    assert_eq!(decisions(&["--agent", "https://agent.invalid"]), json!(vec!["ask"; 9]));
    let table = place.pipe(&["tools", "--policy", &place.save("rules.toml", POLICY)], "").out;
    assert!(table.contains("built-in") && table.contains("but rule 1"), "{table}");
    assert_eq!(table.matches("but a sensitive call asks").count(), 3, "{table}");
}

#[test]
fn a_refused_command_leaves_the_threads_options_as_they_were() {
    let place = Place::new();
    let lax = place.save("lax.toml", "[[rule]]\ntool = '*'\ndecision = 'allow'");
    let id = &place.ask("t", &one_write("a"), &["--policy", &place.save("rules.toml", POLICY)])[0];
    for refused in [&["approve", id, "--args", "[]"][..], &["send", "", "--thread", "t"]] {
        assert_eq!(place.json(&[refused, &["--policy", &lax]].concat()).0, 1);
    }
    assert_eq!(fate(&place, "t", "a.key", &[]), "denied");
}
