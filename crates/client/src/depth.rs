//! Limits on nesting, which keep out of the journal what could not be read back.

use std::io;

use countersign_protocol::compact;
use serde::Serialize;
use serde_json::Value;

/// A record adds a few levels, and serde_json reads at most 128.
const STORED: usize = 100;
const ARGUMENTS: usize = 64;

/// For an event, a message or the shared state.
pub(crate) fn check_depth(value: &impl Serialize) -> Result<(), String> {
    let mut gauge = Gauge { levels_left: STORED, place: Place::Outside };
    compact::to_writer(&mut gauge, value).map_err(|_| too_deep(STORED))
}

/// For a call's arguments, or an answer to a question.
pub(crate) fn check_argument_depth(value: &Value) -> Result<(), String> {
    if is_within(value, ARGUMENTS) { Ok(()) } else { Err(too_deep(ARGUMENTS)) }
}

fn is_within(value: &Value, levels: usize) -> bool {
    match value {
        Value::Array(items) => levels > 0 && items.iter().all(|it| is_within(it, levels - 1)),
        Value::Object(members) => {
            levels > 0 && members.values().all(|it| is_within(it, levels - 1))
        }
        _ => true,
    }
}

fn too_deep(limit: usize) -> String {
    format!("the nesting is past the limit of {limit} levels, which cannot be raised")
}

/// Takes JSON text, and fails where that goes too deep.
struct Gauge {
    levels_left: usize,
    place: Place,
}

enum Place {
    Outside,
    InString,
    InEscape,
}

impl io::Write for Gauge {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Most of the text is in strings, and these two searches are far quicker than the loop.
        if matches!(self.place, Place::InString)
            && !bytes.contains(&b'"')
            && !bytes.contains(&b'\\')
        {
            return Ok(bytes.len());
        }
        for byte in bytes {
            match (&self.place, byte) {
                (Place::Outside, b'[' | b'{') => {
                    self.levels_left =
                        self.levels_left.checked_sub(1).ok_or(io::ErrorKind::InvalidData)?;
                }
                (Place::Outside, b']' | b'}') => self.levels_left += 1,
                (Place::Outside, b'"') | (Place::InEscape, _) => self.place = Place::InString,
                (Place::InString, b'"') => self.place = Place::Outside,
                (Place::InString, b'\\') => self.place = Place::InEscape,
                _ => {}
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn nested(levels: usize) -> Value {
        let wrap = |inner, level| {
            if level % 2 == 0 {
                json!(["]\\\"}\\", inner, "[{"])
            } else {
                json!({"a": inner, "b": []})
            }
        };
        (0..levels).fold(json!(0), wrap)
    }

    #[test]
    fn each_limit_is_inclusive() {
        assert!(check_argument_depth(&nested(64)).is_ok() && check_depth(&nested(100)).is_ok());
        assert!(check_argument_depth(&nested(65)).unwrap_err().contains("limit of 64"));
        assert!(check_depth(&nested(101)).unwrap_err().contains("limit of 100"));
    }
}
