//! JSON on its way to and from JavaScript, whose numbers are all doubles.

use countersign_protocol::compact;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

pub(crate) fn write(value: &impl Serialize) -> String {
    compact::to_string(value).expect("every key is a string")
}

/// Goes through a `Value`, so that an error names no line and column of text that nobody wrote.
pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    compact::from_str(text).map_err(|error| error.to_string())
}

/// Refuses an item of a list with a key that `T` would drop.
pub(crate) fn strict_items<'de, D, T>(from: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Serialize,
{
    let given = Value::deserialize(from)?;
    let items: T = compact::from_value(given.clone()).map_err(D::Error::custom)?;
    let kept: Value = read(&write(&items)).map_err(D::Error::custom)?;
    for (at, item) in given.as_array().into_iter().flatten().enumerate() {
        let is_lost = |(key, value): &(&String, &Value)| {
            !value.is_null() && kept[at].get(key.as_str()).is_none()
        };
        if let Some((key, _)) = item.as_object().into_iter().flatten().find(is_lost) {
            let problem = format!("item {at} has the key `{key}`, which AG-UI lacks; remove it");
            return Err(D::Error::custom(problem));
        }
    }
    Ok(items)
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
