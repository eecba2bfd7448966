//! Reading commands no more leniently than their schemas do.

use countersign_protocol::{Object, compact};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// Serde takes an array for a struct, and in a nested enum a number for a variant. So
/// `{"type": 0}` would approve, and `"always": []` would give a grant.
pub(crate) fn from_object<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<T, D::Error> {
    compact::from_value(Value::Object(Object::deserialize(deserializer)?)).map_err(Error::custom)
}

pub(super) fn from_objects<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let read = |object| compact::from_value(Value::Object(object)).map_err(Error::custom);
    Vec::<Object>::deserialize(deserializer)?.into_iter().map(read).collect()
}
