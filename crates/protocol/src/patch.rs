//! JSON Patch, as state and activity deltas carry it.

mod apply;
mod diff;

use std::fmt;

use json_patch::jsonptr::PointerBuf;
use json_patch::{
    AddOperation, CopyOperation, MoveOperation, PatchOperation, RemoveOperation, ReplaceOperation,
    TestOperation,
};
use serde::de::{MapAccess, Visitor};
use serde::{Deserializer, Serialize};
use serde_json::Value;

use crate::Object;
use crate::limits::footprint;
use crate::shape::{Flaw, Reader, Shape, deserialize_by_shape, inexact};

pub(crate) use apply::{CopyBudget, Overrun};

/// A well-formed RFC 6902 patch. Make one by deserialising it.
///
/// ```
/// let patch: countersign_protocol::Patch =
///     serde_json::from_str(r#"[{"op": "add", "path": "/count", "value": 1}]"#)?;
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[serde(transparent)]
pub struct Patch(Vec<Operation>);

#[derive(Debug, Clone, PartialEq, Serialize)]
struct Operation {
    #[serde(flatten)]
    action: PatchOperation,
    /// Operations are open objects, so members that RFC 6902 lacks must survive.
    #[serde(flatten)]
    extra: Object,
}

deserialize_by_shape!(Patch);

impl Patch {
    /// The free-form values that it carries.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().flat_map(|Operation { action, extra }| {
            let operand = match action {
                PatchOperation::Add(AddOperation { value, .. })
                | PatchOperation::Replace(ReplaceOperation { value, .. })
                | PatchOperation::Test(TestOperation { value, .. }) => Some(value),
                _ => None,
            };
            operand.into_iter().chain(extra.values())
        })
    }

    /// The memory that it takes, which is also the most that it adds, but for its copies.
    pub(crate) fn footprint(&self) -> usize {
        let each = self.0.iter().map(|Operation { action, extra }| {
            let operand = match action {
                PatchOperation::Add(AddOperation { value, .. })
                | PatchOperation::Replace(ReplaceOperation { value, .. })
                | PatchOperation::Test(TestOperation { value, .. }) => footprint::of_value(value),
                PatchOperation::Move(MoveOperation { from, .. })
                | PatchOperation::Copy(CopyOperation { from, .. }) => from.as_str().len(),
                PatchOperation::Remove(_) => 0,
            };
            let extra = footprint::of_metadata(Some(extra).filter(|extra| !extra.is_empty()));
            footprint::of_key(action.path().as_str()) + operand + extra
        });
        each.sum()
    }
}

impl Shape for Patch {
    fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
        Shape::read(value, reader).map(Self)
    }

    fn read_exact<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Shape::read_exact(deserializer).map(Self)
    }
}

impl Shape for Operation {
    fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
        let mut extra = reader.object(value)?;
        macro_rules! action {
            ($variant:ident, $operation:ident { $($field:ident),* }) => {
                PatchOperation::$variant($operation {
                    $($field: reader.required(&mut extra, stringify!($field))?,)*
                })
            };
        }
        let action = match reader.required::<String>(&mut extra, "op")?.as_str() {
            "add" => action!(Add, AddOperation { path, value }),
            "remove" => action!(Remove, RemoveOperation { path }),
            "replace" => action!(Replace, ReplaceOperation { path, value }),
            "move" => action!(Move, MoveOperation { from, path }),
            "copy" => action!(Copy, CopyOperation { from, path }),
            "test" => action!(Test, TestOperation { path, value }),
            other => return Err(Flaw::unknown(other)),
        };
        Ok(Self { action, extra })
    }

    fn read_exact<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PlainOperation)
    }
}

/// Reads an operation that has exactly the members that RFC 6902 gives it.
struct PlainOperation;

impl<'de> Visitor<'de> for PlainOperation {
    type Value = Operation;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an operation")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Operation, A::Error> {
        let pointer = |text: String| PointerBuf::parse(text).map_err(|_| inexact::<A::Error>());
        let (mut op, mut path, mut from, mut value) = ("", None, None, None::<Value>);
        while let Some(key) = members.next_key::<&str>()? {
            match key {
                "op" => op = members.next_value()?,
                "path" => path = Some(pointer(members.next_value()?)?),
                "from" => from = Some(pointer(members.next_value()?)?),
                "value" => value = Some(members.next_value()?),
                _ => return Err(inexact()),
            }
        }
        let path = path.ok_or_else(inexact::<A::Error>)?;
        let action = match (op, from, value) {
            ("add", None, Some(value)) => PatchOperation::Add(AddOperation { path, value }),
            ("remove", None, None) => PatchOperation::Remove(RemoveOperation { path }),
            ("replace", None, Some(value)) => {
                PatchOperation::Replace(ReplaceOperation { path, value })
            }
            ("move", Some(from), None) => PatchOperation::Move(MoveOperation { from, path }),
            ("copy", Some(from), None) => PatchOperation::Copy(CopyOperation { from, path }),
            ("test", None, Some(value)) => PatchOperation::Test(TestOperation { path, value }),
            _ => return Err(inexact()),
        };
        Ok(Operation { action, extra: Object::new() })
    }
}

impl Shape for PointerBuf {
    fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
        let pointer = value.as_str().and_then(|text| Self::parse(text).ok());
        pointer.ok_or_else(|| reader.expected("a JSON Pointer such as \"/items/0\"", &value))
    }
}
