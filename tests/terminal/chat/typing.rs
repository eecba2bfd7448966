//! Writing a message, before a reply and during one.

use serde_json::json;

use super::*;

#[test]
fn a_new_line_can_be_typed_in_three_ways_and_a_paste_is_one_message() {
    at_both_widths(|window| {
        let mut terminal = window.replay(&replies(&["A", "B"]), &[]);
        assert!(
            terminal
                .enter("one\x1b\rtwo\nthree\\\rfour")
                .starts_with("> one\n  two\n  three\n  four\n")
        );
        terminal.press("\x1b[200~a\r\n/new\r\tb\r\x1b[201~");
        terminal.until("b");
        terminal.enter("c");
        assert_eq!(window.said(), ["one\ntwo\nthree\nfour", "a\n/new\n\tb\nc"]);
    });
}

#[test]
fn a_message_is_written_in_the_editor_or_found_among_earlier_ones() {
    at_both_widths(|window| {
        let editor = [("EDITOR", "echo ' and more' >>")];
        let mut terminal = window.replay(&replies(&["A", "B", "C"]), &editor);
        terminal.press("some\x07");
        terminal.until("> some and more");
        terminal.enter("");
        terminal.enter("other");
        terminal.enter("and\x12!");
        assert_eq!(window.said(), ["some and more", "other", "some and more!"]);
    });
}

#[test]
fn typing_during_a_reply_garbles_neither_and_esc_stops_it() {
    at_both_widths(|window| {
        let (mut terminal, agent) = window.with_agent();
        terminal.press("go\r");
        let mut run = agent.run();
        for (said, typed) in
            [("The first ", "my "), ("words, and\n\n", "next "), ("the last.", "one")]
        {
            run.say(said);
            terminal.until(said.trim_end());
            terminal.press(typed);
            terminal.until(typed.trim_end());
        }
        terminal.press(ESC);
        terminal.prompt();
        let expected = "> go\n\n  The first words, and\n\n  the last.\n\nStopped.\n\n> my next one";
        assert!(terminal.contents().ends_with(expected), "{}", terminal.contents());
    });
}

#[test]
fn enter_during_a_reply_queues_and_a_queued_message_can_be_withdrawn() {
    at_both_widths(|window| {
        let (mut terminal, agent) = window.with_agent();
        terminal.press("go\r");
        let mut first = agent.run();
        terminal.press("second\rnever\rthird\r");
        terminal.until("Queued: second\nQueued: never\nQueued: third");
        terminal.press("/queue\r");
        terminal.until("2  never");
        terminal.press("/queue withdraw 2\r");
        terminal.until("Withdrawn: never");
        first.say("One.");
        first.finish();
        for (message, reply) in [("second", "Two."), ("third", "Three.")] {
            let mut run = agent.run();
            assert_eq!(run.last_message(), message);
            run.say(reply);
            run.finish();
        }
        terminal.prompt();
        let expected = "  One.\n\n> second\n\n  Two.\n\n> third\n\n  Three.\n\n>";
        assert!(terminal.contents().ends_with(expected), "{}", terminal.contents());
    });
}

#[test]
fn after_a_stop_the_queue_is_held_until_enter_even_across_a_restart() {
    at_both_widths(|window| {
        let (mut terminal, agent) = window.with_agent();
        terminal.press("go\rrather this\r");
        let _stopped = agent.run();
        terminal.until("Queued: rather this");
        terminal.press(ESC);
        assert_shows(&terminal.prompt(), "Stopped. Queued: rather this Enter alone sends");
        drop(terminal);

        let mut terminal = window.chat(&[], &[]);
        assert!(terminal.contents().contains("Queued: rather this"));
        terminal.press("\r");
        let mut run = agent.run();
        run.say("Sure.");
        run.finish();
        assert!(terminal.prompt().ends_with("> rather this\n\n  Sure.\n\n>"));
        assert_eq!(window.said(), ["go", "rather this"]);
    });
}

#[test]
fn a_card_waits_for_the_message_being_written_and_neither_a_draft_nor_a_queued_yes_answers_it() {
    at_both_widths(|window| {
        let (mut terminal, agent) = window.with_agent();
        terminal.press("go\r");
        let mut run = agent.run();
        terminal.press("y\ry");
        terminal.until("Queued: y\n> y");
        run.send(&write("c", "a.txt", "hi"));
        run.finish();
        terminal.until("A question waits for you.");
        terminal.press("es\r");
        terminal.until("[a] always:");
        assert_shows(&terminal.enter(""), "Type a letter");
        assert_eq!(window.place.read("a.txt"), None);

        terminal.press("y\r");
        agent.run().finish();
        for text in ["y", "yes"] {
            let queued = agent.run();
            assert_eq!(queued.last_message(), &json!(text));
            queued.finish();
        }
        assert_eq!(window.place.read("a.txt").as_deref(), Some("hi"));
    });
}
