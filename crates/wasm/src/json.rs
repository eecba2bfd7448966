//! JSON on its way to and from JavaScript, whose numbers are all doubles.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

pub(crate) fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

/// Goes through a `Value`, so that an error names no line and column of text that nobody wrote.
pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_slice(text.as_bytes())
        .and_then(serde_json::from_value)
        .map_err(|error| error.to_string())
}

/// Refuses an integer that JavaScript would round, or could not tell from its neighbour.
pub(crate) fn check_numbers(value: &Value) -> Result<(), String> {
    match value {
        Value::Array(items) => items.iter().try_for_each(check_numbers),
        Value::Object(members) => members.values().try_for_each(check_numbers),
        Value::Number(number) => match number.as_u64().or(number.as_i64().map(i64::unsigned_abs)) {
            Some(size) if size > MAX_SAFE_INTEGER => Err(format!(
                "JavaScript cannot hold the number {number} exactly; use a string, or at most \
                     {MAX_SAFE_INTEGER}"
            )),
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}
