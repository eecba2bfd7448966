//! Long cards, batches, the editor and "always".

use std::fs;

use serde_json::{Value, json};

use super::*;
use crate::mcp::stage::{Stage, reference_server};

fn then_done(calls: &[Value]) -> [Vec<Value>; 2] {
    [run(calls), run(&[text("done", "Done.")])]
}

fn writes(names: &[&str]) -> Vec<Value> {
    names.iter().map(|name| write(name, name, &format!("text of {name}"))).collect()
}

/// The rows that fit in the window.
fn in_view(terminal: &Terminal) -> String {
    let contents = terminal.contents();
    let rows = Vec::from_iter(contents.lines());
    rows[rows.len().saturating_sub(ROWS.into())..].join("\n")
}

#[test]
fn a_long_card_pages_takes_no_answer_meanwhile_and_repeats_its_target() {
    at_both_widths(|window| {
        let content = String::from_iter((1..=600).map(|n| format!("line {n}\n")));
        let mut terminal =
            window.replay(&then_done(&[write("c", "notes/long.txt", &content)]), &[]);
        terminal.enter("go");
        let first = in_view(&terminal);
        assert!(
            first.contains("┌ write_file") && first.contains("» write_file notes/long.txt"),
            "{first}"
        );
        assert!(!terminal.contents().contains("line 30"));

        terminal.enter("y");
        assert!(in_view(&terminal).contains("| line 30\n"));
        assert_eq!(window.place.read("notes/long.txt"), None);
        terminal.press("qy\r");
        terminal.prompt();
        assert_shows(
            &in_view(&terminal),
            "└ Write notes/long.txt? » write_file notes/long.txt [y] allow",
        );
        assert_eq!(terminal.contents().matches("│   | line ").count(), 600);
        assert_eq!(window.place.read("notes/long.txt"), None);
        terminal.enter("y");
        assert_eq!(window.place.read("notes/long.txt"), Some(content));
    });
}

#[test]
fn a_batch_has_an_overview_and_is_decided_together_only_after_all_its_cards() {
    at_both_widths(|window| {
        let mut terminal = window.replay(&then_done(&writes(&["a", "b", "c", "d"])), &[]);
        let shown = terminal.enter("go");
        assert!(
            shown.contains("4 questions wait:\n  1  write_file a\n  2  write_file b\n"),
            "{shown}"
        );
        assert!(!shown.contains("text of b"));
        assert_shows(&terminal.enter("y 1-4"), "Type a letter");

        terminal.enter("b");
        terminal.press("q");
        assert_shows(&terminal.prompt(), "4 write_file d [y] allow all");
        assert!(
            ["b", "c", "d"].iter().all(|it| terminal.contents().contains(&format!("text of {it}")))
        );
        assert_shows(&terminal.enter("y 1 5"), "numbers from 1 to 4");
        assert!(terminal.enter("y 1 3").contains("└ Write b?"));

        assert_shows(&terminal.enter("b"), "1 write_file b 2 write_file d");
        terminal.enter("n");
        assert!(terminal.enter("not those").contains("Done."));
        let written = ["a", "b", "c", "d"].map(|name| window.place.read(name).is_some());
        assert_eq!(written, [true, false, true, false]);
        assert!(!terminal.has_overflowed());
    });
}

#[test]
fn always_offers_a_condition_and_the_cards_that_it_settles_are_not_asked() {
    at_both_widths(|window| {
        let Some(stage) = Stage::with_reference_servers() else { return };
        let read = |name: &str| {
            propose(
                name,
                "read_text_file",
                &json!({"path": stage.save(name, format!("in {name}"))}),
            )
        };
        let calls = ["notes/a", "notes/b", "notes/c", "keys/d"].map(read);
        let servers = stage.config(&json!({"files": reference_server("filesystem", &["."])}));
        let script = window.place.script(&then_done(&calls));
        let mut terminal =
            window.chat(&["--replay", &script, "--mcp", servers.to_str().unwrap()], &[]);
        terminal.enter("go");
        assert_shows(&terminal.enter("a"), "5 in this thread, when path is under");

        let shown = terminal.enter("5");
        assert_eq!(
            (shown.matches("← in notes/").count(), shown.matches('┌').count()),
            (3, 1),
            "{shown}"
        );
        terminal.press(ESC);
        assert!(!terminal.prompt().contains("in keys/d"));

        assert_shows(
            &terminal.enter("/grants"),
            "files/read_text_file in this thread, when path is under",
        );
        assert_shows(&terminal.enter("/grants r\t"), "Revoked: files/read_text_file");
        assert_eq!(window.place.json(&["grants"]).1, json!([]));
    });
}

/// An editor with an argument of its own, which runs the script `edit` on the file.
fn editor(window: &Window, script: &str) -> String {
    let script =
        window.place.save("an editor", format!("test \"$1\" = --wait || exit 9\n{script}"));
    format!("sh '{script}' --wait")
}

#[test]
fn e_opens_the_editor_on_a_private_file_and_a_failed_or_invalid_edit_loses_nothing() {
    at_both_widths(|window| {
        let command = editor(window, r#"sed 's/"hi"/"mine"/' "$2" >new; cat new >"$2"; exit 1"#);
        let variables = [("VISUAL", &*command), ("EDITOR", "false")];
        let mut terminal = window.replay(&one_write("a.txt"), &variables);
        terminal.enter("go");
        assert_shows(&terminal.enter("e"), "exit status: 1 The call is still as its card shows");

        editor(
            window,
            r#"ls -ld "$2" "${2%/*}" | cut -c1-10 >modes; echo "$2" >path; echo oops >>"$2""#,
        );
        assert_shows(&terminal.enter("e"), "not valid JSON");
        assert_eq!(window.place.read("modes").unwrap(), "drwx------\n-rw-------\n");
        assert!(!fs::exists(window.place.read("path").unwrap().trim_end()).unwrap());

        editor(window, r#"printf '\357\273\277' >new; grep -v oops "$2" >>new; mv new "$2""#);
        assert!(terminal.enter("e").contains("│ content: \"mine\""));
        assert_eq!(window.place.read("a.txt"), None);
        terminal.enter("y");
        assert_eq!(window.place.read("a.txt").as_deref(), Some("mine"));
    });
}

#[test]
fn an_argument_of_several_lines_is_edited_as_text() {
    at_both_widths(|window| {
        let command = editor(window, r#"echo '"three"' >>"$2""#);
        let runs = then_done(&[write("c", "a.txt", "one\ntwo\n")]);
        let mut terminal = window.replay(&runs, &[("EDITOR", &command)]);
        terminal.enter("go");
        assert_shows(&terminal.enter("e"), "1 content, as text 2 all arguments, as JSON");
        assert!(terminal.enter("1").contains("└ Run it as edited?"));
        terminal.enter("y");
        assert_eq!(window.place.read("a.txt").as_deref(), Some("one\ntwo\n\"three\"\n"));
    });
}

#[test]
fn a_command_at_a_card_leaves_the_question_open_unless_it_leaves_the_branch() {
    at_both_widths(|window| {
        let mut terminal = window.replay(&one_write("a.txt"), &[]);
        terminal.enter("go");
        for line in ["/grants", "/nothing", "/etc/hosts"] {
            assert!(terminal.enter(line).contains("└ Write a.txt?"), "{line}");
        }
        assert!(terminal.enter("/edit").ends_with("> go"));
        terminal.press(ESC);
        assert!(terminal.prompt().contains("└ Write a.txt?"));
        let shown = terminal.enter("/regenerate");
        assert!(shown.contains("Done.\n\nNo tool") && shown.ends_with("own.\n\n>"), "{shown}");
        assert_eq!((window.place.read("a.txt"), window.said()), (None, vec!["go".into()]));
    });
}

#[test]
fn no_is_not_sent_as_text_to_an_agent_that_may_take_any_text_for_a_yes() {
    at_both_widths(|window| {
        let (mut terminal, agent) = window.with_agent();
        terminal.press("go\r");
        let mut run = agent.run();
        run.send(&json!({"type": "CUSTOM", "name": "on_interrupt", "value": "Deploy to prod?"}));
        run.finish();
        terminal.until("Answer, or /cancel:");
        terminal.press("No\r");
        terminal.until("Enter to go back:");
        terminal.press("1\r");
        assert_eq!(agent.run().input["forwardedProps"]["command"]["resume"], false);
    });
}
