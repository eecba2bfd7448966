//! A chat that is taken up again, or shared with another terminal.

use serde_json::json;

use crate::harness::*;

#[test]
fn a_chat_takes_up_its_thread_with_the_open_question_first() {
    let place = Place::new();
    let script = place.script(&one_write("a.txt"));
    let mut terminal = place.terminal(&["--thread", "t", "--replay", &script], &[]);
    terminal.prompt();
    terminal.enter("before lunch");
    terminal.press("\x04");
    terminal.until("countersign --thread t");
    assert_eq!(terminal.exit_status(), 0);

    let piped = place.pipe(&["--thread", "t"], "");
    assert!(piped.status == 0 && piped.err.contains("still waits"), "{piped:?}");

    let mut terminal = place.terminal(&["--continue"], &[]);
    let shown = terminal.until(CHOICES);
    assert!(shown.contains("> before lunch") && shown.contains("└ Write a.txt?"), "{shown}");
    assert!(
        terminal.enter("y").contains("✓ write_file a.txt\n  ← Wrote 2 bytes to a.txt.\n\n  Done.")
    );
}

#[test]
fn a_decision_in_one_terminal_reaches_the_chat_in_another() {
    let place = Place::new();
    let script = place.script(&one_write("a.txt"));
    let mut terminal = place.terminal(&["--thread", "t", "--replay", &script], &[]);
    terminal.prompt();
    terminal.enter("go");

    let id = &ids(&place.json(&["pending"]).1)[0];
    let other_options = ["approve", id, "--dir", "/"];
    for busy in [
        &["send", "hi", "--thread", "t"][..],
        &["resume"],
        &["threads", "delete", "t"],
        &other_options,
    ] {
        let (status, refusal) = place.json(busy);
        assert_eq!((status, &refusal["error"]["code"]), (3, &json!("in-use")), "{busy:?}");
    }
    let (status, turn) = place.json(&["approve", id]);
    assert!(matches!(status, 0 | 3) && turn["error"].is_null(), "{turn}");
    assert!(terminal.until("Done.\n\n>").contains("✓ write_file a.txt"));
    assert_eq!(place.read("a.txt").as_deref(), Some("hi"));
}

#[test]
fn a_question_that_expires_leaves_the_screen() {
    let place = Place::new();
    let script = place.script(&one_write("a.txt"));
    let mut terminal = place.terminal(&["--replay", &script, "--expiry", "1s"], &[]);
    terminal.prompt();
    terminal.press("go\r");
    assert!(terminal.until("Done.").contains("expired"));
    assert_eq!(place.read("a.txt"), None);
}

#[test]
fn always_on_the_card_spares_the_next_question_and_is_not_offered_under_a_rule() {
    let place = Place::new();
    let policy = "[[rule]]\ntool = 'write_file'\ndecision = 'ask'\nwhen.path = { equals = 'c' }";
    let script = place.script(&["a", "b", "c"].map(|name| run(&[write(name, name, "hi")])));
    let policy = place.save("rules.toml", policy);
    let mut terminal = place.terminal(&["--replay", &script, "--policy", &policy], &[]);
    terminal.prompt();
    terminal.enter("go");
    assert!(terminal.enter("a").contains("in this thread, with any arguments"));
    assert!(terminal.enter("").ends_with(CHOICES));
    assert_eq!(place.read("a"), None);
    terminal.enter("a");
    let shown = terminal.enter("2");
    assert!(shown.contains("✓ write_file b") && shown.ends_with("[e] edit:"), "{shown}");
    assert!(terminal.enter("a").contains("Type a letter"));
    assert_eq!(place.read("c"), None);
}
