//! `countersign mcp`, an MCP file's inputs, and `/resource` and `/prompt`.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::harness::*;
use crate::mcp::stage::{Stage, visit};

fn notes(stage: &Stage) -> Value {
    let message = json!({"role": "user", "content": {"type": "text", "text": "Sum up Monday"}});
    stage.mock("notes", json!({"answers": {
        "resources/list": {"resources": [{"uri": "notes://today", "name": "To\u{1b}[2Jday"}]},
        "resources/read": {"contents": [{"uri": "notes://today", "text": "Buy milk"}]},
        "prompts/list": {"prompts": [{"name": "sum", "arguments": [{"name": "day", "required": true}]}]},
        "prompts/get": {"messages": [message]},
    }}))
}

#[test]
fn resources_and_prompts_are_listed_and_printed() {
    let (place, Some(stage)) = (Place::new(), Stage::with_node()) else { return };
    let file = stage.config(&json!({"notes": notes(&stage)})).display().to_string();
    let mcp = |words: &[&str]| place.pipe(&[&["mcp"], words, &["--mcp", &file]].concat(), "");
    assert!(mcp(&[]).out.contains("notes   ready  2"));
    let listed = mcp(&["resources"]).out;
    assert!(listed.contains("notes://today") && !listed.contains('\u{1b}'), "{listed}");
    assert_eq!(
        mcp(&["read", "notes", "notes://today"]).out,
        "[Resource: notes://today]\nBuy milk\n"
    );
    assert!(mcp(&["prompts", "notes"]).out.contains("sum day=…"));
    assert_eq!(mcp(&["prompt", "notes", "sum", "day=Monday"]).out, "Sum up Monday\n");
    let (status, refusal) = place.json(&["mcp", "prompts", "nots", "--mcp", &file]);
    assert_eq!((status, &refusal["error"]["code"]), (1, &json!("mcp-server")));
}

#[test]
fn login_takes_the_browsers_return_or_a_pasted_address_and_no_token_reaches_the_store() {
    let (place, Some(stage)) = (Place::new(), Stage::with_node()) else { return };
    let server = stage.http_mock("s", json!({"tools": ["pay"], "oauth": {}}));
    let file = stage.config(&json!({"s": server.entry()})).display().to_string();
    for is_pasted in [false, true] {
        let advice = format!("countersign mcp login s --mcp {file}");
        assert!(place.pipe(&["tools", "--mcp", &file], "").err.contains(&advice));
        let mut login = place.command(&["mcp", "login", "s", "--mcp", &file]).spawn().unwrap();
        let mut said = BufReader::new(login.stderr.take().unwrap()).lines().map(Result::unwrap);
        let back = visit(&said.find(|line| line.starts_with("http")).unwrap());
        match is_pasted {
            true => writeln!(login.stdin.as_mut().unwrap(), "{back}").unwrap(),
            false => drop(visit(&back)),
        }
        assert_eq!(
            login.wait_with_output().unwrap().stdout,
            b"Signed in to s, which has 1 tool.\n"
        );

        let call = propose("c", "pay", &json!({"whoami": true}));
        let runs = [run(&[call]), run(&[text("m", "Done.")])];
        let asked = place.ask(&format!("t-{is_pasted}"), &runs, &["--mcp", &file]);
        let approved =
            place.command(&["approve", &asked[0], "--json"]).env("RUST_LOG", "trace").output();
        let approved = approved.unwrap();
        let thread = place.json(&["show", &format!("t-{is_pasted}")]).1.to_string();
        assert!(thread.contains("Bearer [hidden]"), "{thread}");
        let stored = ["db", "db-wal"].map(|it| std::fs::read(place.store().with_extension(it)));
        for bytes in stored.into_iter().flatten().chain([approved.stderr]) {
            assert!(!String::from_utf8_lossy(&bytes).contains("access-"));
        }
        assert_eq!(
            place.pipe(&["mcp", "logout", "s", "--mcp", &file], "").out,
            "Signed out of s.\n"
        );
    }
}

#[test]
fn a_chat_asks_for_an_input_and_takes_a_resource_and_a_prompt() {
    let (place, Some(stage)) = (Place::new(), Stage::with_node()) else { return };
    let mut server = notes(&stage);
    server["args"][1] = "${input:book}".into();
    let inputs = json!([{"id": "book", "description": "Which?", "options": ["diary", "notes"]}]);
    let file =
        stage.save("mcp.json", json!({"inputs": inputs, "servers": {"s": server}}).to_string());
    let script = place.script(&[run(&[text("m", "Done.")])]);
    let chat = ["chat", "--thread", "t", "--replay", &script, "--mcp", file.to_str().unwrap()];
    let mut terminal = place.terminal(&chat, &[]);
    terminal.until("Value [diary]:");
    terminal.enter("2");
    assert!(terminal.enter("/resource").contains("s notes://today"));
    assert!(terminal.enter("/resource s notes://today").contains("Your next message takes"));
    assert!(terminal.enter("/prompt s sum").contains(r#"needs the argument "day""#));
    terminal.press("/prompt s sum day=Monday\r");
    terminal.until("Done.");
    let thread = place.json(&["show", "t"]).1.to_string();
    assert!(thread.contains("Sum up Monday") && thread.contains("Buy milk"), "{thread}");
}
