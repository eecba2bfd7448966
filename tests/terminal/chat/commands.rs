//! Slash commands.

use std::fs;

use serde_json::json;

use super::*;
use crate::mcp::stage::Stage;

#[test]
fn an_unknown_command_is_not_sent_and_a_path_or_a_doubled_slash_is() {
    at_both_widths(|window| {
        let mut terminal = window.replay(&replies(&["A", "B"]), &[]);
        assert_shows(
            &terminal.enter("/modle big"),
            "There is no command /modle, and nothing was sent.",
        );
        terminal.enter("/etc/hosts is odd");
        terminal.enter("//model big");
        assert_eq!(window.said(), ["/etc/hosts is odd", "/model big"]);
    });
}

#[test]
fn a_script_learns_of_an_unknown_command_from_the_exit_status() {
    let place = Place::new();
    let chat = place.pipe(&["--replay", &place.script(&replies(&["A"]))], "/modle big\nhi\n");
    assert_eq!((chat.status, &*chat.out), (1, "A\n"));
    assert!(chat.err.contains("no command /modle"));
}

#[test]
fn commands_are_offered_while_typing_and_tab_completes_them() {
    at_both_widths(|window| {
        let mut terminal = window.replay(&[run(&[])], &[]);
        terminal.press("/re");
        assert_shows(&terminal.until("> /re\n"), "/regenerate Answer a message again /retry");
        terminal.press("\t\t");
        terminal.until("> /result");
        terminal.press("\x15/h\t\r");
        assert_shows(&terminal.prompt(), "/threads [NAME|WORDS] List, search or switch threads");
        assert!(!terminal.contents().contains("… ") && !terminal.has_overflowed());
    });
}

#[test]
fn threads_are_started_listed_searched_and_switched_each_with_its_own_options() {
    at_both_widths(|window| {
        let other = window.place.ask("other", &one_write("a.txt"), &[]);
        let mut terminal = window.replay(&replies(&["Oslo is cold."]), &[]);
        terminal.enter("first");
        assert!(terminal.enter("/new fresh").contains("Thread: fresh"));
        terminal.enter("second");
        terminal.enter("/rename A trip");
        assert_shows(&terminal.enter("/threads"), "* fresh A trip (");
        let found = terminal.enter("/threads FIRST");
        assert!(unwrapped(&found).contains("t first (") && !found.contains("fresh"), "{found}");
        assert_shows(&terminal.enter("/new t"), "That thread exists.");

        assert!(terminal.enter("/threads ot\t").contains("└ Write a.txt?"));
        assert!(terminal.enter("y").contains("Done."));
        assert_eq!(
            window.place.json(&["approve", &other[0]]).1["error"]["code"],
            "already-decided"
        );
        assert_eq!(window.place.pipe(&["threads", "delete", "fresh"], "").status, 0);

        let _holder = window.chat(&[], &[]);
        assert_shows(&terminal.enter("/threads t"), "is open in another process");
        assert_shows(&terminal.enter("/threads"), "* other");
        assert_eq!(window.said(), ["first"]);
    });
}

#[test]
fn the_model_changes_while_the_servers_run_on_and_a_bad_one_changes_nothing() {
    at_both_widths(|window| {
        let Some(stage) = Stage::with_node() else { return };
        let servers = json!({"bank": stage.mock("bank", json!({"tools": ["pay"]})), "gone": {"command": "nope"}});
        let (script, servers) =
            (window.place.script(&replies(&["A", "B"])), stage.config(&servers));
        let mut terminal = window
            .chat(&["--replay", &script, "--mcp", servers.to_str().unwrap(), "--dir", "."], &[]);
        fs::write(window.place.file("a.txt"), "secret").unwrap();
        terminal.enter("one");
        assert_shows(&terminal.enter("/model ./missing.gguf"), "missing.gguf");
        assert_shows(&terminal.enter("/model"), "Model: the recording");
        assert!(terminal.enter("two").contains("  B"));

        for _ in 0..2 {
            let agent = Agent::new();
            assert_shows(
                &terminal.enter(&format!("/model --agent {}", agent.url())),
                "now go to http://127.0.0.1",
            );
            terminal.press("read it\r");
            let mut run = agent.run();
            assert!(
                run.input["tools"].as_array().unwrap().iter().any(|tool| tool["name"] == "pay")
            );
            run.send(&propose("c", "read_file", &json!({"path": "a.txt"})));
            run.finish();
            assert!(terminal.prompt().contains("┌ read_file"), "reading asks once prompts leave");
            terminal.press(ESC);
            terminal.prompt();
        }
        assert_eq!(stage.received("bank", "started").len(), 1);

        let tools = terminal.enter("/tools");
        assert_shows(&tools, "bank ready, with 1 tool: pay gone failed: it did not start");
        assert_shows(&tools, "built in list_files, read_file");
        stage.config(&json!({}));
        assert!(!terminal.enter("/tools reload").contains("bank"));
    });
}

#[test]
fn regenerate_and_edit_make_branches_that_can_be_listed_and_switched() {
    at_both_widths(|window| {
        let mut terminal = window.replay(&replies(&["Red.", "Blue.", "Green.", "Pink."]), &[]);
        assert_shows(&terminal.enter("/regenerate"), "There is no message yet.");
        terminal.enter("a colour");
        assert!(terminal.enter("/regenerate").contains("  Blue."));
        assert!(terminal.enter("/edit").ends_with("> a colour"));
        assert!(terminal.enter(" of grass").contains("> a colour of grass\n\n  Green."));
        assert_eq!(window.said(), ["a colour of grass"]);
        assert!(terminal.enter("/edit 1 of pigs").contains("  Pink."));

        let listed = terminal.enter("/branches");
        assert_shows(
            &listed,
            "1 a colour → Red. 2 a colour → Blue. 3 a colour of grass → Green. * 4",
        );
        assert!(terminal.enter("/branches 2").ends_with("> a colour\n\n  Blue.\n\n>"));
        assert_eq!(window.said(), ["a colour"]);
        assert_shows(&terminal.enter("/branches 9"), "no branch 9");
    });
}

#[test]
fn a_file_is_attached_by_a_completed_path_and_goes_with_one_message() {
    at_both_widths(|window| {
        fs::create_dir(window.place.file("my notes")).unwrap();
        fs::write(window.place.file("my notes/list.txt"), "milk").unwrap();
        let (mut terminal, agent) = window.with_agent();
        assert_shows(&terminal.enter("/attach nothing.txt"), "cannot attach nothing.txt");
        terminal.enter("/attach 'my notes/list.txt'");
        terminal.enter("/detach");
        assert_shows(&terminal.enter("/attach my\t\t"), "Your next message takes 1 file.");
        for (message, files) in [("look", 1), ("thanks", 0)] {
            terminal.press(&format!("{message}\r"));
            let run = agent.run();
            assert_eq!(run.last_message().to_string().matches("milk").count(), files);
            run.finish();
            assert_eq!(terminal.prompt().matches("list.txt").count(), files);
        }
    });
}

#[test]
fn a_header_that_is_given_to_model_is_never_stored() {
    let window = Window { place: Place::new(), columns: 80 };
    let (mut terminal, agent) = (window.replay(&replies(&["A"]), &[]), Agent::new());
    terminal.enter("hi");
    terminal.enter(&format!("/model --agent {} --header 'Key: sesame'", agent.url()));
    terminal.press("again\r");
    agent.run().finish();
    terminal.prompt();
    for file in fs::read_dir(window.place.store().parent().unwrap()).unwrap() {
        let bytes = fs::read(file.unwrap().path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&bytes).contains("sesame"));
    }
}
