//! JSON Patch, as state and activity deltas carry it.

use json_patch::PatchOperation;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::Value;

/// A well-formed RFC 6902 patch. Make one by deserialising it.
///
/// ```
/// let patch: countersign_protocol::Patch =
///     serde_json::from_str(r#"[{"op": "add", "path": "/count", "value": 1}]"#)?;
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Patch {
    operations: Vec<PatchOperation>,
    /// Operations are open objects, so members that RFC 6902 lacks must survive.
    source: Vec<Value>,
}

impl Patch {
    /// Patches `target` in place, and leaves it as it was if any operation fails.
    pub(crate) fn apply(&self, target: &mut Value) -> Result<(), json_patch::PatchError> {
        json_patch::patch(target, &self.operations)
    }

    pub(crate) fn touches_root(&self) -> bool {
        self.operations.iter().any(|operation| operation.path().is_root())
    }
}

impl Serialize for Patch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Patch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let source = Vec::<Value>::deserialize(deserializer)?;
        let operations: Result<_, _> = source.iter().map(PatchOperation::deserialize).collect();
        Ok(Self { operations: operations.map_err(D::Error::custom)?, source })
    }
}
