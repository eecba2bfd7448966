//! Partial matching of JSON.
//!
//! An object needs only the listed members, and an array needs the same length. `{"$absent": true}`
//! matches no value, `{"$contains": text}` a string that holds the text, and `{"$equals": value}`
//! exactly that value.

use serde_json::Value;

/// The pointer to the first difference, and what it is.
pub(super) fn mismatch(
    actual: Option<&Value>,
    pattern: &Value,
    at: &str,
) -> Option<(String, String)> {
    let differs = |wanted: String| {
        let found = actual.map_or("absent".to_owned(), Value::to_string);
        Some((at.to_owned(), format!("{at} should {wanted}, but is {found}")))
    };
    if pattern.get("$absent").is_some() {
        return actual.and_then(|_| differs("be absent".to_owned()));
    }
    if let Some(part) = pattern.get("$contains").and_then(Value::as_str) {
        let holds = actual.and_then(Value::as_str).is_some_and(|text| text.contains(part));
        return if holds { None } else { differs(format!("contain {part:?}")) };
    }
    match (actual, pattern.get("$equals"), pattern) {
        (_, Some(exact), _) if actual == Some(exact) => None,
        (_, Some(exact), _) => differs(format!("be {exact}")),
        (Some(Value::Object(actual)), _, Value::Object(members)) => {
            members.iter().find_map(|(key, pattern)| {
                let at = format!("{at}/{}", key.replace('~', "~0").replace('/', "~1"));
                mismatch(actual.get(key), pattern, &at)
            })
        }
        (Some(Value::Array(actual)), _, Value::Array(items)) if actual.len() != items.len() => {
            differs(format!("have {} elements and not {}", items.len(), actual.len()))
        }
        (Some(Value::Array(actual)), _, Value::Array(items)) => {
            let mut pairs = actual.iter().zip(items).enumerate();
            pairs.find_map(|(index, (item, pattern))| {
                mismatch(Some(item), pattern, &format!("{at}/{index}"))
            })
        }
        _ if actual == Some(pattern) => None,
        _ => differs(format!("be {pattern}")),
    }
}
