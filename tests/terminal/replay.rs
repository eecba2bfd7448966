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
