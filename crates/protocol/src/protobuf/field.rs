//! The JSON form of each kind of protobuf field.

use prost_types::{ListValue, Struct, value::Kind};
use serde_json::Value;

use crate::shape::MAX_INTEGER;

pub(super) trait Field: Default {
    /// From the JSON of a typed event, which always has the right shape.
    fn from_json(json: Value) -> Self;

    /// The JSON form, or `None` for an absent field.
    fn into_json(self) -> Result<Option<Value>, String>;
}

macro_rules! scalars {
    ($($name:ty),*) => {$(
        impl Field for $name {
            fn from_json(json: Value) -> Self {
                serde_json::from_value(json).unwrap_or_default()
            }

            fn into_json(self) -> Result<Option<Value>, String> {
                Ok(Some(self.into()))
            }
        }
    )*};
}

scalars!(String, bool, i32, i64);

impl<T: Field> Field for Option<T> {
    fn from_json(json: Value) -> Self {
        Some(T::from_json(json))
    }

    fn into_json(self) -> Result<Option<Value>, String> {
        self.map_or(Ok(None), T::into_json)
    }
}

impl<T: Field> Field for Vec<T> {
    fn from_json(json: Value) -> Self {
        match json {
            Value::Array(list) => list.into_iter().map(T::from_json).collect(),
            _ => Self::new(),
        }
    }

    fn into_json(self) -> Result<Option<Value>, String> {
        let list = self.into_iter().map(|element| Ok(element.into_json()?.unwrap_or_default()));
        list.collect::<Result<Value, _>>().map(Some)
    }
}

impl Field for Struct {
    fn from_json(json: Value) -> Self {
        let Value::Object(object) = json else {
            return Self::default();
        };
        let fields = object.into_iter().map(|(key, value)| (key, Field::from_json(value)));
        Self { fields: fields.collect() }
    }

    fn into_json(self) -> Result<Option<Value>, String> {
        let fields = self.fields.into_iter();
        let members = fields.map(|(key, value)| Ok((key, value.into_json()?.unwrap_or_default())));
        members.collect::<Result<Value, _>>().map(Some)
    }
}

impl Field for prost_types::Value {
    fn from_json(json: Value) -> Self {
        Self::from(match json {
            Value::Null => Kind::NullValue(0),
            Value::Bool(flag) => Kind::BoolValue(flag),
            Value::Number(number) => Kind::NumberValue(number.as_f64().unwrap_or(f64::NAN)),
            Value::String(text) => Kind::StringValue(text),
            Value::Array(_) => Kind::ListValue(ListValue { values: Field::from_json(json) }),
            Value::Object(_) => Kind::StructValue(Field::from_json(json)),
        })
    }

    fn into_json(self) -> Result<Option<Value>, String> {
        match self.kind {
            None => Ok(None),
            Some(Kind::NullValue(_)) => Ok(Some(Value::Null)),
            Some(Kind::BoolValue(flag)) => flag.into_json(),
            Some(Kind::NumberValue(number)) => json_number(number).map(Some),
            Some(Kind::StringValue(text)) => text.into_json(),
            Some(Kind::ListValue(list)) => list.values.into_json(),
            Some(Kind::StructValue(object)) => object.into_json(),
        }
    }
}

/// Every number travels as a double. Whole ones come back as integers, as they would from JSON.
fn json_number(number: f64) -> Result<Value, String> {
    if !number.is_finite() {
        return Err(format!("it holds the number {number}, which JSON lacks"));
    }
    if number.fract() == 0.0 && number.abs() <= MAX_INTEGER as f64 {
        return Ok((number as i64).into());
    }
    Ok(number.into())
}
