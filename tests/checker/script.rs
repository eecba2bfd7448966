//! `countersign serve --script`, with our own program as the client.

use serde_json::{Value, json};

use crate::program::Folder;

fn script(settings: Value, result: &str) -> String {
    let start = json!({ "type": "RUN_STARTED", "threadId": "$thread", "runId": "$run" });
    let finish = json!({ "type": "RUN_FINISHED", "threadId": "$thread", "runId": "$run" });
    let text = |id| json!({ "type": "TEXT_MESSAGE_CHUNK", "messageId": id, "delta": "Café 😀" });
    let call = json!({
        "type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "list_files", "parentMessageId": "a", "delta": "{}",
    });
    let mut first = settings;
    first["events"] = json!([start, text("a"), call, finish]);
    let expect = json!({ "messages": [{}, {}, { "content": { "$contains": result } }] });
    json!({ "runs": [first, { "expect": expect, "events": [start, text("b"), finish] }] })
        .to_string()
}

/// An agent gets a folder's names only by a rule or an answer.
fn with_script(script: &str) -> Folder {
    let rules = "[[rule]]\ntool = 'list_files'\ndecision = 'allow'";
    Folder::with(&[("script.json", script), ("rules.toml", rules)])
}

#[test]
fn our_client_passes_at_any_read_boundary() {
    for settings in [
        json!({ "split": 1, "pauseMs": 1, "format": "sse-crlf" }),
        json!({ "split": 3, "format": "protobuf" }),
    ] {
        let folder = with_script(&script(settings, "script.json"));
        let server = folder.serve("script.json");
        let url = format!("{}/any/path", server.url);
        let sent =
            folder.run(&["send", "List", "--json", "--policy", "rules.toml", "--agent", &url]);
        assert_eq!(sent.json()["text"], "Café 😀\n\nCafé 😀", "{sent:?}");
        let ran = server.report();
        assert_eq!((ran.code, ran.rules()), (0, vec![]), "{}", ran.out);
    }
}

#[test]
fn a_request_that_departs_from_the_script_fails_it() {
    let folder = with_script(&script(json!({}), "another file"));
    let server = folder.serve("script.json");
    folder.run(&["send", "List", "--policy", "rules.toml", "--agent", &server.url]);
    let ran = server.report();
    assert_eq!((ran.code, ran.rules()), (1, vec!["request-unexpected".to_owned()]));
    assert_eq!(ran.json()["findings"][0]["pointer"], "/messages/2/content");
}

#[test]
fn a_broken_connection_reaches_the_client() {
    let script = r#"{"runs": [{"events": ["data: {\"type\":"], "end": "abort"}]}"#;
    let folder = Folder::with(&[("script.json", script)]);
    let server = folder.serve("script.json");
    let sent = folder.run(&["send", "Hi", "--json", "--agent", &server.url]);
    assert!(sent.code == 1 && sent.out.contains("broke off"), "{sent:?}");
    assert_eq!(server.report().code, 0);
}

#[test]
fn a_client_that_never_comes_has_not_passed() {
    let folder = Folder::with(&[("script.json", r#"{"runs": [{}]}"#)]);
    let serve = "serve --listen 127.0.0.1:0 --script script.json --timeout 0 --require-all";
    let ran = folder.run(&Vec::from_iter(serve.split(' ')));
    assert!(ran.code == 1 && ran.out.contains("not exercised  request 1"), "{ran:?}");
    let ran = folder.run(&Vec::from_iter(serve.split(' ').filter(|word| *word != "--require-all")));
    assert!(ran.code == 2 && ran.err.contains("no run got through"), "{ran:?}");
}

#[test]
fn a_script_that_cannot_be_played_exits_with_2() {
    let folder = Folder::with(&[("script.json", "{\n\"runs\": 1}")]);
    let ran = folder.run(&["serve", "--listen", "127.0.0.1:0", "--script", "script.json"]);
    assert!(ran.code == 2 && ran.err.contains("line 2"), "{ran:?}");
}

#[test]
fn what_a_scenario_or_a_fixture_expects_inside_the_client_is_not_passed() {
    for script in [r#"{"runs": [{}], "steps": []}"#, r#"{"stream": [], "expect": {}}"#] {
        let folder = Folder::with(&[("script.json", script)]);
        let server = folder.serve_with(&["--script", "script.json", "--require-all"]);
        folder.run(&["send", "Hi", "--agent", &server.url]);
        let ran = server.report();
        assert!(ran.code == 1 && ran.out.contains("use `countersign test`"), "{ran:?}");
    }
}
