//! The schema of a Rust type, and the arguments that the type would really receive.

use std::fmt::Display;

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Number, Value};

use crate::BoxError;

/// A smaller change to a number than this is rounding, and not the type's intent.
const ROUNDING: f64 = 1e-6;

pub(crate) fn schema_of<A: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<A>().to_value();
    schema.as_object_mut().and_then(|schema| schema.remove("title"));
    schema
}

pub(super) fn schema<A: JsonSchema>() -> Value {
    let mut schema = schema_of::<A>();
    if let Value::Object(schema) = &mut schema {
        schema.entry("type").or_insert("object".into());
    }
    schema
}

/// Only the type knows its defaults and what it drops, so read the arguments and write them back.
pub(super) fn complete<A: DeserializeOwned + Serialize>(given: &Value) -> Result<Value, BoxError> {
    let through_type = |value: &Value| -> Result<Value, BoxError> {
        // By way of text, an `f32` prints as short as it was written.
        let kept = serde_json::from_str(&serde_json::to_string(&A::deserialize(value)?)?)?;
        Ok(reconcile(value, kept, "")?)
    };
    let shown = through_type(given)?;
    if shown != *given && through_type(&shown)? != shown {
        return Err("the tool's type changes them each time that it reads them".into());
    }
    Ok(shown)
}

pub(super) fn reads_alike<A: DeserializeOwned + Serialize>(one: &Value, other: &Value) -> bool {
    let read = |value| serde_json::to_value(A::deserialize(value).ok()?).ok();
    read(one).is_some_and(|one| Some(one) == read(other))
}

/// The place of a key or an item that was given, and is not in `kept`.
pub(super) fn first_dropped(given: &Value, kept: &Value) -> Option<String> {
    let within = |name: &dyn Display, given, kept: Option<&Value>| {
        let rest = kept.map_or(Some(String::new()), |kept| first_dropped(given, kept))?;
        Some(format!("/{name}{rest}"))
    };
    match (given, kept) {
        (Value::Object(given), Value::Object(kept)) => {
            given.iter().find_map(|(name, given)| within(name, given, kept.get(name)))
        }
        (Value::Array(given), Value::Array(kept)) => {
            given.iter().enumerate().find_map(|(at, given)| within(&at, given, kept.get(at)))
        }
        _ => None,
    }
}

/// What the type kept, spelt as it was given wherever that means the same.
fn reconcile(given: &Value, kept: Value, at: &str) -> Result<Value, String> {
    match (given, kept) {
        (Value::Object(given), Value::Object(kept)) => {
            let lost =
                given.iter().find(|(name, value)| !kept.contains_key(*name) && !is_empty(value));
            if let Some((name, _)) = lost {
                return Err(format!("the tool would ignore {at}/{name}"));
            }
            let members = kept.into_iter().filter_map(|(name, value)| match given.get(&name) {
                Some(given) => {
                    Some(reconcile(given, value, &format!("{at}/{name}")).map(|v| (name, v)))
                }
                None => (!value.is_null()).then_some(Ok((name, value))),
            });
            members.collect::<Result<_, _>>().map(Value::Object)
        }
        // A set has no order of its own.
        (Value::Array(items), Value::Array(kept)) if sorted(items) == sorted(&kept) => {
            Ok(given.clone())
        }
        (Value::Array(given), Value::Array(kept)) if given.len() == kept.len() => {
            let pairs = given.iter().zip(kept).enumerate();
            pairs
                .map(|(index, (given, kept))| reconcile(given, kept, &format!("{at}/{index}")))
                .collect()
        }
        (Value::Array(_), Value::Array(_)) => {
            Err(format!("the tool would not keep each item of {at}"))
        }
        (Value::Number(given), Value::Number(kept)) => {
            reconcile_number(given, kept, at).map(Value::Number)
        }
        (given, Value::Null) if !is_empty(given) => Err(format!("the tool would ignore {at}")),
        (_, kept) => Ok(kept),
    }
}

fn reconcile_number(given: &Number, kept: Number, at: &str) -> Result<Number, String> {
    let (Some(before), Some(after)) = (given.as_f64(), kept.as_f64()) else { return Ok(kept) };
    let whole = |number: &Number, float: f64| number.as_i128().unwrap_or(float as i128);
    if before == after && whole(given, before) == whole(&kept, after) {
        return Ok(given.clone());
    }
    if kept.is_f64() && (before - after).abs() <= before.abs() * ROUNDING {
        return Err(format!("the tool would round {at} to {kept}; use fewer digits"));
    }
    Ok(kept)
}

/// Types often leave such a value out when they are written.
fn is_empty(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        other => other.is_null(),
    }
}

fn sorted(items: &[Value]) -> Vec<String> {
    let canonical = |item: &Value| {
        let mut item = item.clone();
        item.sort_all_objects();
        item.to_string()
    };
    let mut items = Vec::from_iter(items.iter().map(canonical));
    items.sort_unstable();
    items
}
