//! Partial matching of JSON.
//!
//! An object needs only the listed members, and an array needs the same length. `{"$absent": true}`
//! matches no value (and an object of only those may itself be absent),
//! `{"$contains": text}` a string that holds the text, and `{"$equals": value}`
//! exactly that value. `$some` and `$none` say whether a list has an element that matches their
//! pattern, and `$all` takes several patterns for one value.

use serde_json::Value;

/// The pointer to the first difference, and what it is.
pub(crate) fn mismatch(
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
    if let Some(patterns) = pattern.get("$all").and_then(Value::as_array) {
        return patterns.iter().find_map(|pattern| mismatch(actual, pattern, at));
    }
    for (operator, is_wanted, word) in [("$some", true, "an"), ("$none", false, "no")] {
        if let Some(element) = pattern.get(operator) {
            let matches = |item| mismatch(Some(item), element, at).is_none();
            let has = actual.and_then(Value::as_array).map(|items| items.iter().any(matches));
            let holds = has == Some(is_wanted);
            return if holds {
                None
            } else {
                differs(format!("have {word} element like {element}"))
            };
        }
    }
    match (actual, pattern.get("$equals"), pattern) {
        (Some(actual), Some(exact), _) if is_same(actual, exact) => None,
        (_, Some(exact), _) => differs(format!("be {exact}")),
        (Some(Value::Object(actual)), _, Value::Object(members)) => {
            members.iter().find_map(|(key, pattern)| {
                let at = format!("{at}/{}", key.replace('~', "~0").replace('/', "~1"));
                mismatch(actual.get(key), pattern, &at)
            })
        }
        (None, _, Value::Object(members))
            if !members.is_empty() && members.values().all(|it| it.get("$absent").is_some()) =>
        {
            None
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
        (Some(actual), ..) if is_same(actual, pattern) => None,
        _ => differs(format!("be {pattern}")),
    }
}

/// Equality, except that `5.0` is `5`: many languages write back a whole number as the former.
pub(crate) fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) if one.is_f64() != other.is_f64() => {
            let is_exact = |number: &f64| number.abs() < 2f64.powi(53);
            one.as_f64().filter(is_exact).is_some_and(|one| Some(one) == other.as_f64())
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(one), Value::Object(other)) => {
            let is_in_other = |(key, a)| other.get(key).is_some_and(|b| is_same(a, b));
            one.len() == other.len() && one.iter().all(is_in_other)
        }
        _ => one == other,
    }
}
