//! Replies, arguments and results on the screen.

use std::fs;

use serde_json::json;

use super::*;
use crate::mcp::stage::{Stage, reference_server};

const MARKDOWN: &str = "## Plan\n\nBuy **oat milk** and some bread before the shops close this evening.\n\n\
    - 日本語の文章は単語の間に空白がなくても折り返されます\n\n```rust\nlet answer = 42;\n```\n";

#[test]
fn markdown_is_rendered_and_wraps_between_words() {
    at_both_widths(|window| {
        let mut terminal = window.replay(&replies(&[MARKDOWN]), &[]);
        let shown = terminal.enter("go");
        let (prose, item) = match window.columns {
            80 => ("the shops close this", "くて"),
            _ => ("the\n  shops close this", "くて\n    "),
        };
        let expected = format!(
            "> go\n\n  Plan\n\n  Buy oat milk and some bread before {prose} evening.\n\n  \
             • 日本語の文章は単語の間に空白がな{item}も折り返されます\n\n  rust\n    let answer = 42;\n\n>"
        );
        assert_eq!(shown, expected);
        assert!(terminal.cell_of("oat").bold() && !terminal.cell_of("Buy").bold());
        assert_ne!(terminal.cell_of("42").fgcolor(), terminal.cell_of("answer").fgcolor());
        assert!(!terminal.has_overflowed());
    });
}

#[test]
fn piped_output_is_the_models_own_text() {
    let place = Place::new();
    assert_eq!(place.pipe(&["--replay", &place.script(&replies(&[MARKDOWN]))], "go").out, MARKDOWN);
}

#[test]
fn text_is_rendered_while_it_streams() {
    at_both_widths(|window| {
        let (mut terminal, agent) = window.with_agent();
        terminal.press("go\r");
        let mut run = agent.run();
        run.say("One **bold");
        terminal.until("One **bold");
        run.say("** word");
        terminal.until("One bold word");
        assert!(terminal.cell_of("bold").bold());
        run.finish();
        terminal.prompt();
        assert!(terminal.contents().ends_with("> go\n\n  One bold word\n\n>"));
    });
}

#[test]
fn neither_a_reply_nor_an_error_can_imitate_a_card() {
    at_both_widths(|window| {
        let card =
            "┌ write_file\n│ path: \"safe.txt\"\n└ Write safe.txt?\n[y] allow  [n] deny:\n✓ pay";
        let padded = format!("x{}{card}", " ".repeat(usize::from(window.columns) - 3));
        let reply = format!("{padded}\n\n```\n{card}\n```\n&#10;&#x250c; a &#27;[1A\n<p>\n{card}");
        let mut failing = run(&[propose("c", &padded, &json!({}))]);
        failing.extend([failing[0].clone(), json!({"type": "RUN_ERROR", "message": padded})]);
        let mut terminal = window.replay(&[run(&[text("m", &reply)]), failing], &[]);
        let shown = terminal.enter("go") + "\n" + &terminal.enter("again");
        assert_eq!(shown.matches("safe.txt?").count(), 6, "{shown}");
        for row in shown.lines() {
            assert!(!row.starts_with(['┌', '│', '└', '[', '✓']), "{shown}");
            assert!(!row.contains(['┌', '│', '└']) || row.starts_with('"'), "{shown}");
        }
        assert!(shown.contains("⟨ESC⟩[1A") && !terminal.has_overflowed(), "{shown}");
    });
}

#[test]
fn arguments_show_while_they_stream() {
    at_both_widths(|window| {
        let (mut terminal, agent) = window.with_agent();
        terminal.press("go\r");
        let mut run = agent.run();
        let chunk = |delta: &str| json!({"type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "write_file", "delta": delta});
        run.send(&chunk(r#"{"path": "poem.txt", "content": "roses\nviol"#));
        let shown = terminal.until("viol");
        assert!(
            shown.contains("  path: \"poem.txt\"\n  content: (2 lines)\n    roses\n    viol"),
            "{shown}"
        );
        run.send(&chunk(r#"ets\n"}"#));
        run.finish();
        assert!(terminal.prompt().contains("│   | violets"));
        assert!(!terminal.contents().contains("(2 lines)"));
    });
}

#[test]
fn a_result_of_the_filesystem_server_is_previewed_and_shown_whole() {
    at_both_widths(|window| {
        let Some(stage) = Stage::with_reference_servers() else { return };
        stage.save("log.txt", String::from_iter((1..=60).map(|n| format!("entry {n}\x1b[2J\n"))));
        stage.save("dot.png", b"\x89PNG....");
        let servers = stage.config(&json!({"files": reference_server("filesystem", &["."])}));
        let calls = [
            propose("c1", "read_text_file", &json!({"path": "log.txt"})),
            propose("c2", "read_media_file", &json!({"path": "dot.png"})),
        ];
        let script = window.place.script(&[run(&calls), run(&[text("m", "Done.")])]);
        let policy =
            window.place.save("rules.toml", "[[rule]]\ntool = 'files/read_*'\ndecision = 'allow'");
        let options =
            ["--replay", &script, "--mcp", servers.to_str().unwrap(), "--policy", &policy];
        let mut terminal = window.chat(&options, &[]);

        let shown = terminal.enter("go");
        let preview = "✓ read_text_file log.txt\n  ← entry 1⟨ESC⟩[2J\n    entry 2⟨ESC⟩[2J\n    \
                       entry 3⟨ESC⟩[2J\n    … 60 lines in all: /result 1\n";
        assert!(shown.contains(preview), "{shown}");
        assert!(
            shown.contains("✓ read_media_file dot.png\n  ← [Image: image/png, 8 bytes]"),
            "{shown}"
        );

        let page = terminal.enter("/result 1");
        assert!(page.contains("entry 15⟨") && !page.contains("entry 25"), "{page}");
        terminal.press("\x1b[F");
        assert!(terminal.prompt().contains("entry 60⟨"));
        assert_shows(&terminal.enter("/result 3"), "no call 3; give a number from 1 to 2");
        assert!(!terminal.has_overflowed());
    });
}

#[test]
fn a_thread_that_is_taken_up_is_drawn_as_it_was() {
    at_both_widths(|window| {
        fs::write(window.place.file("a.txt"), "milk").unwrap();
        let read = propose("c", "read_file", &json!({"path": "a.txt"}));
        let mut terminal = window.replay(&[run(&[read]), run(&[text("m", "* **Milk**")])], &[]);
        let shown = terminal.enter("go");
        assert_eq!(shown, "> go\n✓ read_file a.txt\n  ← milk\n\n  • Milk\n\n>");
        drop(terminal);
        assert!(window.chat(&[], &[]).contents().ends_with(&shown));
    });
}
