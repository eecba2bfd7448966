//! `countersign replay`.

use serde_json::{Value, json};

use crate::harness::*;

fn sse(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

fn replay(place: &Place, options: &[&str], recording: impl AsRef<[u8]>) -> (i32, Value) {
    let finished = place.pipe(&[&["replay", "-", "--json"], options].concat(), recording);
    (finished.status, serde_json::from_str(&finished.out).unwrap())
}

#[test]
fn each_ending_has_its_name_and_exit_status() {
    let with_outcome = |outcome| {
        let mut events = run(&[]);
        events[1]["outcome"] = outcome;
        sse(&events)
    };
    let error = json!({"type": "RUN_ERROR", "message": "boom"});
    let whole = sse(&run(&[text("m", "Hi")]));
    let cases = [
        (whole.clone(), "success", 0, Value::Null),
        (format!("\u{feff}{}", whole.replace('\n', "\r\n")), "success", 0, Value::Null),
        (with_outcome(json!({"type": "cancelled"})), "cancelled", 0, Value::Null),
        (
            with_outcome(json!({"type": "interrupt", "interrupts": [{"id": "i", "reason": "r"}]})),
            "interrupt",
            0,
            Value::Null,
        ),
        (sse(std::slice::from_ref(&error)), "error", 0, json!("run-error")),
        (sse(&run(&[error])), "violation", 1, json!("after-run-end")),
        (sse(&run(&[])[..1]), "truncated", 1, json!("truncated")),
        (whole[..whole.len() - 9].into(), "truncated", 1, json!("truncated")),
        (String::new(), "truncated", 1, json!("truncated")),
        ("<html></html>".into(), "violation", 1, json!("unknown-format")),
    ];
    for (recording, ending, status, code) in cases {
        let (got, report) = replay(&Place::new(), &[], &recording);
        assert_eq!(
            (got, &report["ending"], &report["error"]["code"]),
            (status, &json!(ending), &code),
            "{recording}"
        );
    }
}

#[test]
fn the_report_starts_from_the_input_and_holds_what_was_delivered() {
    let place = Place::new();
    let user = json!({"id": "u", "role": "user", "content": "Hello"});
    let input = json!({"threadId": "t", "runId": "r", "messages": [user], "state": {"n": 1}});
    let input = place.save("input.json", format!("\u{feff}{input}"));
    let delta =
        json!({"type": "STATE_DELTA", "delta": [{"op": "copy", "from": "/n", "path": "/m"}]});
    let recording = sse(&run(&[delta, json!({"type": "NEW_THING"}), text("m", "Hi")]));

    let (_, report) = replay(&place, &["--input", &input], &recording);
    assert_eq!(
        report["messages"],
        json!([user, {"id": "m", "role": "assistant", "content": "Hi"}])
    );
    assert_eq!(report["state"], json!({"n": 1, "m": 1}));
    assert_eq!(
        report["events"][3],
        json!({"type": "TEXT_MESSAGE_CONTENT", "messageId": "m", "delta": "Hi"})
    );
    assert!(report["warnings"][0].as_str().unwrap().starts_with("unknown-event: "));
    let quiet = place.pipe(&["replay", "-", "--quiet", "--input", &input], &recording);
    assert_eq!(quiet.out, "success: 6 events, 2 messages, 1 warnings\n");
}

#[test]
fn a_limit_or_a_missing_file_says_what_to_do() {
    let place = Place::new();
    let (status, report) = replay(&place, &["--limit", "frame=10"], sse(&run(&[])));
    assert!(
        status == 1
            && report["error"]["message"].as_str().unwrap().ends_with("limit with --limit frame=N")
    );
    let missing = place.pipe(&["replay", "nowhere.sse", "--json"], "");
    assert!(
        missing.status == 1
            && missing.out.contains(r#""code":"unreadable""#)
            && missing.err.contains("nowhere.sse")
    );
}

#[test]
fn it_reads_whatever_check_reads() {
    let (place, events) = (Place::new(), run(&[text("m", "Café")]));
    let array = serde_json::to_string_pretty(&events).unwrap();
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let recordings: [Vec<u8>; 7] = [
        json!(events).to_string().into(),
        format!("\u{feff}{array}").into(),
        String::from_iter(events.iter().map(|event| format!("{event:#}\n"))).into(),
        format!("HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n{}", sse(&events))
            .into(),
        format!("a line of a log\n{}", sse(&events)).into(),
        utf16(&array),
        utf16(&sse(&events)),
    ];
    for recording in recordings {
        let (status, report) = replay(&place, &[], &recording);
        assert_eq!((status, &report["messages"][0]["content"]), (0, &json!("Café")), "{report}");
        let checked = place.pipe(&["check", "-"], &recording);
        assert_eq!(checked.status, 0, "{}{}", checked.out, checked.err);
    }
}

#[test]
fn an_input_is_history_so_its_old_shapes_are_no_warning_and_its_answers_are_finished() {
    let place = Place::new();
    let picture =
        json!([{"type": "binary", "mimeType": "image/png", "url": "https://a.example/b"}]);
    let messages = json!([
        {"id": "txt-0", "role": "assistant", "content": "Old"},
        {"id": "u", "role": "user", "content": picture},
    ]);
    let input = json!({"threadId": "t", "runId": "r", "messages": messages}).to_string();
    let options = ["--input", &place.save("input.json", input)];
    let (_, report) = replay(&place, &options, sse(&run(&[])));
    assert_eq!(
        (&report["warnings"], &report["messages"][1]["content"][0]["type"]),
        (&json!([]), &json!("image"))
    );

    let (_, report) = replay(&place, &options, sse(&run(&[text("txt-0", "New")])));
    assert_eq!([0, 2].map(|at| &report["messages"][at]["content"]), ["Old", "New"]);
}

#[test]
fn a_character_that_cannot_be_seen_is_named_with_its_place() {
    let (place, [start, end]) = (Place::new(), run(&[]).try_into().unwrap());
    for (recording, words) in [
        (format!("\u{200b}{start}\n{end}"), "line 1: column 1 has a zero-width space (U+200B)"),
        (format!("{start}\n{end}\u{200b}"), "has a zero-width space (U+200B)"),
        (
            format!("data: {start}\n\n\u{feff}data: {end}\n\n"),
            "column 1 has a byte order mark (U+FEFF)",
        ),
        (format!("data: {start}\n\ndata:\u{a0}{end}\n\n"), "has a no-break space (U+00A0)"),
        (format!("[{start},\n \u{a0}\n{end}]"), "column 2 has a no-break space (U+00A0)"),
        (format!("{start}\n{end}").replace("runId", "run\u{ad}Id"), "has a soft hyphen (U+00AD)"),
    ] {
        for command in ["replay", "check"] {
            let finished = place.pipe(&[command, "-"], &recording);
            let said = finished.out + &finished.err;
            assert!(finished.status != 0 && said.contains(words), "{command}: {said}");
        }
    }
}
