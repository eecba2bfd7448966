//! A JSON object's values by type. It knows which keys nobody has asked for.

use std::cell::RefCell;

use jsonc_parser::ast::{Object, ObjectProp, Value};

use super::Fault;

pub(super) struct Fields<'a> {
    pub(super) object: &'a Object<'a>,
    asked: RefCell<Vec<&'static str>>,
    /// Keys that are names, whatever they would otherwise mean.
    pub(super) hidden: Vec<&'a str>,
}

impl<'a> Fields<'a> {
    /// Of two equal keys JSON keeps the last, which could lift what the first restricts.
    pub(super) fn new(object: &'a Object<'a>) -> Result<Self, Fault> {
        for (index, pair) in object.properties.iter().enumerate() {
            let key = pair.name.as_str();
            let earlier = &object.properties[..index];
            if !is_comment(key) && earlier.iter().any(|earlier| earlier.name.as_str() == key) {
                return Err(Fault::at(pair, format!("the key {key:?} appears twice; keep one")));
            }
        }
        Ok(Self { object, asked: RefCell::default(), hidden: Vec::new() })
    }

    /// `null` counts as absent.
    pub(super) fn find(&self, key: &'static str) -> Option<&'a Value<'a>> {
        self.asked.borrow_mut().push(key);
        self.peek(key)
    }

    /// Like [`find`](Self::find), but the key still counts as unread.
    pub(super) fn peek(&self, key: &str) -> Option<&'a Value<'a>> {
        let value = &self.object.get(key).filter(|_| !self.hidden.contains(&key))?.value;
        value.as_null_keyword().is_none().then_some(value)
    }

    /// The keys that nobody has asked for, less comments.
    pub(super) fn unread(&self) -> Vec<&'a ObjectProp<'a>> {
        let is_unread = |pair: &&ObjectProp<'_>| {
            let key = pair.name.as_str();
            !is_comment(key)
                && !self.hidden.contains(&key)
                && !self.asked.borrow().contains(&key)
                && pair.value.as_null_keyword().is_none()
        };
        self.object.properties.iter().filter(is_unread).collect()
    }

    pub(super) fn flag(&self, key: &'static str) -> Result<Option<bool>, Fault> {
        let read = |value: &'a Value<'a>| {
            let flag = text(key, value).ok().and_then(|text| text.parse().ok());
            flag.ok_or_else(|| Fault::at(value, format!("{key:?} must be true or false")))
        };
        self.find(key).map(read).transpose()
    }

    pub(super) fn list(&self, key: &'static str) -> Result<Option<&'a [Value<'a>]>, Fault> {
        match self.find(key) {
            None => Ok(None),
            Some(Value::Array(list)) => Ok(Some(&list.elements)),
            Some(other) => Err(Fault::at(other, format!(r#"write {key:?} as a list: ["a", "b"]"#))),
        }
    }

    pub(super) fn names(&self, key: &'static str) -> Result<Option<Vec<String>>, Fault> {
        let name = |value| text(key, value).map(str::to_owned);
        self.list(key)?.map(|list| list.iter().map(name).collect()).transpose()
    }

    pub(super) fn pairs(&self, key: &'static str) -> Result<&'a [ObjectProp<'a>], Fault> {
        Ok(self.inner(key)?.map_or(&[], |inner| &inner.object.properties))
    }

    pub(super) fn inner(&self, key: &'static str) -> Result<Option<Self>, Fault> {
        match self.find(key) {
            None => Ok(None),
            Some(Value::Object(object)) => Self::new(object).map(Some),
            Some(other) => {
                Err(Fault::at(other, format!(r#"write {key:?} as {{"NAME": "value"}}"#)))
            }
        }
    }
}

/// Strict JSON has no comments, so people write them as keys.
pub(super) fn is_comment(key: &str) -> bool {
    key.starts_with(['/', '_', '$', '#'])
}

/// A port or a switch is often written without quotes.
pub(super) fn text<'a>(key: &str, value: &'a Value<'a>) -> Result<&'a str, Fault> {
    match value {
        Value::StringLit(text) => Ok(&text.value),
        Value::NumberLit(number) => Ok(number.value),
        Value::BooleanLit(flag) => Ok(if flag.value { "true" } else { "false" }),
        _ => Err(Fault::at(value, format!("{key:?} takes text in quotes"))),
    }
}
