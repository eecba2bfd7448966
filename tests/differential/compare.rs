//! Our conversation and protobuf codec against `@ag-ui/client` and `@ag-ui/proto`.

mod differences;
mod mutate;
mod mutations;
#[path = "../../crates/protocol/tests/protocol/random.rs"]
mod random;
#[path = "../../crates/protocol/tests/protocol/skip.rs"]
mod skip;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use countersign_protocol::{Conversation, Event, Format, Frame, Pipeline, Stages};
use fastrand::Rng;
use serde_json::{Value, json};

/// The reference implementation's result for each input, or nothing if it is not installed.
fn reference(task: &str, inputs: &[Value]) -> Option<Vec<Value>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/differential");
    if !folder.join("node_modules").exists() {
        skip::skip("AG-UI peers", "run `npm ci` in tests/differential");
        return None;
    }
    let mut node = Command::new("node")
        .args(["reference.js", task])
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("node is on the PATH");
    node.stdin.take().unwrap().write_all(&serde_json::to_vec(inputs).unwrap()).unwrap();
    let output = node.wait_with_output().unwrap();
    assert!(output.status.success());
    let results: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(results.len(), inputs.len());
    Some(results)
}

fn reduce(stream: &Value) -> Value {
    let (mut pipeline, mut conversation) = (Pipeline::new(), Conversation::new());
    for event in stream.as_array().unwrap() {
        let frame = Frame::Json(event.to_string().into_bytes());
        pipeline.push(frame, |event| drop(conversation.apply(&event))).unwrap();
    }
    assert!(pipeline.is_complete());
    json!({"messages": conversation.messages(), "state": conversation.state()})
}

#[test]
fn random_valid_streams_give_the_same_messages_and_state() {
    let streams: Vec<Value> = (0..3000).map(|seed| random::valid_stream(seed).into()).collect();
    let Some(theirs) = reference("reduce", &streams) else { return };
    let mut differing = Vec::new();
    for (seed, (stream, theirs)) in streams.iter().zip(theirs).enumerate() {
        let ours = reduce(stream);
        if ours != theirs {
            differing.push(
                json!({"seed": seed, "stream": stream, "ours": ours, "theirs": theirs}).to_string(),
            );
        }
    }
    let shortest = differing.iter().min_by_key(|case| case.len());
    assert!(
        differing.is_empty(),
        "{} differ; the shortest is {}",
        differing.len(),
        shortest.unwrap()
    );
}

fn sample_events() -> Vec<Value> {
    (0..100).flat_map(|seed| random::every_event(&mut Rng::with_seed(seed))).collect()
}

fn encode(event: &Value) -> Value {
    let mut framed = Vec::new();
    Format::Protobuf.encode(&serde_json::from_value(event.clone()).unwrap(), &mut framed);
    framed[4..].into()
}

#[test]
fn the_reference_decoder_reads_our_protobuf() {
    let events = sample_events();
    let Some(decoded) = reference("decode", &Vec::from_iter(events.iter().map(encode))) else {
        return;
    };
    for (event, decoded) in events.iter().zip(&decoded) {
        assert_eq!(decoded, event);
    }
}

#[test]
fn we_read_the_protobuf_of_the_reference_encoder() {
    let events = sample_events();
    let Some(encoded) = reference("encode", &events) else { return };
    // The events are in no valid order, so they are taken out before verification.
    let (sender, decoded) = std::sync::mpsc::channel();
    let stages = Stages::new().middleware(move || {
        let sender = sender.clone();
        move |event: Event, _: &mut Vec<Event>| sender.send(event).unwrap()
    });
    let mut pipeline = stages.pipeline();
    for (event, bytes) in events.iter().zip(encoded) {
        pipeline.push(Frame::Protobuf(serde_json::from_value(bytes).unwrap()), drop).unwrap();
        assert_eq!(json!(decoded.try_recv().unwrap()), *event);
    }
    assert_eq!(pipeline.take_warnings(), []);
}
