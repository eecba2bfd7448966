//! Formats, places, and going on after a fault.

use countersign::protocol::{Event, Format, Limit, Limits};
use countersign_conformance::{CheckError, Checker, Report};
use serde_json::{Value, json};

use crate::twins::expand;
use crate::{check, ndjson, random, rules};

fn unclosed() -> Vec<Value> {
    vec![
        json!({ "type": "RUN_STARTED", "threadId": "t", "runId": "r", "protocolVersion": "1.0" }),
        json!({ "type": "TEXT_MESSAGE_START", "messageId": "a\"]}," }),
        json!({ "type": "RUN_FINISHED", "threadId": "t", "runId": "r" }),
    ]
}

fn encoded(format: Format, events: &[Value]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for event in events {
        format.encode(&serde_json::from_value::<Event>(event.clone()).unwrap(), &mut bytes);
    }
    bytes
}

fn places(report: &Report) -> Vec<(&'static str, u64)> {
    report.findings.iter().map(|found| (found.rule, found.place.line.unwrap())).collect()
}

#[test]
fn every_format_is_recognised_and_gives_its_own_lines() {
    let events = unclosed();
    let curl = |kind: &str| {
        format!("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Type: {kind}\r\n\r\n")
    };
    let with_head = |format: Format| {
        [curl(format.media_type()).into_bytes(), encoded(format, &events)].concat()
    };
    let indented = String::from_iter(events.iter().map(|event| format!("{event:#}\n")));
    for (bytes, lines) in [
        (encoded(Format::Sse, &events), Some((3, 5))),
        (encoded(Format::Protobuf, &events), None),
        (
            format!("\u{feff}\r\n{}", ndjson(&events).replace('\n', "\r\n")).into_bytes(),
            Some((3, 4)),
        ),
        (json!(events).to_string().into_bytes(), Some((1, 1))),
        (format!("{:#}", json!(events)).into_bytes(), Some((8, 12))),
        (indented.into_bytes(), Some((7, 11))),
        (with_head(Format::Sse), Some((8, 10))),
        (with_head(Format::Protobuf), None),
    ] {
        let report = check(&bytes);
        let [finding] = &report.findings[..] else { panic!("{report}") };
        let earlier = finding.earlier.as_ref().unwrap();
        assert_eq!(
            (finding.rule, earlier.event, finding.place.event),
            ("left-open", Some(2), Some(3))
        );
        assert_eq!(earlier.line.zip(finding.place.line), lines, "{report}");

        let mut checker = Checker::new("stream");
        bytes.chunks(1).for_each(|byte| checker.push(byte).unwrap());
        assert_eq!(checker.finish().unwrap(), report);
    }
}

#[test]
fn independent_faults_are_all_found_once() {
    let report = check(expand(
        r#"{"type":"RunStarted","thread_id":"t","run_id":"r","protocolVersion":"1.0"}
{"type":"TEXT_MESSAGE_CONTENT","messageId":"a","delta":"One"}
{"type":"TEXT_MESSAGE_CONTENT","messageId":"a","delta":"Two"}
{"type":"TEXT_MESSAGE_END","messageId":"a"}
{"type":"TOOL_CALL_START","toolCallId":"c","toolCallName":"pay"
{"type":"TOOL_CALL_ARGS","toolCallId":"c","delta":"{}"}
{"type":"TOOL_CALL_END","toolCallId":"c"}
{"type":"STEP_STARTED","stepName":"plan"}
{"type":"RUN_FINISHED","threadId":"t","runId":"r","outcome":{"type":"success","pendingToolCallIds":["c"]}}"#,
    ));
    let expected = [
        ("unknown-event", 1),
        ("missing-field", 1),
        ("missing-field", 1),
        ("not-open", 2),
        ("not-json", 5),
        ("left-open", 9),
    ];
    assert_eq!(places(&report), expected, "{report}");
}

#[test]
fn what_follows_an_early_end_is_one_finding() {
    let report = check(expand(
        r#"START
{"type":"STEP_STARTED","stepName":"plan"}
{"type":"TEXT_MESSAGE_START","messageId":"a"}
{"type":"RUN_ERROR","message":"Overloaded"}
{"type":"TEXT_MESSAGE_END","messageId":"a"}
{"type":"STEP_FINISHED","stepName":"plan"}
FINISH"#,
    ));
    assert_eq!(places(&report), [("after-run-end", 5)], "{report}");
}

#[test]
fn a_run_that_never_ends_leaves_nothing_to_the_next() {
    let run = |id: &str| {
        ndjson(&[
            json!({ "type": "RUN_STARTED", "threadId": "t", "runId": id, "protocolVersion": "1.0" }),
            json!({ "type": "SUBAGENT_STARTED", "subagentRunId": "s", "name": "scout" }),
            json!({ "type": "SUBAGENT_FINISHED", "subagentRunId": "s" }),
        ])
    };
    let report = check(run("first") + &run("r") + &expand("FINISH"));
    assert_eq!(places(&report), [("nested-run", 4)], "{report}");
}

#[test]
fn one_fault_of_an_encoder_is_one_finding() {
    let delta =
        |n| json!({ "type": "TEXT_MESSAGE_CONTENT", "messageId": format!("m{n}"), "delta": "Hi" });
    let encoders: [fn(Value) -> String; 4] = [
        |event| event.to_string(),
        |event| json!(event.to_string()).to_string(),
        |event| format!("data: {event}"),
        |event| event.to_string().replace('"', "'"),
    ];
    for encode in encoders {
        let events = String::from_iter((0..30).map(|n| format!("data: {}\n\n", encode(delta(n)))));
        let report = check(expand(&format!("data: START\n\n{events}data: FINISH\n")));
        assert_eq!((report.errors, report.findings[0].repeats), (1, 29), "{report}");
    }
}

#[test]
fn a_message_that_a_later_run_reopens_keeps_its_fields() {
    for (field, value) in [("role", "user"), ("name", "Ada"), ("subagentRunId", "s")] {
        let opened = |run: &str, mut start: Value| {
            (start["type"], start["messageId"]) = ("TEXT_MESSAGE_START".into(), "m".into());
            let started = json!({ "type": "RUN_STARTED", "threadId": "t", "runId": run, "protocolVersion": "1.0" });
            ndjson(&[started, start, json!({ "type": "RUN_ERROR", "message": "Overloaded" })])
        };
        let report = check(opened("r1", json!({})) + &opened("r2", json!({ field: value })));
        assert_eq!(places(&report), [("reopened-differently", 5)], "{report}");
        assert_eq!(report.findings[0].pointer, Some(format!("/{field}")));
    }
}

#[test]
fn one_fault_in_many_events_is_one_finding() {
    let tick =
        |n: usize| format!(r#"{{"type":"CUSTOM","name":"a.b","value":1,"extra{n}":1}}"#) + "\n";
    let report = check(expand(&format!("START\n{}FINISH", tick(0).repeat(500))));
    let [finding] = &report.findings[..] else { panic!("{report}") };
    assert_eq!((finding.repeats, finding.repeated_at.len()), (499, 10));

    let report = check(expand(&format!("START\n{}FINISH", String::from_iter((0..500).map(tick)))));
    assert_eq!((report.findings.len(), report.findings[99].repeats), (100, 400));
}

#[test]
fn an_addition_of_a_later_version_is_no_error() {
    let stream = |version: &str| {
        let start = json!({ "type": "RUN_STARTED", "threadId": "t", "runId": "r", "protocolVersion": version, "new": 1 });
        check(expand(&format!("{start}\n{{\"type\":\"NEW\"}}\nFINISH")))
    };
    assert_eq!((stream("1.0").errors, stream("1.1").errors), (2, 0));
}

#[test]
fn a_delta_is_not_judged_against_a_state_that_is_unknown() {
    let delta = r#"{"type":"STATE_DELTA","delta":[{"op":"remove","path":"/n"}]}"#;
    check(expand(&format!("START\n{delta}\nFINISH"))).assert_passed();
}

#[test]
fn a_stream_that_is_cut_anywhere_has_an_error() {
    let mut events = unclosed();
    events.remove(1);
    let array = json!(events).to_string().into_bytes();
    for (bytes, slack) in
        [(encoded(Format::Sse, &events), 2), (encoded(Format::Protobuf, &events), 0), (array, 0)]
    {
        for end in 6..bytes.len() - slack {
            assert_eq!(
                check(&bytes[..end]).errors,
                1,
                "{}",
                String::from_utf8_lossy(&bytes[..end])
            );
        }
    }
    assert_eq!(rules(&check("")), ["truncated"]);
}

#[test]
fn what_is_no_stream_cannot_be_checked() {
    let failure = |bytes: &[u8]| {
        let mut checker = Checker::new("stream").limits(Limits::new().with(Limit::Frame, 40));
        checker.push(bytes).and_then(|()| checker.finish()).unwrap_err()
    };
    assert_eq!(failure(b"<html>\n"), CheckError::UnknownFormat("<html>".into()));
    assert_eq!(failure(b"\xff\xfe{\0"), CheckError::Utf16);
    assert_eq!(failure(expand("START").as_bytes()), CheckError::TooLarge(40));
    assert!(CheckError::TooLarge(40).to_string().ends_with("raise it with Limit::Frame"));
    assert_eq!(
        failure(b"HTTP/2 404\r\n\r\n{\"a\": 1}"),
        CheckError::Refused(404, "{\"a\": 1}".into())
    );
}

#[test]
fn utf16_with_no_mark_and_gzip_are_named_wherever_the_reads_split() {
    let wide = |text: &str, unit: fn(u16) -> [u8; 2]| {
        (Vec::from_iter(text.encode_utf16().flat_map(unit)), CheckError::Utf16)
    };
    let head = b"HTTP/1.1 200\r\nContent-Type: text/event-stream\r\n\r\n";
    for (bytes, why) in [
        wide("{\"type\": 1}\r\n", u16::to_le_bytes),
        wide("{\"type\": 1}\r\n", u16::to_be_bytes),
        wide("data: {}\n\n", u16::to_le_bytes),
        (b"\x1f\x8b\x08\0".to_vec(), CheckError::Gzip),
        ([head, &b"\x1f\x8b\x08\0"[..]].concat(), CheckError::Gzip),
    ] {
        for size in [1, 3, 99] {
            let mut checker = Checker::new("stream");
            assert_eq!(
                bytes.chunks(size).try_for_each(|read| checker.push(read)),
                Err(why.clone())
            );
        }
    }
    // A length of protobuf can look like two characters.
    assert_eq!(Checker::new("stream").push(b"\0{\0\"\x0a\0"), Ok(()));
}

#[test]
fn damaged_bytes_never_cause_a_panic() {
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let events = random::valid_stream(seed);
        let mut bytes = match seed % 3 {
            0 => encoded(Format::Sse, &events),
            1 => encoded(Format::Protobuf, &events),
            _ => format!("{:#}", json!(events)).into_bytes(),
        };
        for _ in 0..4 {
            let at = rng.usize(..bytes.len());
            bytes[at] = *rng.choice(b"\"\\{}[],:\n\r\0\x1b\xff0").unwrap();
        }
        let mut checker = Checker::new("stream");
        if let Ok(report) = checker.push(&bytes).and_then(|()| checker.finish()) {
            assert!(!report.to_string().contains(['\x1b', '\0', '\r']));
        }
    }
}

fn rules_against(request: &serde_json::Value, stream: &str) -> Vec<&'static str> {
    let mut checker = Checker::new("stream");
    checker.request(request.to_string().as_bytes()).unwrap();
    checker.push(expand(stream).as_bytes()).unwrap();
    rules(&checker.finish().unwrap())
}

#[test]
fn a_call_whose_result_is_only_in_a_snapshot_is_answered_whether_it_is_listed_or_not() {
    let request = json!({ "threadId": "t", "runId": "r", "messages": [], "tools": [{ "name": "ours", "description": "" }] });
    let result = json!({ "id": "m", "role": "tool", "toolCallId": "own", "content": "Sunny" });
    let events = |listed: &[&str]| {
        let outcome = json!({ "type": "success", "pendingToolCallIds": listed });
        "START\n".to_owned()
            + &crate::ndjson(&[
                json!({ "type": "TOOL_CALL_CHUNK", "toolCallId": "own", "toolCallName": "weather" }),
                json!({ "type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "ours" }),
                json!({ "type": "MESSAGES_SNAPSHOT", "messages": [result] }),
                json!({ "type": "RUN_FINISHED", "threadId": "t", "runId": "r", "outcome": outcome }),
            ])
    };
    assert_eq!(rules_against(&request, &events(&["c"])), [""; 0]);
    assert_eq!(rules_against(&request, &events(&["own", "c"])), [""; 0]);
    assert_eq!(rules_against(&request, &events(&["own"])), ["pending-mismatch"]);
}

#[test]
fn only_an_echo_of_the_requests_unknown_field_is_excused() {
    let message = json!({ "id": "u", "role": "user", "content": "Hi", "theirs": 1 });
    let request = json!({ "threadId": "t", "runId": "r", "messages": [message], "theirs": 1 });
    let mut echo = json!({ "type": "RUN_STARTED", "threadId": "t", "runId": "r", "protocolVersion": "1.0", "input": request });
    let snapshot = json!({ "type": "MESSAGES_SNAPSHOT", "messages": [message] });
    assert_eq!(rules_against(&request, &format!("{echo}\n{snapshot}\nFINISH")), [""; 0]);
    let elsewhere = "START\n{\"type\":\"STATE_SNAPSHOT\",\"snapshot\":{},\"theirs\":1}\nFINISH";
    assert_eq!(rules_against(&request, elsewhere), ["unknown-property"]);
    echo["input"]["own"] = 1.into();
    assert_eq!(rules_against(&request, &format!("{echo}\nFINISH")), ["unknown-property"]);
}

#[test]
fn langgraphs_question_is_a_fault_only_in_a_run_that_claims_success() {
    let asking = |outcome| {
        let finish =
            json!({ "type": "RUN_FINISHED", "threadId": "t", "runId": "r", "outcome": outcome });
        let question = json!({ "type": "CUSTOM", "name": "on_interrupt", "value": "Deploy?" });
        rules(&check(expand(&format!("START\n{question}\n{finish}"))))
            .contains(&"interrupt-as-success")
    };
    assert!(asking(json!({ "type": "success" })));
    assert!(!asking(
        json!({ "type": "interrupt", "interrupts": [{ "id": "i", "reason": "confirm" }] })
    ));
}
