//! A yes covers only what its card said, and a no holds.

use std::fs;

use serde_json::json;

use crate::harness::*;

const DENY: &str = "[[rule]]\ntool = 'write_file'\ndecision = 'deny'";

fn at_card(place: &Place, options: &[&str]) -> Terminal {
    let script = place.script(&one_write("a.txt"));
    let mut terminal = place.terminal(&[&["--replay", &script], options].concat(), &[]);
    terminal.prompt();
    assert!(terminal.enter("go").contains("This makes a new file."));
    terminal
}

#[test]
fn a_file_that_appears_behind_the_card_is_asked_about_again() {
    let place = Place::new();
    let mut terminal = at_card(&place, &[]);
    fs::write(place.file("a.txt"), "mine\n").unwrap();
    let card = terminal.enter("y");
    assert!(
        card.contains("│   - mine\n") && card.contains("has changed since it was shown"),
        "{card}"
    );
    assert_eq!(place.read("a.txt").unwrap(), "mine\n");
    assert!(terminal.enter("y").contains("✓ write_file a.txt"));
    assert_eq!(place.read("a.txt").unwrap(), "hi");
}

#[test]
fn an_edit_onto_another_file_shows_its_diff_and_takes_one_yes() {
    let place = Place::new();
    fs::write(place.file("b.txt"), "mine\n").unwrap();
    let mut terminal = at_card(&place, &[]);
    terminal.enter("e");
    assert!(terminal.enter("\x15{\"path\":\"b.txt\",\"content\":\"x\"}").contains("│   - mine\n"));
    assert!(terminal.enter("y").contains("✓ write_file b.txt"));
}

#[test]
fn pending_shows_the_preview_that_the_approval_is_held_to() {
    let place = Place::new();
    fs::write(place.file("a"), "first\n").unwrap();
    let id = &place.ask("t", &one_write("a"), &[])[0];
    fs::write(place.file("a"), "second\n").unwrap();
    for command in ["pending", "show"] {
        assert!(place.pipe(&[command], "").out.contains("│   - first\n"), "{command}");
    }
    let removed = &place.json(&["pending"]).1[0]["preview"]["lines"][2];
    assert_eq!(removed, &json!({"kind": "removed", "text": "first"}));

    let (status, turn) = place.json(&["approve", id]);
    assert_eq!(
        (status, &turn["interrupts"][0]["preview"]["lines"][2]["text"]),
        (3, &json!("second"))
    );
    let edit = r#"{"path": "a", "content": "edited"}"#;
    assert_eq!(place.json(&["approve", &ids(&turn["interrupts"])[0], "--args", edit]).0, 0);
    assert_eq!(place.read("a").unwrap(), "edited");
}

#[test]
fn a_yes_reaches_no_file_that_its_card_did_not_show() {
    let place = Place::new();
    let delete = propose("c3", "delete_file", &json!({"path": "c"}));
    let body = [write("c1", "a", "1"), write("c2", "a", "2"), delete];
    let ids = place.ask("t", &[run(&body), run(&[text("m", "Done.")])], &[]);
    ["b", "c"].iter().for_each(|name| fs::write(place.file(name), "mine").unwrap());
    let asks_again = |arguments: &[&str]| {
        let turn = place.json(arguments).1;
        let again = turn["interrupts"][0].clone();
        assert!(again["message"].as_str().unwrap().contains("has changed"), "{turn}");
        again["id"].as_str().unwrap().to_owned()
    };

    let again = asks_again(&["approve", &ids[0], "--args", r#"{"path":"b","content":""}"#]);
    place.json(&["approve", &again, "--args", r#"{"path":"a","content":"1"}"#]);
    let again = self::ids(&place.json(&["pending"]).1).remove(0);
    place.json(&["approve", &again]);
    // The first write has made the file that the second was to make.
    place.json(&["deny", &asks_again(&["approve", &ids[1]])]);
    asks_again(&["approve", &ids[2]]);
    assert_eq!(["a", "b", "c"].map(|name| place.read(name).unwrap()), ["1", "mine", "mine"]);
}

#[test]
fn a_rule_that_is_added_behind_the_card_holds_and_a_broken_file_runs_nothing() {
    let place = Place::new();
    let mut terminal = at_card(&place, &["--policy", &place.save("rules.toml", "")]);
    place.save("rules.toml", "[[rule]]\ntool = ");
    assert!(terminal.enter("y").contains("no call can start: cannot use the policy"));
    place.save("rules.toml", DENY);
    assert!(terminal.enter("/retry").contains("✗ write_file a.txt did not run"));
    assert_eq!(place.read("a.txt"), None);
}

#[test]
fn a_policy_that_is_added_to_the_config_reaches_threads_that_have_none() {
    let place = Place::new();
    let stored = &place.ask("t", &one_write("b"), &[])[0];
    let apart = &place.ask("u", &one_write("c"), &["--no-config"])[0];
    let mut terminal = at_card(&place, &[]);
    place.save("home/rules.toml", DENY);
    place.save("home/config.toml", "policy = 'rules.toml'");
    assert!(terminal.enter("y").contains("✗ write_file a.txt did not run"));
    assert_eq!(place.json(&["approve", stored]).1["calls"][0]["outcome"], "denied");
    assert_eq!(place.json(&["approve", apart]).1["calls"][0]["outcome"], "done");
    assert_eq!(place.json(&["tools", "--thread", "t"]).1[3]["decision"], "deny");
}

#[test]
fn a_policy_from_a_pipe_is_not_lost_by_reading_it_again() {
    let place = Place::new();
    let send = ["send", "go", "--replay", &place.script(&one_write("a")), "--policy", "/dev/stdin"];
    assert!(place.pipe(&send, DENY).out.contains("✗ write_file a did not run"));
}

#[test]
fn an_approval_that_has_not_started_is_withdrawn_by_deny_or_by_writing_on() {
    for writes in [false, true] {
        let place = Place::new();
        let body = [write("c1", "a", "1"), write("c2", "b", "2")];
        let ids = place.ask("t", &[run(&body), run(&[text("m", "Done.")])], &[]);
        let queued = place.pipe(&["approve", &ids[1]], "").out;
        assert!(queued.contains(&format!("to withdraw: countersign deny {}", ids[1])), "{queued}");
        if writes {
            assert_eq!(place.json(&["send", "Stop, write nothing", "--thread", "t"]).0, 0);
        } else {
            assert_eq!(place.json(&["deny", &ids[1]]).1["calls"][0]["outcome"], "denied");
            assert_eq!(place.json(&["approve", &ids[0]]).0, 0);
        }
        assert_eq!(place.read("b"), None);
    }
}

#[test]
fn a_typed_answer_is_never_rounded() {
    let number = json!({"type": "number"});
    for schema in [number.clone(), json!({"type": "object", "properties": {"n": number}})] {
        let place = Place::new();
        let mut asks = run(&[]);
        let question = json!({"id": "i", "reason": "input", "responseSchema": schema});
        asks[1]["outcome"] = json!({"type": "interrupt", "interrupts": [question]});
        let mut terminal = place.terminal(&["--replay", &place.script(&[asks])], &[]);
        terminal.prompt();
        terminal.enter("go");
        assert!(terminal.enter("18446744073709551617").contains("would be rounded"));
    }
}
