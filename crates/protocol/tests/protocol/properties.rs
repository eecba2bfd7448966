//! What must hold for any event and any bytes.

use std::sync::{Arc, Mutex};

use countersign_protocol::{Decoder, Event, Format, Frame, Pipeline, Stages, Violation, Warning};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::random::{every_event, pick, pointers, valid_stream, value};
use crate::replay::{Replay, decode, decode_with, sse_frames};

const FORMATS: [Format; 3] = [Format::Sse, Format::Ndjson, Format::Protobuf];

/// The events as enforcement leaves them, whatever their order.
pub(crate) fn unverified(
    stages: Stages,
    frames: Vec<Frame>,
) -> (Vec<Event>, Vec<Warning>, Option<Violation>) {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&seen);
    let stages = stages.middleware(move || {
        let sink = Arc::clone(&sink);
        move |event: Event, _: &mut Vec<Event>| sink.lock().unwrap().push(event)
    });
    let replay = Replay::default().feed(stages.pipeline(), frames);
    let seen = std::mem::take(&mut *seen.lock().unwrap());
    (seen, replay.warnings, replay.violation)
}

/// The event with one value changed, removed or added.
pub(crate) fn damaged(rng: &mut Rng, mut event: Value) -> Value {
    let place = pick(rng, &pointers(&event)).unwrap();
    match (event.pointer_mut(&place).unwrap(), rng.usize(..4)) {
        (Value::Object(object), 0) => drop(object.insert("later".into(), json!(1))),
        (Value::Object(object), 1 | 2) if !object.is_empty() => {
            let key = rng.choice(object.keys()).unwrap().clone();
            object.remove(&key);
        }
        (slot, _) => *slot = value(rng, 1),
    }
    event
}

fn encode(format: Format, events: &[Value]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for event in events {
        format.encode(&serde_json::from_value(event.clone()).unwrap(), &mut bytes);
    }
    bytes
}

fn split<'a>(rng: &mut Rng, mut bytes: &'a [u8]) -> Vec<&'a [u8]> {
    let longest = [1, 3, 40, 900][rng.usize(..4)];
    let mut reads = Vec::new();
    while !bytes.is_empty() {
        reads.extend(bytes.split_off(..rng.usize(..=longest.min(bytes.len()))));
    }
    reads
}

#[test]
fn every_event_survives_each_codec() {
    for seed in 0..60 {
        let events = every_event(&mut Rng::with_seed(seed));
        for format in FORMATS {
            let bytes = encode(format, &events);
            assert_eq!(Format::recognize(&bytes), Some(format));
            let (frames, ending) = decode(format, &[&bytes]);
            let (read, warnings, violation) = unverified(Stages::new(), frames);
            assert_eq!((ending, warnings, violation), (Ok(()), vec![], None), "{format:?} {seed}");
            assert_eq!(json!(read), json!(events), "{format:?} {seed}");
        }
    }
}

#[test]
fn a_valid_stream_builds_the_same_conversation_on_every_transport() {
    for seed in 0..100 {
        let events = valid_stream(seed);
        let expected = Replay::of(&events);
        assert!(expected.complete);
        for format in FORMATS {
            let frames = decode(format, &[&encode(format, &events)]).0;
            let replay = Replay::default().feed(Pipeline::new(), frames);
            assert_eq!(replay.types(), expected.types(), "{format:?} {seed}");
            assert_eq!(replay.messages(), expected.messages(), "{format:?} {seed}");
            assert_eq!(replay.conversation.state(), expected.conversation.state());
        }
    }
}

#[test]
fn any_split_of_the_bytes_gives_the_same_frames() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..20 {
        for format in FORMATS {
            let bytes = encode(format, &every_event(&mut rng));
            assert_eq!(decode(format, &split(&mut rng, &bytes)), decode(format, &[&bytes]));
        }
    }
}

#[test]
fn any_split_of_broken_bytes_gives_the_same_frames_and_the_same_error() {
    let pieces: [&[u8]; 10] = [
        b"\r",
        b"\n",
        b"\n",
        b"data:",
        b"data: ",
        b"{}",
        b":",
        b"\xEF\xBB\xBF",
        b"\0\0\0",
        b"\x02",
    ];
    let mut rng = Rng::with_seed(4);
    for _ in 0..3000 {
        let bytes: Vec<_> =
            (0..rng.usize(..16)).flat_map(|_| pieces[rng.usize(..10)]).copied().collect();
        let (limit, reads) = (rng.usize(..24), split(&mut rng, &bytes));
        for format in FORMATS {
            let decoder = || Decoder::new(format).limit(limit);
            assert_eq!(
                decode_with(decoder(), &reads),
                decode_with(decoder(), &[&bytes]),
                "{bytes:?}"
            );
        }
    }
}

#[test]
fn the_fast_path_and_the_slow_path_agree() {
    let slow =
        Stages::new().raw_middleware(|| |event: Value, out: &mut Vec<Value>| out.push(event));
    let mut rng = Rng::with_seed(5);
    for round in 0..150 {
        for mut event in every_event(&mut rng) {
            if round % 5 != 0 {
                event = damaged(&mut rng, event);
            }
            let mut frames = sse_frames(std::slice::from_ref(&event));
            if let Some(name) = event.get("type") {
                let type_first = format!("{{\"type\":{name},{}", &event.to_string()[1..]);
                frames.push(Frame::Json(type_first.into_bytes()));
            }
            assert_eq!(
                unverified(Stages::new(), frames.clone()),
                unverified(slow.clone(), frames),
                "{event}"
            );
        }
    }
}

#[test]
fn damaged_bytes_are_judged_without_a_panic() {
    let mut rng = Rng::with_seed(6);
    let mut verdicts = std::collections::BTreeSet::new();
    for seed in 0..60 {
        let events = valid_stream(seed);
        for format in FORMATS {
            let whole = encode(format, &events);
            for _ in 0..12 {
                let mut bytes = whole.clone();
                for _ in 0..[1, 2, bytes.len()][rng.usize(..3)] {
                    let at = rng.usize(..bytes.len());
                    bytes[at] = rng.u8(..);
                }
                let replay = Replay::default().feed(Pipeline::new(), decode(format, &[&bytes]).0);
                verdicts.extend(replay.code());
            }
        }
    }
    for code in ["not-json", "not-protobuf", "missing-field", "not-open"] {
        assert!(verdicts.contains(code), "the damage never reached {code}");
    }
}

#[test]
fn events_in_any_order_keep_message_ids_unique_and_findable() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut events = [valid_stream(seed), valid_stream(seed + 1)].concat();
        rng.shuffle(&mut events);
        let mut conversation = countersign_protocol::Conversation::new();
        for event in events {
            conversation.apply(&serde_json::from_value(event).unwrap());
        }
        for (at, message) in conversation.messages().iter().enumerate() {
            assert_eq!(conversation.position(message.id()), Some(at), "seed {seed}");
        }
    }
}
