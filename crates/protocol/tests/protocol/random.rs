//! Seeded random JSON, events and streams.

#[path = "random/events.rs"]
mod events;
#[path = "random/stream.rs"]
mod stream;

use fastrand::Rng;
use serde_json::{Value, json};

pub(crate) use events::every_event;
pub(crate) use stream::valid_stream;

pub(crate) fn one_in(rng: &mut Rng, n: usize) -> bool {
    rng.usize(..n) == 0
}

pub(crate) fn pick<T: Clone>(rng: &mut Rng, options: &[T]) -> Option<T> {
    rng.choice(options).cloned()
}

pub(crate) fn text(rng: &mut Rng) -> String {
    let pieces = [
        "a", " b", "é", "e\u{301}", "日本", "😀", "\"", "\\", "\n", "\r\n", "\0", "data: ",
        "\u{2028}",
    ];
    (0..rng.usize(..4)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}

pub(crate) fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 5 } else { 9 }) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 => rng.i64(-9..99).into(),
        3 => (f64::from(rng.i8(..)) + 0.25).into(),
        4 => text(rng).into(),
        5 | 6 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => object(rng, depth - 1),
    }
}

pub(crate) fn object(rng: &mut Rng, depth: usize) -> Value {
    let keys = ["a", "b", "type", "x/y", "~", ""];
    (0..rng.usize(..4)).map(|_| (keys[rng.usize(..keys.len())], value(rng, depth))).collect()
}

/// The pointer of every value inside `value`, and its own.
pub(crate) fn pointers(value: &Value) -> Vec<String> {
    let members: Vec<(String, &Value)> = match value {
        Value::Array(array) => {
            array.iter().enumerate().map(|(at, v)| (at.to_string(), v)).collect()
        }
        Value::Object(object) => {
            object.iter().map(|(key, v)| (key.replace('~', "~0").replace('/', "~1"), v)).collect()
        }
        _ => Vec::new(),
    };
    let inner = members.into_iter().flat_map(|(token, member)| {
        pointers(member).into_iter().map(move |rest| format!("/{token}{rest}"))
    });
    inner.chain([String::new()]).collect()
}

/// A well-formed patch that often fits `target`, and often does not.
pub(crate) fn patch(rng: &mut Rng, target: &Value) -> Value {
    let places = pointers(target);
    let length = [0, 1, 1, 1, 2, 2, 3, 5][rng.usize(..8)];
    let operation = |_| {
        let (old, from) = (pick(rng, &places).unwrap(), pick(rng, &places).unwrap());
        let new = format!("{old}/{}", ["a", "n", "-", "0", "2"][rng.usize(..5)]);
        let either = if rng.bool() { &old } else { &new };
        match rng.usize(..9) {
            0..3 => json!({"op": "add", "path": either, "value": value(rng, 2)}),
            3 => json!({"op": "remove", "path": old}),
            4 => json!({"op": "replace", "path": old, "value": value(rng, 2)}),
            5 => json!({"op": "move", "from": from, "path": either}),
            6 => json!({"op": "copy", "from": from, "path": either}),
            7 => json!({"op": "test", "path": old, "value": target.pointer(&old)}),
            _ => json!({"op": "replace", "path": new, "value": 0}),
        }
    };
    (0..length).map(operation).collect()
}
