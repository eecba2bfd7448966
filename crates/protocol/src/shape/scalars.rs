//! The shapes that hold no other shape.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Flaw, Reader, Shape};
use crate::event::{EncryptedSubtype, ReasoningRole, ResultRole, TextRole};
use crate::message::CallKind;
use crate::{
    InterruptId, MessageId, Object, ResumeStatus, RunId, SubagentRunId, ThreadId, ToolCallId,
};

/// The largest integer that JavaScript holds exactly, and so the largest that AG-UI allows.
pub(crate) const MAX_INTEGER: u64 = (1 << 53) - 1;

/// Types whose own `Deserialize` accepts exactly the JSON that the pattern matches.
macro_rules! plain {
    ($($name:ty),+: $wanted:literal, $pattern:pat => $read:expr) => {$(
        impl Shape for $name {
            fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
                match value {
                    $pattern => Ok($read),
                    other => Err(reader.expected($wanted, &other)),
                }
            }

            fn read_exact<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::deserialize(deserializer)
            }
        }
    )+};
}

plain!(bool: "true or false", Value::Bool(flag) => flag);
plain!(String: "a string", Value::String(text) => text);
plain!(
    ThreadId, RunId, MessageId, ToolCallId, InterruptId, SubagentRunId:
    "a string", Value::String(id) => id.into()
);

impl Shape for Object {
    fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
        reader.object(value)
    }
}

impl Shape for Value {
    fn read(value: Value, _: &mut Reader) -> Result<Self, Flaw> {
        Ok(value)
    }
}

/// `1.0` is an integer too, since JSON has one kind of number.
fn integer(value: &Value) -> Option<i64> {
    let number = value.as_f64()?;
    (number.fract() == 0.0 && number.abs() <= MAX_INTEGER as f64).then_some(number as i64)
}

impl Shape for i64 {
    fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
        integer(&value).ok_or_else(|| reader.expected("an integer within ±(2^53 - 1)", &value))
    }
}

impl Shape for u64 {
    fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
        integer(&value)
            .and_then(|number| number.try_into().ok())
            .ok_or_else(|| reader.expected("an integer from 0 to 2^53 - 1", &value))
    }
}

/// Sets of strings that a later version may add to.
macro_rules! string_sets {
    ($($name:ty),*) => {$(
        impl Shape for $name {
            fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
                let Value::String(member) = &value else {
                    return Err(reader.expected("a string", &value));
                };
                Self::deserialize(&value).map_err(|_| Flaw::unknown(member))
            }
        }
    )*};
}

string_sets!(TextRole, EncryptedSubtype, ResumeStatus);

/// Fields with one possible value, where any other is malformed and not merely unknown.
macro_rules! constants {
    ($($name:ident::$variant:ident = $text:literal,)*) => {$(
        impl Shape for $name {
            fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
                if value != $text {
                    return Err(reader.expected(stringify!($text), &value));
                }
                Ok(Self::$variant)
            }
        }
    )*};
}

constants! {
    ResultRole::Tool = "tool",
    ReasoningRole::Reasoning = "reasoning",
    CallKind::Function = "function",
}
