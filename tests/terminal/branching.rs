//! `regenerate`, `edit` and `branches`.

use serde_json::{Value, json};

use crate::harness::*;
use crate::peer::Peer;
use crate::reports::*;

/// An agent that numbers its answers, and a thread `t` in which it has answered "one" and "two".
fn two_turns() -> (Place, Peer, Vec<String>) {
    let agent = Peer::agent(|_, n| vec![text(&format!("m{n}"), &format!("Answer {n}"))]);
    let place = Place::new();
    for message in ["one", "two"] {
        assert_eq!(place.json(&["send", message, "--thread", "t", "--agent", &agent.url]).0, 0);
    }
    let ids = ids(&shown(&place)["messages"]);
    (place, agent, ids)
}

fn said(report: &Value) -> Value {
    column(&report["messages"], "content")
}

#[test]
fn regenerating_a_turn_that_paid_under_a_grant_asks_before_it_pays_again() {
    let place = Place::new();
    let args = json!([place.save("bank.sh", include_str!("bank.sh")), "paid"]);
    let mcp = json!({"mcpServers": {"bank": {"command": "sh", "args": args}}});
    let mcp = place.save("mcp.json", mcp.to_string());
    let pay = || run(&[propose("c", "pay", &json!({"n": 5}))]);
    let runs = [pay(), run(&[text("a", "Paid.")]), pay(), run(&[text("b", "Paid again.")])];
    let id = &place.ask("t", &runs, &["--mcp", &mcp])[0];
    assert_eq!(place.json(&["approve", id, "--always=forever"]).0, 0);

    let (status, turn) = place.json(&["regenerate"]);
    assert_eq!((status, place.read("../paid").unwrap()), (3, "5\n".into()), "{turn}");
    let (status, turn) = place.json(&["approve", &ids(&turn["interrupts"])[0]]);
    assert_eq!((status, &turn["text"]), (0, &json!("Paid again.")));
    assert_eq!(place.read("../paid").unwrap(), "5\n5\n");

    let audit = place.json(&["audit"]).1;
    assert_eq!(
        [column(&audit, "branch"), column(&audit, "outcome")],
        [json!([1, 2]), json!(["done", "done"])]
    );
    let table = place.pipe(&["audit"], "").out;
    let branches = table.lines().map(|line| line.split_whitespace().nth(2).unwrap());
    assert_eq!(Vec::from_iter(branches), ["BRANCH", "1", "2"]);
}

#[test]
fn regenerate_goes_back_to_the_latest_turn_or_to_that_of_a_message() {
    let (place, agent, ids) = two_turns();
    assert_eq!(place.pipe(&["regenerate"], "").out, "Answer 2\n");
    assert_eq!(said(&agent.last_request()), json!(["one", "Answer 0", "two"]));

    let (status, turn) = place.json(&["regenerate", &ids[1], "--thread", "t"]);
    assert_eq!((status, &turn["text"]), (0, &json!("Answer 3")));
    assert_eq!(column(&turn["branches"], "current"), json!([false, false, true]));
    assert_eq!(said(&shown(&place)), json!(["one", "Answer 3"]));
}

#[test]
fn an_edit_starts_a_branch_and_the_old_one_can_be_taken_up_again() {
    let (place, agent, ids) = two_turns();
    assert_holds(&place.pipe(&["show"], "").out, &format!("[{}]\n> two\n", ids[2]));
    assert_eq!(place.pipe(&["edit", &ids[2], "-"], "deux\n").out, "Answer 2\n");
    assert_eq!(said(&agent.last_request()), json!(["one", "Answer 0", "deux"]));
    assert_holds(&place.pipe(&["show"], "").out, "Thread t is idle, on branch 2 of 2.");

    let listed = place.json(&["branches", "--thread", "t"]).1;
    assert_eq!(column(&listed["branches"], "prompt"), json!(["two", "deux"]));
    assert!(place.pipe(&["branches"], "").out.lines().nth(2).unwrap().starts_with("* 2"));

    let (status, turn) = place.json(&["branches", "switch", "1", "--thread", "t"]);
    assert_eq!((status, &turn["text"], agent.requests().len()), (0, &json!("Answer 1"), 3));
    place.json(&["send", "three", "-c"]);
    assert_eq!(said(&agent.last_request()), json!(["one", "Answer 0", "two", "Answer 1", "three"]));
}

#[test]
fn regenerate_with_another_model_keeps_the_server_and_each_answer_names_its_model() {
    let (place, server) = (Place::new(), Peer::models());
    place.json(&["send", "hi", "--openai", &server.url, "--model", "small"]);
    let (status, turn) = place.json(&["regenerate", "--model", "big"]);
    assert_eq!((status, &turn["text"]), (0, &json!("I am big")));
    assert_eq!(column(&turn["branches"], "model"), json!(["small", "big"]));

    let whole = shown(&place);
    let id = whole["messages"][1]["id"].as_str().unwrap();
    assert_eq!(whole["models"], json!({id: "big"}));
    assert_holds(&place.pipe(&["show"], "").out, &format!("[{id}] big\n  I am big\n"));
    assert_eq!(place.json(&["send", "more", "-c"]).1["text"], "I am big");

    let back = place.pipe(&["branches", "switch", "1"], "");
    assert_eq!((&*back.out, &*back.err), ("Now on branch 1.\n> hi\n  I am small\n", ""));
}

#[test]
fn leaving_a_branch_closes_its_question() {
    let place = Place::new();
    let id = &place.ask("t", &one_write("a"), &[])[0];
    assert_eq!(place.json(&["regenerate"]).0, 0);
    assert_eq!(refusal(&place, &["approve", id]).0, "already-decided");
    let (status, left) = place.json(&["branches", "switch", "1"]);
    assert_eq!((status, &left["status"]), (0, &json!("cancelled")));
    assert_eq!((place.json(&["pending"]).1, place.read("a")), (json!([]), None));
}

#[test]
fn what_cannot_be_done_is_refused_and_the_thread_is_as_it_was() {
    assert_eq!(refusal(&Place::new(), &["regenerate"]).0, "unknown-thread");
    let (place, agent, ids) = two_turns();
    let before = shown(&place);
    for (command, code) in [
        (&["regenerate", "nope"][..], "unknown-message"),
        (&["edit", "nope", "text"], "unknown-message"),
        (&["edit", &ids[1], "text", "--system", "Be rude"], "not-editable"),
        (&["edit", &ids[0], " "], "invalid-input"),
        (&["regenerate", "--model", "./missing.gguf"], "cannot-start"),
        (&["regenerate", "--thread", "other"], "unknown-thread"),
        (&["branches", "switch", "0"], "unknown-branch"),
        (&["branches", "switch", "2"], "unknown-branch"),
    ] {
        assert_eq!(refusal(&place, command).0, code, "{command:?}");
        assert_eq!(shown(&place), before, "{command:?}");
    }
    assert_eq!(place.json(&["regenerate"]).0, 0);
    assert_eq!(said(&agent.last_request()), json!(["one", "Answer 0", "two"]));
}
