//! A deserializer that gives each type only the one form that it is written in, so that the type's
//! code for every other form is never compiled in.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error as _, Expected, MapAccess, SeqAccess,
    Unexpected, VariantAccess, Visitor,
};
use serde::forward_to_deserialize_any;
use serde_json::{Error, Result, Value, map};

/// It takes the strings out of the value. As a mere pointer, it needs no code to drop it.
pub(super) struct Reader<'de>(pub(super) &'de mut Value);

impl<'de> Reader<'de> {
    fn refusal(&self, expected: &dyn Expected) -> Error {
        let found = match &*self.0 {
            Value::Null => Unexpected::Unit,
            Value::Bool(flag) => Unexpected::Bool(*flag),
            Value::Number(number) => (number.as_u64().map(Unexpected::Unsigned))
                .or(number.as_i64().map(Unexpected::Signed))
                .unwrap_or(Unexpected::Float(number.as_f64().unwrap_or_default())),
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Seq,
            Value::Object(_) => Unexpected::Map,
        };
        Error::invalid_type(found, expected)
    }

    fn members(self, expected: &dyn Expected) -> Result<Members<'de>> {
        match self.0 {
            Value::Object(members) => Ok(Members { rest: members.iter_mut(), value: None }),
            _ => Err(self.refusal(expected)),
        }
    }

    fn variant(self) -> Result<Variant<'de>> {
        if !self.0.is_string() && self.0.as_object().is_none_or(|members| members.len() != 1) {
            return Err(self.refusal(&"a string, or a map with a single key"));
        }
        let (name, body) = match self.0 {
            Value::String(name) => (&*name, None),
            object => {
                let member = object.as_object_mut().and_then(|members| members.iter_mut().next());
                member.map(|(name, body)| (name, Some(body))).expect("it has one member")
            }
        };
        Ok(Variant { name, body })
    }

    fn number<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match (self.0.as_u64(), self.0.as_i64(), self.0.as_f64()) {
            (Some(number), ..) => visitor.visit_u64(number),
            (_, Some(number), _) => visitor.visit_i64(number),
            (.., Some(number)) => visitor.visit_f64(number),
            _ => Err(self.refusal(&visitor)),
        }
    }
}

/// Implements each of the methods on the left by the one on the right.
macro_rules! forward {
    ($($($method:ident($($ignored:ty),*)),+ => $target:ident;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, $(_: $ignored,)* visitor: V) -> Result<V::Value> {
            self.$target(visitor)
        }
    )+)*};
}

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(_) => self.number(visitor),
            Value::String(_) => self.deserialize_string(visitor),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.0 {
            Value::String(text) => visitor.visit_string(std::mem::take(text)),
            _ => Err(self.refusal(&visitor)),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Value::Array(items) = self.0 else { return Err(self.refusal(&visitor)) };
        visitor.visit_seq(Items(items.iter_mut()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        match self.0.as_array().map(Vec::len) {
            Some(found) if found != length => Err(Error::invalid_length(found, &visitor)),
            _ => self.deserialize_seq(visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let members = self.members(&visitor)?;
        visitor.visit_map(members)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(self.variant()?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    forward! {
        deserialize_u8(), deserialize_u16(), deserialize_u32(), deserialize_u64(),
        deserialize_i8(), deserialize_i16(), deserialize_i32(), deserialize_i64(),
        deserialize_f32(), deserialize_f64() => number;
        deserialize_char(), deserialize_str(), deserialize_identifier() => deserialize_string;
        deserialize_struct(&str, &[&str]) => deserialize_map;
    }

    forward_to_deserialize_any!(bool bytes byte_buf unit unit_struct);
}

struct Items<'de>(std::slice::IterMut<'de, Value>);

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.next().map(|item| seed.deserialize(Reader(item))).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct Members<'de> {
    rest: map::IterMut<'de>,
    value: Option<&'de mut Value>,
}

impl<'de> Members<'de> {
    #[inline(never)]
    fn key(&mut self) -> Option<Key<'de>> {
        let (key, value) = self.rest.next()?;
        self.value = Some(value);
        Some(Key(key))
    }

    #[inline(never)]
    fn value(&mut self) -> Reader<'de> {
        Reader(self.value.take().expect("serde asks for a key before its value"))
    }
}

impl<'de> MapAccess<'de> for Members<'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.key().map(|key| seed.deserialize(key)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.value())
    }
}

/// JSON writes a key that is an index as text.
struct Key<'de>(&'de str);

impl<'de> Deserializer<'de> for Key<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(self.0)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u64(self.0.parse().map_err(Error::custom)?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool u8 u16 u32 i8 i16 i32 i64 f32 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

struct Variant<'de> {
    name: &'de str,
    body: Option<&'de mut Value>,
}

impl<'de> Variant<'de> {
    fn body(self) -> Result<Reader<'de>> {
        let lacking = || Error::invalid_type(Unexpected::UnitVariant, &"a variant with a value");
        self.body.map(Reader).ok_or_else(lacking)
    }
}

impl<'de> EnumAccess<'de> for Variant<'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Error>::new(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        let body = self.body.filter(|body| !body.is_null());
        body.map_or(Ok(()), |body| Err(Reader(body).refusal(&"unit")))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.body()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.body()?.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        self.body()?.deserialize_map(visitor)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Deserialize;
    use serde_json::{Value, json};

    use crate::compact::from_value;

    #[derive(Debug, PartialEq, Deserialize)]
    enum Form {
        Unit,
        Index(usize),
        Pair(i8, Option<f64>),
        Named { flag: bool, any: Value, by_index: BTreeMap<usize, Vec<String>> },
    }

    #[test]
    fn it_reads_and_refuses_what_serde_json_does() {
        let named = json!({"flag": true, "any": [null, -1, {"a": "b"}], "by_index": {"3": ["x"]}, "more": 1});
        let good = json!(["Unit", {"Unit": null}, {"Index": 1}, {"Pair": [-1, 2]}, {"Pair": [0, null]}, {"Named": named}]);
        let read: Vec<Form> = serde_json::from_value(good.clone()).unwrap();
        assert_eq!(from_value::<Vec<Form>>(good).unwrap(), read);

        let bad = json!([
            0, {}, "Other", "Index", {"Unit": 1}, {"Unit": null, "Index": 1}, {"Index": -1},
            {"Index": 1.0}, {"Index": "1"}, {"Pair": [1]}, {"Pair": [1, 2, 3]}, {"Pair": [200, 1]},
            {"Named": {"flag": 1, "any": 1, "by_index": {}}},
            {"Named": {"flag": true, "any": 1, "by_index": {"x": []}}},
        ]);
        for value in bad.as_array().unwrap() {
            assert!(serde_json::from_value::<Form>(value.clone()).is_err(), "{value}");
            assert!(from_value::<Form>(value.clone()).is_err(), "{value}");
        }
    }
}
