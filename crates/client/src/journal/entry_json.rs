//! The JSON of an entry, in which a call's kinds stand beside the thread's own.
//!
//! `#[serde(untagged)]` would do this, but it buffers each record, and so doubles what large
//! arguments take to read.

use std::fmt;

use serde::de::value::EnumAccessDeserializer;
use serde::de::{DeserializeSeed, EnumAccess, IntoDeserializer, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Entry;
use crate::calls::CallEntry;

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Call(entry) => entry.serialize(serializer),
            own => Self::serialize(own, serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Entry", &[], ByKind)
    }
}

struct ByKind;

impl<'de> Visitor<'de> for ByKind {
    type Value = Entry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an entry")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, entry: A) -> Result<Entry, A::Error> {
        let (kind, body): (String, _) = entry.variant()?;
        let is_about_a_call = CallEntry::KINDS.contains(&kind.as_str());
        let entry = EnumAccessDeserializer::new(Opened { kind, body });
        if is_about_a_call {
            CallEntry::deserialize(entry).map(Entry::Call)
        } else {
            Entry::deserialize(entry)
        }
    }
}

/// An entry whose kind has already been read.
struct Opened<B> {
    kind: String,
    body: B,
}

impl<'de, B: VariantAccess<'de>> EnumAccess<'de> for Opened<B> {
    type Error = B::Error;
    type Variant = B;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, B), B::Error> {
        Ok((seed.deserialize(self.kind.into_deserializer())?, self.body))
    }
}
