//! Seeded streams and their mutations, against `@ag-ui/client` and the official encoders.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{check, ndjson, peers, random};

const SEEDS: u64 = 400;
const TYPES: [&str; 8] = [
    "RUN_STARTED",
    "RUN_FINISHED",
    "TEXT_MESSAGE_START",
    "TEXT_MESSAGE_END",
    "TOOL_CALL_ARGS",
    "TOOL_CALL_CHUNK",
    "REASONING_END",
    "STEP_FINISHED",
];

/// The generator's token counts are random, which a consumer accepts but a producer may not send.
pub(crate) fn valid(seed: u64) -> Vec<Value> {
    let mut events = random::valid_stream(seed);
    events.iter_mut().for_each(|event| drop(event.as_object_mut().unwrap().remove("usage")));
    events
}

/// The stream with one event dropped, repeated, swapped, retyped or renamed, in seven ways.
pub(crate) fn mutants(seed: u64) -> Vec<Vec<Value>> {
    let (mut rng, original) = (Rng::with_seed(seed), valid(seed));
    let mutate = |kind| {
        let mut events = original.clone();
        let (at, other) = (rng.usize(..events.len()), rng.usize(..events.len()));
        let mut keys = Vec::from_iter(events[at].as_object().unwrap().keys().cloned());
        keys.sort();
        let key = rng.choice(keys.clone()).unwrap();
        match kind {
            0 => drop(events.remove(at)),
            1 => events.insert(at, events[at].clone()),
            2 => events.swap(at, other),
            3 => events[at]["type"] = (*rng.choice(&TYPES).unwrap()).into(),
            4 => {
                events[at][&key] =
                    rng.choice([json!(7), json!(null), json!([]), json!({}), json!("7")]).unwrap()
            }
            5 => {
                let value = events[at].as_object_mut().unwrap().remove(&key).unwrap();
                events[at][key.to_uppercase()] = value;
            }
            _ => {
                let id = rng.choice(Vec::from_iter(keys.iter().filter(|key| key.ends_with("Id"))));
                events[at][id.map_or("subagentRunId", String::as_str)] =
                    format!("id{}", rng.usize(1..9)).into();
            }
        }
        events
    };
    (0..7).map(mutate).collect()
}

/// Whether `@ag-ui/client` rejects each stream.
pub(crate) fn rejected(streams: &[Vec<Value>]) -> Option<Vec<bool>> {
    let results =
        peers::node("reduce", &Vec::from_iter(streams.iter().map(|events| json!(events))))?;
    Some(results.iter().map(|result| result.get("rejected").is_some()).collect())
}

#[test]
fn no_valid_stream_gets_an_error() {
    for seed in 0..2000 {
        let stream = ndjson(&valid(seed));
        let report = check(&stream);
        assert_eq!(report.errors, 0, "seed {seed}:\n{stream}{report}");
    }
}

#[test]
fn whatever_the_reference_client_rejects_is_faulted() {
    let streams = Vec::from_iter((0..SEEDS).flat_map(mutants));
    let Some(rejected) = rejected(&streams) else { return };
    let rejected = Vec::from_iter(
        streams.iter().zip(rejected).filter(|(_, is)| *is).map(|(events, _)| ndjson(events)),
    );
    let errors = Vec::from_iter(rejected.iter().map(|stream| check(stream).errors));
    let missed = Vec::from_iter(
        rejected.iter().zip(&errors).filter(|(_, errors)| **errors == 0).map(|(stream, _)| stream),
    );
    let shortest = missed.iter().min_by_key(|stream| stream.len());
    assert!(
        missed.is_empty(),
        "{} were missed; the shortest is\n{}",
        missed.len(),
        shortest.unwrap()
    );

    let few = errors.iter().filter(|errors| **errors <= 3).count();
    println!(
        "{} of {} mutants are rejected, and {few} of those get at most 3 errors",
        rejected.len(),
        streams.len()
    );
    assert!(rejected.len() > streams.len() / 3);
    assert!(few * 10 > rejected.len() * 9, "one mutation often gives an avalanche");
}

#[test]
fn the_official_encoders_write_clean_streams() {
    let streams = Vec::from_iter((0..100).map(|seed| json!(valid(seed))));
    let encoders = [
        peers::node("sse", &streams),
        peers::node("protobuf", &streams),
        peers::python("sse", &streams),
    ];
    for encoded in encoders.into_iter().flatten() {
        for (events, bytes) in streams.iter().zip(encoded) {
            let report = check(serde_json::from_value::<Vec<u8>>(bytes).unwrap());
            report.assert_clean();
            let as_given = check(ndjson(events.as_array().unwrap()));
            assert_eq!(
                (report.events, report.warnings),
                (as_given.events, as_given.warnings),
                "{report}"
            );
        }
    }
}
