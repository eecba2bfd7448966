//! Whether calls are the ones that BFCL's labels accept.

use std::collections::HashMap;

use countersign::protocol::Object;
use serde_json::Value;

/// One function's name, with the values that each of its parameters may have.
pub(crate) type Answer = HashMap<String, Object>;

pub(crate) fn match_in_any_order(answers: &[Answer], mut calls: Vec<(&str, Value)>) -> bool {
    let all_found = answers.iter().all(|answer| {
        let fits = |(name, arguments): &(&str, Value)| {
            answer.get(*name).is_some_and(|options| has_options(arguments, options))
        };
        calls.iter().position(fits).map(|at| calls.remove(at)).is_some()
    });
    all_found && calls.is_empty()
}

/// An empty string among a key's options means that it may be left out.
fn has_options(given: &Value, options: &Object) -> bool {
    let Some(given) = given.as_object() else { return false };
    given.keys().all(|key| options.contains_key(key))
        && options.iter().all(|(key, options)| {
            let options = options.as_array().map_or(std::slice::from_ref(options), Vec::as_slice);
            options.iter().any(|option| given.get(key).map_or(option == "", |it| is(it, option)))
        })
}

fn is(given: &Value, option: &Value) -> bool {
    match (given, option) {
        (Value::String(given), Value::String(option)) => plain(given) == plain(option),
        (Value::Number(given), Value::Number(option)) => given.as_f64() == option.as_f64(),
        (Value::Array(given), Value::Array(option)) => {
            given.len() == option.len()
                && given.iter().zip(option).all(|(it, option)| is(it, option))
        }
        (_, Value::Object(options)) => has_options(given, options),
        _ => given == option,
    }
}

fn plain(text: &str) -> String {
    text.to_lowercase().replace([' ', ',', '.', '/', '-', '_', '*', '^'], "")
}
