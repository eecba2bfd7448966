//! Looks into JSON without parsing its values, so that arguments keep every digit and key.
//!
//! serde_json's `raw_value` feature would do, but it gives one key a meaning in every `Value` of
//! the build, the gate's included.

use serde::de::{DeserializeOwned, IgnoredAny};

/// The text of one valid JSON value.
#[derive(Clone, Copy)]
pub(super) struct Raw<'a>(&'a str);

/// An object's members. One that is null counts as absent.
pub(super) struct Members<'a>(Vec<(Raw<'a>, Raw<'a>)>);

impl<'a> Raw<'a> {
    /// The value that `text` starts with, and what follows it.
    pub(super) fn split(text: &'a str) -> Option<(Self, &'a str)> {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let (value, rest) = text.split_at(values.byte_offset());
        Some((Self(value.trim_start()), rest))
    }

    pub(super) fn text(self) -> &'a str {
        self.0
    }

    pub(super) fn parse<T: DeserializeOwned>(self) -> Option<T> {
        serde_json::from_str(self.0).ok()
    }

    /// None, unless this is an array.
    pub(super) fn items(self) -> Vec<Self> {
        self.inside('[')
    }

    /// None, unless this is an object.
    pub(super) fn members(self) -> Members<'a> {
        let inside = self.inside('{');
        Members(inside.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect())
    }

    fn spells(self, text: &str) -> bool {
        if self.0.contains('\\') {
            return self.parse::<String>().is_some_and(|decoded| decoded == text);
        }
        self.0.trim_matches('"') == text
    }

    /// The keys and values between the brackets. One sign follows each, since the whole is valid.
    fn inside(self, bracket: char) -> Vec<Self> {
        let mut found = Vec::new();
        let mut rest = self.0.strip_prefix(bracket).unwrap_or_default();
        while let Some((value, after)) = Self::split(rest) {
            found.push(value);
            rest = after.trim_start().get(1..).unwrap_or_default();
        }
        found
    }
}

impl<'a> Members<'a> {
    pub(super) fn get(&self, name: &str) -> Option<Raw<'a>> {
        let &(_, value) = self.0.iter().rfind(|(key, _)| key.spells(name))?;
        (value.0 != "null").then_some(value)
    }

    pub(super) fn string(&self, name: &str) -> Option<String> {
        self.get(name)?.parse()
    }

    pub(super) fn number(&self, name: &str) -> Option<u64> {
        self.get(name)?.0.parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_member_is_found_as_a_json_parser_would_find_it() {
        let text = r#"{"n\u0061me": "pay", "id": "a", "id": null, "index": null, "index": 1}"#;
        let members = Raw::split(text).unwrap().0.members();
        assert_eq!(members.string("name").as_deref(), Some("pay"));
        assert_eq!((members.string("id"), members.number("index")), (None, Some(1)));
    }
}
