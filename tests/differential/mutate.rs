//! Seeded slips in valid streams.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::random::{every_event, pick, pointers, valid_stream, value};

const IDS: [&str; 8] = [
    "messageId",
    "toolCallId",
    "parentMessageId",
    "subagentRunId",
    "parentSubagentRunId",
    "entityId",
    "runId",
    "id",
];

/// A valid stream after one to three mutations.
pub(crate) fn mutated_stream(seed: u64) -> Vec<Value> {
    let (mut rng, mut events) = (Rng::with_seed(!seed), valid_stream(seed));
    let last = events.last_mut().unwrap();
    if last["type"] == "RUN_FINISHED" && rng.bool() {
        let question = |id| json!({"id": id, "reason": "ask", "message": "Go on?"});
        last["outcome"] =
            json!({"type": "interrupt", "interrupts": [question("q1"), question("q2")]});
    }
    for _ in 0..*rng.choice(&[1, 1, 2, 3]).unwrap() {
        mutate(&mut rng, &mut events);
    }
    events
}

fn mutate(rng: &mut Rng, events: &mut Vec<Value>) -> Option<()> {
    let (at, other) = (rng.choice(0..events.len())?, rng.usize(..events.len()));
    match rng.usize(..16) {
        0 => drop(events.remove(at)),
        1 => events.insert(at, events[at].clone()),
        2 => events.insert(other, events[at].clone()),
        3 => events.swap(at, at.saturating_sub(1)),
        4 => events.swap(at, other),
        5 => events.insert(at, every_event(rng).swap_remove(rng.usize(..31))),
        6 => events[at]["type"] = events[other]["type"].clone(),
        7 => events[at][IDS[rng.usize(..6)]] = some_id(rng, events),
        8 => {
            let new = some_id(rng, events);
            let place = pick(rng, &places_of_ids(&events[at]))?;
            *events[at].pointer_mut(&place)? = new;
        }
        9..12 => {
            let (old, new) = (some_id(rng, events), some_id(rng, events));
            for event in events {
                for place in places_of_ids(event) {
                    if let Some(id) = event.pointer_mut(&place).filter(|id| **id == old) {
                        id.clone_from(&new);
                    }
                }
            }
        }
        _ => mutate_field(rng, &mut events[at])?,
    }
    Some(())
}

fn mutate_field(rng: &mut Rng, event: &mut Value) -> Option<()> {
    let mut places = pointers(event);
    places.pop();
    let place = event.pointer_mut(&pick(rng, &places)?)?;
    match (rng.usize(..7), &mut *place) {
        (0, _) => *place = Value::Null,
        (1, _) => *place = value(rng, 1),
        (2, Value::String(text)) => text.push('x'),
        (3, Value::String(text)) => text.clear(),
        (3, Value::Array(items)) => items.clear(),
        (4 | 5, Value::Array(items)) => items.push(pick(rng, items)?),
        (4, Value::Object(members)) => drop(members.insert("extra".into(), value(rng, 1))),
        (4, _) => event["extra"] = value(rng, 1),
        (_, Value::Object(members)) => drop(members.remove(&rng.choice(members.keys())?.clone())),
        _ => {
            let members = event.as_object_mut()?;
            members.remove(&rng.choice(members.keys())?.clone());
        }
    }
    Some(())
}

fn places_of_ids(event: &Value) -> Vec<String> {
    let is_id = |place: &String| place.rsplit('/').next().is_some_and(|key| IDS.contains(&key));
    pointers(event).into_iter().filter(is_id).collect()
}

/// One that the stream has, a new one, or an empty one.
fn some_id(rng: &mut Rng, events: &[Value]) -> Value {
    let event = &events[rng.usize(..events.len())];
    match (rng.usize(..6), pick(rng, &places_of_ids(event))) {
        (0, _) => "".into(),
        (1, _) | (_, None) => "other".into(),
        (_, Some(place)) => event.pointer(&place).cloned().unwrap(),
    }
}
