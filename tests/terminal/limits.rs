//! Input that would exhaust memory, with the default limits and 1 GiB of address space.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Place, propose, run, text, write};

const STARTED: &str = r#"{"type":"RUN_STARTED","threadId":"t","runId":"r"}"#;

/// Gives the exit status and the standard output. Only Linux enforces the cap.
fn capped(place: &Place, arguments: &[&str]) -> (Option<i32>, String) {
    let program = place.command(arguments);
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -v 1048576; exec "$0" "$@""#]);
    shell.arg(program.get_program()).args(arguments).current_dir(place.file(""));
    shell.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let output = shell.output().unwrap();
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[track_caller]
fn assert_refused(recording: impl AsRef<[u8]>, words: &str) {
    let place = Place::new();
    let (status, out) = capped(&place, &["replay", "--quiet", &place.save("stream", recording)]);
    assert!(status == Some(1) && out.contains(words), "{status:?}: {out}");
}

fn stream(events: impl IntoIterator<Item = impl ToString>) -> String {
    events.into_iter().fold(format!("{STARTED}\n"), |all, event| all + &event.to_string() + "\n")
}

fn snapshot(state: &str) -> String {
    format!(r#"{{"type":"STATE_SNAPSHOT","snapshot":{state}}}"#)
}

fn doubling() -> [Value; 2] {
    let copies = vec![json!({"op": "copy", "from": "/a", "path": "/a/-"}); 60];
    [
        json!({"type": "STATE_SNAPSHOT", "snapshot": {"a": [{"b": "x".repeat(1000)}]}}),
        json!({"type": "STATE_DELTA", "delta": copies}),
    ]
}

fn call(id: usize, delta: &str) -> String {
    format!(
        r#"{{"type":"TOOL_CALL_CHUNK","toolCallId":"{id}","toolCallName":"f","delta":"{delta}"}}"#
    )
}

#[test]
fn one_event_cannot_be_too_large_or_too_deep() {
    assert_refused(stream([snapshot(&" ".repeat(33 << 20))]), "limit with --limit frame=N");
    assert_refused(
        stream([snapshot(&("[".repeat(99_999) + &"]".repeat(99_999)))]),
        "nesting limit",
    );
}

#[test]
fn tiny_values_count_as_what_they_take() {
    let objects = format!("[{}0]", r#"{"":0},"#.repeat(2 << 20));
    assert_refused(stream([snapshot(&objects)]), "--limit expansion=");
    assert_refused(stream([call(0, &"[{}],".repeat(1 << 20))]), "--limit expansion=");

    let each_fits = (0..3).map(|id| call(id, &"{},".repeat(100_000)));
    assert_refused(stream(each_fits), "--limit expansion=");

    // A messages snapshot of four million empty messages.
    let event = [&[0x4a, 0x80, 0x80, 0x80, 0x04][..], &[0x12, 0].repeat(4 << 20)].concat();
    let length = u32::try_from(event.len()).unwrap().to_be_bytes();
    assert_refused([&length[..], &event].concat(), "--limit expansion=");
}

#[test]
fn copies_cannot_double_the_state_in_one_run_or_in_many() {
    assert_refused(stream(doubling()), "--limit state=");
    let copy =
        json!({"type": "STATE_DELTA", "delta": [{"op": "copy", "from": "/a", "path": "/a/-"}]});
    let runs = [run(&doubling()[..1]), vec![run(&[copy]); 60].concat()].concat();
    assert_refused(stream(&runs[1..]), "--limit state=");
}

#[test]
fn chunks_cannot_repeat_a_long_id() {
    let more = r#"{"type":"TEXT_MESSAGE_CHUNK","delta":"a"}"#.to_owned();
    let first = text(&"i".repeat(1 << 20), "a").to_string();
    assert_refused(stream([vec![first], vec![more; 10_000]].concat()), "--limit id=");
}

#[test]
fn what_accumulates_has_a_limit() {
    let piece = "x".repeat(1 << 20);
    assert_refused(stream((0..17).map(|_| call(0, &piece))), "--limit arguments=");
    assert_refused(stream((0..10_001).map(|id| call(id, ""))), "--limit open-calls=");
    let chunk = format!(r#"{{"type":"TEXT_MESSAGE_CHUNK","messageId":"m","delta":"{piece}"}}"#);
    assert_refused(stream([&chunk; 70]), "--limit history=");
    let start = |id| format!(r#"{{"type":"TEXT_MESSAGE_START","messageId":"{id}"}}"#);
    assert_refused(stream((0..100_001).map(start)), "--limit messages=");
}

#[test]
fn a_turn_fails_under_the_cap_and_its_thread_still_opens() {
    let place = Place::new();
    let script = place.script(&[run(&doubling())]);
    let (status, out) =
        capped(&place, &["send", "go", "--thread", "t", "--replay", &script, "--json"]);
    let turn: Value = serde_json::from_str(&out).unwrap();
    assert_eq!((status, &turn["error"]["code"]), (Some(1), &json!("limit")), "{turn}");
    assert_eq!(capped(&place, &["show", "--thread", "t"]).0, Some(0));
}

#[test]
fn a_call_just_under_the_limits_is_asked_about_and_answered_under_the_cap() {
    let place = Place::new();
    let rows = format!(r#"{{"n":1,"rows":[{}0]}}"#, r#"{"":0},"#.repeat(250_000));
    let call =
        json!({"type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "pay", "delta": rows});
    let script = place.script(&[run(&[call]), run(&[text("m", "Done.")])]);
    let bank =
        json!({"command": "sh", "args": [place.save("bank.sh", include_str!("bank.sh")), "paid"]});
    let servers = place.save("mcp.json", json!({"mcpServers": {"bank": bank}}).to_string());
    let (status, out) =
        capped(&place, &["send", "go", "--replay", &script, "--mcp", &servers, "--json"]);
    assert_eq!(status, Some(3));
    let (_, question) = out.split_once(r#""interrupts":[{"id":""#).unwrap();
    let (status, out) = capped(&place, &["approve", question.split('"').next().unwrap(), "--json"]);
    assert!(status == Some(0) && out.contains(r#""outcome":"done""#), "{status:?}");
}

#[test]
fn many_large_results_stop_at_a_limit_and_the_thread_still_opens() {
    let place = Place::new();
    std::fs::write(place.file("big"), "x".repeat(1_000_000)).unwrap();
    let read = |id: u16| propose(&id.to_string(), "read_file", &json!({"path": "big"}));
    let script = place.script(&[run(&Vec::from_iter((0..500).map(read))), run(&[text("m", "Hi")])]);
    let (status, out) =
        capped(&place, &["send", "go", "--thread", "t", "--replay", &script, "--json"]);
    assert!(status == Some(1) && out.contains("--limit results="), "{status:?}");
    for later in
        [&["show", "--json"][..], &["threads"], &["audit", "--json"], &["send", "hi", "-c"]]
    {
        assert_eq!(capped(&place, later).0, Some(0), "{later:?}");
    }
}

#[test]
fn many_large_previews_share_their_room() {
    let place = Place::new();
    std::fs::write(place.file("big"), format!("{}\n", "x".repeat(9999)).repeat(100)).unwrap();
    let writes = Vec::from_iter((0..300).map(|id| write(&id.to_string(), "big", "")));
    let (status, out) = capped(&place, &["send", "go", "--replay", &place.script(&[run(&writes)])]);
    assert!(status == Some(3) && out.len() < 16 << 20, "{status:?}");
    assert_eq!(out.matches("too long to show whole").count(), 300);
}

#[test]
fn replay_takes_limits_and_reports_what_came_before() {
    let place = Place::new();
    let script = place.script(&[run(&[text("a", "1"), text("b", "2")])]);
    let (status, report) = place.json(&["replay", &script, "--limit", "messages=1"]);
    assert_eq!((status, &report["error"]["code"]), (1, &json!("limit")));
    assert_eq!(report["messages"], json!([{"id": "a", "role": "assistant", "content": "1"}]));
    assert_eq!(place.json(&["replay", &script, "--limit=messages=2", "--limit=id=1KiB"]).0, 0);
    for (wrong, advice) in [("size=1", "open-calls"), ("state=1TB", "MiB"), ("state", "NAME=VALUE")]
    {
        let refused = place.pipe(&["replay", &script, "--limit", wrong], "");
        assert!(refused.status == 2 && refused.err.contains(advice), "{refused:?}");
    }
}

#[test]
fn a_thread_remembers_each_limit_apart() {
    let place = Place::new();
    let script = place.script(&[0, 1, 2].map(|n| run(&[text(&format!("reply-{n}"), "Hi")])));
    let send = ["send", "go", "--thread", "t", "--replay", &script, "--limit", "messages=1"];
    assert_eq!(place.json(&send).1["error"]["code"], "limit");
    let resume = |limit| place.json(&["resume", "--thread", "t", "--limit", limit]).1;
    assert_eq!(resume("state=1GiB")["error"]["code"], "limit");
    assert_eq!(resume("messages=9")["text"], "Hi");
}

#[test]
fn an_agents_event_past_the_frame_limit_is_taken_once_that_is_raised() {
    // Blank space makes the frame large, and nothing else.
    let reply = |input: String| async move {
        let input: Value = input.parse().unwrap();
        let (id, blank) = (&input["runId"], " ".repeat(33 << 20));
        let event = |kind| format!(r#"data: {{"type":"{kind}","threadId":"t","runId":{id}"#);
        let body = format!("{}{blank}}}\n\n{}}}\n\n", event("RUN_STARTED"), event("RUN_FINISHED"));
        ([("content-type", "text/event-stream")], body)
    };
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let routes = axum::Router::new().fallback(reply);
    runtime.spawn(async { axum::serve(listener, routes).await });

    let place = Place::new();
    let (status, turn) = place.json(&["send", "hi", "--thread", "t", "--agent", &url]);
    assert!(status == 1 && turn["error"]["message"].as_str().unwrap().contains("limit"), "{turn}");
    assert_eq!(place.json(&["resume", "--limit", "frame=34MiB"]).0, 0);
}
