//! The approval card, with a recording in place of the model.

use std::fs;

use serde_json::{Value, json};

use crate::harness::*;

/// A chat whose agent proposes `body`, and then says "Done."
fn chat(place: &Place, body: &[Value], variables: &[(&str, &str)]) -> Terminal {
    let script = place.script(&[run(body), run(&[text("done", "Done.")])]);
    let mut terminal = place.terminal(&["chat", "--replay", &script], variables);
    terminal.prompt();
    terminal
}

#[test]
fn enter_alone_and_other_words_never_approve() {
    let place = Place::new();
    let mut terminal = chat(&place, &[write("c", "a.txt", "hi")], &[]);
    assert!(terminal.enter("go").contains("This makes a new file."));
    for line in ["", "yes please", "ok"] {
        assert!(terminal.enter(line).ends_with(CHOICES));
        assert_eq!(place.read("a.txt"), None);
    }
    assert!(
        terminal.enter("y").contains("✓ write_file a.txt\n  ← Wrote 2 bytes to a.txt.\n\n  Done.")
    );
    assert_eq!(place.read("a.txt").as_deref(), Some("hi"));
}

#[test]
fn what_was_typed_ahead_is_no_answer() {
    let place = Place::new();
    let mut terminal = chat(&place, &[write("c1", "a.txt", "a"), write("c2", "b.txt", "b")], &[]);
    // More than the line editor reads at once, so that most of it waits in the terminal. The
    // lines are few, since an echo of them must not scroll the screen.
    let typed_ahead = format!("{}y", format!("{:74}\r", "y").repeat(40));
    terminal.press(&format!("go\r{typed_ahead}"));
    assert!(terminal.prompt().ends_with(CHOICES));
    assert!(terminal.enter("").ends_with(CHOICES), "the half-typed y was dropped too");
    assert_eq!(place.read("a.txt"), None);

    terminal.press(&format!("y\r{typed_ahead}"));
    assert!(terminal.prompt().contains("└ Write b.txt?"));
    assert_eq!((place.read("a.txt").as_deref(), place.read("b.txt")), (Some("a"), None));
}

#[test]
fn an_overwrite_shows_its_diff_and_honours_no_color() {
    for (variables, coloured) in [(&[][..], true), (&[("NO_COLOR", "1")][..], false)] {
        let place = Place::new();
        fs::write(place.file("a.txt"), "same\nold\n").unwrap();
        let mut terminal = chat(&place, &[write("c", "a.txt", "same\nnew\n")], variables);
        let (card, folder) = (terminal.enter("go"), place.file("").canonicalize().unwrap());
        let end = format!("│   + new\n│ It acts on {}\n└ Write a.txt?", folder.display());
        assert!(card.contains(&format!("│     same\n│   - old\n{end}")), "{card}");
        assert_eq!(terminal.has_colour(), coloured);
        terminal.enter("n");
        assert!(terminal.enter("").contains("✗ write_file a.txt did not run\n\n  Done."));
        assert_eq!(place.read("a.txt").as_deref(), Some("same\nold\n"));
    }
}

#[test]
fn an_edit_is_shown_and_confirmed_and_a_bad_one_is_refused_and_kept() {
    let place = Place::new();
    let mut terminal = chat(&place, &[write("c", "a.txt", "hi")], &[]);
    terminal.enter("go");
    assert!(terminal.enter("e").contains(r#""path":"a.txt""#));
    assert!(terminal.enter("!").contains("not valid JSON"));
    assert!(
        terminal
            .enter("\x15{\"path\":\"../b.txt\",\"content\":\"mine\"}")
            .contains("└ Run it as edited?")
    );
    assert!(terminal.enter("y").contains("outside the working folder"));

    assert!(terminal.enter("e").contains("../b.txt"));
    assert!(
        terminal
            .enter("\x15{\"path\":\"b.txt\",\"content\":\"mine\"}")
            .contains(r#"path: "b.txt""#)
    );
    assert_eq!(place.read("b.txt"), None);
    terminal.enter("y");
    assert_eq!((place.read("a.txt"), place.read("b.txt").as_deref()), (None, Some("mine")));
}

#[test]
fn nothing_from_the_model_can_drive_the_terminal() {
    let place = Place::new();
    let trick = "bad\r\u{1b}[2Kgood\u{202e}";
    let mut unknown = write("c1", "", "");
    unknown["toolCallName"] = json!(trick);
    let mut terminal = chat(&place, &[text("m", trick), unknown, write("c2", trick, trick)], &[]);
    let shown = terminal.enter("go");
    assert_eq!(shown.matches("bad⟨CR⟩⟨ESC⟩[2Kgood⟨U+202E⟩").count(), 5, "{shown}");
    terminal.enter("y");
    assert_eq!(place.read(trick).as_deref(), Some(trick));
}

#[test]
fn ctrl_c_at_a_card_declines_and_keeps_the_chat_and_ctrl_d_leaves() {
    let place = Place::new();
    let mut terminal = chat(&place, &[write("c", "a.txt", "hi")], &[]);
    terminal.enter("go");
    terminal.press("\x03");
    assert!(terminal.prompt().contains("Stopped."));
    assert!(terminal.enter("/retry").contains("Done."));
    drop(terminal);

    let mut terminal = chat(&place, &[write("c", "a.txt", "hi")], &[]);
    assert!(terminal.enter("\x1b[A\x1b[A").starts_with("> go"), "history outlasts the process");
    terminal.press("\x04");
    assert_eq!((terminal.exit_status(), place.read("a.txt")), (0, None));
}

#[test]
fn ctrl_c_stops_a_run_that_hangs() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let place = Place::new();
    let mut terminal =
        place.terminal(&["--agent", &format!("http://{}", silent.local_addr().unwrap())], &[]);
    terminal.prompt();
    for _ in 0..2 {
        terminal.press("go\r");
        terminal.until("Thinking");
        terminal.press("\x03");
        assert!(terminal.prompt().contains("Stopped."));
    }
}

#[test]
fn the_agents_question_is_asked_until_the_answer_fits() {
    let place = Place::new();
    let mut asks = run(&[]);
    let question = json!({"id": "i", "reason": "input", "message": "How many?", "responseSchema": {"type": "integer"}});
    asks[1]["outcome"] = json!({"type": "interrupt", "interrupts": [question]});
    let script = place.script(&[asks, run(&[text("m", "Done.")])]);
    let mut terminal = place.terminal(&["--replay", &script], &[]);
    terminal.prompt();
    assert!(terminal.enter("go").contains("└ How many?"));
    assert!(terminal.enter("some").contains("does not fit"));
    assert!(terminal.enter("3").contains("Done."));
}

#[test]
fn ctrl_c_declines_on_a_terminal_with_no_line_editing_too() {
    let place = Place::new();
    let script = place.script(&[run(&[write("c", "a.txt", "hi")])]);
    let mut terminal = place.terminal(&["--replay", &script], &[("TERM", "dumb")]);
    terminal.until("\n>");
    terminal.press("go\r");
    terminal.until(CHOICES);
    terminal.press("\x03");
    terminal.until("^C");
    terminal.press("y\r");
    terminal.until("Stopped.");
    assert_eq!(place.read("a.txt"), None);
}
