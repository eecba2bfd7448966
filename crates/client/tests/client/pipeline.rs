//! Undecoded frames, middleware, and recordings.

use std::io::Write;
use std::sync::{Arc, Mutex};

use countersign::protocol::{Event, Format, Stages};
use countersign::*;
use serde_json::{Value, json};

use crate::harness::*;

fn ndjson(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

fn text(delta: &str) -> Value {
    json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": delta})
}

#[derive(Clone, Default)]
struct Tape(Arc<Mutex<Vec<u8>>>);

impl Write for Tape {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[tokio::test(start_paused = true)]
async fn unknown_material_is_dropped_with_a_warning() {
    let recording = ndjson(&run([json!({"type": "NEW_THING"}), text("hi")], Value::Null));
    let chat = ChatClient::builder(Replay::new(recording).unwrap()).build().unwrap();
    let mut updates = chat.updates();
    assert_eq!(chat.send("go").await.unwrap().text(), "hi");
    assert!(
        queued(&mut updates)
            .iter()
            .any(|u| matches!(u, Update::Warning(w) if w.code() == "unknown-event"))
    );
}

#[tokio::test(start_paused = true)]
async fn middleware_changes_events_and_its_panic_only_fails_the_turn() {
    let shout = |mut event: Event, out: &mut Vec<Event>| {
        if let Event::TextMessageContent(content) = &mut event {
            content.delta.make_ascii_uppercase();
        }
        assert!(!matches!(event, Event::Custom(_)), "no custom events");
        out.push(event);
    };
    let h = Harness::default();
    h.plays(run([json!({"type": "CUSTOM", "name": "x", "value": 1})], Value::Null));
    let chat = h.builder().stages(Stages::new().middleware(move || shout)).build().unwrap();
    assert_eq!(failure(&chat.send("go").await.unwrap()).1, "middleware panicked: no custom events");
    assert_eq!(chat.retry().await.unwrap().text(), "OK");
}

#[tokio::test(start_paused = true)]
async fn a_recording_plays_back_the_same_conversation_whatever_its_source_was() {
    let cut_short = vec![started(), text("Look")];
    let events =
        [cut_short, run(call("c1", "look", "{}"), Value::Null), run([text("Done")], Value::Null)]
            .concat();
    let converse = async |connection: Arc<dyn Connection>| {
        let h = Harness::default();
        let chat = ChatClient::builder(connection).tool(h.tool("look")).build().unwrap();
        assert_eq!(failure(&chat.send("go").await.unwrap()).0, FailureKind::Truncated);
        assert_eq!(
            (chat.retry().await.unwrap().status(), h.ran()),
            (&Status::Idle, json!([{"look": {}}]))
        );
        assert!(failure(&chat.send("more").await.unwrap()).0 != FailureKind::Violation);
        outline(&chat.snapshot().await.unwrap().messages)
    };
    for format in [Format::Sse, Format::Ndjson, Format::Protobuf] {
        let mut bytes = Vec::new();
        events.iter().for_each(|event| {
            format.encode(&serde_json::from_value(event.clone()).unwrap(), &mut bytes)
        });
        let tape = Tape::default();
        let live =
            converse(Arc::new(Recorder::new(Replay::new(bytes).unwrap(), tape.clone()))).await;
        assert_eq!(
            live,
            [
                "user: go",
                "assistant: Look",
                "assistant: [c1 look {}]",
                "c1 = look null",
                "assistant: Done",
                "user: more"
            ]
        );

        let saved = String::from_utf8(tape.0.lock().unwrap().clone()).unwrap();
        let as_windows_saves_it = format!("\u{feff}{}", saved.replace('\n', "\r\n"));
        for recording in [saved, as_windows_saves_it] {
            assert_eq!(converse(Arc::new(Replay::new(recording).unwrap())).await, live);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_recording_that_cannot_be_written_fails_the_turn() {
    let replay = Replay::new(ndjson(&run([text("hi")], Value::Null))).unwrap();
    let chat =
        ChatClient::builder(Recorder::new(replay, std::io::Cursor::new([0; 40]))).build().unwrap();
    assert!(failure(&chat.send("go").await.unwrap()).1.contains("the recording cannot be written"));
}

#[tokio::test(start_paused = true)]
async fn middleware_that_cannot_be_made_fails_the_turn() {
    let broken = || -> fn(Event, &mut Vec<Event>) { panic!("no luck") };
    let chat = Harness::default().chat_set(|chat| chat.stages(Stages::new().middleware(broken)));
    assert_eq!(failure(&chat.send("go").await.unwrap()).1, "middleware panicked: no luck");
}

#[tokio::test(start_paused = true)]
async fn what_middleware_holds_back_arrives_when_the_stream_ends() {
    #[derive(Default)]
    struct Hoard(Vec<Event>);
    impl protocol::Middleware<Event> for Hoard {
        fn handle(&mut self, event: Event, _: &mut Vec<Event>) {
            self.0.push(event);
        }

        fn finish(&mut self, out: &mut Vec<Event>) {
            out.append(&mut self.0);
        }
    }
    let chat = Harness::default().chat_set(|c| c.stages(Stages::new().middleware(Hoard::default)));
    let turn = chat.send("go").await.unwrap();
    assert_eq!((turn.status(), turn.text()), (&Status::Idle, "ok"));
}

#[tokio::test(start_paused = true)]
async fn a_recordings_number_is_not_rounded_in_silence() {
    let recording = r#"{"type":"RUN_STARTED","threadId":"t","runId":"r"}
{"type":"STATE_SNAPSHOT","snapshot":18446744073709551617}
{"type":"RUN_FINISHED","threadId":"t","runId":"r","result":18446744073709551619}"#;
    let chat = ChatClient::builder(Replay::new(recording).unwrap()).build().unwrap();
    let mut updates = chat.updates();
    assert_eq!(chat.send("go").await.unwrap().status(), &Status::Idle);
    let reports = queued(&mut updates).into_iter().filter_map(|update| match update {
        Update::Warning(warning) => Some(warning.to_string()),
        Update::Notice(notice) => Some(notice),
        _ => None,
    });
    let reports = String::from_iter(reports);
    assert_holds(&reports, "18446744073709551617");
    assert_holds(&reports, "18446744073709551619");
}
