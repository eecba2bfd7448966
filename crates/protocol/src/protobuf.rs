//! Events as protobuf messages.

use crate::{Event, Violation, violation::Fault, warning::Warnings};

pub(crate) fn encode(event: &Event) -> Vec<u8> {
    crate::json::to_value(event).to_string().into_bytes()
}

pub(crate) fn decode(_: &[u8], _: &mut Warnings) -> Result<Option<serde_json::Value>, Violation> {
    Err(Violation::new(Fault::NotProtobuf, "protobuf is not supported yet"))
}
