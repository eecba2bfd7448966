//! What `send` can give besides its text: state, context, props, files and a schema.

use std::fs;

use countersign_io::text::Encoding;
use serde_json::{Value, json};

use crate::harness::*;
use crate::peer::{Peer, stored};
use crate::reports::*;

const SCHEMA: &str =
    r#"{"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}"#;

/// It proposes a write, and says "Done." ever after.
fn writer() -> Peer {
    Peer::agent(|_, number| match number {
        0 => vec![write("c", "a", "hi")],
        _ => vec![text(&format!("m{number}"), "Done.")],
    })
}

#[test]
fn every_run_of_a_turn_gets_the_same_state_context_and_props_whichever_command_starts_it() {
    let (place, agent) = (Place::new(), writer());
    let props = place.save("props.json", r#"{"plan": "pro", "max_tokens": 5, "author": "Ada"}"#);
    let (status, turn) = place.json(&[
        "send",
        "go",
        "--agent",
        &agent.url,
        "--state",
        r#"{"step": 1}"#,
        "--context",
        "city=Oslo",
        "--context",
        r#"{"seats": [1, 2]}"#,
        "--forwarded-props",
        &format!("@{props}"),
    ]);
    assert_eq!(status, 3, "{turn}");
    fs::remove_file(props).unwrap();
    assert_eq!(place.json(&["approve", &ids(&turn["interrupts"])[0]]).0, 0);
    assert_eq!(place.json(&["regenerate"]).0, 0);

    let context = json!([{"description": "city", "value": "Oslo"}, {"description": "seats", "value": "[1,2]"}]);
    assert_eq!(agent.requests().len(), 3);
    for request in agent.requests() {
        assert_eq!((&request["state"], &request["context"]), (&json!({"step": 1}), &context));
        let props = &request["forwardedProps"];
        assert_eq!((&props["plan"], &props["max_tokens"]), (&json!("pro"), &json!(5)));
    }

    place.json(&["send", "next", "-c", "--context", "[]", "--forwarded-props", "{}"]);
    let request = agent.last_request();
    assert_eq!((&request["context"], &request["forwardedProps"]), (&json!([]), &json!({})));
}

#[test]
fn json_comes_inline_from_standard_input_or_from_a_file_in_any_encoding() {
    let (place, agent) = (Place::new(), Peer::agent(|_, _| vec![text("m", "Hi")]));
    let written = "{\r\n  \"city\": \"Tromsø\"\r\n}\r\n";
    let marked = place.save("marked.json", Encoding::Utf8WithMark.encode(written));
    let wide = format!("@{}", place.save("wide.json", Encoding::Utf16Le.encode(written)));
    for given in [written, "-", "@-", &marked, &wide] {
        let input = if given.ends_with('-') { written } else { "" };
        let sent = place.pipe(&["send", "hi", "--agent", &agent.url, "--state", given], input);
        assert_eq!((sent.status, &*sent.err), (0, ""), "{given}");
        assert_eq!(agent.last_request()["state"], json!({"city": "Tromsø"}), "{given}");
    }
    let fact = json!({"description": "city", "value": "Oslo"});
    for given in [fact.clone(), json!([fact])] {
        place.json(&["send", "hi", "--agent", &agent.url, "--context", &given.to_string()]);
        assert_eq!(agent.last_request()["context"], json!([fact]));
    }
}

#[test]
fn props_with_a_credential_are_never_stored_and_must_be_given_again() {
    for props in [
        json!({"user": {"password": "hunter2"}}),
        json!({"userToken": "hunter2"}),
        json!({"h": ["Bearer hunter2"]}),
    ] {
        let (place, agent, text) = (Place::new(), writer(), props.to_string());
        let turn = place.json(&["send", "go", "--agent", &agent.url, "--forwarded-props", &text]).1;
        let id = &ids(&turn["interrupts"])[0];
        let (code, message) = refusal(&place, &["approve", id]);
        assert_eq!((&*code, place.read("a")), ("credentials-needed", None));
        assert_holds(&message, "give --forwarded-props again");

        assert_eq!(place.json(&["approve", id, "--forwarded-props", &text]).0, 0);
        assert_eq!(agent.last_request()["forwardedProps"], props);
        assert!(!stored(&place).contains("hunter2"));
    }
}

#[test]
fn another_agent_does_not_get_the_props_that_were_for_the_first() {
    let [first, second] = [0, 1].map(|_| Peer::agent(|_, _| vec![]));
    let place = Place::new();
    place.json(&["send", "hi", "--agent", &first.url, "--forwarded-props", r#"{"tenant": 7}"#]);
    place.json(&["send", "hi", "-c", "--agent", &second.url]);
    assert_eq!(second.last_request()["forwardedProps"], json!({}));
}

#[test]
fn bad_input_leaves_a_thread_as_it_was_and_makes_no_new_one() {
    let place = Place::new();
    place.ask("t", &one_write("a"), &["--state", r#"{"step": 1}"#]);
    let (before, script) = (shown(&place), place.script(&[run(&[text("m", "Hi")])]));
    let broken = format!("@{}", place.save("broken.json", "{\n\"a\": }"));
    let binary = place.save("a.zip", b"PK\x03\x04\0\0");
    let deep = format!("{}{}", "[".repeat(126), "]".repeat(126));
    let deep_props = format!(r#"{{"a": {deep}}}"#);
    for (options, problem) in [
        (&["--state", "{step: 2}"][..], "--state: not valid JSON"),
        (&["--state", &broken], "broken.json: not valid JSON (expected value at line 2"),
        (&["--state", "@missing.json"], "--state: cannot read missing.json"),
        (&["--state", "missing.json"], "neither JSON nor a file"),
        (&["--state", r#"{"a": 1, "a": 2}"#], "appears twice"),
        (&["--state", &deep], "the limit of 100 levels"),
        (&["--context", "-", "--state", "-"], "standard input is named twice"),
        (&["--context", "[1]"], "write NAME=VALUE"),
        (&["--forwarded-props", "[]"], "write an object"),
        (&["--forwarded-props", &deep_props], "levels deep"),
        (&["--state", "2", "--schema", r#"{"type": 3}"#], "the schema for the answer cannot"),
        (&["--state", "2", "--file", "missing.txt"], "cannot attach missing.txt"),
        (&["--file", &binary], "cannot attach"),
    ] {
        for thread in ["t", "new"] {
            let send = ["send", "hi", "--thread", thread, "--replay", &script];
            let sent = place.pipe(&[&send, options].concat(), "[]");
            assert_eq!(sent.status, 1, "{sent:?}");
            assert_holds(&sent.err, problem);
        }
        assert_eq!(column(&place.json(&["threads"]).1, "thread"), json!(["t"]), "{options:?}");
        assert_eq!(shown(&place), before, "{options:?}");
    }
}

#[test]
fn files_reach_the_agent_and_show_describes_them() {
    let (place, agent) = (Place::new(), Peer::agent(|_, _| vec![text("m", "Seen")]));
    let [list, photo] = [place.save("list.txt", "milk"), place.save("photo.png", b"\x89PNG")];
    place.json(&["send", "Look", "--agent", &agent.url, "--file", &list, "--file", &photo]);
    let content = &agent.last_request()["messages"][0]["content"];
    assert_eq!(column(content, "type"), json!(["text", "text", "image"]));
    assert_holds(content[1]["text"].as_str().unwrap(), "milk");

    let printed = place.pipe(&["show"], "").out;
    assert_holds(&printed, "+ Image: photo.png, image/png, 4 bytes\n");
    assert!(printed.contains("list.txt") && !printed.contains("iVBORw"), "{printed}");
    assert_eq!(shown(&place)["messages"][0]["content"][2]["source"]["value"], "iVBORw==");
}

#[test]
fn with_a_schema_only_the_value_is_printed_by_whichever_command_completes_the_turn() {
    let place = Place::new();
    let answer = |id, n| run(&[text(id, &format!("```json\n{{ \"n\": {n} }}\n```"))]);
    let first = run(&[text("m", "Let me see."), write("c", "a", "hi")]);
    let script = place.script(&[first, answer("x", 1), answer("y", 2), answer("z", 3)]);
    let sent = place.pipe(&["send", "Count", "--replay", &script, "--schema", SCHEMA], "");
    assert_eq!((sent.status, &*sent.out), (3, ""));
    let id = &ids(&place.json(&["pending"]).1)[0];
    assert_holds(&sent.err, &format!("countersign approve {id}"));

    assert_eq!(place.pipe(&["approve", id], "").out, "{\"n\":1}\n");
    assert_eq!(place.pipe(&["regenerate"], "").out, "{\"n\":2}\n");
    let (status, turn) = place.json(&["send", "Again", "-c", "--schema", SCHEMA]);
    assert_eq!((status, &turn["output"]), (0, &json!({"n": 3})));
}

#[test]
fn an_answer_that_does_not_fit_is_an_error_and_leaves_nothing_behind() {
    let place = Place::new();
    let agent = Peer::agent(|_, number| vec![text(&format!("m{number}"), r#"{"n": "two"}"#)]);
    place.json(&["send", "hi", "--thread", "t", "--agent", &agent.url, "--state", "1"]);
    let before = shown(&place);
    for thread in ["t", "new"] {
        let send = [
            "send", "Count", "--thread", thread, "--agent", &agent.url, "--schema", SCHEMA,
            "--state", "2",
        ];
        assert_eq!(refusal(&place, &send).0, "invalid-output");
        let sent = place.pipe(&send, "");
        let lines = if thread == "t" { 1 } else { 2 };
        assert_eq!((sent.status, &*sent.out, sent.err.lines().count()), (1, "", lines), "{sent:?}");
        assert_eq!(sent.err.contains("No thread was made"), thread != "t");
        assert_holds(&sent.err, r#"at /n, "two" is not of type "integer""#);
    }
    assert_eq!(column(&place.json(&["threads"]).1, "thread"), json!(["t"]));
    assert_eq!(shown(&place), before);
}

#[test]
fn the_tokens_of_this_turn_alone_are_reported() {
    let (place, server) = (Place::new(), Peer::models());
    let sent = place.pipe(&["send", "hi", "--openai", &server.url, "--model", "small"], "");
    assert_eq!((&*sent.out, &*sent.err), ("I am small\n", "Tokens of small: 12 in, 3 out\n"));
    let usage: &Value = &place.json(&["send", "again", "-c"]).1["usage"];
    assert_eq!(
        [column(usage, "inputTokens"), column(usage, "outputTokens")],
        [json!([12]), json!([3])]
    );
}
