//! Reading JSON into the protocol's types, which are their own schema.

mod scalars;

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use crate::violation::{Fault, quoted};
use crate::warning::Notice;
use crate::{HiddenCharacter, Object, Violation, Warning};

pub(crate) use scalars::MAX_INTEGER;

/// A type with a JSON form in AG-UI.
pub(crate) trait Shape: Sized {
    /// Reads any JSON, and tells `reader` what it strips.
    fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw>;

    /// Reads JSON in which there is nothing to strip, and fails without explanation on any other.
    /// It must accept nothing that [`read`](Self::read) would warn about or refuse.
    fn read_exact<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut reader = Reader::default();
        let read = Self::read(Value::deserialize(deserializer)?, &mut reader);
        read.ok().filter(|_| reader.stripped.is_empty()).ok_or_else(inexact)
    }
}

/// Deserialises by [`Shape::read_exact`].
pub(crate) struct Exact<T>(pub(crate) T);

impl<'de, T: Shape> Deserialize<'de> for Exact<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::read_exact(deserializer).map(Self)
    }
}

pub(crate) fn inexact<E: de::Error>() -> E {
    E::custom("")
}

/// Implements `Deserialize` by [`Shape::read`], so that unknown material is dropped in silence.
macro_rules! deserialize_by_shape {
    ($($name:ty),*) => {$(
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let value = <serde_json::Value as serde::Deserialize>::deserialize(deserializer)?;
                <Self as crate::shape::Shape>::read(value, &mut Default::default()).map_err(|flaw| {
                    serde::de::Error::custom(flaw.into_violation(stringify!($name)))
                })
            }
        }
    )*};
}
pub(crate) use deserialize_by_shape;

/// Why a value could not be read.
#[derive(Debug)]
pub(crate) enum Flaw {
    /// It is a member of a union or set that this version lacks. The nearest optional field or list
    /// element around it is dropped.
    Unknown { member: String },
    /// It is fatal.
    Malformed { fault: Fault, pointer: String, problem: String },
}

impl Flaw {
    pub(crate) fn unknown(member: &str) -> Self {
        let member = quoted(member);
        Self::Unknown { member }
    }

    pub(crate) fn into_violation(self, subject: &str) -> Violation {
        match self {
            Self::Unknown { member } => {
                let message = format!("{subject}: {member} is not in AG-UI 1.0");
                Violation::new(Fault::Malformed, message)
            }
            Self::Malformed { fault, pointer, problem } => {
                let place = if pointer.is_empty() { "it" } else { &pointer };
                Violation::new(fault, format!("{subject}: {place} {problem}")).at(pointer)
            }
        }
    }
}

/// Where a read has got to, and what it has stripped on the way.
#[derive(Debug, Default)]
pub(crate) struct Reader {
    path: Vec<Step>,
    stripped: Vec<Stripped>,
}

#[derive(Debug)]
enum Step {
    Key(&'static str),
    Index(usize),
}

#[derive(Debug)]
struct Stripped {
    notice: Notice,
    pointer: String,
    reason: String,
}

// Every record calls these for each of its fields, so inlining them would make it several times as
// large.
impl Reader {
    #[inline(never)]
    pub(crate) fn object(&self, value: Value) -> Result<Object, Flaw> {
        match value {
            Value::Object(object) => Ok(object),
            other => Err(self.expected("an object", &other)),
        }
    }

    /// Takes the tag out of a member of a union.
    pub(crate) fn tagged(
        &mut self,
        value: Value,
        key: &'static str,
    ) -> Result<(String, Value), Flaw> {
        let mut object = self.object(value)?;
        Ok((self.required(&mut object, key)?, Value::Object(object)))
    }

    #[inline(never)]
    pub(crate) fn required<T: Shape>(
        &mut self,
        object: &mut Object,
        key: &'static str,
    ) -> Result<T, Flaw> {
        self.inside(Step::Key(key), |reader| match object.remove(key) {
            Some(value) => T::read(value, reader),
            None => Err(reader.missing(object, key)),
        })
    }

    #[inline(never)]
    pub(crate) fn optional<T: Shape>(
        &mut self,
        object: &mut Object,
        key: &'static str,
    ) -> Result<Option<T>, Flaw> {
        let Some(value) = object.remove(key) else {
            return Ok(None);
        };
        self.inside(Step::Key(key), |reader| match value {
            Value::Null => Err(reader.malformed("is null; leave the field out instead")),
            value => reader.unless_unknown(value),
        })
    }

    /// Strips the members that are left in a closed object.
    #[inline(never)]
    pub(crate) fn strip(&mut self, rest: Object) {
        for (key, _) in rest {
            let reason = if key.contains('_') {
                "AG-UI 1.0 does not define it; names are camelCase, not snake_case"
            } else {
                "AG-UI 1.0 does not define it; put data of your own in metadata"
            };
            let key = key.replace('~', "~0").replace('/', "~1");
            self.stripped.push(Stripped {
                notice: Notice::UnknownProperty,
                pointer: format!("{}/{key}", self.pointer()),
                reason: reason.to_owned(),
            });
        }
    }

    pub(crate) fn expected(&self, wanted: &str, found: &Value) -> Flaw {
        let found = match found {
            Value::String(text) => quoted(text),
            Value::Array(_) => "an array".to_owned(),
            Value::Object(_) => "an object".to_owned(),
            scalar => scalar.to_string(),
        };
        self.malformed(format!("is {found}; send {wanted}"))
    }

    pub(crate) fn malformed(&self, problem: impl Into<String>) -> Flaw {
        Flaw::Malformed {
            fault: Fault::Malformed,
            pointer: self.pointer(),
            problem: problem.into(),
        }
    }

    pub(crate) fn into_warnings(self, subject: &str) -> impl Iterator<Item = Warning> {
        self.stripped.into_iter().map(move |stripped| {
            let (pointer, reason) = (quoted(&stripped.pointer), stripped.reason);
            let message = format!("{subject}: dropped {pointer}, because {reason}");
            Warning::new(stripped.notice, message).at(stripped.pointer)
        })
    }

    fn missing(&self, object: &Object, key: &str) -> Flaw {
        let misspelt = |other: &&String| other.replace('_', "").eq_ignore_ascii_case(key);
        let is_key = |other: &str| (other.trim_matches(' ') == key).then_some(()).ok_or("");
        let hidden = object.keys().find_map(|other| HiddenCharacter::to_blame(other, is_key));
        let problem = match (hidden, object.keys().find(misspelt)) {
            (Some(hidden), _) => format!("is missing, since in its name {hidden}"),
            (_, Some(other)) => format!(
                "is missing, but there is {}; names are camelCase, not snake_case, so serialise \
                 by alias",
                quoted(other)
            ),
            _ => "is missing; add it".to_owned(),
        };
        Flaw::Malformed { fault: Fault::MissingField, pointer: self.pointer(), problem }
    }

    fn unless_unknown<T: Shape>(&mut self, value: Value) -> Result<Option<T>, Flaw> {
        match T::read(value, self) {
            Err(Flaw::Unknown { member }) => {
                self.stripped.push(Stripped {
                    notice: Notice::UnknownMember,
                    pointer: self.pointer(),
                    reason: format!("{member} is not in AG-UI 1.0"),
                });
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    fn inside<T>(&mut self, step: Step, read: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let read = read(self);
        self.path.pop();
        read
    }

    fn pointer(&self) -> String {
        let step = |step: &Step| match step {
            Step::Key(key) => format!("/{key}"),
            Step::Index(index) => format!("/{index}"),
        };
        self.path.iter().map(step).collect()
    }
}

impl<T: Shape> Shape for Vec<T> {
    fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
        let Value::Array(values) = value else {
            return Err(reader.expected("an array", &value));
        };
        let mut list = Self::with_capacity(values.len());
        for (index, value) in values.into_iter().enumerate() {
            list.extend(
                reader.inside(Step::Index(index), |reader| reader.unless_unknown::<T>(value))?,
            );
        }
        Ok(list)
    }

    fn read_exact<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let list = Vec::<Exact<T>>::deserialize(deserializer)?;
        Ok(list.into_iter().map(|element| element.0).collect())
    }
}

impl<T: Shape> Shape for Box<T> {
    fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
        T::read(value, reader).map(Self::new)
    }
}

/// Implements [`Shape`] for an enum of records that a field tells apart.
macro_rules! tagged_union {
    ($name:ident by $key:literal { $($tag:literal => $variant:ident,)* }) => {
        impl crate::shape::Shape for $name {
            fn read(
                value: serde_json::Value,
                reader: &mut crate::shape::Reader,
            ) -> Result<Self, crate::shape::Flaw> {
                let (tag, rest) = reader.tagged(value, $key)?;
                match tag.as_str() {
                    $($tag => crate::shape::Shape::read(rest, reader).map(Self::$variant),)*
                    other => Err(crate::shape::Flaw::unknown(other)),
                }
            }
        }

        #[cfg(feature = "schemars")]
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let members = [$(crate::schema::member(Self::$variant, $key, $tag, generator),)*];
                schemars::json_schema!({ "oneOf": members.as_slice() })
            }
        }

        crate::shape::deserialize_by_shape!($name);
    };
}
pub(crate) use tagged_union;
