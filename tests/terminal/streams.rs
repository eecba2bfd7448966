//! The standard input and output of `send` and the decisions.

use std::fs::{self, File};
use std::process::Stdio;

use serde_json::json;

use crate::harness::*;

fn said(place: &Place) -> serde_json::Value {
    place.json(&["show"]).1["messages"][0]["content"].clone()
}

#[test]
fn an_output_that_is_closed_or_full_cuts_off_no_tool() {
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let full = || Stdio::from(File::create("/dev/full").unwrap());
    let outputs: [(&dyn Fn() -> Stdio, _); 2] = [(&closed, 0), (&full, 1)];
    for (output, status) in &outputs[..if cfg!(target_os = "linux") { 2 } else { 1 }] {
        let place = Place::new();
        let names = Vec::from_iter((0..20).map(|n| format!("f{n}")));
        let body = Vec::from_iter(names.iter().map(|name| write(name, name, "hi")));
        let runs = [run(&[write("c", "a", "hi")]), run(&body), run(&[text("m", "Done.")])];
        let id = &place.ask("t", &runs, &[])[0];
        let mut approve = place.command(&["approve", id, "--always"]);
        let ended = approve.stdout(output()).stderr(output()).status().unwrap();
        assert_eq!(ended.code(), Some(*status));
        assert_eq!(fs::read_dir(place.file("")).unwrap().count(), 21);
        assert_eq!(place.json(&["show"]).1["status"], "idle");
    }
}

#[test]
fn a_dash_after_the_message_adds_standard_input_to_it() {
    let place = Place::new();
    let script = place.script(&[run(&[text("m", "It is short.")])]);
    let sent = place.pipe(&["send", "summarise this", "-", "--replay", &script], "BODY\n");
    assert_eq!((sent.status, &*sent.err, said(&place)), (0, "", json!("summarise this\n\nBODY")));
}

#[test]
fn input_that_was_not_asked_for_is_left_unread_and_that_is_said() {
    let place = Place::new();
    let send = ["send", "summarise this", "--replay", &place.script(&[run(&[text("m", "Done.")])])];
    let warns = |input: Stdio| {
        let output = place.command(&send).stdin(input).output().unwrap();
        assert_eq!((output.status.code(), said(&place)), (Some(0), json!("summarise this")));
        String::from_utf8(output.stderr).unwrap().contains("standard input was not read")
    };
    let (idle, _writer) = std::io::pipe().unwrap();
    assert!(warns(idle.into()));
    assert!(warns(File::open(place.save("body", "BODY")).unwrap().into()));
    let ended = std::io::pipe().unwrap().0;
    assert!(!warns(ended.into()));
    assert!(!warns(Stdio::null()));
}

#[test]
fn input_with_no_end_is_refused() {
    let place = Place::new();
    let mut send = place.command(&["send", "-", "--replay", &place.script(&[])]);
    let output = send.stdin(File::open("/dev/zero").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("--limit input="));
}
