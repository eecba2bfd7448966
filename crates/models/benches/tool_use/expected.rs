//! What counts as the right call.

use std::collections::BTreeMap;

use countersign::protocol::Object;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub(crate) struct ExpectedCall {
    name: String,
    arguments: BTreeMap<String, Expected>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Expected {
    List(Vec<Expected>),
    AnyOf { any_of: Vec<Expected> },
    Containing { contains: String },
    Equal(Value),
}

impl ExpectedCall {
    /// An absent argument counts as null, and one that is not expected must be so.
    pub(crate) fn matches(&self, name: &str, arguments: &str) -> bool {
        let Ok(given) = serde_json::from_str::<Object>(arguments) else { return false };
        name == self.name
            && given.iter().all(|(key, value)| value.is_null() || self.arguments.contains_key(key))
            && self
                .arguments
                .iter()
                .all(|(key, it)| it.matches(given.get(key).unwrap_or(&Value::Null)))
    }
}

impl Expected {
    /// Text is compared without its letter case, outer blanks and final full stop.
    fn matches(&self, given: &Value) -> bool {
        let plain = |text: &str| text.trim().trim_end_matches('.').to_lowercase();
        match (self, given) {
            (Self::AnyOf { any_of }, _) => any_of.iter().any(|one| one.matches(given)),
            (Self::List(items), Value::Array(given)) => {
                items.len() == given.len()
                    && items.iter().zip(given).all(|(it, given)| it.matches(given))
            }
            (Self::Containing { contains }, Value::String(text)) => {
                plain(text).contains(&plain(contains))
            }
            (Self::Equal(Value::String(text)), Value::String(given)) => plain(text) == plain(given),
            (Self::Equal(Value::Number(number)), Value::Number(given)) => {
                number.as_f64() == given.as_f64()
            }
            (Self::Equal(value), _) => value == given,
            _ => false,
        }
    }
}
