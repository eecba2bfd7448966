//! The props that are forwarded to an agent. Applications often pass a credential in them.

use countersign::protocol::Object;
use countersign_io::credential;
use serde_json::Value;

/// Stored options are read back by a parser that goes only 128 levels deep.
const DEEPEST: usize = 100;
/// As in `userToken`. A name that only has one inside, as `author` does, is no credential's.
const ENDINGS: [&str; 5] = ["auth", "jwt", "key", "pwd", "token"];

pub(super) fn check(props: &Object) -> Result<(), String> {
    fn depth(value: &Value) -> usize {
        let inner = value.as_array().into_iter().flatten();
        let inner = inner.chain(value.as_object().into_iter().flat_map(Object::values));
        1 + inner.map(depth).max().unwrap_or(0)
    }
    match props.values().any(|value| depth(value) > DEEPEST) {
        true => Err(format!("they are nested more than {DEEPEST} levels deep; flatten them")),
        false => Ok(()),
    }
}

/// Whether a member, at any depth, is named like a credential or holds an HTTP one.
pub(super) fn hold_credential(props: &Object) -> bool {
    fn is_in(value: &Value) -> bool {
        match value {
            Value::Object(members) => hold_credential(members),
            Value::Array(items) => items.iter().any(is_in),
            Value::String(text) => text.starts_with("Bearer "),
            _ => false,
        }
    }
    let ends_like_one = |name: &str| ENDINGS.iter().any(|end| name.to_lowercase().ends_with(end));
    props.iter().any(|(name, value)| match value {
        Value::Null | Value::Bool(_) => false,
        Value::String(_) if ends_like_one(name) => true,
        _ => credential::is_named(name) || is_in(value),
    })
}
