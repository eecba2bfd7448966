//! Deciding several questions in one command, and `--always` with a condition.

use serde_json::json;

use crate::harness::*;
use crate::reports::*;

/// A thread `t` that waits to write these files.
fn writes(paths: &[&str]) -> (Place, Vec<String>) {
    let (place, calls) = (Place::new(), paths.iter().map(|path| write(path, path, "hi")));
    let ids = place.ask("t", &[run(&Vec::from_iter(calls)), run(&[text("m", "Done.")])], &[]);
    (place, ids)
}

#[test]
fn several_ids_are_decided_together_and_all_takes_the_rest() {
    let (place, asked) = writes(&["a", "b", "c", "d"]);
    let (status, turn) = place.json(&["approve", &asked[1], &asked[0], &asked[1]]);
    assert_eq!((status, ids(&turn["interrupts"])), (3, asked[2..].into()));
    let (status, turn) = place.json(&["deny", "--all", "--thread", "t", "--reason", "Enough"]);
    assert_eq!(status, 0);
    assert_eq!(column(&turn["calls"], "outcome"), json!(["done", "done", "denied", "denied"]));
    assert_eq!(refusal(&place, &["approve", "--all", "--thread", "t"]).0, "unknown-interrupt");
}

#[test]
fn all_needs_its_thread_named_and_reaches_no_other() {
    let (place, _) = writes(&["a", "b"]);
    let other = place.ask("other", &one_write("c"), &[]);
    assert_eq!(place.pipe(&["approve", "--all"], "").status, 2);
    assert_eq!(place.json(&["approve", "--all", "--thread", "t"]).0, 0);
    assert_eq!(["a", "b", "c"].map(|it| place.read(it).is_some()), [true, true, false]);
    assert_eq!(ids(&place.json(&["pending"]).1), other);
}

#[test]
fn if_one_of_several_is_refused_none_is_decided() {
    let (place, asked) = writes(&["notes/a", "b"]);
    let other = &place.ask("other", &one_write("c"), &[])[0];
    let (a, b) = (&*asked[0], &*asked[1]);
    for (command, code) in [
        (&["approve", a, "nope"][..], "unknown-interrupt"),
        (&["deny", a, other], "invalid-input"),
        (&["approve", a, b, "--args", "{}"], "invalid-input"),
        (&["approve", a, b, "--always", "--under", "notes"], "invalid-decision"),
        (
            &["approve", a, b, "--always", "--under", "notes", "--argument", "path"],
            "invalid-decision",
        ),
        (&["approve", a, b, "--always", "--suggested"], "invalid-decision"),
    ] {
        assert_eq!(refusal(&place, command).0, code, "{command:?}");
        assert_eq!(place.json(&["pending"]).1.as_array().unwrap().len(), 3, "{command:?}");
    }
    assert_eq!((place.json(&["grants"]).1, place.read("notes/a")), (json!([]), None));
}

#[test]
fn a_grant_for_a_folder_settles_the_questions_under_it_and_no_other() {
    for condition in [&["--suggested"][..], &["--under", "notes"], &["--under", "./notes/"]] {
        let (place, asked) = writes(&["notes/a", "notes/old/b", "notes-2/c"]);
        let offer =
            format!(r#"approve {} --always --suggested   (when path is under "notes""#, asked[0]);
        assert_holds(&place.pipe(&["pending"], "").out, &offer);
        let (status, turn) = place.json(&[&["approve", &asked[0], "--always"], condition].concat());
        assert_eq!((status, ids(&turn["interrupts"])), (3, asked[2..].into()), "{turn}");
        assert_eq!(place.read("notes/old/b").as_deref(), Some("hi"));

        assert_holds(&place.pipe(&["grants"], "").out, "when path is under ");
        let grant = &place.json(&["grants"]).1[0];
        assert_holds(grant["condition"]["path"]["under"].as_str().unwrap(), "notes");
        assert_eq!((&grant["thread"], &grant["threadId"]), (&json!("t"), &json!("t")));
    }
}

#[test]
fn where_several_arguments_could_be_meant_the_person_names_one() {
    let (place, asked) = writes(&["a", "b"]);
    let approve = ["approve", &asked[0], "--always", "--under", "."];
    assert_holds(&refusal(&place, &approve).1, "name some with --argument");
    assert_eq!(place.json(&[&approve[..], &["--argument", "path"]].concat()).0, 0);
    assert_eq!(place.read("b").as_deref(), Some("hi"));
}

#[test]
fn a_grant_for_a_command_covers_no_second_command_behind_it() {
    let place = Place::new();
    let args = json!([place.save("bank.sh", include_str!("bank.sh")), "paid"]);
    let mcp = json!({"mcpServers": {"bank": {"command": "sh", "args": args}}});
    let mcp = place.save("mcp.json", mcp.to_string());
    let calls = ["git status", "git status --short", "git status; make", "git push"]
        .map(|command| propose(command, "pay", &json!({"command": command})));
    let asked = place.ask("t", &[run(&calls)], &["--mcp", &mcp]);
    let turn = place.json(&["approve", &asked[0], "--always", "--command", "git status"]).1;
    assert_eq!(ids(&turn["interrupts"]), asked[2..], "{turn}");
}

#[test]
fn a_condition_needs_always_and_excludes_the_others() {
    let place = Place::new();
    for options in [
        &["--under", "notes"][..],
        &["--exact"],
        &["--always", "--exact", "--suggested"],
        &["--always", "--under", "notes", "--command", "ls"],
        &["--always", "--argument", "path"],
    ] {
        assert_eq!(
            place.pipe(&[&["approve", "id"], options].concat(), "").status,
            2,
            "{options:?}"
        );
    }
}
