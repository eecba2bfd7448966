//! The program with no terminal.

use std::io::{BufRead, BufReader};
use std::process::Child;

use crate::harness::*;

#[test]
fn with_no_terminal_nothing_is_approved_and_nothing_hangs() {
    let place = Place::new();
    let script = place.script(&[
        run(&[write("c", "a.txt", "hi")]),
        run(&[text("m1", "No?")]),
        run(&[text("m2", "Yes?")]),
    ]);
    let chat = place.pipe(&["--replay", &script], "\u{feff}go\r\n\r\ny\r\n");
    assert_eq!((chat.status, place.read("a.txt")), (0, None), "{chat:?}");
    assert!(
        chat.out.ends_with("✗ write_file a.txt did not run\nNo?\nYes?\n")
            && !chat.out.contains('\u{1b}'),
        "{chat:?}"
    );
    assert!(chat.err.contains("no terminal"));
}

#[test]
fn a_failed_turn_shows_in_the_exit_status() {
    let place = Place::new();
    let chat = place.pipe(&["--replay", &place.script(&[run(&[text("m", "Hi")])])], "one\ntwo");
    assert_eq!((chat.status, &*chat.out), (1, "Hi\n"));
    assert!(chat.err.contains("no more runs"));
}

#[test]
fn a_bad_start_is_one_line_that_names_the_cause() {
    let place = Place::new();
    let (cut, script) = (place.save("cut.gguf", b"GGUF\x03\0\0\0\x05"), place.script(&[run(&[])]));
    let cases: [(&[&str], &str); 7] = [
        (&["--dir", "nowhere"], "nowhere"),
        (&["--model", "./missing.gguf"], "missing.gguf"),
        (&["--model", &cut], "cut.gguf"),
        (&["--agent", "not a url"], "URL"),
        (&["--agent", "http://127.0.0.1:1", "--header", "secret"], "colon"),
        (&["--replay", &script, "--record", &script], "name a new file"),
        (&["serve", "--replay", &script, "--allow-origin", "*"], "origin"),
    ];
    for (arguments, cause) in cases {
        let chat = place.pipe(arguments, "");
        assert_eq!((chat.status, chat.err.lines().count(), &*chat.out), (1, 1, ""), "{chat:?}");
        assert!(chat.err.contains(cause), "{chat:?}");
    }
    assert_eq!(place.pipe(&["--model", "a", "--agent", "b"], "").status, 2);
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_chat_with_serve_is_recorded_and_replays() {
    let place = Place::new();
    let script = place.script(&[run(&[text("m1", "One")]), run(&[text("m2", "Two")])]);
    let mut serve = place.command(&["serve", "--replay", &script, "--listen", "127.0.0.1:0"]);
    let mut server = Server(serve.env("COUNTERSIGN_SERVE_TOKEN", "sesame").spawn().unwrap());
    let banner = BufReader::new(server.0.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let url = banner.strip_prefix("Listening on ").unwrap();

    let refused = place.pipe(&["--agent", url], "hi\n");
    assert!(refused.status == 1 && refused.err.contains("401"), "{refused:?}");
    let arguments = [
        "--agent",
        url,
        "--header",
        "Authorization: Bearer sesame",
        "--protobuf",
        "--record",
        "chat.sse",
    ];
    assert_eq!(place.pipe(&arguments, "hi\nagain\n").out, "One\nTwo\n");

    let replayed = "assistant: One\nassistant: Two\nsuccess: 10 events, 2 messages, 0 warnings\n";
    assert_eq!(place.pipe(&["replay", "chat.sse"], "").out, replayed);
    assert_eq!(place.pipe(&["--replay", "chat.sse"], "hi\nagain\n").out, "One\nTwo\n");
}
